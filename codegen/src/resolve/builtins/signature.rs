//! Resolves the signatures of a written builtin, whose types are those of HLSL.
//!
//! In `(x: T, lane: uint) -> boolN`, the variable `T` stands for an element of `overloads.T`, and
//! both `T` and `boolN` have as many lanes as the call.

use dxtab_table::model::{
    Base, Form, Lengths, MAX_BUILTIN_OPERANDS, MAX_LANES, MAX_VARS, Overload, Passing, Pattern,
    Scalar, Shape, SourceParam, SourceVar, Timeline,
};
use dxtab_table::source_type::{Element, ElementSet, Type};

use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::names::{self, Namespace};
use crate::resolve::op::one_line;
use crate::resolve::scope::{Scope, sorted};
use crate::resolve::sets;
use crate::resolve::verify::{MAX_FORMS, MAX_OVERLOADS};
use crate::syntax::signature::{TypeKind, TypeSyntax, parse_signature};
use crate::syntax::{BuiltinEntry, Located, NameOrNumber, Word};

/// The name of a call's shape.
pub(super) const SHAPE: &str = "N";

/// The forms of an entry, without their lowerings.
pub(super) fn forms(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    sigs: &[Word],
    entry: &BuiltinEntry,
) -> Checked<Vec<Form>> {
    if let Some(extra) = sigs.get(MAX_FORMS) {
        return Err(extra.error(format!("`{name}` has more than {MAX_FORMS} signatures")));
    }
    let (declared, lengths) = declare(entry)?;
    let mut forms: Vec<Form> = Vec::new();
    for text in sigs {
        let reader =
            Reader { cx, scope, owner: name, text, entry, declared: &declared, vars: Vec::new() };
        let form = reader.form(&lengths)?;
        let choices: usize = form.vars.iter().map(|var| var.in_any_language().len()).product();
        if choices * form.short_shapes().len() > MAX_OVERLOADS {
            return Err(text.error(format!("`{name}` has more than {MAX_OVERLOADS} overloads")));
        }
        if let Some(index) = forms.iter().position(|other| take_same_arguments(other, &form)) {
            let error = text.error("no call can reach this signature");
            return Err(error.also(sigs[index].span, "this one takes the same arguments"));
        }
        forms.push(form);
    }
    check_keys_used(cx, name, entry, &forms)?;
    Ok(forms)
}

fn take_same_arguments(a: &Form, b: &Form) -> bool {
    let type_of = |param: &SourceParam| param.ty;
    a.vars == b.vars && a.params.iter().map(type_of).eq(b.params.iter().map(type_of))
}

/// Refuses a key of `overloads` or of `max` that no form has a use for.
fn check_keys_used(
    cx: &Context<'_>,
    name: &Word,
    entry: &BuiltinEntry,
    forms: &[Form],
) -> Checked<()> {
    for (key, _) in entry.overloads.iter() {
        let uses_key = |form: &Form| match key.as_str() {
            SHAPE => form.is_shaped(),
            key => form.vars.iter().any(|var| var.name == key),
        };
        if !forms.iter().any(uses_key) {
            return Err(key
                .error(format!("nothing in the signature of `{name}` uses `{key}`"))
                .help(format!("use `{key}` for an operand, or remove its overloads")));
        }
    }
    let operands = || forms.iter().flat_map(|form| form.params.iter()).map(|param| &*param.name);
    for (key, _) in entry.max.iter() {
        if !operands().any(|operand| operand == key.value) {
            return Err(cx.unknown(key.span, "operand", key, operands()));
        }
    }
    Ok(())
}

/// The elements that a word of `overloads`, or a key of `lower`, stands for.
pub(crate) fn elements(span: Span, name: &str) -> Checked<ElementSet> {
    if let Some(&(_, set)) = ElementSet::NAMED.iter().find(|(known, _)| *known == name) {
        return Ok(set);
    }
    if let Some(element) = Element::from_name(name) {
        return Ok(ElementSet::of(&[element]));
    }
    let elements = Element::ALL.iter().map(|element| element.name());
    let sets = ElementSet::NAMED.iter().map(|&(name, _)| name);
    Err(unknown_type(span, name, elements.chain(sets)))
}

