//! The way in: table files become checked [`Tables`], or a list of their errors.

use std::collections::BTreeMap;

use dxtab_table::model::OpId;
use dxtab_table::source::normalize;
use dxtab_table::{Diagnostic, Severity, Table};

use crate::clang::Declaration;
use crate::clang::overloads::Overloads;
use crate::diagnostic::Context;
use crate::library::Library;
use crate::llvm::{Backend, Intrinsic};
use crate::origins::Origins;
use crate::syntax::Word;
use crate::user::UserFields;
use crate::{Error, resolve, syntax};

/// Collects table files, to check them as one.
///
/// ```
/// use dxtab_codegen::{Loader, Output};
///
/// let table = "format = 1\n[op.Nop]\nopcode = 0\nsig = \"() -> void\"";
/// let tables = Loader::new().table("nop.toml", table).load().unwrap();
/// assert!(tables.emit(Output::Rust).unwrap().contains("Nop = 0"));
///
/// let error = Loader::new().table("nop.toml", table.replace("sig", "sgi")).load().unwrap_err();
/// assert_eq!(error.diagnostics()[0].labels[0].line, 4);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader<'a> {
    files: Vec<(String, String)>,
    released: Option<&'a Table>,
    is_exhaustive: bool,
    llvm_release: Option<u32>,
    formula: Option<String>,
}

/// Tables that have no error, ready to render.
#[derive(Clone, Debug)]
pub struct Tables {
    pub(crate) table: Table,
    #[doc(hidden)]
    pub library: Library,
    /// The ops as LLVM wants them, or why they do not fit its table.
    #[doc(hidden)]
    pub llvm: Result<Backend, Vec<Diagnostic>>,
    /// The intrinsics that the tables declare for LLVM themselves, by name.
    pub(crate) llvm_intrinsics: BTreeMap<String, Intrinsic>,
    pub(crate) hlsl_overloads: Vec<Overloads>,
    /// Some file chooses LLVM's ops or their rows, so an op that does not fit deserves a warning.
    #[doc(hidden)]
    pub has_llvm_section: bool,
    /// The written builtins as clang wants them.
    #[doc(hidden)]
    pub clang: Vec<Declaration>,
    /// The table equals the one that was given to [`Loader::released`].
    pub(crate) is_built_in: bool,
    /// The ops came from `DXIL.td`.
    #[doc(hidden)]
    pub imported: bool,
    /// The ops came from `hctdb.py`.
    #[doc(hidden)]
    pub is_dxc_database: bool,
    #[doc(hidden)]
    pub dxc_differences: BTreeMap<OpId, resolve::dxc_differences::Reasons>,
    pub(crate) user: UserFields,
    /// Why nothing can call an op, for each op whose entry says so.
    pub(crate) no_way_in: BTreeMap<OpId, String>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) origins: Origins,
}

impl<'a> Loader<'a> {
    /// A loader with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. Its `name` is only for messages. A later file can use what an earlier one
    /// defines, and change it only through `[amend]` or `[replace]`.
    #[must_use]
    pub fn table(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.files.push((name.into(), normalize(text.into().into()).into_owned()));
        self
    }

    /// Adds several files, each as its name and text. `dxtab_runtime::TABLE_FILES` has the built-in
    /// ones.
    #[must_use]
    pub fn tables<'t>(mut self, files: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        for (name, text) in files {
            self = self.table(name, text);
        }
        self
    }

    /// Makes it an error to give an op of `table` another opcode, unless it is experimental.
    #[must_use]
    pub fn released(self, table: &'a Table) -> Self {
        Self { released: Some(table), ..self }
    }

    /// Makes the outputs for LLVM suit this major release: each `[llvm_release.N]` up to it
    /// applies. Without this none does, and the built-in table then suits LLVM 21.
    #[must_use]
    pub fn llvm_release(self, release: u32) -> Self {
        Self { llvm_release: Some(release), ..self }
    }

    /// Tries each rule with every case that could differ from another, as `dxtab check` does.
    ///
    /// Otherwise a rule is tried with a sample of lengths and constants, which is quicker, and a
    /// call that it does not work for is refused when it is lowered.
    #[must_use]
    pub fn exhaustive(self) -> Self {
        Self { is_exhaustive: true, ..self }
    }

    /// Also compiles a formula that has no operands. [`Origins::formula`] then holds it.
    #[doc(hidden)]
    #[must_use]
    pub fn formula(self, text: impl Into<String>) -> Self {
        Self { formula: Some(text.into()), ..self }
    }

    /// Checks the files and resolves them into one table.
    ///
    /// It runs on the calling thread, and a stack of 2 MiB is enough for any input. The parser of
    /// formulas keeps their text until that thread ends, so a program that loads tables again and
    /// again should do it on a short-lived thread.
    ///
    /// # Errors
    ///
    /// Every independent error, in the order of the files.
    pub fn load(&self) -> Result<Tables, Error> {
        let mut cx = Context::default();
        cx.is_exhaustive = self.is_exhaustive;
        cx.llvm_release = self.llvm_release;
        let mut sources = Vec::new();
        for (name, text) in &self.files {
            sources.push(cx.add_file(name, text));
        }
        let mut formula = None;
        if let Some(text) = &self.formula {
            let span = cx.add_file("<formula>", text).span();
            formula = Some(Word { value: text.clone(), span });
        }

        let Some(files) = syntax::parse_all(&mut cx, &sources) else {
            cx.finish().map_err(Error)?;
            return Err(Error(vec![Diagnostic::error("a table cannot be read")]));
        };
        let tables = resolve::resolve(&mut cx, &files, self.released, formula.as_ref());
        cx.finish().map_err(Error)?;
        Ok(tables)
    }
}

impl Tables {
    /// The resolved table, which `dxtab-runtime` can lower and check calls with.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Where the parts of the tables are written.
    #[doc(hidden)]
    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    /// What looks wrong in the tables, and what will stop
    /// [`Output::LlvmOps`](crate::Output::LlvmOps) if the tables are meant for it.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.clone();
        if self.has_llvm_section
            && let Err(errors) = &self.llvm
        {
            for error in errors {
                let mut warning = error.clone().note("this stops only `dxtab emit llvm-ops`");
                warning.severity = Severity::Warning;
                warnings.push(warning);
            }
        }
        warnings
    }
}
