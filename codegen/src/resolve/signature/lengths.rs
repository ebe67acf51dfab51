//! The length of a vector: a number, a variable, or a product that depends on other operands.

use dxtab_table::model::{
    DerivedLength, Factor, Len, LenVar, MAX_LANES, MAX_LENS, MAX_VARS, Param, ResourceProperty,
    Type,
};

use super::{Kind, Signature};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::syntax::signature::{FactorSyntax, TypeKind, TypeSyntax};
use crate::syntax::{Located, NameOrNumber, Word};

impl Signature<'_> {
    pub(super) fn declare_length(
        &mut self,
        name: &Word,
        list: &[Located<NameOrNumber>],
    ) -> Checked<()> {
        let mut lengths = Vec::new();
        for member in list {
            let NameOrNumber::Number(number) = member.value else {
                return Err(Diagnostic::new(
                    member.span,
                    format!("`{name}` is a length, so it takes only numbers"),
                ));
            };
            let lanes = lanes(member.span, number.try_into().unwrap_or(0))?;
            if lengths.contains(&lanes) {
                return Err(Diagnostic::new(member.span, format!("`{lanes}` is listed twice")));
            }
            lengths.push(lanes);
        }
        self.lens.push(LenVar::new(name.value.clone(), lengths));
        Ok(())
    }

    pub(super) fn length(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Len> {
        if self.kind == Kind::Rule {
            if let TypeKind::Product { factors, allows_more } = &syntax.kind {
                return self.derived_length(syntax, factors, *allows_more);
            }
            if let Some(word) = syntax.plain_name()
                && word.starts_with(char::is_lowercase)
                && self.operand_names.iter().any(|name| name == word)
            {
                let factor = FactorSyntax { word, property: None, range: syntax.range.clone() };
                return self.derived_length(syntax, &[factor], false);
            }
        }
        let span = || self.cx.within(self.text, syntax.range.clone());
        let is_free = |name: &&str| {
            self.kind == Kind::Rule
                && name.starts_with(char::is_uppercase)
                && self.vars.iter().all(|var| var.name != **name)
        };
        let name = match (&syntax.kind, syntax.plain_name().filter(is_free)) {
            (&TypeKind::Number(number), _) => return lanes(span(), number).map(Len::Fixed),
            (_, Some(name)) => name,
            _ if self.kind == Kind::Rule => {
                return Err(Diagnostic::new(
                    span(),
                    "expected a number of lanes, or a length variable such as `N`",
                ));
            }
            _ => {
                return Err(Diagnostic::new(span(), "expected a number of lanes")
                    .help("for vectors of any length, give `T` an overload such as \"[f32]\""));
            }
        };
        let known = self.lens.iter().position(|var| var.name == name);
        let free = self.lens.iter().filter(|var| var.derived.is_none()).count();
        if known.is_none() && free == MAX_VARS {
            return Err(Diagnostic::new(
                span(),
                format!("a signature has at most {MAX_VARS} variables of a kind"),
            ));
        }
        self.unused.retain(|unused| unused.value != name);
        let index = known.unwrap_or(self.lens.len());
        if known.is_none() {
            self.lens.push(LenVar::new(name.to_owned(), Vec::new()));
        }
        Ok(Len::Var(index as u8))
    }

    fn derived_length(
        &mut self,
        syntax: &TypeSyntax<'_>,
        factors: &[FactorSyntax<'_>],
        allows_more: bool,
    ) -> Checked<Len> {
        let limit = MAX_LENS - MAX_VARS;
        if self.lens.iter().filter(|var| var.derived.is_some()).count() == limit {
            let message =
                format!("a signature has at most {limit} lengths that depend on operands");
            return Err(self.error(&syntax.range, message));
        }
        let factors = factors.iter().map(|factor| self.factor(factor)).collect::<Checked<_>>()?;
        let name = self.text[syntax.range.clone()].to_owned();
        let derived = Some(DerivedLength { factors, allows_more });
        self.lens.push(LenVar { derived, ..LenVar::new(name, Vec::new()) });
        Ok(Len::Var(self.lens.len() as u8 - 1))
    }

    fn factor(&mut self, syntax: &FactorSyntax<'_>) -> Checked<Factor> {
        let span = self.cx.within(self.text, syntax.range.clone());
        if let (Ok(number), None) = (syntax.word.parse(), syntax.property) {
            return lanes(span, number).map(Factor::Number);
        }
        let Some(position) = self.operand_names.iter().position(|name| name == syntax.word) else {
            let known = self.operand_names.iter().map(String::as_str);
            return Err(self.cx.unknown(span, "operand", syntax.word, known));
        };
        let factor = match syntax.property.map(|name| (name, ResourceProperty::from_name(name))) {
            None => Factor::Operand(position as u8),
            Some((_, Some(property))) => Factor::Property(position as u8, property),
            Some((name, None)) => {
                let known = ResourceProperty::ALL.iter().map(|property| property.name());
                return Err(self.cx.unknown(span, "property", name, known));
            }
        };
        self.factors.push((factor, span));
        Ok(factor)
    }

    /// Refuses a length that depends on an operand which is not known before the shader runs.
    pub fn check_factors(&self, params: &[Param]) -> Checked<()> {
        for &(factor, span) in &self.factors {
            match factor {
                Factor::Operand(position) if !params[usize::from(position)].constant => {
                    return Err(Diagnostic::new(
                        span,
                        "a length can only depend on a constant operand",
                    )
                    .help("give the operand a type such as `Imm<i32>`"));
                }
                Factor::Property(position, _)
                    if !matches!(params[usize::from(position)].ty, Type::Resource(..)) =>
                {
                    return Err(Diagnostic::new(span, "only a resource has properties")
                        .help("give the operand a type such as `Texture2D<T>` or `UAV`"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn lanes(span: Span, number: u64) -> Checked<u16> {
    u16::try_from(number)
        .ok()
        .filter(|lanes| (1..=MAX_LANES).contains(lanes))
        .ok_or_else(|| Diagnostic::new(span, format!("a vector has from 1 to {MAX_LANES} lanes")))
}
