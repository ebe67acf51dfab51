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
                return Err(member.error(format!("`{name}` is a length, so it takes only numbers")));
            };
            let lanes = lanes(member.span, number.try_into().unwrap_or(0))?;
            if lengths.contains(&lanes) {
                return Err(member.error(format!("`{lanes}` is listed twice")));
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
        let span = self.cx.within(self.text, syntax.range.clone());
        if let TypeKind::Number(number) = syntax.kind {
            return lanes(span, number).map(Len::Fixed);
        }
        if self.kind != Kind::Rule {
            return Err(Diagnostic::new(span, "expected a number of lanes")
                .help("for vectors of any length, give `T` an overload such as \"[f32]\""));
        }
        let name = syntax.plain_name().unwrap_or_default();
        if !name.starts_with(char::is_uppercase) || self.vars.iter().any(|var| var.name == name) {
            let message = "expected a number of lanes, or a length variable such as `N`";
            return Err(Diagnostic::new(span, message));
        }
        self.length_variable(span, name)
    }

    /// A length variable needs no `overloads`: its first use declares it, for any length.
    fn length_variable(&mut self, span: Span, name: &str) -> Checked<Len> {
        self.unused.retain(|unused| unused.value != name);
        if let Some(index) = self.lens.iter().position(|var| var.name == name) {
            return Ok(Len::Var(index as u8));
        }
        if self.lens.iter().filter(|var| var.derived.is_none()).count() == MAX_VARS {
            let message = format!("a signature has at most {MAX_VARS} variables of a kind");
            return Err(Diagnostic::new(span, message));
        }
        self.lens.push(LenVar::new(name.to_owned(), Vec::new()));
        Ok(Len::Var(self.lens.len() as u8 - 1))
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
        let factor = match syntax.property {
            None => Factor::Operand(position as u8),
            Some(name) => {
                let Some(property) = ResourceProperty::from_name(name) else {
                    let known = ResourceProperty::ALL.iter().map(|property| property.name());
                    return Err(self.cx.unknown(span, "property", name, known));
                };
                Factor::Property(position as u8, property)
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
    match u16::try_from(number) {
        Ok(lanes @ 1..=MAX_LANES) => Ok(lanes),
        _ => Err(Diagnostic::new(span, format!("a vector has from 1 to {MAX_LANES} lanes"))),
    }
}
