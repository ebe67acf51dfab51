//! Attributes. A word is taken for one unless it can be something else, so that those of later
//! LLVM releases are kept too.

use smallvec::SmallVec;

use super::ahead::CodeFilter;
use super::constants::is_constant_word;
use super::scanner::Result;
use super::types::is_type_word;
use super::{Parser, limits};
use crate::ir::text::is_name_byte;
use crate::ir::{Attribute, AttributeValue, Attrs};

type List<'a> = SmallVec<[Attribute<'a>; 4]>;

const WITH_TYPE: [&str; 6] = ["sret", "byval", "byref", "inalloca", "preallocated", "elementtype"];

/// Words that may follow function attributes on the same line.
const AFTER_FUNCTION_ATTRIBUTES: [&str; 14] = [
    "section",
    "partition",
    "comdat",
    "align",
    "gc",
    "prefix",
    "prologue",
    "personality",
    "prefalign",
    "define",
    "declare",
    "attributes",
    "source_filename",
    "uselistorder",
];

/// The function attributes of LLVM 21 to 23. Only these are taken for one at the start of a line,
/// where any other word is more likely a typo than an attribute of a later release.
const FUNCTION_ATTRIBUTES: &str = "\
    alignstack allockind allocsize alwaysinline builtin cold convergent \
    coro_elide_safe coro_only_destroy_when_complete denormal_fpenv \
    disable_sanitizer_instrumentation flatten fn_ret_thunk_extern hot hybrid_patchable inlinehint \
    jumptable memory minsize mustprogress naked nobuiltin nocallback nocf_check \
    nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline noipa \
    nomerge nonlazybind nooutline noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone \
    optsize preallocated presplitcoroutine returns_twice safestack sanitize_address \
    sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag \
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq \
    sspstrong strictfp uwtable vscale_range willreturn \
    argmemonly inaccessiblemem_or_argmemonly inaccessiblememonly readnone readonly writeonly";

