//! The `match` of a formula: on a type, on the version, or on a constant.

use dxtab_table::model::{Node, ScalarSet};
use syn::{Expr, ExprMatch, Lit, Pat, RangeLimits};

use super::formula::Compiler;
use super::{enums, sets};
use crate::mistake::{Checked, Mistake};

/// An inclusive range of values.
type Values = (i128, i128);

/// The alternatives of `a | b`.
fn cases(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(or) => or.cases.iter().collect(),
        one => vec![one],
    }
}

impl Compiler<'_> {
    pub(super) fn matching(&mut self, matching: &ExprMatch) -> Checked<Node> {
        let name = match &*matching.expr {
            Expr::Path(path) => {
                path.path.get_ident().map(|name| (name.to_string(), &path.path.segments[0]))
            }
            _ => None,
        };
        match name {
            Some((name, segment)) if self.rule.vars.iter().any(|var| var.name == name) => {
                let ty = self.type_named(segment)?;
                let (mut covered, mut arms) = (ScalarSet::NONE, Vec::new());
                for arm in &matching.arms {
                    let each = cases(&arm.pat).into_iter().map(|case| self.types(case));
                    let types = each
                        .collect::<Checked<Vec<_>>>()?
                        .into_iter()
                        .fold(ScalarSet::NONE, ScalarSet::union);
                    if types.without(covered).is_empty() {
                        return Err(self.unreachable(&arm.pat));
                    }
                    covered = covered.union(types);
                    arms.push((types, self.expr(&arm.body)?));
                }
                Ok(Node::MatchType(ty, arms.into()))
            }
            Some((name, segment))
                if name == "version" && self.rule.params.iter().all(|param| param.name != name) =>
            {
                let subject = self.push(Node::Version, self.span(segment));
                self.match_values(matching, subject, true)
            }
            _ => {
                let subject = self.expr(&matching.expr)?;
                self.match_values(matching, subject, false)
            }
        }
    }

    fn match_values(
        &mut self,
        matching: &ExprMatch,
        subject: u16,
        versions: bool,
    ) -> Checked<Node> {
        let (mut covered, mut arms): (Vec<Values>, _) = (Vec::new(), Vec::new());
        for arm in &matching.arms {
            let first = covered.len();
            for case in cases(&arm.pat) {
                let values = self.values(case, versions)?;
                if is_covered(values, &covered) {
                    return Err(self.unreachable(case));
                }
                covered.push(values);
            }
            let body = self.expr(&arm.body)?;
            arms.extend(covered[first..].iter().map(|&(low, high)| (low, high, body)));
        }
        Ok(Node::MatchValue(subject, arms.into()))
    }

    fn unreachable(&self, pattern: &Pat) -> Mistake {
        self.mistake(pattern, "this arm can never be taken")
            .help("it is empty, or the arms above it cover all its cases")
    }

    fn types(&self, pattern: &Pat) -> Checked<ScalarSet> {
        match pattern {
            Pat::Wild(_) => Ok(ScalarSet::ANY_INT.union(ScalarSet::FLOAT)),
            Pat::Ident(name) => Ok(sets::type_member(
                self.cx,
                self.scope,
                self.span(name),
                &name.ident.to_string(),
            )?
            .scalars),
            _ => Err(self.mistake(pattern, "expected a type, a set of types or `_`")),
        }
    }

    fn values(&self, pattern: &Pat, versions: bool) -> Checked<Values> {
        let bound = |expr: &Expr| match expr {
            Expr::Lit(literal) => self.value(&literal.lit, versions),
            other => Err(self.mistake(other, "expected a number that is not negative")),
        };
        match pattern {
            Pat::Wild(_) => Ok((i128::MIN, i128::MAX)),
            Pat::Lit(literal) => self.value(&literal.lit, versions).map(|value| (value, value)),
            Pat::Range(range) => {
                let (low, high) =
                    (range.start.as_deref().map(bound), range.end.as_deref().map(bound));
                let open = i128::from(matches!(range.limits, RangeLimits::HalfOpen(_)));
                Ok((
                    low.transpose()?.unwrap_or(i128::MIN),
                    high.transpose()?.map_or(i128::MAX, |high| high - open),
                ))
            }
            Pat::Path(path) if !versions && path.path.segments.len() == 2 => {
                let [owner, name] = [0, 1].map(|at| path.path.segments[at].ident.to_string());
                let id = self.scope.enums.get(owner.as_str());
                let id = id.ok_or_else(|| {
                    self.cx.unknown(
                        self.span(path),
                        "enum",
                        &owner,
                        self.scope.table.enums.iter().map(|known| &*known.name),
                    )
                })?;
                let value = enums::value_of(&self.scope.table[*id], self.span(path), &name)?.into();
                Ok((value, value))
            }
            _ if versions => Err(self.mistake(
                pattern,
                "expected a version such as \"1.4\", a range such as \"1.4\".., or `_`",
            )),
            _ => Err(self.mistake(pattern, "expected a number, a range, `Enum::Value` or `_`")),
        }
    }

    fn value(&self, literal: &Lit, versions: bool) -> Checked<i128> {
        match (literal, versions) {
            (Lit::Str(text), true) => {
                Ok(sets::version(self.span(text), &text.value())?.minor().into())
            }
            (_, true) => Err(self.mistake(literal, "a version is a string, such as \"1.4\"")),
            (Lit::Bool(value), _) => Ok(value.value.into()),
            (Lit::Int(number), _) if let Ok(number) = number.base10_parse::<u64>() => {
                Ok(number.into())
            }
            _ => Err(self
                .mistake(literal, "expected a number that is not negative")
                .note("a constant is matched by its bits")),
        }
    }
}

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
