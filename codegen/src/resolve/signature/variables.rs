//! The type variables that `overloads` declares, and the types that each stands for.

use dxtab_table::Version;
use dxtab_table::model::{ScalarSet, TypeSet, TypeVar};

use super::{Kind, Signature};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::resolve::history::History;
use crate::resolve::sets;
use crate::syntax::{Located, NameOrNumber, Word, Words};

impl Signature<'_> {
    pub(super) fn declare_type(
        &mut self,
        name: &Word,
        list: &Located<Vec<Located<NameOrNumber>>>,
        history: &History<'_>,
        vectors: bool,
    ) -> Checked<()> {
        let mut words = Vec::new();
        for member in list.iter() {
            match &member.value {
                NameOrNumber::Name(name) => words.push((member.span, name.as_str())),
                NameOrNumber::Number(number) => {
                    let error = member.error(format!("`{number}` is not a type"));
                    return Err(error.help("only a rule has lengths, and in a list of their own"));
                }
            }
        }
        let first = Located { value: self.types(list.span, words)?, span: list.span };
        let read = |list: &Words| self.types(list.span, sets::words(list));
        let first_with_vectors =
            if self.scope.table.is_dxil() { Version::VECTORS } else { Version::FIRST };
        let types = history.timeline(name, first, read, |version, mut set| {
            if version < first_with_vectors {
                set.vectors = ScalarSet::NONE;
            } else if vectors {
                set.vectors = set.vectors.union(set.scalars);
            }
            set
        })?;
        self.vars.push(TypeVar { name: name.to_text(), types });
        Ok(())
    }

    fn types<'n>(
        &self,
        list: Span,
        members: impl IntoIterator<Item = (Span, &'n str)>,
    ) -> Checked<TypeSet> {
        let set = sets::types(self.cx, self.scope, list, members)?;
        let legal = ScalarSet::OVERLOADS;
        let (allowed, why) = match self.kind {
            Kind::Op => (
                TypeSet { scalars: legal, vectors: legal, udt: true, object: true },
                "DXIL has no such overload",
            ),
            Kind::Struct => (
                TypeSet { vectors: legal, ..TypeSet::scalars(legal) },
                "a struct's argument is a scalar or vector of DXIL",
            ),
            Kind::Rule => (
                TypeSet::scalars(set.scalars),
                "a rule's variables are scalars; write a vector as `[T; N]`",
            ),
        };
        let extra = set.without(allowed);
        if !extra.is_empty() {
            let message = format!("`{}` cannot have the overload `{extra}`", self.owner);
            return Err(Diagnostic::new(list, message).help(why));
        }
        Ok(set)
    }
}
