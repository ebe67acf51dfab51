//! `dxtab eval`

use dxtab_prover::evaluate::Evaluator;
use dxtab_table::eval::Denormals;
use dxtab_table::expand::Calls;
use dxtab_table::{Diagnostic, Target};

use crate::io;
use crate::messages::Outcome;
use crate::tables::{self, TableArgs};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab eval 'fshl(1u32, 2u32, 33u32)'
  dxtab eval --steps 'round(2.5f32)'
  dxtab eval --means 'pow(-2.0f32, 3.0f32)'")]
pub struct Eval {
    /// A formula with no operands. A number names its type: 7u32, -1i8, 0.5f16
    #[arg(allow_hyphen_values = true)]
    formula: String,

    /// Print each step before the value
    #[arg(long)]
    steps: bool,

    /// Evaluate intrinsics by their meaning, not by their lowering
    #[arg(long)]
    means: bool,

    /// Evaluate as a GPU that flushes denormal floats to zero
    #[arg(long)]
    flush_denormals: bool,

    /// The target, whose version chooses among lowerings
    #[arg(long, value_name = "T", default_value_t = Target::default().to_string())]
    triple: String,

    #[command(flatten)]
    tables: TableArgs,
}

impl Eval {
    pub fn run(self) -> Outcome {
        let tables = tables::load(tables::loader(&self.tables.read()?).formula(&self.formula))?;
        let table = tables.table();
        let origins = tables.origins();
        let formula = origins.formula.as_ref().ok_or_else(|| Diagnostic::error("no formula"))?;
        let evaluator = Evaluator {
            table,
            origins,
            version: tables::parse_triple(&self.triple, table)?.version,
            calls: if self.means { Calls::Meaning } else { Calls::Lowering },
            denormals: if self.flush_denormals { Denormals::Flush } else { Denormals::Preserve },
        };
        let evaluation = evaluator.evaluate(formula, None)?;
        let mut lines = if self.steps { evaluation.steps(table) } else { Vec::new() };
        lines.push(evaluation.text());
        Ok(io::print(lines.join("\n") + "\n")?)
    }
}
