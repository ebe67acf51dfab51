//! Builtins: the functions that a front end offers in source code.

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
        self.languages.split('|').any(|each| [Self::ALL_LANGUAGES, "C_LANG"].contains(&each.trim()))
    }

    pub fn is_in_hlsl(&self) -> bool {
        let known = [Self::ALL_LANGUAGES, Self::HLSL_ONLY];
        self.languages.split('|').any(|each| known.contains(&each.trim()))
    }

    /// Every rule that lowers some call of it.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.forms.iter().flat_map(|form| form.lowerings.iter()).map(|(_, rule)| rule)
    }

    /// The name in IR of the overload with these operands: `__builtin_dx_f_max.half2.half2`.
    pub fn symbol(&self, operands: impl IntoIterator<Item = SourceType>) -> String {
        operands.into_iter().fold(String::from(&*self.name), |name, ty| format!("{name}.{ty}"))
    }
}

/// One signature of a builtin. A call has one shape, `N`, which every [`Shape::Call`] shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// The signature as a table would spell it.
    pub sig: Text,
    /// Some operand shows each of them.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Element(Element),
    Var(u8),
}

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
        match form.params.first().filter(|_| form.vars.is_empty()) {
            Some(first) => self.instantiate(first.ty).element(),
            None => self.elements[0],
        }
    }
}

impl Form {
    /// The signature, with what its variables stand for.
    pub fn describe(&self) -> String {
        let vars = self.vars.iter().map(|var| format!("{} in {}", var.name, var.ever()));
        let lengths = match &self.lengths {
            Lengths::Any => None,
            Lengths::Vectors => Some("vectors only".into()),
            Lengths::Listed(lengths) => Some(format!("N in {}", joined(&**lengths))),
        };
        let limits: Vec<_> = vars.chain(lengths).collect();
        let lead = if limits.is_empty() { "" } else { " with " };
        format!("{}{lead}{}", self.sig, limits.join("; "))
    }

    /// A type of this signature, as a table would spell it.
    pub fn spell(&self, Pattern(base, shape): Pattern) -> String {
        let var = |var: u8| &self.vars[usize::from(var)].name;
        match (base, shape) {
            (Base::Element(element), Shape::Scalar) => element.name().into(),
            (Base::Element(element), Shape::Vector(lanes)) => format!("{element}{lanes}"),
            (Base::Element(element), Shape::Call) => format!("{element}N"),
            (Base::Var(at), Shape::Scalar) => format!("Elem<{}>", var(at)),
            (Base::Var(at), Shape::Vector(lanes)) => format!("vector<{}, {lanes}>", var(at)),
            (Base::Var(at), Shape::Call) => String::from(&**var(at)),
        }
    }

    /// The types of the operands, then of the result.
    pub fn patterns(&self) -> impl Iterator<Item = Pattern> + Clone {
        self.params.iter().map(|param| param.ty).chain(self.result)
    }

    /// Whether a call has a shape to choose.
    pub fn is_shaped(&self) -> bool {
        self.patterns().any(|pattern| pattern.1 == Shape::Call)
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
        let mut all: Vec<_> =
            shapes.iter().map(|&lanes| Overload { lanes, ..Overload::NONE }).collect();
        for (at, var) in self.vars.iter().enumerate().rev() {
            let choose = |element| {
                all.iter().copied().map(move |mut overload| {
                    overload.elements[at] = element;
                    overload
                })
            };
            all = allowed(var).iter().flat_map(choose).collect();
        }
        all
    }

    /// The rule that lowers an overload.
    pub fn rule(&self, overload: &Overload) -> Option<&Rule> {
        let key = overload.key(self);
        self.lowerings.iter().find(|(keys, _)| keys.contains(key)).map(|(_, rule)| rule)
    }

    /// The type in IR of what an overload's rule yields.
    pub fn rule_result(&self, overload: &Overload) -> Ty {
        let outs = self.params.iter().filter(|param| param.passing == Passing::Out);
        let results = self.result.into_iter().chain(outs.map(|param| param.ty));
        let mut fields: Vec<_> = results.map(|ty| overload.instantiate(ty).in_ir()).collect();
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