fn unknown_type<'k>(span: Span, name: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
    let error = Diagnostic::new(span, format!("unknown type `{name}`"));
    match hlsl_spelling(name) {
        Some(element) => error.help(format!("builtins use HLSL's types: write `{element}`")),
        None => error.suggest(name, known),
    }
}

/// The type of HLSL that a type of C or of an op's signature stands for.
fn hlsl_spelling(name: &str) -> Option<Element> {
    match name {
        "_Float16" | "__fp16" => Some(Element::Half),
        "unsigned" => Some(Element::UInt),
        "short" => Some(Element::Int16),
        "long" => Some(Element::Int64),
        _ => match name.strip_prefix('u') {
            Some(bits) => Element::from_ir(Scalar::from_name(&format!("i{bits}"))?, true),
            None => Element::from_ir(Scalar::from_name(name)?, false),
        },
    }
}

/// The elements of a list, which has the span `list`.
fn union<'w>(list: Span, words: impl IntoIterator<Item = (Span, &'w str)>) -> Checked<ElementSet> {
    let set = sets::union(words, elements)?;
    if set.is_empty() {
        let error = Diagnostic::new(list, "this list of types is empty");
        return Err(error.help("list at least one, such as \"float\""));
    }
    Ok(set)
}

/// The list of one key of `overloads`.
type Members = Located<Vec<Located<NameOrNumber>>>;

/// The entry's variables and lengths.
fn declare(entry: &BuiltinEntry) -> Checked<(Vec<SourceVar>, Lengths)> {
    let mut vars = Vec::new();
    let mut lengths = Lengths::Any;
    for (name, list) in entry.overloads.iter() {
        if name.value == SHAPE {
            lengths = Lengths::Listed(read_lengths(list)?.into());
            continue;
        }
        names::type_name(name.span, "a variable", name)?;
        if vars.len() == MAX_VARS {
            return Err(name.error(format!("a builtin has at most {MAX_VARS} type variables")));
        }
        vars.push(read_variable(entry, name, list)?);
    }
    for (key, _) in entry.also_in_c.iter() {
        if vars.iter().all(|var| var.name != key.value) {
            return Err(key.error(format!("`overloads` has no type variable `{key}`")));
        }
    }
    Ok((vars, lengths))
}

fn read_variable(entry: &BuiltinEntry, name: &Word, list: &Members) -> Checked<SourceVar> {
    let mut words = Vec::new();
    for member in list.iter() {
        let NameOrNumber::Name(word) = &member.value else {
            return Err(member.error(format!("expected a type; lengths belong to `{SHAPE}`")));
        };
        words.push((member.span, word.as_str()));
    }
    let in_hlsl = union(list.span, words)?;
    let also_in_c = match entry.also_in_c.named(name) {
        Some(list) => union(list.span, sets::words(list))?.without(in_hlsl),
        None => ElementSet::NONE,
    };
    Ok(SourceVar { name: name.to_text(), elements: Timeline::always(in_hlsl), also_in_c })
}

fn read_lengths(list: &Members) -> Checked<Vec<u16>> {
    let mut lengths = Vec::new();
    for member in list.iter() {
        match member.value {
            NameOrNumber::Number(lanes) if (1..=MAX_LANES.into()).contains(&lanes) => {
                lengths.push(lanes as u16);
            }
            _ => return Err(bad_lanes(member.span)),
        }
    }
    lengths.sort_unstable();
    lengths.dedup();
    if lengths.is_empty() || lengths.len() < list.len() {
        return Err(list.error("list at least one length, and each only once"));
    }
    Ok(lengths)
}

fn bad_lanes(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("a vector has from 1 to {MAX_LANES} lanes, written as a number"))
}

/// The type of an operand whose values come from an enum of this width.
pub(super) fn enum_element(bits: u8) -> Element {
    if bits > 32 { Element::UInt64 } else { Element::UInt }
}

/// Resolves one signature.
struct Reader<'r> {
    cx: &'r Context<'r>,
    scope: &'r Scope<'r>,
    owner: &'r str,
    text: &'r Word,
    entry: &'r BuiltinEntry,
    declared: &'r [SourceVar],
    /// The declared variables that this signature uses, in their declared order.
    vars: Vec<SourceVar>,
}

fn mentions(syntax: &TypeSyntax<'_>, var: &str) -> bool {
    let TypeKind::Named(name, args) = &syntax.kind else { return false };
    *name == var || args.iter().any(|arg| mentions(arg, var))
}

