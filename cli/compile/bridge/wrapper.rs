//! Writes the wrapper in HLSL. Its names start with `__`, so that no macro of the user's changes
//! them.

use super::accessors::{Accessor, accessors};
use super::entry_point::{EntryPoint, Parameter, RESULT};

/// The name of the wrapper, until the IR is complete.
pub const ENTRY: &str = "__dxtab_entry";

pub fn wrapper(entry: &EntryPoint<'_>) -> String {
    // Through this alias, even the type of an array can be written before the variable's name.
    let mut declarations = String::from("template <class __T> using __dxtab_type = __T;\n");
    let mut body = String::new();
    let mut arguments = Vec::new();
    for Parameter { variable, ty } in &entry.parameters {
        body += &format!("  __dxtab_type<{ty}> {variable};\n");
        arguments.push(variable.as_str());
    }

    for Accessor { name, place, ty, .. } in accessors(&entry.inputs, "input") {
        declarations +=
            &format!("__attribute__((const)) {} {name}() __asm__(\"{name}\");\n", ty.hlsl);
        body += &format!("  {place} = {name}();\n");
    }

    let call = format!("::{}({})", entry.name, arguments.join(", "));
    if entry.has_result {
        body += &format!("  __decltype({call}) {RESULT} = {call};\n");
    } else {
        body += &format!("  {call};\n");
    }

    for Accessor { name, place, ty, .. } in accessors(&entry.outputs, "output") {
        // An output that the shader does not write gets some value, since DXIL stores no undef.
        let parameter = format!("{} __value __attribute__((maybe_undef))", ty.hlsl);
        declarations += &format!("void {name}({parameter}) __asm__(\"{name}\");\n");
        body += &format!("  {name}({place});\n");
    }

    let attribute = match &entry.root_signature {
        Some(text) => format!("[RootSignature(\"{text}\")]\n"),
        None => String::new(),
    };
    format!("{declarations}{attribute}void {ENTRY}() {{\n{body}}}\n")
}
