//! Runs Python on DXC's `hctdb.py` to get its ops.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxtab_table::Diagnostic;
use serde::Deserialize;

use crate::import::{Result, program};

const SCRIPT: &str = include_str!("dump.py");

/// What Python is called, in the order of preference. Windows has the last.
const PROGRAMS: [&str; 3] = ["python3", "python", "py"];

/// What `dump.py` prints.
#[derive(Debug, Deserialize)]
pub(super) struct Database {
    pub ops: Vec<Instruction>,
    /// The enums that operands name, with their values.
    pub enums: BTreeMap<String, Vec<(String, i64)>>,
}

/// An op or a reserved slot.
#[derive(Debug, Deserialize)]
pub(super) struct Instruction {
    pub name: String,
    pub opcode: u32,
    pub reserved: bool,
    pub class: String,
    pub category: String,
    pub doc: String,
    pub result: String,
    pub operands: Vec<Operand>,
    /// A letter for each type, `<` before those of vectors, and `,` between variables.
    pub overloads: String,
    pub attribute: String,
    /// The fields that are true, such as `is_wave`.
    pub properties: Vec<String>,
    pub translated: bool,
    /// Empty for all.
    pub stages: Vec<String>,
    /// The minor number of the first version.
    pub since: u8,
}

#[derive(Debug, Deserialize)]
pub(super) struct Operand {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub constant: bool,
    #[serde(rename = "enum")]
    pub values: Option<String>,
    pub max: Option<i64>,
}

impl Database {
    pub(super) fn read(
        file: &Path,
        python: Option<&Path>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let Some(python) = python.map(PathBuf::from).or_else(find_python) else {
            let error = Diagnostic::error("reading `hctdb.py` needs Python 3")
                .note("none of `python3`, `python` and `py` is on the PATH")
                .help("name it with `--python`");
            return Err(error);
        };
        let mut command = Command::new(&python);
        // `-I` keeps files of the current folder from standing in for Python's modules, and `-B`
        // leaves no cache in DXC's tree.
        command.args(["-I", "-B", "-c", SCRIPT]).arg(file);
        let output = program::run(&mut command, file)?;
        warnings.extend(output.warning);
        serde_json::from_slice(&output.stdout).map_err(|error| {
            let message = format!("`{}` has a layout that dxtab does not know", file.display());
            Diagnostic::error(message).note(error.to_string())
        })
    }
}

fn find_python() -> Option<PathBuf> {
    PROGRAMS.into_iter().find_map(|name| which::which(name).ok())
}
