//! The overload matcher: whether an op exists for given types, operands and target, and the
//! name and type of the function that calls it.
//!
//! An overload is one type for each of the op's variables. For example, `FMax` has the signature
//! `(a: T, b: T) -> T`, and its overload `[f32]` is called through `dx.op.binary.f32`.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::error::Error;
use crate::model::{
    Elem, Len, Op, Param, Precision, Scalar, Struct, StructForm, Table, Ty, Type, TypeVar,
    Versions, joined,
};
use crate::text::parse_decimal;
use crate::{Stage, Target, Version};

/// What every op's function name starts with.
pub const OP_PREFIX: &str = "dx.op.";
/// Objects named like this have a short suffix: `m` and the rest of the name.
pub const MATRIX_PREFIX: &str = "dx.types.LinAlgMatrix";

/// What is known of an operand's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    No,
    /// Zero-extended.
    Int(u64),
    /// A constant that is not an integer.
    Other,
}

impl Ty {
    /// The part of a function's name that stands for this choice of a type variable.
    pub fn suffix(&self) -> String {
        match self {
            Self::Vector(scalar, lanes) => format!("v{lanes}{scalar}"),
            Self::Named(name) | Self::Udt(name) => match name.strip_prefix(MATRIX_PREFIX) {
                Some(rest) => format!("m{rest}"),
                None => name.clone(),
            },
            other => other.to_string(),
        }
    }

    /// The scalar or vector with this suffix.
    pub fn from_suffix(suffix: &str) -> Option<Self> {
        let Some(vector) = suffix.strip_prefix('v') else {
            return Scalar::from_name(suffix).map(Self::Scalar);
        };
        let (lanes, scalar) = vector.split_at(vector.find(['i', 'f'])?);
        let lanes = parse_decimal(lanes).filter(|&lanes| lanes > 0)?;
        Some(Self::Vector(Scalar::from_name(scalar)?, lanes))
    }
}

impl Struct {
    /// The form for a type argument, or the only form.
    pub fn form(&self, argument: Option<&Ty>, precision: Precision) -> Option<&StructForm> {
        self.forms.iter().find(|form| {
            argument.is_none_or(|ty| form.types.contains(ty))
                && form.precision.is_none_or(|only| only == precision)
        })
    }
}

impl StructForm {
    pub fn name_for(&self, argument: Option<&Ty>) -> String {
        self.ir_name.replace("{T}", &argument.map(Ty::suffix).unwrap_or_default())
    }

    /// The inverse of `name_for`, with void for no argument.
    fn argument_in(&self, ir_name: &str) -> Option<Ty> {
        // The only brace is that of `{T}`, and a character is much quicker to find than a string.
        let Some((head, rest)) = self.ir_name.split_once('{') else {
            return (self.ir_name == ir_name).then_some(Ty::Void);
        };
        let tail = rest.strip_prefix("T}")?;
        let suffix = ir_name.strip_prefix(head)?.strip_suffix(tail)?;
        Ty::from_suffix(suffix).filter(|ty| self.types.contains(ty))
    }
}

#[doc(hidden)]
impl Table {
    /// A signature's type with `overload` chosen for its variables.
    pub fn instantiate(&self, ty: Type, overload: &[Ty], precision: Precision) -> Option<Ty> {
        let chosen = |var: u8| overload.get(usize::from(var));
        Some(match ty {
            Type::Void => Ty::Void,
            Type::Scalar(scalar) => Ty::Scalar(scalar),
            Type::Var(var) => match chosen(var)? {
                Ty::Udt(_) => Ty::Pointer(0),
                other => other.clone(),
            },
            Type::Vector(Elem::Scalar(scalar), Len::Fixed(lanes)) => Ty::Vector(scalar, lanes),
            Type::Vector(Elem::Var(var), Len::Fixed(lanes)) => {
                Ty::Vector(chosen(var)?.elem()?, lanes)
            }
            Type::Vector(_, Len::Var(_)) => return None,
            Type::ElemOf(var) => Ty::Scalar(chosen(var)?.elem()?),
            Type::Struct(id, var) => {
                let argument = var.and_then(chosen);
                Ty::Named(self[id].form(argument, precision)?.name_for(argument))
            }
            Type::Pointer(_, space) => Ty::Pointer(space.into()),
            Type::AnyPointer(_) => Ty::Pointer(0),
            Type::Resource(..) => return None,
        })
    }

    /// The table's struct with this name in IR, such as `dx.types.ResRet.f32`, and its type
    /// argument. That is void if it takes none.
    pub fn struct_form(&self, ir_name: &str) -> Option<(&StructForm, Ty)> {
        let mut forms = self.structs.iter().flat_map(|known| known.forms.iter());
        forms.find_map(|form| Some((form, form.argument_in(ir_name)?)))
    }

