//! Which lengths and `Imm` operands can change the shape of an expansion, and how.
//!
//! No checker can try every value of an `Imm<i32>`, and most formulas do not need that. In
//! `match N { 2 => a, _ => b }`, the lengths 1, 2, 3 and 4 stand for all. In `match N + N { .. }`
//! or `v[k]` nothing stands for anything else, so every value must be tried. This pass follows
//! each variable through a formula to tell the two cases apart.

use bitflags::bitflags;
use dxtab_table::Table;
use dxtab_table::model::{Factor, Formula, Len, MAX_LENS, Node, NodeId, Rule, Type};

/// A length variable or an operand of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variable {
    Operand(usize),
    Length(usize),
}

bitflags! {
    /// A set of variables.
    #[derive(Clone, Copy, Debug, Default)]
    struct Variables: u128 {
        /// A bit for each operand. A signature has at most 64.
        const OPERANDS = u64::MAX as u128;
        /// A bit for each length.
        const LENGTHS = ((1 << MAX_LENS) - 1) << u64::BITS;
        /// Stands for whatever the running value of a `fold` depends on, which is not known until
        /// its body has been visited.
        const RUNNING_VALUE = 1 << 127;
    }
}

impl Variables {
    fn of(variable: Variable) -> Self {
        match variable {
            Variable::Operand(position) => Self::from_bits_retain(1 << position),
            Variable::Length(index) => Self::from_bits_retain(1 << u64::BITS << index),
        }
    }
}

/// What a value in a formula depends on.
#[derive(Clone, Copy, Debug, Default)]
struct Sources {
    /// The value may be one of these variables, unchanged.
    copied: Variables,
    /// The value may be computed from these.
    computed: Variables,
    /// Its number of lanes depends on these.
    lanes: Variables,
}

impl Sources {
    fn join(self, other: Self) -> Self {
        Self {
            copied: self.copied | other.copied,
            computed: self.computed | other.computed,
            lanes: self.lanes | other.lanes,
        }
    }

    fn value(self) -> Variables {
        self.copied | self.computed
    }

    /// The sources of a value that is computed from this one, lane by lane.
    fn changed(self) -> Self {
        Self { copied: Variables::empty(), computed: self.value(), lanes: self.lanes }
    }
}

/// How the variables of a rule decide the shape of its expansions.
#[derive(Debug, Default)]
pub(super) struct Influence {
    /// Variables that are compared with numbers, by `match` or by a comparison.
    compared: Variables,
    /// Variables of which each value may give another shape.
    by_value: Variables,
    /// The numbers that variables are compared with.
    pub thresholds: Vec<i128>,
}

impl Influence {
    pub fn of(table: &Table, rule: &Rule) -> Self {
        let mut walk = Walk { table, nodes: &[], locals: Vec::new(), found: Self::default() };
        for derived in rule.lens.iter().filter_map(|var| var.derived.as_ref()) {
            for factor in derived.factors.iter() {
                if let &Factor::Operand(position) = factor {
                    walk.found.by_value |= Variables::of(Variable::Operand(position.into()));
                }
            }
        }
        for formula in rule.formula().into_iter().chain(&rule.domain) {
            walk.formula(rule, formula);
        }
        let mut found = walk.found;
        if (found.by_value | found.compared).intersects(Variables::RUNNING_VALUE) {
            found.by_value = Variables::all();
        }
        found
    }

    pub fn is_compared(&self, variable: Variable) -> bool {
        self.compared.intersects(Variables::of(variable))
    }

    pub fn needs_every_value(&self, variable: Variable) -> bool {
        self.by_value.intersects(Variables::of(variable))
    }
}

struct Walk<'t> {
    table: &'t Table,
    nodes: &'t [Node],
    locals: Vec<Sources>,
    found: Influence,
}

impl<'t> Walk<'t> {
    fn formula(&mut self, rule: &Rule, formula: &'t Formula) {
        self.nodes = &formula.nodes;
        self.locals.clear();
        for (position, param) in rule.params.iter().enumerate() {
            let mut sources = Sources::default();
            if param.constant {
                sources.copied = Variables::of(Variable::Operand(position));
            }
            if let Type::Vector(_, Len::Var(index)) = param.ty {
                sources.lanes = Variables::of(Variable::Length(index.into()));
            }
            self.locals.push(sources);
        }
        let result = self.visit(formula.root());
        self.used_as_number(result);
    }

