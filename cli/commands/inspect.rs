//! `dxtab inspect`

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use dxtab_codegen::report::printable;
use dxtab_runtime::inspect::{self, Binding, EntryPoint, SignatureRow, Summary};
use serde_json::{Value, json};

use crate::files::LARGEST_MODULE;
use crate::io;
use crate::messages::Outcome;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab inspect shader.dxil
  dxtab inspect shader.dxil --json
  dxtab inspect shader.dxil --disassemble")]
pub struct Inspect {
    /// A DXIL container, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print the module as text instead. With --json, add it as `disassembly`
    #[arg(long)]
    disassemble: bool,
}

impl Inspect {
    pub fn run(self) -> Outcome {
        let (name, bytes) = io::read_bytes(&self.input, LARGEST_MODULE)?;
        let text = if self.json {
            let mut object = to_json(&inspect::summarize(&name, &bytes)?);
            if self.disassemble {
                object["disassembly"] = inspect::disassemble(&name, &bytes)?.into();
            }
            format!("{object:#}\n")
        } else if self.disassemble {
            inspect::disassemble(&name, &bytes)?
        } else {
            let summary = inspect::summarize(&name, &bytes)?;
            fmt::from_fn(|f| write_summary(f, &summary)).to_string()
        };
        Ok(io::print(text)?)
    }
}

fn hex(hash: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(hash))
}

fn to_json(summary: &Summary) -> Value {
    let parts = summary.parts.iter().map(|part| json!({ "name": part.name, "size": part.size }));
    let entry_points = summary.entry_points.iter().map(|it| {
        json!({
            "name": it.name,
            "stage": it.stage.name(),
            "threads": it.threads,
            "wave_lanes": it.wave_lanes,
        })
    });
    let signature = |rows: &[SignatureRow]| rows.iter().map(row_to_json).collect::<Value>();
    json!({
        "stage": summary.target.stage.name(),
        "shader_model": summary.target.version.shader_model().to_string(),
        "signed": summary.is_signed,
        "hash": summary.hash.map(hex),
        "parts": parts.collect::<Value>(),
        "feature_bits": summary.features,
        "features": summary.feature_names(),
        "entry_points": entry_points.collect::<Value>(),
        "bindings": summary.bindings.iter().map(binding_to_json).collect::<Value>(),
        "inputs": signature(&summary.inputs),
        "outputs": signature(&summary.outputs),
        "patch_constants": signature(&summary.patch_constants),
    })
}

fn binding_to_json(binding: &Binding) -> Value {
    let variables = binding.variables.iter();
    let variables =
        variables.map(|it| json!({ "name": it.name, "type": it.type_name, "offset": it.offset }));
    json!({
        "name": binding.name,
        "class": binding.class.name(),
        "kind": binding.kind.name(),
        "space": binding.space,
        "register": binding.register,
        "count": binding.count,
        "size": binding.size,
        "variables": variables.collect::<Value>(),
    })
}

fn row_to_json(row: &SignatureRow) -> Value {
    json!({
        "semantic": row.semantic,
        "index": row.index,
        "system_value": row.system_value,
        "type": row.component.map(|component| component.name()),
        "register": row.register,
        "mask": row.mask,
        "stream": row.stream,
    })
}

fn write_summary(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let parts: Vec<_> =
        summary.parts.iter().map(|it| format!("{} ({})", it.name, it.size)).collect();
    let features = summary.feature_names().join(", ");
    writeln!(f, "Target    {}", summary.target)?;
    writeln!(f, "Signed    {}", if summary.is_signed { "yes" } else { "no" })?;
    if let Some(hash) = summary.hash {
        writeln!(f, "Hash      {}", hex(hash))?;
    }
    writeln!(f, "Parts     {}", parts.join(", "))?;
    writeln!(f, "Features  {}", if features.is_empty() { "none" } else { &features })?;
    write_section(f, "Entry points", &summary.entry_points, write_entry_point)?;
    write_section(f, "Bindings", &summary.bindings, write_binding)?;
    write_section(f, "Inputs", &summary.inputs, write_row)?;
    write_section(f, "Outputs", &summary.outputs, write_row)?;
    write_section(f, "Patch constants or primitive outputs", &summary.patch_constants, write_row)
}

fn write_section<T>(
    f: &mut Formatter<'_>,
    title: &str,
    items: &[T],
    write_item: fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    if !items.is_empty() {
        writeln!(f, "\n{title}")?;
    }
    for item in items {
        write_item(f, item)?;
    }
    Ok(())
}

fn write_entry_point(f: &mut Formatter<'_>, entry_point: &EntryPoint) -> fmt::Result {
    write!(f, "  {}: {}", printable(&entry_point.name), entry_point.stage)?;
    if let Some([x, y, z]) = entry_point.threads {
        write!(f, ", {x} x {y} x {z} threads")?;
    }
    if let Some([least, greatest]) = entry_point.wave_lanes {
        write!(f, ", waves of {least} to {greatest} lanes")?;
    }
    writeln!(f)
}

fn write_binding(f: &mut Formatter<'_>, binding: &Binding) -> fmt::Result {
    let letter = ['t', 'u', 'b', 's'][binding.class as usize];
    let location = format!("{letter}{}, space{}", binding.register, binding.space);
    let mut line =
        format!("  {location:<14} {:<20} {}", binding.kind.name(), printable(&binding.name));
    match binding.count {
        Some(1) => {}
        Some(count) => line += &format!("[{count}]"),
        None => line += "[]",
    }
    if binding.size != 0 {
        line += &format!(" ({} bytes)", binding.size);
    }
    writeln!(f, "{}", line.trim_end())?;
    for variable in &binding.variables {
        let type_name = printable(&variable.type_name);
        writeln!(f, "    {:>6}  {type_name} {}", variable.offset, printable(&variable.name))?;
    }
    Ok(())
}

fn write_row(f: &mut Formatter<'_>, row: &SignatureRow) -> fmt::Result {
    let mut components = String::new();
    for (bit, letter) in "xyzw".chars().enumerate() {
        if row.mask & (1 << bit) != 0 {
            components.push(letter);
        }
    }
    let location = row.register.map_or("-".into(), |register| format!("{register}.{components}"));
    let component = row.component.map_or("?", |component| component.name());
    write!(f, "  {location:<8} {component:<4} {}{}", printable(&row.semantic), row.index)?;
    if row.stream != 0 {
        write!(f, " in stream {}", row.stream)?;
    }
    writeln!(f)
}
