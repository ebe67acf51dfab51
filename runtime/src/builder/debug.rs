//! Names of values, and positions in the front end's source.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Error, FunctionBuilder, Value};
use crate::ir::{self, Field, Global, Md, MdData, Span};

/// What a module's names and positions refer to.
#[derive(Debug, Default)]
pub(super) struct DebugInfo {
    /// All the names of values, one after the other. The IR takes them as spans of this text.
    names: String,
    taken: FxHashSet<(Global, String)>,
    /// The scope for each function and file name.
    scopes: FxHashMap<(Global, String), Md>,
}

impl DebugInfo {
    pub fn names(&self) -> &str {
        &self.names
    }

    /// A name that the function does not have yet, and that needs no quotes.
    fn add_name(&mut self, function: Global, wanted: &str) -> Span {
        let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, '_');
        }
        if !self.taken.insert((function, name.clone())) {
            // No wanted name has a dot, and no two of these have the same number.
            name = format!("{name}.{}", self.names.len());
        }
        let start = self.names.len() as u32;
        self.names.push_str(&name);
        Span { start, end: self.names.len() as u32 }
    }
}

impl FunctionBuilder<'_, '_> {
    /// Names a value in LLVM text. A constant or a parameter stays without a name, and DXIL has
    /// none.
    ///
    /// # Errors
    ///
    /// If the scope that made the value has ended.
    pub fn set_name(&mut self, value: Value, name: &str) -> Result<(), Error> {
        if let Some(inst) = self.operand(value)?.as_inst() {
            let span = self.parent.debug.add_name(self.body.function, name);
            self.body.set_name(inst, span);
        }
        Ok(())
    }

    /// Says where the code that follows comes from. What lowering says about that code then ends
    /// with "in the shader at FILE:LINE:COLUMN". Lines and columns count from 1.
    pub fn set_position(&mut self, file: &str, line: u32, column: u32) {
        let metadata = &mut self.parent.module.metadata;
        let key = (self.body.function, file.to_owned());
        let scope = *self.parent.debug.scopes.entry(key).or_insert_with(|| {
            let name = format!("\"{}\"", ir::escape(file.as_bytes()));
            let fields = vec![
                ("filename", Field::Text(name.into())),
                ("directory", Field::Text("\"\"".into())),
            ];
            let file = metadata.add(MdData::Special { distinct: false, kind: "DIFile", fields });
            let fields = vec![("file", Field::Node(file))];
            metadata.add(MdData::Special { distinct: true, kind: "DISubprogram", fields })
        });
        let fields = vec![
            ("line", Field::Text(line.to_string().into())),
            ("column", Field::Text(column.to_string().into())),
            ("scope", Field::Node(scope)),
        ];
        let location =
            metadata.add(MdData::Special { distinct: false, kind: "DILocation", fields });
        self.origin.location = location.into();
    }
}