    /// The fields of the table's struct with this name in IR.
    pub fn struct_fields(&self, ir_name: &str) -> Option<Vec<Ty>> {
        let (form, argument) = self.struct_form(ir_name)?;
        let overload = [argument];
        let fields = form.fields.iter();
        fields.map(|field| self.instantiate(field.ty, &overload, Precision::Native)).collect()
    }
}

/// The function that calls one overload of an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpFunction {
    pub name: String,
    /// Without the opcode, an `i32` that comes first.
    pub params: Vec<Ty>,
    pub result: Ty,
}

impl Versions {
    /// Refuses `what` outside the range.
    pub fn check(self, what: impl fmt::Display, version: Version) -> Result<(), Error> {
        if self.contains(version) {
            return Ok(());
        }
        let limit = match self.before {
            Some(end) if version >= end => {
                format!("exists only before shader model {}", end.shader_model())
            }
            _ => format!("needs shader model {}", self.since.shader_model()),
        };
        Err(Error::new(format!("{what} {limit}, and the target is {}", version.shader_model())))
    }
}

impl TypeVar {
    /// The choice for this variable that has `suffix` in a function's name.
    fn type_with_suffix(&self, suffix: &str) -> Option<Ty> {
        if let Some(ty) = Ty::from_suffix(suffix) {
            return Some(ty);
        }
        let types = self.ever();
        match suffix.strip_prefix("mC") {
            Some(rest) if types.object => Some(Ty::Named(format!("{MATRIX_PREFIX}C{rest}"))),
            _ if types.udt => Some(Ty::Udt(suffix.into())),
            _ if types.object => Some(Ty::Named(suffix.into())),
            _ => None,
        }
    }
}

/// What variable `var` stands for, if a value of type `ty` is where the signature has `pattern`.
fn choice_in(ty: &Ty, pattern: Type, var: u8) -> Option<Ty> {
    if pattern.var() != Some(var) {
        return None;
    }
    match (pattern, ty) {
        (Type::Var(_), _) => Some(ty.clone()),
        // A struct's first field has the type of its argument.
        (Type::Struct(..), Ty::Tuple(fields)) => fields.first()?.elem().map(Ty::Scalar),
        (Type::Vector(..) | Type::Struct(..), _) => ty.elem().map(Ty::Scalar),
        _ => None,
    }
}

impl Op {
    /// `dx.op.<class>`, and a suffix for each type variable.
    pub fn function_name(&self, overload: &[Ty]) -> String {
        let mut name = [OP_PREFIX, &self.class].concat();
        for ty in overload {
            name.push('.');
            name += &ty.suffix();
        }
        name
    }

    /// The inverse of `function_name`. The overload need not be one that the op has.
    pub fn overload_in_name(&self, function: &str) -> Option<Vec<Ty>> {
        let rest = function.strip_prefix(OP_PREFIX)?.strip_prefix(&*self.class)?;
        if self.vars.is_empty() {
            return rest.is_empty().then(Vec::new);
        }
        // A struct's name may have dots, so the last variable takes all that is left.
        let mut suffixes = rest.strip_prefix('.')?.splitn(self.vars.len(), '.');
        self.vars.iter().map(|var| var.type_with_suffix(suffixes.next()?)).collect()
    }

    /// Chooses each variable from the first operand that has it, else from the wanted result,
    /// else as its only overload.
    pub fn infer(&self, args: &[Option<Ty>], result: Option<&Ty>) -> Result<Vec<Ty>, Error> {
        let mut overload = Vec::with_capacity(self.vars.len());
        for (var, index) in self.vars.iter().zip(0..) {
            let Some(ty) = self.infer_var(index, args, result) else {
                let message = format!("nothing here chooses `{}` of `{}`", var.name, self.name);
                let help = format!("name the overload, like `{}::<f32>(..)`", self.name);
                return Err(Error::new(message).help(help));
            };
            overload.push(ty);
        }
        Ok(overload)
    }

    fn infer_var(&self, var: u8, args: &[Option<Ty>], result: Option<&Ty>) -> Option<Ty> {
        for (param, ty) in self.params.iter().zip(args) {
            if let Some(ty) = ty
                && let Some(choice) = choice_in(ty, param.ty, var)
            {
                return Some(choice);
            }
        }
        let from_result = result.and_then(|ty| choice_in(ty, self.result, var));
        let only = self.vars[usize::from(var)].ever().scalars.only().map(Ty::Scalar);
        match self.result {
            // The type that is wanted of a struct's fields is only a hint.
            Type::Struct(..) => only.or(from_result),
            _ => from_result.or(only),
        }
    }

