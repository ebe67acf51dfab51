//! `dxtab explain`

use crate::explain::{explain, explain_hlsl};
use crate::io;
use crate::messages::Outcome;
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab explain Countbits
  dxtab explain 162
  dxtab explain llvm.ctpop.v2i64
  dxtab explain Texture2D.Sample
  dxtab explain __builtin_dx_dot2add")]
pub struct Explain {
    /// An op, alias, intrinsic, builtin, HLSL function or method, enum or struct; or an opcode in
    /// decimal or hexadecimal
    #[arg(value_name = "NAME|OPCODE", allow_negative_numbers = true)]
    query: String,

    #[command(flatten)]
    tables: TableArgs,
}

impl Explain {
    pub fn run(self) -> Outcome {
        let table = self.tables.resolved()?;

        let text = match explain(&table, &self.query) {
            Ok(text) => text,
            // HLSL's library is no part of the static table, so only this needs the tables' text.
            Err(unknown) => explain_hlsl(&self.tables.load()?, &self.query).ok_or(unknown)?,
        };
        Ok(io::print_styled(&text)?)
    }
}
