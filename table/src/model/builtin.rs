//! Builtins: the functions that a front end offers in source code.
//!
//! A [`Builtin`] has one [`Form`] for each signature, such as `(x: T, y: T) -> T`. A call chooses
//! an element type for each variable and one shape, which is a scalar or a number of lanes. That
//! choice is an [`Overload`]. Its *key* is the element that picks the lowering, so that `max` can
//! lower `int` and `float` by different rules.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{EnumId, List, MAX_VARS, OpId, Rule, Text, Timeline, Ty, Versions, joined, keywords};
use crate::source_type::{Element, ElementSet, Type as SourceType};
use crate::{StageSet, Version};

/// What the name of a builtin with forms starts with. No keyword or type of C or HLSL does.
pub const BUILTIN_PREFIX: &str = "__builtin_";
/// What a derived builtin's name starts with.
pub const DERIVED_PREFIX: &str = "__builtin_dx_";
/// The most operands of a builtin, so that a checker needs no allocation.
pub const MAX_BUILTIN_OPERANDS: usize = 32;
/// The longest vector that HLSL has a short name for, and that every builtin must lower.
pub const SHORT_LANES: u16 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Builtin {
    pub name: Text,
    pub doc: Text,
    /// The HLSL function that calls it.
    pub hlsl: Option<Text>,
    /// Stock clang has it, so the HLSL header leaves it out.
    pub in_clang: bool,
    /// As clang spells them: `ALL_LANGUAGES`, `HLSL_LANG` and so on.
    pub languages: Text,
    /// As clang spells them: `Const`, `PrintfFormat<0>` and so on.
    pub attributes: List<Text>,
    /// The op whose `builtin` key it comes from.
    pub derived_from: Option<OpId>,
    pub versions: Versions,
    pub stages: Timeline<StageSet>,
    /// Its result depends on which other threads make the call.
    pub convergent: bool,
    /// A call takes the first that fits. Empty if the table has only a C prototype.
    pub forms: List<Form>,
}

impl Builtin {
    pub const ALL_LANGUAGES: &'static str = "ALL_LANGUAGES";
    pub const HLSL_ONLY: &'static str = "HLSL_LANG";

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|known| known == attribute)
    }

    pub fn is_in_c(&self) -> bool {
        self.is_in("C_LANG")
    }

    pub fn is_in_hlsl(&self) -> bool {
        self.is_in(Self::HLSL_ONLY)
    }

    fn is_in(&self, language: &str) -> bool {
        let mut listed = self.languages.split('|').map(str::trim);
        listed.any(|name| name == language || name == Self::ALL_LANGUAGES)
    }

    /// Every rule that lowers some call of it.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.forms.iter().flat_map(|form| form.lowerings.iter()).map(|(_, rule)| rule)
    }

    /// The name in IR of the overload with these operands: `__builtin_dx_f_max.half2.half2`.
    pub fn symbol(&self, operands: impl IntoIterator<Item = SourceType>) -> String {
        let mut symbol = String::from(&*self.name);
        for ty in operands {
            symbol += &format!(".{ty}");
        }
        symbol
    }
}

/// One signature of a builtin. A call has one shape, `N`, which every [`Shape::Call`] shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// The signature as a table would spell it.
    pub sig: Text,
    /// Each occurs in the type of some operand.
    pub vars: List<SourceVar>,
    pub lengths: Lengths,
    pub params: List<SourceParam>,
    /// `None` for void.
    pub result: Option<Pattern>,
    /// The rule for each group of [`Overload::key`]s. It takes the operands that are not `Out`,
    /// and yields the result and then the `Out` operands.
    pub lowerings: List<(ElementSet, Rule)>,
    /// The calls that are accepted and cannot be lowered.
    pub gaps: List<Gap>,
}

/// A variable for an element type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceVar {
    pub name: Text,
    pub elements: Timeline<ElementSet>,
    /// What it stands for besides, when the caller is C.
    pub also_in_c: ElementSet,
}

