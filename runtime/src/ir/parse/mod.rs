//! The parser for LLVM's text form, as LLVM 21 to 23 write it. It stops at the first error.
//!
//! After it, every name is defined, and every operand has the type that was written before it.
//! Whether an instruction suits its operands is the verifier's question.
//!
//! There is no token stream: the parser asks the [`Scanner`] for what it expects next. It reads the
//! text once, in order, although LLVM lets a name be used before its definition:
//!
//! | Used early | What happens |
//! |---|---|
//! | a local value | a placeholder instruction stands for it, and is replaced at the definition |
//! | a block, a global or a metadata node | it gets its handle at once, and its contents later |
//! | a named type or an attribute group | the parser finds the definition and reads it first |

mod ahead;
mod attributes;
mod constants;
mod floats;
mod function;
mod globals;
mod ignored;
mod instruction;
mod metadata;
mod scanner;
mod types;
mod wrong_file;

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;
use rustc_hash::FxHashMap;

use self::scanner::{Result, Scanner};
use super::{Attrs, DataLayout, Flags, Global, Inst, Md, Module, Type, Value};
use crate::limits;

struct Parser<'s, 'a> {
    scanner: Scanner<'s, 'a>,
    module: Module<'a>,
    depth: u32,
    /// Things counted against [`limits`].
    instructions: usize,
    attribute_count: usize,
    type_text_bytes: usize,
    named_types: types::NamedTypes<'a>,
    /// The `T` of the last type that was written as `T*`.
    last_pointee: Option<Type>,
    /// Types and constants in brackets that have been parsed, by their text.
    spelt_types: FxHashMap<&'a str, Type>,
    spelt_constants: FxHashMap<(Type, &'a str), Value>,
    /// The last run of several flags; the next is most often the same.
    last_flags: (&'a str, Flags),
    attribute_groups: FxHashMap<u32, Attrs>,
    numbered_globals: FxHashMap<u32, Global>,
    /// Each global that is used before its definition: where, and as what pointer type.
    early_uses: Vec<(Global, usize, Option<Type>)>,
    /// The calls that spell out their callee's function type.
    call_types: FxHashMap<(Global, Inst), Type>,
    numbered_nodes: FxHashMap<u32, Md>,
    /// Where each node that is not defined yet was first used.
    undefined_nodes: FxHashMap<Md, usize>,
}

/// Parses `text`, which is also the text of `source`.
pub(crate) fn parse<'a>(text: &'a str, source: &Source<'_>) -> Result<Module<'a>> {
    let mut parser = Parser {
        scanner: Scanner { source, text, at: 0, last_end: 0 },
        module: Module::default(),
        depth: 0,
        instructions: 0,
        attribute_count: 0,
        type_text_bytes: 0,
        named_types: types::NamedTypes::default(),
        last_pointee: None,
        spelt_types: FxHashMap::default(),
        spelt_constants: FxHashMap::default(),
        last_flags: ("fast", Flags::FAST),
        attribute_groups: FxHashMap::default(),
        numbered_globals: FxHashMap::default(),
        early_uses: Vec::new(),
        call_types: FxHashMap::default(),
        numbered_nodes: FxHashMap::default(),
        undefined_nodes: FxHashMap::default(),
    };
    parser.module.source = text;
    parser.scanner.advance_to(0);
    if !parser.scanner.at_end() {
        parser.top_level().map_err(|error| wrong_file::explain(source, error))?;
    }
    while !parser.scanner.at_end() {
        parser.top_level()?;
    }
    parser.finish_metadata()?;
    parser.finish_globals()?;
    Ok(parser.module)
}

impl Parser<'_, '_> {
    fn top_level(&mut self) -> Result<()> {
        let start = self.scanner.at;
        match self.scanner.peek() {
            b'%' => return self.type_definition(),
            b'@' => return self.variable_or_alias(),
            b'!' => return self.metadata_definition(),
            b'^' => return self.summary_entry(),
            b'$' => {
                self.scanner.sigil_name()?;
                self.scanner.expect(b'=')?;
                self.scanner.expect_word("comdat")?;
                self.scanner.name()?;
                return self.keep_verbatim(start);
            }
            _ => {}
        }
        if self.scanner.eat_word("define") {
            self.function(true)
        } else if self.scanner.eat_word("declare") {
            self.function(false)
        } else if self.scanner.eat_word("attributes") {
            let (number, attrs) = self.attribute_group_definition()?;
            if self.attribute_groups.get(&number).is_some_and(|&fetched| fetched != attrs) {
                let message = format!("the attribute group `#{number}` is defined twice");
                return Err(self.scanner.error(start..self.scanner.last_end, message));
            }
            Ok(())
        } else if self.scanner.eat_word("target") {
            self.target()
        } else if self.scanner.eat_word("source_filename") {
            self.scanner.expect(b'=')?;
            self.module.source_filename = Some(self.scanner.string()?.into());
            Ok(())
        } else if self.scanner.eat_word("module") {
            self.scanner.expect_word("asm")?;
            self.scanner.string()?;
            self.keep_verbatim(start)
        } else if self.eat_use_list_order()? {
            Ok(())
        } else {
            Err(self.scanner.expected("a function, global, type, attribute group or metadata"))
        }
    }

    fn keep_verbatim(&mut self, start: usize) -> Result<()> {
        self.module.verbatim.push(self.scanner.since(start));
        self.check_count(self.module.verbatim.len(), limits::GLOBALS, "comdats")
    }

    fn target(&mut self) -> Result<()> {
        let is_triple = self.scanner.eat_word("triple");
        if !is_triple && !self.scanner.eat_word("datalayout") {
            return Err(self.scanner.expected("`triple` or `datalayout`"));
        }
        self.scanner.expect(b'=')?;
        let start = self.scanner.at;
        let text = self.scanner.string()?;
        if is_triple {
            self.module.triple = Some(text.into());
            self.module.triple_offset = Some(start as u32);
            return Ok(());
        }
        if self.module.data_layout.is_some() {
            return Err(self.scanner.error_since(start, "the module has two data layouts"));
        }
        self.module.data_layout = Some(text.into());
        if !text.is_empty() {
            let layout = DataLayout::parse(text).map_err(|part| {
                self.scanner.error_since(start, format!("`{part}` is not valid in a data layout"))
            })?;
            self.module.types.set_data_layout(layout);
            self.module.data_layout_offset = Some(start as u32);
        }
        Ok(())
    }

    /// Runs `parse` one level deeper. All recursion goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(self.too_deep(self.scanner.at));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn too_deep(&self, at: usize) -> Box<Diagnostic> {
        let message = format!("this is nested deeper than the limit of {}", limits::NESTING);
        self.scanner.error(at..at + 1, message)
    }

    fn check_count(&self, count: usize, limit: usize, what: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let at = self.scanner.last_end;
        Err(self.scanner.error(at..at, format!("there are more {what} than the limit of {limit}")))
    }

    /// Parses items separated by commas, and then `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.scanner.eat(close) {
            return Ok(());
        }
        item(self)?;
        while self.scanner.eat(b',') {
            item(self)?;
        }
        self.scanner.expect(close)
    }

    /// Like [`Self::list`], but gathers the items.
    fn collect_list<T>(&mut self, close: u8, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.list(close, |parser| {
            items.push(item(parser)?);
            Ok(())
        })?;
        Ok(items)
    }

    /// Runs `parse` at another place in the text, for a definition that follows its use.
    fn elsewhere<T>(&mut self, at: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let here = self.scanner;
        self.scanner.advance_to(at);
        let result = parse(self);
        self.scanner = here;
        result
    }

    fn spelling(&self, ty: Type) -> &str {
        self.module.types.spelling(ty)
    }
}
