//! Collecting errors and warnings, each with its line, its function and its place in the shader.

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;
use rustc_hash::FxHashSet;

use crate::ir::{Body, Cursor, Global, Inst, Module, Origin};
use crate::limits;

/// The messages of one run. A message that is repeated at one place, as for each lane of a
/// vector or each inlined copy of a function, is kept once.
pub(crate) struct Report<'c> {
    source: Source<'c>,
    /// The functions that the input defines, by where they start.
    functions: Vec<(u32, Global)>,
    /// Each diagnostic with its offset in the input, by which they are sorted at the end.
    entries: Vec<(u32, Diagnostic)>,
    /// The offset and the message of each diagnostic so far.
    seen: FxHashSet<(u32, String)>,
    errors: usize,
    warnings: usize,
}

impl<'c> Report<'c> {
    pub fn new(module: &Module<'c>, file_name: &'c str) -> Self {
        Self {
            source: Source::new(file_name, module.source),
            functions: module
                .bodies()
                .map(|(function, _)| (module[function].offset, function))
                .collect(),
            entries: Vec::new(),
            seen: FxHashSet::default(),
            errors: 0,
            warnings: 0,
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Reports something about the module as a whole.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        if self.admit(Origin::NOWHERE, &diagnostic) {
            self.entries.push((Origin::NOWHERE, diagnostic));
        }
    }

    /// Reports something about the module as a whole, at the line that says it.
    pub fn at_offset(&mut self, offset: Option<u32>, diagnostic: Diagnostic) {
        let offset = offset.unwrap_or(Origin::NOWHERE);
        if self.admit(offset, &diagnostic) {
            self.push(offset, self.source.text.len(), diagnostic);
        }
    }

    pub fn at_global(&mut self, module: &Module<'_>, global: Global, diagnostic: Diagnostic) {
        let data = &module[global];
        if self.admit(data.offset, &diagnostic) {
            self.push(data.offset, 1 + data.name().len(), diagnostic);
        }
    }

    pub fn at_inst(
        &mut self,
        module: &Module<'_>,
        body: &Body,
        inst: Inst,
        diagnostic: Diagnostic,
    ) {
        self.at_origin(module, body.function, body[inst].origin, diagnostic);
    }

    /// Reports at the instruction that the cursor is replacing.
    pub fn at_cursor(&mut self, cursor: &Cursor<'_, '_>, diagnostic: Diagnostic) {
        self.at_origin(cursor.module, cursor.body.function, cursor.origin, diagnostic);
    }

    /// Reports at an instruction that is now in `function`.
    pub fn at_origin(
        &mut self,
        module: &Module<'_>,
        function: Global,
        origin: Origin,
        diagnostic: Diagnostic,
    ) {
        if !self.admit(origin.offset, &diagnostic) {
            return;
        }
        let name = module[function].name();
        let mut diagnostic = diagnostic.note(match self.function_at(origin.offset) {
            Some(inner) if inner != function => {
                format!("in function `{}`, called from `{name}`", module[inner].name())
            }
            _ => format!("in function `{name}`"),
        });
        if let Some(at) = origin.location.expand().and_then(|node| module.metadata.position(node)) {
            let column = if at.column == 0 { String::new() } else { format!(":{}", at.column) };
            diagnostic =
                diagnostic.note(format!("in the shader at {}:{}{column}", at.file, at.line));
        }
        self.push(origin.offset, self.source.text.len(), diagnostic);
    }

    /// The function whose text has this offset. After inlining, the code may be in another.
    fn function_at(&self, offset: u32) -> Option<Global> {
        if offset == Origin::NOWHERE {
            return None;
        }
        let before = self.functions.partition_point(|&(start, _)| start <= offset);
        self.functions[..before].last().map(|&(_, function)| function)
    }

    /// Counts a diagnostic, and tells whether it is new and within the limit.
    fn admit(&mut self, offset: u32, diagnostic: &Diagnostic) -> bool {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        if *count > limits::MESSAGES || !self.seen.insert((offset, diagnostic.message.clone())) {
            return false;
        }
        *count += 1;
        *count <= limits::MESSAGES
    }

    /// Adds a diagnostic, with a label on `length` bytes or the rest of the line, if that is
    /// shorter.
    fn push(&mut self, offset: u32, length: usize, mut diagnostic: Diagnostic) {
        if offset != Origin::NOWHERE {
            let start = offset as usize;
            diagnostic.labels.insert(0, self.source.label(start..start + length, ""));
        }
        self.entries.push((offset, diagnostic));
    }

    /// Takes the warnings, or all messages if there is an error among them.
    pub fn finish(&mut self) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        self.entries.sort_by_key(|&(offset, _)| offset);
        let mut all: Vec<_> = self.entries.drain(..).map(|(_, diagnostic)| diagnostic).collect();
        let more = |what| format!("only the first {} {what} are shown", limits::MESSAGES);
        if self.warnings > limits::MESSAGES {
            all.push(Diagnostic::warning(more("warnings")));
        }
        if self.errors > limits::MESSAGES {
            all.push(Diagnostic::error(more("errors")));
        }
        if self.has_errors() { Err(all) } else { Ok(all) }
    }
}