impl SourceVar {
    /// What it stands for in HLSL, in any version.
    pub fn ever(&self) -> ElementSet {
        self.elements.iter().fold(ElementSet::NONE, |all, (_, set)| all.union(set))
    }

    /// What it stands for in HLSL or in C, in any version.
    pub fn in_any_language(&self) -> ElementSet {
        self.ever().union(self.also_in_c)
    }
}

/// The shapes that a call may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lengths {
    Any,
    /// Two lanes or more.
    Vectors,
    /// A scalar counts as one lane.
    Listed(List<u16>),
}

impl Lengths {
    pub fn allows(&self, lanes: Option<u16>) -> bool {
        match self {
            Self::Any => true,
            Self::Vectors => lanes > Some(1),
            Self::Listed(lengths) => lengths.contains(&lanes.unwrap_or(1)),
        }
    }
}

/// An operand of a builtin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceParam {
    pub name: Text,
    pub ty: Pattern,
    pub passing: Passing,
    /// It must be a constant.
    pub constant: bool,
    /// The enum that its values come from.
    pub values: Option<EnumId>,
    /// The greatest value that it may have.
    pub max: Option<u32>,
}

impl SourceParam {
    pub const fn new(name: &'static str, ty: Pattern, passing: Passing) -> Self {
        Self { name: Text::Borrowed(name), ty, passing, constant: false, values: None, max: None }
    }
}

keywords! {
    /// How an argument becomes an operand.
    Passing {
        /// It has the operand's type already.
        Exact "exact",
        /// The same, but a constant takes the type that the other arguments choose.
        Literal "literal",
        /// It converts as in any call. The operand's type is fixed.
        Converted "converted",
        /// It is a variable of the operand's type, which the call writes.
        Out "out",
    }
}

/// A type in a builtin's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(pub Base, pub Shape);

impl Pattern {
    /// Whether its number of lanes is that of the call.
    pub fn has_call_shape(self) -> bool {
        self.1 == Shape::Call
    }
}

/// The element of a [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Element(Element),
    Var(u8),
}

/// The number of lanes of a [`Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `float`, `Elem<T>`
    Scalar,
    /// `float3`
    Vector(u16),
    /// `floatN`, `T`
    Call,
}

/// Calls of a form that have no lowering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// Their [`Overload::key`]s.
    pub keys: ElementSet,
    /// Only those with more than [`SHORT_LANES`] lanes.
    pub long_only: bool,
    /// The first version that lowers them.
    pub before: Option<Version>,
}

/// The choices for a form's variables and shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Overload {
    pub elements: [Element; MAX_VARS],
    pub lanes: Option<u16>,
}

impl Overload {
    pub const NONE: Self = Self { elements: [Element::Bool; MAX_VARS], lanes: None };

    pub fn instantiate(&self, Pattern(base, shape): Pattern) -> SourceType {
        let element = match base {
            Base::Element(element) => element,
            Base::Var(var) => self.elements[usize::from(var)],
        };
        let lanes = match shape {
            Shape::Scalar => None,
            Shape::Vector(lanes) => Some(lanes),
            Shape::Call => self.lanes,
        };
        SourceType::shaped(element, lanes)
    }

    /// The element that chooses a lowering: that of the first variable, else the first operand.
    pub fn key(&self, form: &Form) -> Element {
        match form.params.first() {
            Some(first) if form.vars.is_empty() => self.instantiate(first.ty).element(),
            _ => self.elements[0],
        }
    }
}

impl Form {
    /// The signature, with what its variables stand for.
    pub fn describe(&self) -> String {
        let mut limits = Vec::new();
        for var in self.vars.iter() {
            limits.push(format!("{} in {}", var.name, var.ever()));
        }
        match &self.lengths {
            Lengths::Any => {}
            Lengths::Vectors => limits.push("vectors only".into()),
            Lengths::Listed(lengths) => limits.push(format!("N in {}", joined(lengths.iter()))),
        }
        if limits.is_empty() {
            return String::from(&*self.sig);
        }
        format!("{} with {}", self.sig, limits.join("; "))
    }

