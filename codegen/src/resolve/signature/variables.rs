//! The type variables that `overloads` declares, and the types that each stands for.

use dxtab_table::Version;
use dxtab_table::model::{ScalarSet, TypeSet, TypeVar};

use super::{Kind, Signature};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::resolve::sets::{self, History};
use crate::syntax::{Located, NameOrNumber, Word, Words};

impl Signature<'_> {
    pub(super) fn declare_type(
        &mut self,
        name: &Word,
        list: &Located<Vec<Located<NameOrNumber>>>,
        history: &History<'_>,
        vectors: bool,
    ) -> Checked<()> {
        let members = list.iter().map(|member| match &member.value {
            NameOrNumber::Name(name) => Ok((member.span, name.as_str())),
            NameOrNumber::Number(number) => {
                Err(Diagnostic::new(member.span, format!("`{number}` is not a type"))
                    .help("only a rule has lengths, and in a list of their own"))
            }
        });
        let first = self.types(list.span, members.collect::<Checked<Vec<_>>>()?.into_iter())?;
        let read = |list: &Words| self.types(list.span, sets::words(list));
        let first_with_vectors =
            if self.scope.table.is_dxil() { Version::VECTORS } else { Version::FIRST };
        let types = history.timeline(name, (list.span, first), read, |version, set| {
            let all = if vectors { set.vectors.union(set.scalars) } else { set.vectors };
            TypeSet {
                vectors: if version >= first_with_vectors { all } else { ScalarSet::NONE },
                ..set
            }
        })?;
        self.vars.push(TypeVar { name: name.value.clone().into(), types });
        Ok(())
    }

    fn types<'n>(
        &self,
        list: Span,
        members: impl Iterator<Item = (Span, &'n str)>,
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
        match set.without(allowed) {
            extra if extra.is_empty() => Ok(set),
            extra => Err(Diagnostic::new(
                list,
                format!("`{}` cannot have the overload `{extra}`", self.owner),
            )
            .help(why)),
        }
    }
}