impl Reader<'_> {
    fn form(mut self, lengths: &Lengths) -> Checked<Form> {
        let syntax = parse_signature(self.cx, self.owner, self.text)?;
        let is_in_operand =
            |var: &&SourceVar| syntax.params.iter().any(|param| mentions(&param.ty, &var.name));
        self.vars = self.declared.iter().filter(is_in_operand).cloned().collect();
        let mut params = Vec::new();
        let mut taken = Namespace::default();
        for param in &syntax.params {
            let span = self.cx.within(self.text, param.range.clone());
            names::identifier(span, "an operand", param.name)?;
            taken.claim_snake_case(span, param.name)?;
            if params.len() == MAX_BUILTIN_OPERANDS {
                return Err(Diagnostic::new(
                    span,
                    format!("a builtin has at most {MAX_BUILTIN_OPERANDS} operands"),
                ));
            }
            params.push(self.param(param.name, &param.ty)?);
        }
        let result =
            if syntax.result.is_void() { None } else { Some(self.pattern(&syntax.result)?) };
        let is_shaped = params.iter().any(|param| param.ty.has_call_shape());
        if result.is_some_and(Pattern::has_call_shape) && !is_shaped {
            return Err(self
                .error(&syntax.result, "no operand gives the result its shape")
                .help("name a length, or use `Elem<T>` for a scalar"));
        }
        Ok(Form {
            sig: one_line(self.text).into(),
            vars: self.vars.into(),
            lengths: if is_shaped { lengths.clone() } else { Lengths::Any },
            params: params.into(),
            result,
            lowerings: Default::default(),
            gaps: Default::default(),
        })
    }

    fn param(&self, name: &str, syntax: &TypeSyntax<'_>) -> Checked<SourceParam> {
        let mut param = match &syntax.kind {
            TypeKind::Named("Out", args) if args.len() == 1 => self.out_param(&args[0])?,
            TypeKind::Named("Imm", args) if args.len() == 1 => self.constant_param(&args[0])?,
            TypeKind::Named(name, args)
                if args.is_empty()
                    && let Some(&id) = self.scope.enums.get(name) =>
            {
                let element = enum_element(self.scope.table[id].bits);
                let ty = Pattern(Base::Element(element), Shape::Scalar);
                let param = SourceParam::new("", ty, Passing::Converted);
                SourceParam { constant: true, values: Some(id), ..param }
            }
            _ => self.plain_param(syntax)?,
        };
        param.name = name.to_owned().into();
        if let Some(max) = self.entry.max.named(name) {
            let greatest = Overload::NONE.instantiate(param.ty).element().in_ir().mask();
            match u32::try_from(max.value) {
                Ok(max) if param.constant && u64::from(max) <= greatest => param.max = Some(max),
                _ => {
                    let message = format!("`{name}` must be an `Imm` operand that can hold {max}");
                    return Err(max.error(message));
                }
            }
        }
        Ok(param)
    }

    fn plain_param(&self, syntax: &TypeSyntax<'_>) -> Checked<SourceParam> {
        let ty = self.pattern(syntax)?;
        let is_fixed = matches!(ty, Pattern(Base::Element(_), Shape::Scalar | Shape::Vector(_)));
        let converts = self.entry.convert.as_ref().is_none_or(|convert| convert.value);
        let passing = if converts && is_fixed {
            Passing::Converted
        } else if converts && !self.entry.in_clang {
            Passing::Literal
        } else {
            Passing::Exact
        };
        Ok(SourceParam::new("", ty, passing))
    }

    /// `Imm<inner>`
    fn constant_param(&self, inner: &TypeSyntax<'_>) -> Checked<SourceParam> {
        let param = self.plain_param(inner)?;
        match param.ty {
            Pattern(Base::Element(element), Shape::Scalar) if !element.is_float() => {
                Ok(SourceParam { constant: true, ..param })
            }
            _ => Err(self.error(inner, "a constant operand is a scalar integer of a fixed type")),
        }
    }

    /// `Out<inner>`
    fn out_param(&self, inner: &TypeSyntax<'_>) -> Checked<SourceParam> {
        let ty = self.pattern(inner)?;
        if self.may_be_bool(ty) {
            let message = "an `Out` operand cannot be `bool`, which HLSL and C store differently";
            return Err(self.error(inner, message).help("use `uint`"));
        }
        Ok(SourceParam::new("", ty, Passing::Out))
    }

    fn may_be_bool(&self, Pattern(base, _): Pattern) -> bool {
        match base {
            Base::Element(element) => element == Element::Bool,
            Base::Var(var) => self.vars[usize::from(var)].in_any_language().contains(Element::Bool),
        }
    }

    fn pattern(&self, syntax: &TypeSyntax<'_>) -> Checked<Pattern> {
        let TypeKind::Named(name, args) = &syntax.kind else {
            return Err(self
                .error(syntax, "expected a type of HLSL")
                .help("write a vector like `half2`, `floatN` or `vector<T, 3>`"));
        };
        match (*name, &args[..]) {
            ("Elem", [inner]) => Ok(Pattern(self.pattern(inner)?.0, Shape::Scalar)),
            ("vector", [inner, lanes]) => self.vector(inner, lanes),
            (_, []) => self.named(name, syntax),
            _ => {
                let help = "there are `vector<T, 3>` and `Elem<T>`, \
                            and for operands `Imm<uint>` and `Out<T>`";
                let message = format!("no type `{name}` takes these arguments here");
                Err(self.error(syntax, message).help(help))
            }
        }
    }

    /// `vector<inner, lanes>`
    fn vector(&self, inner: &TypeSyntax<'_>, lanes: &TypeSyntax<'_>) -> Checked<Pattern> {
        let shape = match lanes.kind {
            TypeKind::Number(lanes) if (1..=MAX_LANES.into()).contains(&lanes) => {
                Shape::Vector(lanes as u16)
            }
            _ if lanes.plain_name() == Some(SHAPE) => Shape::Call,
            _ => return Err(bad_lanes(self.span(lanes))),
        };
        match self.pattern(inner)? {
            Pattern(base @ Base::Var(_), _) | Pattern(base, Shape::Scalar) => {
                Ok(Pattern(base, shape))
            }
            _ => Err(self.error(inner, "the element of a vector is a scalar")),
        }
    }

    /// `T`, `floatN`, `float3` or `float`
    fn named(&self, name: &str, syntax: &TypeSyntax<'_>) -> Checked<Pattern> {
        if let Some(var) = self.vars.iter().position(|var| var.name == name) {
            return Ok(Pattern(Base::Var(var as u8), Shape::Call));
        }
        if let Some(element) = name.strip_suffix(SHAPE).and_then(Element::from_name) {
            return Ok(Pattern(Base::Element(element), Shape::Call));
        }
        if let Ok(ty) = name.parse::<Type>() {
            let shape = ty.lanes().map_or(Shape::Scalar, Shape::Vector);
            return Ok(Pattern(Base::Element(ty.element()), shape));
        }
        Err(self.not_a_type(name, syntax))
    }

    fn not_a_type(&self, name: &str, syntax: &TypeSyntax<'_>) -> Diagnostic {
        let span = self.span(syntax);
        let without_digits = name.trim_end_matches(|last: char| last.is_ascii_digit());
        if self.cx.is_broken(name) {
            Diagnostic::ALREADY_REPORTED
        } else if Element::from_name(without_digits).is_some() {
            bad_lanes(span)
        } else if name == "void" {
            Diagnostic::new(span, "only the result can be `void`")
                .help("a builtin with no operands has `()`")
        } else if self.scope.enums.contains_key(name) {
            Diagnostic::new(span, "an enum can only be the whole type of an operand")
        } else if self.declared.iter().any(|var| var.name == name) {
            Diagnostic::new(span, format!("no operand chooses `{name}`"))
                .help("write one builtin for each result type")
        } else if name.len() == 1 && name.starts_with(char::is_uppercase) {
            let owner = self.owner;
            let message =
                format!("`{owner}` uses the type variable `{name}`, but lists no types for it");
            Diagnostic::new(span, message)
                .help(format!("add a line such as `overloads.{name} = [\"half\", \"float\"]`"))
        } else {
            let elements = Element::ALL.iter().map(|element| element.name());
            unknown_type(span, name, elements.chain(sorted(self.scope.enums.keys())))
        }
    }

    fn span(&self, syntax: &TypeSyntax<'_>) -> Span {
        self.cx.within(self.text, syntax.range.clone())
    }

    fn error(&self, syntax: &TypeSyntax<'_>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(syntax), message)
    }
}
