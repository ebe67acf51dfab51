//! HLSL's numeric types, arrays and structs, read from clang's spelling of them.

use std::collections::HashMap;

use dxtab_runtime::enums::ComponentType;

use super::ast::{Ast, Node};
use super::orientation::Orientation;

#[derive(Clone)]
pub(super) enum Ty<'n> {
    Scalar(ComponentType),
    Vector(ComponentType, u32),
    Matrix {
        scalar: ComponentType,
        rows: u32,
        columns: u32,
        /// The order that the source gives it, if any.
        stated: Option<Orientation>,
    },
    Array(Box<Ty<'n>>, u32),
    /// The declaration.
    Struct(Node<'n>),
}

/// The named types of a shader.
pub(super) struct Types<'n> {
    /// By their qualified names.
    declarations: HashMap<String, Node<'n>>,
    native_16_bit: bool,
}

impl<'n> Types<'n> {
    pub fn new(ast: &'n Ast<'n>, native_16_bit: bool) -> Self {
        let mut types = Self { declarations: HashMap::new(), native_16_bit };
        types.collect(ast.declarations().collect(), "");
        types
    }

    /// `scope` is the start of their qualified names, such as `outer::`.
    fn collect(&mut self, declarations: Vec<Node<'n>>, scope: &str) {
        let mut unnamed_struct = None;
        for node in declarations {
            match node.kind() {
                "TypedefDecl" | "TypeAliasDecl" => {
                    // In `typedef struct { ... } S`, the struct has no name but the typedef's.
                    let owns_struct = node.children().any(|it| it.details().contains("owns_tag"));
                    let declaration = match unnamed_struct.take() {
                        Some(record) if owns_struct => record,
                        _ => node,
                    };
                    let name = format!("{scope}{}", node.name());
                    self.declarations.entry(name).or_insert(declaration);
                }
                "EnumDecl" => {
                    self.declarations.insert(format!("{scope}{}", last_name(node)), node);
                }
                "NamespaceDecl" => {
                    let inner = format!("{scope}{}::", last_name(node));
                    self.collect(node.children().collect(), &inner);
                }
                "ClassTemplateDecl" => {
                    let instances = node.children_of_kind("ClassTemplateSpecializationDecl");
                    self.collect(instances.collect(), scope);
                }
                "CXXRecordDecl" | "ClassTemplateSpecializationDecl" => match defined_name(node) {
                    Some(name) if name.is_empty() => unnamed_struct = Some(node),
                    Some(name) => {
                        self.declarations.insert(format!("{scope}{name}"), node);
                        self.collect(node.children().collect(), &format!("{scope}{name}::"));
                    }
                    None => {}
                },
                "FunctionDecl" | "CXXMethodDecl" if node.position().is_users() => {
                    let statements = node.descendants().filter(|it| it.kind() == "DeclStmt");
                    let locals = statements.flat_map(Node::children).collect();
                    self.collect(locals, &format!("{scope}{}()::", node.name()));
                }
                _ => {}
            }
        }
    }

    /// The type of a declaration. `None` if it is of another sort, such as a resource.
    pub fn of(&self, declaration: Node<'_>) -> Option<Ty<'n>> {
        let stated = Orientation::of_type(declaration.written_type());
        self.parse_ordered(declaration.resolved_type(), stated)
    }

    pub fn parse(&self, spelling: &str) -> Option<Ty<'n>> {
        self.parse_ordered(spelling, None)
    }

    /// `stated` is the order that an enclosing type gives to a matrix.
    fn parse_ordered(&self, spelling: &str, stated: Option<Orientation>) -> Option<Ty<'n>> {
        let stated = stated.or(Orientation::of_type(spelling));
        let spelling = unqualified(spelling);
        if spelling.ends_with(']') {
            let (element, lengths) = spelling.split_once('[')?;
            let mut ty = self.parse_ordered(element, stated)?;
            for length in lengths.strip_suffix(']')?.rsplit("][") {
                ty = Ty::Array(ty.into(), length.parse().ok()?);
            }
            return Some(ty);
        }
        let spelling = spelling.strip_prefix("hlsl::").unwrap_or(&spelling);
        if let Some(("vector" | "matrix", arguments)) = spelling.split_once('<') {
            return self.vector_or_matrix(arguments.strip_suffix('>')?, stated);
        }
        if let Some(scalar) = self.scalar(spelling) {
            return Some(Ty::Scalar(scalar));
        }

