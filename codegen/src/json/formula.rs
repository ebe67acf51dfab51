//! Formulas, as flat lists of nodes.

use dxtab_table::Table;
use dxtab_table::model::{self, NodeId, Rule, TypeExpr};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Number, Value};

#[derive(Serialize, JsonSchema)]
pub(super) struct Formula<'t> {
    text: &'t str,
    /// A node's operands come before it, and the last node is the result.
    nodes: Vec<Node<'t>>,
}

/// One step of a formula. `docs/reference/json.md` says which fields each kind has.
#[derive(Default, Serialize, JsonSchema)]
struct Node<'t> {
    kind: &'static str,
    /// Indices of earlier nodes.
    operands: Vec<NodeId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    types: Vec<TypeArgument>,
    /// For a `match`, in order. The first that fits is taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arms: Vec<Arm>,
}

#[derive(Serialize, JsonSchema)]
struct TypeArgument {
    /// A scalar type, as a formula spells it.
    element: String,
    /// The node that gives the length, if the type is a vector.
    lanes: Option<NodeId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Arm {
    Types {
        types: Vec<String>,
        node: NodeId,
    },
    /// An inclusive range. `null` is an open end.
    Range {
        from: Option<Number>,
        to: Option<Number>,
        node: NodeId,
    },
}

impl<'t> Formula<'t> {
    /// The rule's formula, if it has one.
    pub fn of(table: &'t Table, rule: &'t Rule) -> Option<Self> {
        let formula = rule.formula()?;
        let nodes = formula.nodes.iter().map(|node| Node::new(table, rule, node));
        Some(Self { text: &formula.text, nodes: nodes.collect() })
    }
}

impl<'t> Node<'t> {
    fn new(table: &'t Table, rule: &'t Rule, node: &'t model::Node) -> Self {
        use model::Node as N;
        let scalar = |ty| vec![TypeArgument { element: spell(rule, ty), lanes: None }];
        match *node {
            N::Int(value) => Self::of("int", &[]).value(Number::from_i128(value)),
            N::Float(value) => Self::of("float", &[]).value(value),
            N::Bool(value) => Self::of("bool", &[]).value(value),
            N::Undef => Self::of("undef", &[]),
            N::Enum(id, value) => Self::of("enum", &[]).name(&table[id].name).value(value),
            N::Local(depth) => match rule.params.get(usize::from(depth)) {
                Some(param) => Self::of("operand", &[]).name(&param.name).value(depth),
                None => Self::of("local", &[]).value(usize::from(depth) - rule.params.len()),
            },
            N::Len(var) => Self::of("length", &[]).name(&rule.lens[usize::from(var)].name),
            N::Version => Self::of("version", &[]),
            N::Property(ty, property) => {
                Self { types: scalar(ty), ..Self::of("property", &[]).name(property.name()) }
            }
            N::Typed(value, ty) => Self { types: scalar(ty), ..Self::of("typed", &[value]) },
            N::Neg(value) => Self::of("neg", &[value]),
            N::Not(value) => Self::of("not", &[value]),
            N::Binary(op, left, right) => Self::of("binary", &[left, right]).name(op.name()),
            N::Compare(op, left, right) => Self::of("compare", &[left, right]).name(op.name()),
            N::Cast(op, ty, value) => {
                let types = ty.map(scalar).unwrap_or_default();
                Self { types, ..Self::of("cast", &[value]).name(op.name()) }
            }
            N::Select(test, then, otherwise) => Self::of("select", &[test, then, otherwise]),
            N::Exact(value) => Self::of("exact", &[value]),
            N::IsConstant(value) => Self::of("is_constant", &[value]),
            N::Op(id, ref overload, ref operands) => {
                let types = overload
                    .iter()
                    .map(|ty| TypeArgument { element: spell(rule, ty.element), lanes: ty.lanes });
                Self { types: types.collect(), ..Self::of("op", operands).name(&table[id].name) }
            }
            N::Rule(ref name, ref operands) => Self::of("call", operands).name(name),
            N::Vector(ref lanes) => Self::of("vector", lanes),
            N::Tuple(ref fields) => Self::of("tuple", fields),
            N::Spread(value) => Self::of("spread", &[value]),
            N::Index(value, index) => Self::of("index", &[value, index]),
            N::Field(value, ref name) => Self::of("field", &[value]).name(name),
            N::Head(vector, count) => Self::of("head", &[vector, count]),
            N::Tail(vector, start) => Self::of("tail", &[vector, start]),
            N::Pad(vector, length, filler) => Self::of("pad", &[vector, length, filler]),
            N::Generate(length, body) => Self::of("generate", &[length, body]),
            N::Fold(start, ref vectors, body) => {
                Self::of("fold", &[&[start], &**vectors, &[body]].concat())
            }
            N::Let(value, body) => Self::of("let", &[value, body]),
            N::MatchType(ty, ref arms) => {
                let arms = arms.iter().map(|&(set, node)| Arm::Types { types: set.names(), node });
                Self { types: scalar(ty), arms: arms.collect(), ..Self::of("match_type", &[]) }
            }
            N::MatchValue(value, ref arms) => {
                let arms = arms.iter().map(|&(from, to, node)| Arm::Range {
                    from: Number::from_i128(from),
                    to: Number::from_i128(to),
                    node,
                });
                Self { arms: arms.collect(), ..Self::of("match_value", &[value]) }
            }
            N::Refuse(ref reason) => Self::of("refuse", &[]).value(&**reason),
            N::Atomic(op, pointer, value) => Self::of("atomic", &[pointer, value]).name(op.name()),
            N::CompareExchange(pointer, expected, value) => {
                Self::of("compare_exchange", &[pointer, expected, value])
            }
        }
    }

    fn of(kind: &'static str, operands: &[NodeId]) -> Self {
        Self { kind, operands: operands.to_vec(), ..Self::default() }
    }

    fn name(self, name: &'t str) -> Self {
        Self { name: Some(name), ..self }
    }

    fn value(self, value: impl Into<Value>) -> Self {
        Self { value: Some(value.into()), ..self }
    }
}

fn spell(rule: &Rule, ty: TypeExpr) -> String {
    let name = |var: u8| &rule.vars[usize::from(var)].name;
    match ty {
        TypeExpr::Scalar(scalar) => scalar.to_string(),
        TypeExpr::Var(var) => name(var).to_string(),
        TypeExpr::Bits(var) => format!("Bits<{}>", name(var)),
        TypeExpr::Wide(var) => format!("Wide<{}>", name(var)),
    }
}
