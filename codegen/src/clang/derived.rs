//! The C side of a builtin that has a `sig` and no `prototype`.

use dxtab_table::Table;
use dxtab_table::model::{Base, Builtin, DERIVED_PREFIX, Passing, Pattern, Shape, joined};
use dxtab_table::source_type::Element;

use super::Declaration;
use super::attribute::Attribute;
use super::prototype::Dialect;

const CUSTOM_CHECKING: &str = "CustomTypeChecking";

/// Clang's own `Builtins.td` has its general builtins, and a second declaration would clash.
pub(crate) fn is_for_target(builtin: &Builtin) -> bool {
    !builtin.in_clang || builtin.name.starts_with(DERIVED_PREFIX)
}

/// The declarations of the builtins that ops derive.
pub(crate) fn from_ops(table: &Table) -> impl Iterator<Item = Declaration> {
    table.builtins.iter().filter(|builtin| builtin.derived_from.is_some()).map(|builtin| {
        let attributes = builtin.attributes.iter().map(|name| Attribute::parse(name, &[]));
        declaration(builtin, attributes.flatten().collect())
    })
}

/// Clang has no generic prototypes: such a builtin takes anything and is checked by hand.
pub(crate) fn declaration(builtin: &Builtin, mut attributes: Vec<Attribute>) -> Declaration {
    let prototype = prototype(builtin);
    if prototype.is_none() && attributes.iter().all(|known| known.name != CUSTOM_CHECKING) {
        attributes.extend(Attribute::parse(CUSTOM_CHECKING, &[]).ok());
    }
    Declaration {
        name: builtin.name.to_string(),
        type_code: type_code(prototype.as_deref().unwrap_or("void(...)")),
        attribute_code: attributes.iter().map(Attribute::encoded).collect(),
        languages: builtin.languages.to_string(),
        ..Declaration::default()
    }
}

pub(crate) fn type_code(prototype: &str) -> String {
    Dialect::default().prototype(prototype).expect("a derived prototype is well formed").code
}

/// The prototype that says the same as the builtin's `sig`, if C has one.
pub(crate) fn prototype(builtin: &Builtin) -> Option<String> {
    let [form] = &*builtin.forms else { return None };
    let params = form.params.iter().map(|param| {
        let constant = if param.constant { "_Constant " } else { "" };
        let reference = if param.passing == Passing::Out { "&" } else { "" };
        Some(format!("{constant}{}{reference}", c_type(param.ty)?))
    });
    let result = form.result.map_or(Some("void".into()), c_type)?;
    Some(format!("{result}({})", joined(params.collect::<Option<Vec<_>>>()?)))
}

fn c_type(Pattern(base, shape): Pattern) -> Option<String> {
    let Base::Element(element) = base else { return None };
    let element = match element {
        Element::Half => "_Float16",
        Element::Int16 => "short",
        Element::UInt16 => "unsigned short",
        Element::UInt => "unsigned int",
        _ => element.name(),
    };
    match shape {
        Shape::Scalar => Some(element.into()),
        Shape::Vector(lanes) => Some(format!("_ExtVector<{lanes}, {element}>")),
        Shape::Call => None,
    }
}
