//! Gives meaning to the source types in a builtin's signatures.

use dxtab_table::Version;
use dxtab_table::model::{
    Base, EnumId, Form, Lengths, MAX_BUILTIN_OPERANDS, MAX_LANES, MAX_VARS, Overload, Passing,
    Pattern, Scalar, Shape, SourceParam, SourceVar, Timeline,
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
        return Err(Diagnostic::new(
            extra.span,
            format!("`{name}` has more than {MAX_FORMS} signatures"),
        ));
    }
    let (declared, lengths) = declare(entry)?;
    let mut forms: Vec<Form> = Vec::new();
    for text in sigs {
        let reader =
            Reader { cx, scope, owner: name, text, entry, declared: &declared, vars: Vec::new() };
        let form = reader.form(&lengths)?;
        let choices = form.vars.iter().map(|var| var.ever().union(var.also_in_c).iter().count());
        if choices.product::<usize>() * form.short_shapes().len() > MAX_OVERLOADS {
            return Err(Diagnostic::new(
                text.span,
                format!("`{name}` has more than {MAX_OVERLOADS} overloads"),
            ));
        }
        let operands = |form: &Form| form.params.iter().map(|param| param.ty).collect::<Vec<_>>();
        if let Some(at) = forms
            .iter()
            .position(|other| other.vars == form.vars && operands(other) == operands(&form))
        {
            return Err(Diagnostic::new(text.span, "no call can reach this signature")
                .also(sigs[at].span, "this one takes the same arguments"));
        }
        forms.push(form);
    }
    let is_used = |name: &str| {
        forms.iter().any(|form| {
            name == SHAPE && form.is_shaped() || form.vars.iter().any(|var| var.name == name)
        })
    };
    if let Some((unused, _)) = entry.overloads.iter().find(|(name, _)| !is_used(name)) {
        return Err(Diagnostic::new(
            unused.span,
            format!("nothing in the signature of `{name}` uses `{unused}`"),
        )
        .help(format!("use `{unused}` for an operand, or remove its overloads")));
    }
    let operands = forms.iter().flat_map(|form| form.params.iter()).map(|param| &*param.name);
    match entry.max.iter().find(|(key, _)| operands.clone().all(|name| name != key.value)) {
        Some((key, _)) => Err(cx.unknown(key.span, "operand", key, operands)),
        None => Ok(forms),
    }
}

/// The elements that a word of `overloads`, or a key of `lower`, stands for.
pub(crate) fn elements(span: Span, name: &str) -> Checked<ElementSet> {
    let set = ElementSet::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, set)| set);
    set.or_else(|| Some(ElementSet::of(&[Element::from_name(name)?]))).ok_or_else(|| {
        let sets = ElementSet::NAMED.iter().map(|(name, _)| *name);
        unknown_type(span, name, Element::ALL.iter().map(|element| element.name()).chain(sets))
    })
}

fn unknown_type<'k>(span: Span, name: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
    let in_ir = Scalar::from_name(&name.replacen('u', "i", 1));
    let like = Element::ALL.iter().find(|element| {
        Some(element.in_ir()) == in_ir
            && name.starts_with('u') == ElementSet::UNSIGNED.contains(**element)
    });
    let usual = like.copied().or(match name {
        "_Float16" | "__fp16" => Some(Element::Half),
        "unsigned" => Some(Element::UInt),
        "short" => Some(Element::Int16),
        "long" => Some(Element::Int64),
        _ => None,
    });
    let error = Diagnostic::new(span, format!("unknown type `{name}`"));
    match usual {
        Some(usual) => error.help(format!("builtins use HLSL's types: write `{usual}`")),
        None => error.suggest(name, known),
    }
}

fn union<'w>(list: Span, words: impl Iterator<Item = (Span, &'w str)>) -> Checked<ElementSet> {
    let set = sets::union(words.map(|(span, name)| Ok((span, elements(span, name)?))))?;
    let empty = || {
        Diagnostic::new(list, "this list of types is empty")
            .help("list at least one, such as \"float\"")
    };
    Some(set).filter(|set| !set.is_empty()).ok_or_else(empty)
}

impl sets::Set for ElementSet {
    fn plus(self, other: Self) -> Self {
        self.union(other)
    }

    fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The entry's variables and lengths.
fn declare(entry: &BuiltinEntry) -> Checked<(Vec<SourceVar>, Lengths)> {
    let (mut vars, mut lengths) = (Vec::new(), Lengths::Any);
    for (name, list) in entry.overloads.iter() {
        if name.value == SHAPE {
            lengths = Lengths::Listed(read_lengths(list)?.into());
            continue;
        }
        names::type_name(name.span, "a variable", name)?;
        if vars.len() == MAX_VARS {
            return Err(Diagnostic::new(
                name.span,
                format!("a builtin has at most {MAX_VARS} type variables"),
            ));
        }
        let words = list.iter().map(|member| match &member.value {
            NameOrNumber::Name(word) => Ok((member.span, word.as_str())),
            NameOrNumber::Number(_) => Err(Diagnostic::new(
                member.span,
                format!("expected a type; lengths belong to `{SHAPE}`"),
            )),
        });
        let set = union(list.span, words.collect::<Checked<Vec<_>>>()?.into_iter())?;
        let more = entry
            .also_in_c
            .named(name)
            .map(|more| union(more.span, sets::words(more)))
            .transpose()?;
        let also_in_c = sets::Set::minus(more.unwrap_or_default(), set);
        vars.push(SourceVar {
            name: name.value.clone().into(),
            elements: Timeline(vec![(Version::FIRST, set)].into()),
            also_in_c,
        });
    }
    match entry.also_in_c.iter().find(|(key, _)| vars.iter().all(|var| var.name != key.value)) {
        Some((key, _)) => {
            Err(Diagnostic::new(key.span, format!("`overloads` has no type variable `{key}`")))
        }
        None => Ok((vars, lengths)),
    }
}

fn read_lengths(list: &Located<Vec<Located<NameOrNumber>>>) -> Checked<Vec<u16>> {
    let lengths = list.iter().map(|member| {
        let lanes = if let NameOrNumber::Number(lanes) = member.value {
            u16::try_from(lanes).ok()
        } else {
            None
        };
        lanes.filter(|lanes| (1..=MAX_LANES).contains(lanes)).ok_or_else(|| bad_lanes(member.span))
    });
    let mut lengths = lengths.collect::<Checked<Vec<_>>>()?;
    lengths.sort_unstable();
    lengths.dedup();
    if lengths.is_empty() || lengths.len() < list.len() {
        return Err(Diagnostic::new(list.span, "list at least one length, and each only once"));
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
    matches!(&syntax.kind, TypeKind::Named(name, args) if *name == var || args.iter().any(|arg| mentions(arg, var)))
}

impl Reader<'_> {
    fn form(mut self, lengths: &Lengths) -> Checked<Form> {
        let syntax = parse_signature(self.cx, self.owner, self.text)?;
        let is_shown =
            |var: &&SourceVar| syntax.params.iter().any(|param| mentions(&param.ty, &var.name));
        self.vars = self.declared.iter().filter(is_shown).cloned().collect();
        let (mut params, mut taken) = (Vec::new(), Namespace::default());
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
            (!syntax.result.is_void()).then(|| self.pattern(&syntax.result)).transpose()?;
        if result.is_some_and(|ty| ty.1 == Shape::Call)
            && params.iter().all(|param| param.ty.1 != Shape::Call)
        {
            return Err(self
                .error(&syntax.result, "no operand gives the result its shape")
                .help("name a length, or use `Elem<T>` for a scalar"));
        }
        let is_shaped = params.iter().any(|param| param.ty.1 == Shape::Call);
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
        let (wrapper, inner) = match &syntax.kind {
            TypeKind::Named(wrapper, args)
                if args.len() == 1 && ["Out", "Imm"].contains(wrapper) =>
            {
                (*wrapper, &args[0])
            }
            _ => ("", syntax),
        };
        let values: Option<EnumId> =
            syntax.plain_name().and_then(|name| self.scope.enums.get(name).copied());
        let ty = match values {
            Some(id) => {
                Pattern(Base::Element(enum_element(self.scope.table[id].bits)), Shape::Scalar)
            }
            None => self.pattern(inner)?,
        };
        let is_fixed = matches!(ty, Pattern(Base::Element(_), Shape::Scalar | Shape::Vector(_)));
        let fixed_element = Overload::NONE.instantiate(ty).element();
        let converts = self.entry.convert.as_ref().is_none_or(|convert| convert.value);
        let passing = match wrapper {
            "Out" if self.may_be_bool(ty) => {
                return Err(self
                    .error(
                        inner,
                        "an `Out` operand cannot be `bool`, which HLSL and C store differently",
                    )
                    .help("use `uint`"));
            }
            "Imm" if !is_fixed || ty.1 != Shape::Scalar || fixed_element.is_float() => {
                return Err(
                    self.error(inner, "a constant operand is a scalar integer of a fixed type")
                );
            }
            "Out" => Passing::Out,
            _ if converts && is_fixed || values.is_some() => Passing::Converted,
            _ if converts && !self.entry.in_clang => Passing::Literal,
            _ => Passing::Exact,
        };
        let constant = wrapper == "Imm" || values.is_some();
        let max = self.entry.max.named(name).map(|max| {
            let fits = u32::try_from(max.value)
                .ok()
                .filter(|&max| constant && u64::from(max) <= fixed_element.in_ir().mask());
            fits.ok_or_else(|| {
                Diagnostic::new(
                    max.span,
                    format!("`{name}` must be an `Imm` operand that can hold {max}"),
                )
            })
        });
        Ok(SourceParam {
            name: name.to_owned().into(),
            ty,
            passing,
            constant,
            values,
            max: max.transpose()?,
        })
    }

    fn may_be_bool(&self, Pattern(base, _): Pattern) -> bool {
        match base {
            Base::Element(element) => element == Element::Bool,
            Base::Var(var) => {
                let var = &self.vars[usize::from(var)];
                var.ever().union(var.also_in_c).contains(Element::Bool)
            }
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
            ("vector", [inner, lanes]) => {
                let shape = match lanes.kind {
                    TypeKind::Number(lanes) if (1..=MAX_LANES.into()).contains(&lanes) => Shape::Vector(lanes as u16),
                    _ if lanes.plain_name() == Some(SHAPE) => Shape::Call,
                    _ => return Err(bad_lanes(self.span(lanes))),
                };
                match self.pattern(inner)? {
                    Pattern(base @ Base::Var(_), _) | Pattern(base, Shape::Scalar) => Ok(Pattern(base, shape)),
                    _ => Err(self.error(inner, "the element of a vector is a scalar")),
                }
            }
            (_, []) => self.named(name, syntax),
            _ => Err(self.error(syntax, format!("no type `{name}` takes these arguments here"))
                .help("there are `vector<T, 3>` and `Elem<T>`, and for operands `Imm<uint>` and `Out<T>`")),
        }
    }

    fn named(&self, name: &str, syntax: &TypeSyntax<'_>) -> Checked<Pattern> {
        if let Some(var) = self.vars.iter().position(|var| var.name == name) {
            return Ok(Pattern(Base::Var(var as u8), Shape::Call));
        }
        if let Some(element) = name.strip_suffix(SHAPE).and_then(Element::from_name) {
            return Ok(Pattern(Base::Element(element), Shape::Call));
        }
        if let Ok(ty) = name.parse::<Type>() {
            return Ok(Pattern(
                Base::Element(ty.element()),
                ty.lanes().map_or(Shape::Scalar, Shape::Vector),
            ));
        }
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Err(match name {
            _ if self.cx.is_broken(name) => Diagnostic::ALREADY_REPORTED,
            _ if Element::from_name(stem).is_some() => bad_lanes(self.span(syntax)),
            "void" => self
                .error(syntax, "only the result can be `void`")
                .help("a builtin with no operands has `()`"),
            _ if self.scope.enums.contains_key(name) => {
                self.error(syntax, "an enum can only be the whole type of an operand")
            }
            _ if self.declared.iter().any(|var| var.name == name) => self
                .error(syntax, format!("no operand chooses `{name}`"))
                .help("write one builtin for each result type"),
            _ if name.len() == 1 && name.starts_with(char::is_uppercase) => self
                .error(
                    syntax,
                    format!(
                        "`{}` uses the type variable `{name}`, but lists no types for it",
                        self.owner
                    ),
                )
                .help(format!("add a line such as `overloads.{name} = [\"half\", \"float\"]`")),
            _ => {
                let elements = Element::ALL.iter().map(|element| element.name());
                unknown_type(
                    self.span(syntax),
                    name,
                    elements.chain(sorted(self.scope.enums.keys())),
                )
            }
        })
    }

    fn span(&self, syntax: &TypeSyntax<'_>) -> Span {
        self.cx.within(self.text, syntax.range.clone())
    }

    fn error(&self, syntax: &TypeSyntax<'_>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(syntax), message)
    }
}
