//! `dxtab sema`

use dxtab_runtime::sema::{Argument, Checker, Error, Language, Problem};
use dxtab_table::{Diagnostic, Table, Target};

use crate::explain::nearest_builtin;
use crate::io;
use crate::messages::{Outcome, Reporter};
use crate::tables::{TableArgs, parse_triple};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab sema __builtin_dx_countbits int64_t3
  dxtab sema __builtin_dx_dot2add half2 half2 float --triple dxil-pc-shadermodel6.4-compute
  dxtab sema __builtin_dx_quad_op float4 QuadOpKind::ReadAcrossX")]
pub struct Sema {
    /// The builtin's full name
    builtin: String,

    /// An argument: a type for a variable (float3), a literal (3, 3u, 1.5, true), or a value of an
    /// enum (WaveOpKind::Max)
    #[arg(value_name = "TYPE", allow_negative_numbers = true)]
    arguments: Vec<String>,

    /// The target
    #[arg(long, value_name = "T", default_value_t = Target::default().to_string())]
    triple: String,

    /// The language of the caller
    #[arg(long, default_value = "hlsl", ignore_case = true)]
    language: Caller,

    /// Check as if half, int16_t and uint16_t did not exist
    #[arg(long)]
    no_16_bit: bool,

    #[command(flatten)]
    tables: TableArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Caller {
    Hlsl,
    C,
}

impl Sema {
    pub fn run(self, reporter: Reporter) -> Outcome {
        let table = self.tables.resolved()?;
        let target = parse_triple(&self.triple, &table)?;
        let arguments = self.arguments.iter().map(|text| Argument::parse(text, &table));
        let arguments: Result<Vec<_>, _> = arguments.collect();
        let arguments = arguments.map_err(|error| Diagnostic::error(error.to_string()))?;
        let language = match self.language {
            Caller::Hlsl => Language::Hlsl,
            Caller::C => Language::C,
        };
        let checker = Checker::with_table(&table, target).language(language);
        let call = checker.native_16_bit(!self.no_16_bit).check(&self.builtin, &arguments);
        let call = call.map_err(|error| self.explain(&table, error))?;
        reporter.report(call.warning().as_slice());
        Ok(io::print(call.result().map_or("void".into(), |ty| ty.to_string()) + "\n")?)
    }

    /// Adds what only the command line can say.
    fn explain(&self, table: &Table, error: Error) -> Diagnostic {
        let problem = error.problem().clone();
        let diagnostic = Diagnostic::from(error);
        match problem {
            Problem::UnknownBuiltin => match nearest_builtin(table, &self.builtin) {
                Some(near) => diagnostic.help(format!("did you mean `{near}`?")),
                None => {
                    diagnostic.help("if a table of yours defines it, give that with `--extend`")
                }
            },
            Problem::NotConstant => diagnostic
                .note("a type stands for a variable; write the constant's value in its place"),
            _ => diagnostic,
        }
    }
}
