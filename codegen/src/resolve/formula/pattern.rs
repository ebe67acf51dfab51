//! The `match` of a formula: on a type, on the version, or on a constant.

use dxtab_table::model::{EnumId, Node, NodeId, ResourceProperty, ScalarSet, TypeExpr};
use syn::{Expr, ExprMatch, Lit, Pat, RangeLimits};

use super::compiler::Compiler;
use crate::diagnostic::{Checked, Diagnostic};
use crate::resolve::{enums, sets};

/// An inclusive range of values.
type Values = (i128, i128);

/// How the patterns of a `match` on a constant are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Version,
    Number,
    /// A number whose values have names, which need no `Enum::` before them.
    Enum(EnumId),
}

/// The alternatives of `a | b`.
fn cases(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(or) => or.cases.iter().collect(),
        one => vec![one],
    }
}

impl Compiler<'_> {
    pub(super) fn matching(&mut self, matching: &ExprMatch) -> Checked<Node> {
        if let Expr::Path(path) = &*matching.expr
            && let Some(name) = path.path.get_ident()
        {
            if let Some(var) = self.rule.vars.iter().position(|var| *name == var.name) {
                return self.match_types(matching, TypeExpr::Var(var as u8));
            }
            if name == "version" && self.rule.params.iter().all(|param| param.name != "version") {
                let version = self.push(Node::Version, self.span(name));
                return self.match_values(matching, version, Subject::Version);
            }
        }
        let value = self.expr(&matching.expr)?;
        let subject = self.enum_of(value).map_or(Subject::Number, Subject::Enum);
        self.match_values(matching, value, subject)
    }

    /// The enum of an operand, or of a property of a resource.
    fn enum_of(&self, value: NodeId) -> Option<EnumId> {
        match &self.nodes[usize::from(value)] {
            Node::Local(slot) => self.rule.params.get(usize::from(*slot))?.values,
            Node::Field(_, name) => {
                let values = ResourceProperty::from_name(name)?.values()?;
                self.scope.enums.get(values).copied()
            }
            _ => None,
        }
    }

    fn match_types(&mut self, matching: &ExprMatch, subject: TypeExpr) -> Checked<Node> {
        let mut covered = ScalarSet::NONE;
        let mut arms = Vec::new();
        for arm in &matching.arms {
            let mut types = ScalarSet::NONE;
            for case in cases(&arm.pat) {
                types = types.union(self.types(case)?);
            }
            if types.without(covered).is_empty() {
                return Err(self.unreachable(&arm.pat));
            }
            covered = covered.union(types);
            arms.push((types, self.expr(&arm.body)?));
        }
        Ok(Node::MatchType(subject, arms.into()))
    }

    fn match_values(
        &mut self,
        matching: &ExprMatch,
        value: NodeId,
        subject: Subject,
    ) -> Checked<Node> {
        let mut covered: Vec<Values> = Vec::new();
        let mut arms = Vec::new();
        for arm in &matching.arms {
            let first = covered.len();
            for case in cases(&arm.pat) {
                let values = self.values(case, subject)?;
                if is_covered(values, &covered) {
                    return Err(self.unreachable(case));
                }
                covered.push(values);
            }
            let body = self.expr(&arm.body)?;
            arms.extend(covered[first..].iter().map(|&(low, high)| (low, high, body)));
        }
        Ok(Node::MatchValue(value, arms.into()))
    }

    fn unreachable(&self, pattern: &Pat) -> Diagnostic {
        self.error(pattern, "this arm can never be taken")
            .help("it is empty, or the arms above it cover all its cases")
    }

    fn types(&self, pattern: &Pat) -> Checked<ScalarSet> {
        match pattern {
            Pat::Wild(_) => Ok(ScalarSet::ALL),
            Pat::Ident(name) => {
                let span = self.span(name);
                let set = sets::type_member(self.cx, self.scope, span, &name.ident.to_string())?;
                Ok(set.scalars)
            }
            _ => Err(self.error(pattern, "expected a type, a set of types or `_`")),
        }
    }

    fn values(&self, pattern: &Pat, subject: Subject) -> Checked<Values> {
        let value = match (pattern, subject) {
            (Pat::Wild(_), _) => return Ok((i128::MIN, i128::MAX)),
            (Pat::Range(range), _) => return self.range(range, subject),
            (Pat::Lit(literal), _) => self.value(&literal.lit, subject)?,
            (_, Subject::Version) => {
                return Err(self.error(
                    pattern,
                    "expected a version such as \"1.4\", a range such as \"1.4\".., or `_`",
                ));
            }
            (Pat::Path(path), _) if path.path.segments.len() == 2 => self.enum_value(path)?,
            (Pat::Ident(name), Subject::Enum(id)) if name.subpat.is_none() => {
                let known = &self.scope.table[id];
                enums::value_of(known, self.span(name), &name.ident.to_string())?.into()
            }
            _ => {
                let message = "expected a number, a range, `Enum::Value` or `_`";
                return Err(self.error(pattern, message));
            }
        };
        Ok((value, value))
    }

    fn range(&self, range: &syn::PatRange, subject: Subject) -> Checked<Values> {
        let bound = |expr: &Expr| match expr {
            Expr::Lit(literal) => self.value(&literal.lit, subject),
            other => Err(self.error(other, "expected a number that is not negative")),
        };
        let low = match &range.start {
            Some(start) => bound(start)?,
            None => i128::MIN,
        };
        let high = match (&range.end, range.limits) {
            (Some(end), RangeLimits::HalfOpen(_)) => bound(end)? - 1,
            (Some(end), RangeLimits::Closed(_)) => bound(end)?,
            (None, _) => i128::MAX,
        };
        Ok((low, high))
    }

    /// `Enum::Value`
    fn enum_value(&self, path: &syn::PatPath) -> Checked<i128> {
        let owner = path.path.segments[0].ident.to_string();
        let name = path.path.segments[1].ident.to_string();
        let span = self.span(path);
        let table = &self.scope.table;
        let Some(&id) = self.scope.enums.get(owner.as_str()) else {
            let known = table.enums.iter().map(|known| &*known.name);
            return Err(self.cx.unknown(span, "enum", &owner, known));
        };
        enums::value_of(&table[id], span, &name).map(i128::from)
    }

    fn value(&self, literal: &Lit, subject: Subject) -> Checked<i128> {
        match (literal, subject) {
            (Lit::Str(text), Subject::Version) => {
                Ok(sets::version(self.scope, self.span(text), &text.value())?.minor().into())
            }
            (_, Subject::Version) => {
                Err(self.error(literal, "a version is a string, such as \"1.4\""))
            }
            (Lit::Bool(value), _) => Ok(value.value.into()),
            (Lit::Int(number), _) if let Ok(number) = number.base10_parse::<u64>() => {
                Ok(number.into())
            }
            _ => Err(self
                .error(literal, "expected a number that is not negative")
                .note("a constant is matched by its bits")),
        }
    }
}

/// Whether every value of the range is in one of `covered`.
fn is_covered((mut low, high): Values, covered: &[Values]) -> bool {
    while low <= high {
        match covered.iter().find(|(from, to)| (*from..=*to).contains(&low)) {
            Some(&(_, to)) if to >= high => return true,
            Some(&(_, to)) => low = to + 1,
            None => return false,
        }
    }
    true
}
