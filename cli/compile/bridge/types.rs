//! The types that an input or an output can have, read from clang's spelling of them.

use std::collections::HashMap;

use dxtab_runtime::enums::ComponentType;

use crate::compile::ast::{Ast, Node};
use crate::compile::orientation::Orientation;

#[derive(Clone)]
pub(super) enum Ty<'n> {
    Scalar(ComponentType),
    Vector(ComponentType, u32),
    Matrix {
        scalar: ComponentType,
        rows: u32,
        columns: u32,
        stated: Option<Orientation>,
    },
    Array(Box<Ty<'n>>, u32),
    /// The declaration.
    Struct(Node<'n>),
}

/// The named types of a shader, by their qualified names.
pub(super) struct Types<'n> {
    declarations: HashMap<String, Node<'n>>,
    native_16_bit: bool,
}

impl<'n> Types<'n> {
    pub fn new(ast: &'n Ast<'n>, native_16_bit: bool) -> Self {
        let mut types = Self { declarations: HashMap::new(), native_16_bit };
        types.collect(ast.declarations().collect(), "");
        types
    }

    fn collect(&mut self, declarations: Vec<Node<'n>>, scope: &str) {
        let mut unnamed = None;
        for node in declarations {
            match node.kind() {
                "TypedefDecl" | "TypeAliasDecl" => {
                    // In `typedef struct { ... } S`, the struct has no name but the typedef's.
                    let owns_struct = node.children().any(|it| it.details().contains("owns_tag"));
                    let declaration = unnamed.take().filter(|_| owns_struct).unwrap_or(node);
                    self.declarations
                        .entry(format!("{scope}{}", node.name()))
                        .or_insert(declaration);
                }
                "NamespaceDecl" => {
                    let name = node.words().rfind(|word| !word.ends_with("-linkage"));
                    let inner = format!("{scope}{}::", name.unwrap_or_default());
                    self.collect(node.children().collect(), &inner);
                }
                "ClassTemplateDecl" => {
                    self.collect(
                        node.children_of_kind("ClassTemplateSpecializationDecl").collect(),
                        scope,
                    );
                }
                "CXXRecordDecl" | "ClassTemplateSpecializationDecl" => match defined_name(node) {
                    Some(name) if name.is_empty() => unnamed = Some(node),
                    Some(name) => {
                        self.declarations.insert(format!("{scope}{name}"), node);
                        self.collect(node.children().collect(), &format!("{scope}{name}::"));
                    }
                    None => {}
                },
                _ => {}
            }
        }
    }

    /// The type of a declaration. `None` if no input or output can have it.
    pub fn of(&self, declaration: Node<'n>) -> Option<Ty<'n>> {
        let stated = Orientation::of_type(declaration.written_type());
        self.parse(declaration.resolved_type(), stated)
    }

    pub fn parse(&self, spelling: &str, stated: Option<Orientation>) -> Option<Ty<'n>> {
        let stated = stated.or(Orientation::of_type(spelling));
        let spelling = plain(spelling);
        if let Some((element, lengths)) = spelling.split_once('[') {
            let mut ty = self.parse(element, stated)?;
            for length in lengths.strip_suffix(']')?.rsplit("][") {
                ty = Ty::Array(ty.into(), length.parse().ok()?);
            }
            return Some(ty);
        }
        let spelling = spelling.strip_prefix("hlsl::").unwrap_or(&spelling);
        if let Some((name @ ("vector" | "matrix"), arguments)) = spelling.split_once('<') {
            let mut arguments = arguments.strip_suffix('>')?.split(", ");
            let Ty::Scalar(scalar) = self.parse(arguments.next()?, None)? else { return None };
            let rows = arguments.next()?.parse().ok()?;
            if name == "vector" {
                return Some(Ty::Vector(scalar, rows));
            }
            return Some(Ty::Matrix {
                scalar,
                rows,
                columns: arguments.next()?.parse().ok()?,
                stated,
            });
        }
        if let Some(scalar) = self.scalar(spelling) {
            return Some(Ty::Scalar(scalar));
        }
        let declaration = self.find(spelling)?;
        if declaration.kind().starts_with("Type") {
            let stated = stated.or(Orientation::of_type(declaration.written_type()));
            let meaning = declaration.resolved_type();
            // Only a name that is used in two scopes can lead back to itself.
            if plain(meaning) == spelling {
                return None;
            }
            return self.parse(meaning, stated);
        }
        Some(Ty::Struct(declaration))
    }

    fn scalar(&self, name: &str) -> Option<ComponentType> {
        Some(match name {
            "bool" => ComponentType::I1,
            "short" => ComponentType::I16,
            "unsigned short" => ComponentType::U16,
            "int" => ComponentType::I32,
            "unsigned int" => ComponentType::U32,
            "half" | "_Float16" if self.native_16_bit => ComponentType::F16,
            "half" | "float" => ComponentType::F32,
            _ => return None,
        })
    }

    /// A name as it was written may lack its scopes, so it must then fit only one.
    fn find(&self, name: &str) -> Option<Node<'n>> {
        let name = name.trim_start_matches("::");
        if let Some(&declaration) = self.declarations.get(name) {
            return Some(declaration);
        }
        let ending = format!("::{name}");
        let mut fitting = self.declarations.iter().filter(|(known, _)| known.ends_with(&ending));
        let (_, &declaration) = fitting.next()?;
        fitting.next().is_none().then_some(declaration)
    }
}

/// The name of a struct that is defined here, with its template arguments.
fn defined_name(record: Node<'_>) -> Option<String> {
    let words: Vec<&str> = record.words().collect();
    let before = words[words.iter().position(|&word| word == "definition")? - 1];
    let name = if matches!(before, "struct" | "class") { "" } else { before };
    let arguments = record.children_of_kind("TemplateArgument");
    let arguments: Vec<&str> = arguments.map(Node::written_type).collect();
    if arguments.is_empty() {
        return Some(name.into());
    }
    Some(format!("{name}<{}>", arguments.join(", ")))
}

/// A type without what makes no difference to its values.
pub(super) fn plain(spelling: &str) -> String {
    let mut spelling = spelling.to_owned();
    let attributes = [" __attribute__((row_major))", " __attribute__((column_major))"];
    for noise in attributes.into_iter().chain(["(&__restrict)", "&__restrict"]) {
        spelling = spelling.replace(noise, "");
    }
    let spelling = spelling.trim().trim_start_matches("const ").trim_start_matches("struct ");
    spelling.replace(" [", "[")
}
