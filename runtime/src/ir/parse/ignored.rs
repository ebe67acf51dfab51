//! What LLVM writes for its own later use, and which says nothing about the program.

use super::Parser;
use super::scanner::Result;

impl Parser<'_, '_> {
    /// `^0 = module: (path: "a", hash: (0, 0, 0, 0, 0))`, for link-time optimization.
    pub(super) fn summary_entry(&mut self) -> Result<()> {
        self.scanner.expect(b'^')?;
        self.scanner.number::<u32>()?;
        self.scanner.expect(b'=')?;
        self.scanner.take_word();
        self.scanner.expect(b':')?;
        if self.scanner.peek() == b'(' {
            self.scanner.parenthesized()?;
        } else {
            self.scanner.number::<u64>()?;
        }
        Ok(())
    }

    /// Takes `uselistorder i32 %x, { 1, 0 }` or `uselistorder_bb @f, %block, { 1, 0 }`, if one
    /// comes next.
    pub(super) fn eat_use_list_order(&mut self) -> Result<bool> {
        if self.at_label() {
            return Ok(false);
        }
        if self.scanner.eat_word("uselistorder") {
            let ty = self.value_type()?;
            if self.scanner.peek() == b'%' {
                self.scanner.sigil_name()?;
            } else {
                self.constant(ty)?;
            }
        } else if self.scanner.eat_word("uselistorder_bb") {
            self.scanner.expect(b'@')?;
            self.scanner.name()?;
            self.scanner.expect(b',')?;
            self.scanner.expect(b'%')?;
            self.scanner.name()?;
        } else {
            return Ok(false);
        }
        self.scanner.expect(b',')?;
        self.scanner.expect(b'{')?;
        self.collect_list(b'}', |parser| parser.scanner.number::<u32>())?;
        Ok(true)
    }
}