impl<'a> Parser<'_, 'a> {
    /// The attributes of a parameter, argument or result.
    pub(super) fn value_attributes(&mut self) -> Result<Attrs> {
        let mut list = List::new();
        while self.scanner.peek() == b'"' || self.at_attribute_word() {
            list.push(self.attribute()?);
        }
        Ok(if list.is_empty() { Attrs::NONE } else { self.module.attributes.list(&list) })
    }

    fn at_attribute_word(&self) -> bool {
        if !self.scanner.peek().is_ascii_lowercase() {
            return false;
        }
        let word = self.scanner.word();
        !is_type_word(word)
            && !is_constant_word(word)
            && !matches!(word, "addrspace" | "blockaddress")
    }

    fn at_function_attribute(&self) -> bool {
        let word = self.scanner.word();
        if !self.at_attribute_word() || AFTER_FUNCTION_ATTRIBUTES.contains(&word) {
            return false;
        }
        !self.scanner.at_line_start() || FUNCTION_ATTRIBUTES.split(' ').any(|known| known == word)
    }

    pub(super) fn function_attributes(&mut self) -> Result<Attrs> {
        let mut list = List::new();
        let mut groups = SmallVec::<[Attrs; 1]>::new();
        loop {
            match self.scanner.peek() {
                b'#' if self.scanner.byte(self.scanner.at + 1).is_ascii_digit() => {
                    let group = self.attribute_group()?;
                    if !groups.contains(&group) {
                        groups.push(group);
                    }
                }
                b'"' => list.push(self.attribute()?),
                b'a'..=b'z' if self.at_function_attribute() => list.push(self.attribute()?),
                _ => break,
            }
        }
        if list.is_empty() && groups.len() <= 1 {
            return Ok(groups.pop().unwrap_or_default());
        }
        for group in groups {
            self.count_attributes(self.module.attributes[group].len())?;
            list.extend(self.module.attributes[group].iter().cloned());
        }
        Ok(self.module.attributes.list(&list))
    }

    fn count_attributes(&mut self, more: usize) -> Result<()> {
        self.attribute_count += more;
        self.check_count(self.attribute_count, limits::CONSTANTS, "attributes")
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        self.count_attributes(1)?;
        if self.scanner.peek() == b'"' {
            let name = self.scanner.canonical_string()?;
            let value =
                if self.scanner.eat(b'=') { self.scanner.canonical_string()? } else { "".into() };
            return Ok(Attribute { name, value: AttributeValue::String(value) });
        }
        if !self.scanner.peek().is_ascii_lowercase() {
            return Err(self.scanner.expected("an attribute"));
        }
        let name = self.scanner.take_word();
        let value = if WITH_TYPE.contains(&name) && self.scanner.eat(b'(') {
            let ty = self.ty()?;
            self.scanner.expect(b')')?;
            AttributeValue::Type(ty)
        } else if matches!(name, "align" | "alignstack") && self.scanner.eat(b'(') {
            // These are printed without their parentheses, so only a number can be kept.
            let number = self.scanner.number::<u64>()?;
            self.scanner.expect(b')')?;
            AttributeValue::Arguments(number.to_string().into())
        } else if self.scanner.peek() == b'(' {
            AttributeValue::Arguments(self.scanner.parenthesized()?.into())
        } else if self.scanner.eat(b'=') || name == "align" {
            let start = self.scanner.at;
            self.scanner.number::<u64>()?;
            AttributeValue::Arguments(self.scanner.since(start).into())
        } else {
            AttributeValue::None
        };
        Ok(Attribute { name: name.into(), value })
    }

    fn attribute_group(&mut self) -> Result<Attrs> {
        self.scanner.expect(b'#')?;
        let number = self.scanner.number()?;
        if self.attribute_groups.is_empty() {
            self.parse_all_groups()?;
        }
        // LLVM reads a group that is never defined as empty.
        Ok(*self.attribute_groups.entry(number).or_default())
    }

    /// Groups come last in a module, so they are all fetched when the first is used.
    fn parse_all_groups(&mut self) -> Result<()> {
        const KEYWORD: &str = "attributes";
        let text = self.scanner.text;
        let mut filter = CodeFilter::new(text);
        for at in memchr::memmem::find_iter(text.as_bytes(), KEYWORD) {
            let after = at + KEYWORD.len();
            let ends_name =
                text[..at].bytes().last().is_some_and(|byte| is_name_byte(byte) || byte == b'@');
            let has_number = text[after..].trim_ascii_start().starts_with('#');
            if !ends_name && has_number && filter.is_code(at) {
                let (number, attrs) = self.elsewhere(after, Self::attribute_group_definition)?;
                self.attribute_groups.insert(number, attrs);
            }
        }
        Ok(())
    }

    /// What follows the word `attributes`.
    pub(super) fn attribute_group_definition(&mut self) -> Result<(u32, Attrs)> {
        self.scanner.expect(b'#')?;
        let number = self.scanner.number()?;
        self.scanner.expect(b'=')?;
        self.scanner.expect(b'{')?;
        let mut list = List::new();
        while !self.scanner.eat(b'}') {
            list.push(self.attribute()?);
        }
        Ok((number, self.module.attributes.list(&list)))
    }

    /// The calling convention, if one comes next.
    pub(super) fn convention(&mut self) -> Result<&'a str> {
        const FAMILIES: [&str; 7] =
            ["amdgpu_", "spir_", "ptx_", "x86_", "arm_", "aarch64_", "riscv_"];
        let start = self.scanner.at;
        let word = self.scanner.word();
        let in_family = word.contains('_') && FAMILIES.iter().any(|&name| word.starts_with(name));
        if !word.ends_with("cc") && !in_family {
            return Ok("");
        }
        self.scanner.skip(word);
        if word == "cc" {
            self.scanner.number::<u32>()?;
        }
        Ok(self.scanner.since(start))
    }
}