    fn visit(&mut self, id: NodeId) -> Sources {
        let nodes = self.nodes;
        match nodes[usize::from(id)] {
            Node::Int(_)
            | Node::Float(_)
            | Node::Bool(_)
            | Node::Undef
            | Node::Enum(..)
            | Node::Version
            | Node::Property(..)
            | Node::Refuse(_) => Sources::default(),
            Node::Local(slot) => self.locals[usize::from(slot)],
            Node::Len(index) => {
                let copied = Variables::of(Variable::Length(index.into()));
                Sources { copied, ..Sources::default() }
            }
            Node::Exact(inner) | Node::Spread(inner) | Node::Field(inner, _) => self.visit(inner),
            Node::Typed(inner, _)
            | Node::Neg(inner)
            | Node::Not(inner)
            | Node::IsConstant(inner)
            | Node::Cast(_, _, inner) => self.compute(&[inner]),
            Node::Binary(_, a, b) | Node::Atomic(_, a, b) => self.compute(&[a, b]),
            Node::CompareExchange(pointer, expected, new) => {
                self.compute(&[pointer, expected, new])
            }
            Node::Compare(_, a, b) => self.compare(a, b),
            Node::Select(test, a, b) => {
                let arms = self.visit_all(&[a, b]);
                self.used_as_number(arms);
                arms.join(self.visit(test).changed())
            }
            Node::Op(_, ref types, ref args) => {
                let mut sources = self.compute(args);
                for lanes in types.iter().filter_map(|ty| ty.lanes) {
                    sources.lanes |= match nodes[usize::from(lanes)] {
                        // An op takes vectors of any length.
                        Node::Len(index) => Variables::of(Variable::Length(index.into())),
                        _ => self.decides_shape(lanes),
                    };
                }
                sources
            }
            Node::Rule(ref name, ref args) => self.rule_call(name, args),
            Node::Vector(ref items) | Node::Tuple(ref items) => self.visit_all(items),
            Node::Index(vector, index) => {
                self.decides_shape(index);
                let vector = self.visit(vector);
                // After a spread, what stands at an index depends on the lengths before it.
                Sources { computed: vector.computed | vector.lanes, ..vector }
            }
            Node::Head(vector, index) | Node::Tail(vector, index) => {
                let vector = self.visit(vector);
                Sources { lanes: vector.lanes | self.decides_shape(index), ..vector }
            }
            Node::Pad(vector, count, filler) => {
                let lanes = self.decides_shape(count);
                let sources = self.visit_all(&[vector, filler]);
                self.found.by_value |= sources.lanes;
                Sources { lanes, ..sources }
            }
            Node::Generate(count, body) => {
                let lanes = self.decides_shape(count);
                Sources { lanes, ..self.with_locals([Sources::default()], body) }
            }
            Node::Fold(start, ref vectors, body) => self.fold(start, vectors, body),
            Node::Let(value, body) => {
                let value = self.visit(value);
                self.with_locals([value], body)
            }
            Node::MatchType(_, ref arms) => {
                let bodies: Vec<_> = arms.iter().map(|&(_, body)| body).collect();
                self.visit_all(&bodies)
            }
            Node::MatchValue(subject, ref arms) => self.match_value(subject, arms),
        }
    }

    fn visit_all(&mut self, nodes: &[NodeId]) -> Sources {
        let mut sources = Sources::default();
        for &node in nodes {
            sources = sources.join(self.visit(node));
        }
        sources
    }

    fn with_locals(&mut self, locals: impl IntoIterator<Item = Sources>, body: NodeId) -> Sources {
        let outer = self.locals.len();
        self.locals.extend(locals);
        let sources = self.visit(body);
        self.locals.truncate(outer);
        sources
    }

    fn compute(&mut self, operands: &[NodeId]) -> Sources {
        let sources = self.visit_all(operands);
        self.used_as_number(sources);
        sources.changed()
    }

    /// A length has no type, so where it gets one, only some of its values may fit.
    fn used_as_number(&mut self, sources: Sources) {
        self.found.by_value |= sources.copied & Variables::LENGTHS;
    }

    /// Visits an index or a count of lanes. Returns what it depends on.
    fn decides_shape(&mut self, node: NodeId) -> Variables {
        let variables = self.visit(node).value();
        self.found.by_value |= variables;
        variables
    }

    /// Between two thresholds, a comparison of a variable with a number has one outcome.
    fn compare(&mut self, a: NodeId, b: NodeId) -> Sources {
        let (other, threshold) = match (&self.nodes[usize::from(a)], &self.nodes[usize::from(b)]) {
            (_, &Node::Int(number)) => (a, number),
            (&Node::Int(number), _) => (b, number),
            (_, &Node::Enum(_, number)) => (a, number.into()),
            _ => return self.compute(&[a, b]),
        };
        let other = self.visit(other);
        self.found.compared |= other.copied;
        self.found.thresholds.push(threshold);
        Sources { copied: Variables::empty(), ..other }
    }

    fn match_value(&mut self, subject: NodeId, arms: &[(i128, i128, NodeId)]) -> Sources {
        let subject = self.visit(subject);
        self.found.by_value |= subject.computed;
        self.found.compared |= subject.copied;
        if !subject.copied.is_empty() {
            self.found.thresholds.extend(arms.iter().flat_map(|&(low, high, _)| [low, high]));
        }
        let mut bodies: Vec<_> = arms.iter().map(|&(_, _, body)| body).collect();
        bodies.dedup();
        self.visit_all(&bodies)
    }

    /// The callee is checked by itself, so all that matters here is whether it takes the call.
    fn rule_call(&mut self, name: &str, args: &[NodeId]) -> Sources {
        let sources = self.compute(args);
        let forms = self.table.rules_named(name);
        let limits_lengths = |form: &Rule| {
            let competes = forms.len() > 1 && !form.is_lanewise();
            competes || form.lens.iter().any(|var| !var.lengths.is_empty())
        };
        if forms.iter().any(Rule::has_derived_lengths) {
            self.found.by_value |= sources.lanes | sources.value();
        } else if forms.iter().any(limits_lengths) {
            self.found.by_value |= sources.lanes;
        }
        sources
    }

    fn fold(&mut self, start: NodeId, vectors: &[NodeId], body: NodeId) -> Sources {
        let start = self.visit(start);
        let lanes: Vec<_> = vectors.iter().map(|&vector| self.visit(vector)).collect();
        let rounds = lanes.iter().fold(Variables::empty(), |all, vector| all | vector.lanes);
        let running = Sources {
            computed: Variables::RUNNING_VALUE,
            lanes: Variables::RUNNING_VALUE,
            ..start
        };
        let lanes = lanes.into_iter().map(|lane| Sources { lanes: Variables::empty(), ..lane });
        let body = self.with_locals([running].into_iter().chain(lanes), body);
        let result = start.join(body);
        Sources { computed: result.computed | rounds, lanes: result.lanes | rounds, ..result }
    }
}