        let declaration = self.find(spelling)?;
        match declaration.kind() {
            "TypedefDecl" | "TypeAliasDecl" => {
                let stated = stated.or(Orientation::of_type(declaration.written_type()));
                let meaning = declaration.resolved_type();
                // A name that is used in two scopes can lead back to itself.
                if unqualified(meaning) == spelling {
                    return None;
                }
                self.parse_ordered(meaning, stated)
            }
            "EnumDecl" => match declaration.resolved_type() {
                "" => Some(Ty::Scalar(ComponentType::I32)),
                underlying => self.parse(underlying),
            },
            _ => Some(Ty::Struct(declaration)),
        }
    }

    /// Reads `float, 4` or `float, 4, 4`.
    fn vector_or_matrix(&self, arguments: &str, stated: Option<Orientation>) -> Option<Ty<'n>> {
        let arguments: Vec<&str> = arguments.split(", ").collect();
        let Ty::Scalar(scalar) = self.parse(arguments[0])? else { return None };
        match arguments[1..] {
            [length] => Some(Ty::Vector(scalar, length.parse().ok()?)),
            [rows, columns] => {
                let rows = rows.parse().ok()?;
                let columns = columns.parse().ok()?;
                Some(Ty::Matrix { scalar, rows, columns, stated })
            }
            _ => None,
        }
    }

    fn scalar(&self, name: &str) -> Option<ComponentType> {
        Some(match name {
            "bool" => ComponentType::I1,
            "short" => ComponentType::I16,
            "unsigned short" => ComponentType::U16,
            "int" => ComponentType::I32,
            "unsigned int" => ComponentType::U32,
            "long" => ComponentType::I64,
            "unsigned long" => ComponentType::U64,
            "half" | "_Float16" if self.native_16_bit => ComponentType::F16,
            "half" | "float" => ComponentType::F32,
            "double" => ComponentType::F64,
            _ => return None,
        })
    }

    /// A name as it was written may lack its scopes. It must then fit only one declaration.
    fn find(&self, name: &str) -> Option<Node<'n>> {
        let name = name.trim_start_matches("::");
        if let Some(&declaration) = self.declarations.get(name) {
            return Some(declaration);
        }
        let ending = format!("::{name}");
        let mut fitting = self.declarations.iter().filter(|(known, _)| known.ends_with(&ending));
        match (fitting.next(), fitting.next()) {
            (Some((_, &declaration)), None) => Some(declaration),
            _ => None,
        }
    }
}

/// The name of a namespace or an enum, which need not have a type after it.
fn last_name(declaration: Node<'_>) -> &str {
    let mut words = declaration.words();
    words.rfind(|word| !word.ends_with("-linkage") && *word != "inline").unwrap_or_default()
}

/// The name of a struct that is defined here, with its template arguments. It is empty if the
/// struct has none.
fn defined_name(record: Node<'_>) -> Option<String> {
    if !record.has_word("definition") {
        return None;
    }
    let name = match record.words().take_while(|&word| word != "definition").last()? {
        "struct" | "class" => "",
        name => name,
    };
    let arguments = record.children_of_kind("TemplateArgument");
    let arguments: Vec<&str> = arguments.map(Node::written_type).collect();
    if arguments.is_empty() {
        return Some(name.into());
    }
    Some(format!("{name}<{}>", arguments.join(", ")))
}

/// A type without its qualifiers and its order, and not as a reference.
pub(super) fn unqualified(spelling: &str) -> String {
    const ANYWHERE: [&str; 4] = [
        " __attribute__((row_major))",
        " __attribute__((column_major))",
        "(&__restrict)",
        "&__restrict",
    ];
    const AT_START: [&str; 6] =
        ["const ", "hlsl_private ", "hlsl_constant ", "hlsl_device ", "groupshared ", "struct "];
    let mut spelling = spelling.to_owned();
    for text in ANYWHERE {
        spelling = spelling.replace(text, "");
    }
    let mut spelling = spelling.trim();
    for text in AT_START {
        spelling = spelling.trim_start_matches(text);
    }
    spelling.replace(" [", "[")
}
