//! Writes a program as HLSL.

use std::fmt::{self, Display, Formatter};

use super::syntax::{
    Condition, Expression, LANES, OWNED, Place, Program, Root, Statement, Step, VARIABLES, WaveOp,
};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.ty.definitions())?;
        writeln!(f, "StructuredBuffer<S> In : register(t0);")?;
        writeln!(f, "RWStructuredBuffer<S> Out : register(u0);")?;
        writeln!(f, "RWStructuredBuffer<S> Last : register(u1);")?;
        writeln!(f, "RWByteAddressBuffer Bytes : register(u2);")?;
        writeln!(f, "groupshared S Shared[{LANES}];\nstatic S Static;")?;
        for (number, body) in self.functions.iter().enumerate() {
            writeln!(f, "\nuint f{number}(uint t, uint a, uint b, uint c, inout S local) {{")?;
            block(f, body, 1, 0)?;
            writeln!(f, "  return a + b * 3u + c * 5u;\n}}")?;
        }
        let last = self.functions.len() - 1;
        write!(
            f,
            "
[numthreads({LANES}, 1, 1)] void main(uint t : SV_GroupIndex) {{
  S local = In[t];
  Static = In[(t + 1u) % {LANES}u];
  Shared[t] = In[(t + 2u) % {LANES}u];
  uint result = f{last}(t, t * 7u + 1u, t >> 1, 11u - t, local);
  Bytes.Store(4u * ({LANES}u * {OWNED}u + t), result);
  GroupMemoryBarrierWithGroupSync();
  Last[t * 3u] = local;
  Last[t * 3u + 1u] = Static;
  Last[t * 3u + 2u] = Shared[(t + 1u) % {LANES}u];
}}
"
        )
    }
}

fn block(f: &mut Formatter<'_>, body: &[Statement], level: usize, loops: usize) -> fmt::Result {
    body.iter().try_for_each(|each| statement(f, each, level, loops))
}

fn statement(f: &mut Formatter<'_>, it: &Statement, level: usize, loops: usize) -> fmt::Result {
    let indent = "  ".repeat(level);
    let counter = format!("i{loops}");
    f.write_str(&indent)?;
    match it {
        Statement::Assign(to, value) => writeln!(f, "{} = {value};", VARIABLES[*to]),
        Statement::Store(to, scalar, value) => {
            writeln!(f, "{to} = {};", scalar.convert(&value.to_string()))
        }
        Statement::Copy(to, from, _) => writeln!(f, "{to} = {from};"),
        Statement::StoreBytes(at, value) => writeln!(f, "Bytes.Store(4u * {}, {value});", own(at)),
        Statement::Wave(to, op, value) => {
            let name = match op {
                WaveOp::Sum => "WaveActiveSum",
                WaveOp::Max => "WaveActiveMax",
            };
            writeln!(f, "{} += {name}({value});", VARIABLES[*to])
        }
        Statement::Call(to, function, [a, b, c]) => {
            writeln!(f, "{} = f{function}(t, {a}, {b}, {c}, local);", VARIABLES[*to])
        }
        Statement::If(condition, then, otherwise) => {
            writeln!(f, "if ({condition}) {{")?;
            block(f, then, level + 1, loops)?;
            if !otherwise.is_empty() {
                writeln!(f, "{indent}}} else {{")?;
                block(f, otherwise, level + 1, loops)?;
            }
            writeln!(f, "{indent}}}")
        }
        Statement::Switch(selector, cases) => {
            writeln!(f, "switch ({selector} & 3u) {{")?;
            for case in cases {
                match case.label {
                    Some(label) => writeln!(f, "{indent}case {label}:")?,
                    None => writeln!(f, "{indent}default:")?,
                }
                block(f, &case.body, level + 1, loops)?;
            }
            writeln!(f, "{indent}}}")
        }
        Statement::For(bound, body) => {
            writeln!(f, "for (uint {counter} = 0; {counter} < ({bound} & 3u); ++{counter}) {{")?;
            block(f, body, level + 1, loops + 1)?;
            writeln!(f, "{indent}}}")
        }
        Statement::Until(bound, last, body) => {
            writeln!(f, "for (uint {counter} = 0;; ++{counter}) {{")?;
            writeln!(f, "{indent}  if ({counter} >= ({bound} & 3u)) {{")?;
            block(f, last, level + 2, loops + 1)?;
            writeln!(f, "{indent}    break;\n{indent}  }}")?;
            block(f, body, level + 1, loops + 1)?;
            writeln!(f, "{indent}}}")
        }
        Statement::Break => writeln!(f, "break;"),
        Statement::Continue => writeln!(f, "continue;"),
        Statement::Return(value) => writeln!(f, "return {value};"),
    }
}

/// The index of one of the lane's own elements.
fn own(index: &Expression) -> String {
    format!("(t * {OWNED}u + {index} % {OWNED}u)")
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(number) => write!(f, "{number}u"),
            Self::Lane => f.write_str("t"),
            Self::Variable(variable) => f.write_str(VARIABLES[*variable]),
            Self::Counter(depth) => write!(f, "i{depth}"),
            Self::Load(place, _) => write!(f, "(uint){place}"),
            Self::LoadBytes(at) => write!(f, "Bytes.Load(4u * {})", own(at)),
            Self::Binary(operator, both) => write!(f, "({} {operator} {})", both[0], both[1]),
            Self::ShiftRight(value, count) => write!(f, "({value} >> {count})"),
            Self::Select(condition, both) => write!(f, "({condition} ? {} : {})", both[0], both[1]),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::HasBits(value, mask) => write!(f, "({value} & {mask}u) != 0u"),
            Self::Less(left, right) => write!(f, "{left} < {right}"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.root {
            Root::In(index) => write!(f, "In[{index} % {LANES}u]")?,
            Root::Out(index) => write!(f, "Out[{}]", own(index))?,
            Root::Shared => f.write_str("Shared[t]")?,
            Root::Static => f.write_str("Static")?,
            Root::Local => f.write_str("local")?,
        }
        self.steps.iter().try_for_each(|step| match step {
            Step::Field(field, _) => write!(f, ".f{field}"),
            Step::Index { index, length, .. } => write!(f, "[{index} % {length}u]"),
        })
    }
}
