//! The signature that LLVM gives an intrinsic, as far as its element types go.

use std::fmt;

use dxtab_table::model::{Elem, Rule, Scalar, Type};

use super::verify::all_overloads;

/// Each type is a word of `llvm-intrinsics.txt`, whose head explains them.
pub(super) struct Signature<'s> {
    pub operands: Vec<&'s str>,
    /// `None` if they are not known.
    results: Option<Vec<&'s str>>,
}

impl<'s> Signature<'s> {
    pub fn new(text: &'s str) -> Self {
        let words = |text: &'s str| text.split_whitespace().collect();
        match text.split_once("->") {
            Some((operands, results)) => {
                Self { operands: words(operands), results: Some(words(results)) }
            }
            None => Self { operands: words(text), results: None },
        }
    }

    /// The types of the operands, and then of the results.
    fn words(&self) -> impl Iterator<Item = &'s str> {
        self.operands.iter().chain(self.results.iter().flatten()).copied()
    }

    /// Whether some overload of `rule` has these types.
    pub fn fits(&self, rule: &Rule) -> bool {
        let results_fit = self.results.as_ref().is_none_or(|all| all.len() == rule.results.len());
        if rule.params.len() != self.operands.len() || !results_fit {
            return false;
        }
        all_overloads(rule).iter().any(|binding| {
            let element = |ty: Type| match ty {
                Type::Scalar(scalar) | Type::Vector(Elem::Scalar(scalar), _) => Some(scalar),
                Type::Var(var) | Type::Vector(Elem::Var(var), _) => binding.types[usize::from(var)],
                _ => None,
            };
            self.allows(rule.types().map(element))
        })
    }

    /// `elements` are those of the operands and then the results. `None` is no number.
    fn allows(&self, elements: impl Iterator<Item = Option<Scalar>>) -> bool {
        let mut chosen = Vec::new();
        for (word, element) in self.words().zip(elements) {
            let is_allowed = match word.as_bytes()[0] {
                b'*' => continue,
                b'A' => true,
                b'F' => element.is_some_and(Scalar::is_float),
                b'I' => element.is_some_and(|scalar| !scalar.is_float()),
                _ => element == Scalar::from_name(word),
            };
            let conflicts =
                chosen.iter().any(|&(earlier, other)| earlier == word && other != element);
            if !is_allowed || conflicts {
                return false;
            }
            chosen.push((word, element));
        }
        true
    }
}

/// Like `(I0, i1) -> I0, where I0 is an integer`.
impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.operands.join(", "))?;
        match self.results.as_deref() {
            None => {}
            Some([]) => write!(f, " -> void")?,
            Some([only]) => write!(f, " -> {only}")?,
            Some(fields) => write!(f, " -> ({})", fields.join(", "))?,
        }
        let mut words: Vec<_> = self.words().collect();
        words.sort_unstable();
        words.dedup();
        let mut separator = ", where";
        for word in words {
            let kind = match word.as_bytes()[0] {
                b'F' => "a float",
                b'I' => "an integer",
                b'A' | b'*' => "any type",
                _ => continue,
            };
            write!(f, "{separator} {word} is {kind}")?;
            separator = " and";
        }
        Ok(())
    }
}