    /// A type of this signature, as a table would spell it.
    pub fn spell(&self, Pattern(base, shape): Pattern) -> String {
        let var = |var: u8| &self.vars[usize::from(var)].name;
        match (base, shape) {
            (Base::Element(element), Shape::Scalar) => element.name().into(),
            (Base::Element(element), Shape::Vector(lanes)) => format!("{element}{lanes}"),
            (Base::Element(element), Shape::Call) => format!("{element}N"),
            (Base::Var(index), Shape::Scalar) => format!("Elem<{}>", var(index)),
            (Base::Var(index), Shape::Vector(lanes)) => format!("vector<{}, {lanes}>", var(index)),
            (Base::Var(index), Shape::Call) => String::from(&**var(index)),
        }
    }

    /// The types of the operands, then of the result.
    pub fn patterns(&self) -> impl Iterator<Item = Pattern> + Clone {
        self.params.iter().map(|param| param.ty).chain(self.result)
    }

    /// The operands that are not `Out`.
    pub fn inputs(&self) -> impl Iterator<Item = &SourceParam> {
        self.params.iter().filter(|param| param.passing != Passing::Out)
    }

    /// The types that a rule yields: that of the result, then those of the `Out` operands.
    pub fn outputs(&self) -> impl Iterator<Item = Pattern> {
        let outs = self.params.iter().filter(|param| param.passing == Passing::Out);
        self.result.into_iter().chain(outs.map(|param| param.ty))
    }

    /// Whether a call has a shape to choose.
    pub fn is_shaped(&self) -> bool {
        self.patterns().any(Pattern::has_call_shape)
    }

    /// The scalar and the short vectors that a call may have as its shape, or all that are listed.
    pub fn short_shapes(&self) -> Vec<Option<u16>> {
        let shape = |lanes: u16| (lanes > 1).then_some(lanes);
        match &self.lengths {
            _ if !self.is_shaped() => [None].into(),
            Lengths::Listed(lengths) => lengths.iter().copied().map(shape).collect(),
            lengths => (1..=SHORT_LANES).map(shape).filter(|&n| lengths.allows(n)).collect(),
        }
    }

    /// Every overload with one of `shapes`, and with an element of `allowed` for each variable.
    pub fn overloads(
        &self,
        allowed: impl Fn(&SourceVar) -> ElementSet,
        shapes: &[Option<u16>],
    ) -> Vec<Overload> {
        let mut overloads: Vec<_> =
            shapes.iter().map(|&lanes| Overload { lanes, ..Overload::NONE }).collect();
        // The last variable goes first, so that the list is sorted by the first.
        for (index, var) in self.vars.iter().enumerate().rev() {
            let partial = core::mem::take(&mut overloads);
            for element in allowed(var).iter() {
                for mut overload in partial.iter().copied() {
                    overload.elements[index] = element;
                    overloads.push(overload);
                }
            }
        }
        overloads
    }

    /// The rule that lowers an overload.
    pub fn rule(&self, overload: &Overload) -> Option<&Rule> {
        let key = overload.key(self);
        self.lowerings.iter().find(|(keys, _)| keys.contains(key)).map(|(_, rule)| rule)
    }

    /// The type in IR of what an overload's rule yields.
    pub fn rule_result(&self, overload: &Overload) -> Ty {
        let mut fields: Vec<_> =
            self.outputs().map(|ty| overload.instantiate(ty).in_ir()).collect();
        if fields.len() > 1 { Ty::Tuple(fields) } else { fields.pop().unwrap_or_default() }
    }

    /// Why an overload cannot be lowered in `version`, if it cannot.
    pub fn gap(&self, overload: &Overload, version: Version) -> Option<&Gap> {
        self.gaps.iter().find(|gap| {
            gap.keys.contains(overload.key(self))
                && (!gap.long_only || overload.lanes > Some(SHORT_LANES))
                && gap.before.is_none_or(|before| version < before)
        })
    }
}
