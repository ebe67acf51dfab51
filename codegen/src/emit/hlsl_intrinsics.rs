//! The two files of overloads that clang's own HLSL header includes: those that stand for a
//! builtin, and those with a body. The header defines the macros that they use.

use dxtab_table::Version;

use super::BANNER;
use crate::clang::overloads::{Definition, Overloads, Shape};

/// The minor number of the first shader model with 16-bit types.
const NATIVE_16_BIT: u8 = Version::NATIVE_16_BIT.minor();

pub(super) fn aliases(groups: &[Overloads]) -> String {
    render(groups.iter().filter(|group| matches!(group.definition, Definition::Alias(_))))
}

pub(super) fn inline_functions(groups: &[Overloads]) -> String {
    render(groups.iter().filter(|group| matches!(group.definition, Definition::Body(_))))
}

fn render<'g>(groups: impl Iterator<Item = &'g Overloads>) -> String {
    let mut text = format!("// {BANNER}\n");
    for group in groups {
        text.push('\n');
        text += &doc_comment(&group.doc);
        if group.elements.is_empty() {
            text += &guarded(group, "", &[Shape::Scalar]);
        }
        for element in &group.elements {
            text += &guarded(group, element, &group.shapes);
        }
    }
    text
}

fn doc_comment(doc: &str) -> String {
    let mut comment = String::new();
    for line in doc.lines() {
        // Clang ends a line at a lone carriage return too.
        let line = format!("/// {}", line.replace(|c: char| c.is_control() && c != '\t', " "));
        // A backslash at the end would take the next line into the comment.
        comment += line.trim_end_matches([' ', '\t', '\\']);
        comment.push('\n');
    }
    comment
}

/// The overloads for one element type, inside a test of whether it exists.
fn guarded(group: &Overloads, element: &str, shapes: &[Shape]) -> String {
    let overloads: String = shapes.iter().map(|&shape| overload(group, element, shape)).collect();
    if is_16_bit_integer(element) {
        return format!("#ifdef __HLSL_ENABLE_16_BIT\n{overloads}#endif\n");
    }
    overloads
}

fn is_16_bit_integer(element: &str) -> bool {
    matches!(element, "int16_t" | "uint16_t")
}

/// `half` exists in every model, and has 16 bits only if the compiler is told so.
fn availability(since: Option<u8>, element: &str) -> String {
    let plain = |minor| format!("_HLSL_AVAILABILITY(shadermodel, 6.{minor})\n");
    match since {
        _ if is_16_bit_integer(element) => plain(since.unwrap_or(0).max(NATIVE_16_BIT)),
        None if element == "half" => "_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)\n".into(),
        Some(minor) if element == "half" && minor < NATIVE_16_BIT => {
            format!("_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2, 6.{minor})\n")
        }
        Some(minor) => plain(minor),
        None => String::new(),
    }
}

fn overload(group: &Overloads, element: &str, shape: Shape) -> String {
    let params =
        group.params.iter().map(|(name, ty)| format!("{} {name}", ty.spell(element, shape)));
    let params = params.collect::<Vec<_>>().join(", ");
    let head = format!("{} {}({params})", group.result.spell(element, shape), group.name);
    let availability = availability(group.since, element);
    let convergent = if group.is_convergent { "__attribute__((convergent)) " } else { "" };
    match &group.definition {
        Definition::Alias(builtin) => {
            format!("{availability}_HLSL_BUILTIN_ALIAS({builtin})\n{convergent}{head};\n")
        }
        Definition::Body(body) => {
            let keyword = if group.is_constexpr { "constexpr" } else { "inline" };
            format!("{availability}{convergent}{keyword} {head} {{\n  {body}\n}}\n")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_stays_inside_its_comment() {
        assert_eq!(doc_comment("a\rint b;\nc \\\u{c}\n\nd"), "/// a int b;\n/// c\n///\n/// d\n");
    }
}
