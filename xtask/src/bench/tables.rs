//! Writes a table of any size, in which every op has an intrinsic and a builtin.

use std::io::{self, Write};

pub fn write(out: &mut dyn Write, ops: usize) -> io::Result<()> {
    writeln!(out, "format = 1")?;
    for n in 0..ops {
        let class = n / 3;
        let operands = if class % 2 == 0 { "a: T" } else { "a: T, b: T" };
        writeln!(
            out,
            r#"
[op.Made{n}]
opcode = {n}
class = "made{class}"
doc = "Made-up op number {n}."
sig = "({operands}) -> T"
overloads.T = ["Float"]
vectors = true
memory = "none"
from = "dx.made{n}"
builtin = true"#
        )?;
        if n % 6 == 0 {
            writeln!(
                out,
                r#"
[rule."dx.mixed{n}"]
sig = "(x: T, y: T) -> T"
overloads.T = ["Float"]
lower = "select(olt(x, y), Made{n}(x * y), dx.made{n}(x) + 1.0)""#
            )?;
        }
    }
    Ok(())
}