    /// The function for an overload. It fails only for one that the op has in no version.
    pub fn function(
        &self,
        table: &Table,
        overload: &[Ty],
        precision: Precision,
    ) -> Option<OpFunction> {
        let concrete = |ty| table.instantiate(ty, overload, precision);
        let result = self.result_for(table, overload, precision)?;
        let params = self.params.iter().map(|param| concrete(param.ty)).collect::<Option<_>>()?;
        Some(OpFunction { name: self.function_name(overload), params, result })
    }

    /// The result type of an overload.
    pub fn result_for(&self, table: &Table, overload: &[Ty], precision: Precision) -> Option<Ty> {
        match (self.result, overload) {
            (Type::Scalar(scalar), [only]) => Some(Ty::shaped(scalar, only.lanes())),
            (result, _) => table.instantiate(result, overload, precision),
        }
    }

    /// Whether the op exists in `version`, with this overload.
    pub fn has_overload(&self, overload: &[Ty], version: Version) -> bool {
        self.versions.contains(version)
            && overload.len() == self.vars.len()
            && self.vars.iter().zip(overload).all(|(var, ty)| var.types.at(version).contains(ty))
    }

    /// Like `has_overload`, with the reason if not.
    pub fn check_overload(&self, overload: &[Ty], version: Version) -> Result<(), Error> {
        let name = &self.name;
        self.versions.check(format_args!("`{name}`"), version)?;
        if overload.len() != self.vars.len() {
            let wanted = self.vars.len();
            let given = overload.len();
            return Err(Error::new(format!("`{name}` has {wanted} overloaded types, not {given}")));
        }
        for (var, ty) in self.vars.iter().zip(overload) {
            let allowed = var.types.at(version);
            if allowed.contains(ty) {
                continue;
            }
            let later = var.types.iter().find(|(since, set)| *since > version && set.contains(ty));
            let message = match later {
                Some((since, _)) => format!(
                    "`{name}` takes `{ty}` only from shader model {}, and the target is {}",
                    since.shader_model(),
                    version.shader_model()
                ),
                None => format!("`{name}` has no overload for `{ty}`"),
            };
            return Err(Error::new(message).help(format!("it accepts {allowed}")));
        }
        Ok(())
    }

    /// Whether code of this stage may use the op. A library has no stage of its own, so it may.
    pub fn check_stage(&self, target: Target) -> Result<(), Error> {
        let Target { version, stage, .. } = target;
        let allowed = self.stages.at(version);
        if stage == Stage::Library || allowed.contains(stage) || !self.versions.contains(version) {
            return Ok(());
        }
        let later = self.stages.iter().find(|(since, set)| *since > version && set.contains(stage));
        let mut message = format!("`{}` is not allowed in the {stage} stage", self.name);
        if let Some((since, _)) = later {
            message += &format!(" before shader model {}", since.shader_model());
        }
        Err(Error::new(message).help(format!("it is allowed in these stages: {allowed}")))
    }
}

impl Param {
    /// Whether the operand may have this value: its constness, range and enum. `owner` is the op,
    /// intrinsic or builtin that the message names.
    pub fn check_value(
        &self,
        table: &Table,
        owner: &str,
        value: Constant,
        target: Target,
    ) -> Result<(), Error> {
        let operand = fmt::from_fn(|f| write!(f, "operand `{}` of `{owner}`", self.name));
        let value = match value {
            Constant::Int(value) => value,
            Constant::No if self.constant => {
                return Err(Error::new(format!("{operand} must be a constant")));
            }
            Constant::No | Constant::Other => return Ok(()),
        };
        if let Some(max) = self.max
            && value > max.into()
        {
            return Err(Error::new(format!("{operand} is {value}, but may be at most {max}")));
        }
        let Some(known) = self.values.map(|id| &table[id]) else { return Ok(()) };
        if !known.allows(value) {
            let values = known.values.iter().map(|each| format!("{} = {}", each.name, each.value));
            let message = format!("{operand} is {value}, which is not a value of `{}`", known.name);
            return Err(Error::new(message).help(format!("its values are {}", joined(values))));
        }
        for need in known.needs_of(value) {
            let what = fmt::from_fn(|f| write!(f, "`{owner}` with `{}`", need.name));
            Versions::since(need.since).check(&what, target.version)?;
            if target.stage != Stage::Library && !need.stages.contains(target.stage) {
                let message = format!("{what} is not allowed in the {} stage", target.stage);
                let help = format!("it is allowed in these stages: {}", need.stages);
                return Err(Error::new(message).help(help));
            }
        }
        Ok(())
    }
}
