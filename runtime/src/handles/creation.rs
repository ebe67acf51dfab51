//! Reads the ops that make a handle. They are known by the roles of their operands.

use dxtab_table::model::{self, Role};

use crate::enums::ResourceClass;
use crate::ir::{Body, ConstData, Inst, Module, Value};
use crate::pass::{Context, Error, Result};
use crate::resource::{Properties, Range, Resource, Resources};

/// How a handle that other ops can use is made.
#[derive(Clone, Copy)]
pub(crate) enum Creation {
    /// Before shader model 6.6, by the resource's id in `!dx.resources`.
    ById { class: ResourceClass, id: u32, register: Value },
    /// From a range of registers, and then annotated.
    ByRange { range: Range, register: Value, properties: Properties },
    /// From a descriptor heap, and then annotated.
    FromHeap { properties: Properties },
}

/// A call of an op, whose operands can be asked for by role.
#[derive(Clone, Copy)]
pub(crate) struct OpCall<'b> {
    pub op: &'b model::Op,
    body: &'b Body,
    inst: Inst,
}

impl<'b> OpCall<'b> {
    pub fn of(module: &Module<'_>, body: &'b Body, cx: &Context<'b>, inst: Inst) -> Option<Self> {
        Some(Self { op: cx.called_op(module, body, inst)?, body, inst })
    }

    /// The first operand that has this role.
    pub fn operand(self, role: Role) -> Option<Value> {
        Some(self.body.operand(self.inst, self.position(role)?))
    }

    /// Where that operand is in the call, whose first operand is the opcode.
    pub fn position(self, role: Role) -> Option<usize> {
        Some(self.op.operand_with(role)? + 1)
    }

    /// Each operand but the opcode, with its role.
    pub fn operands(self) -> impl Iterator<Item = (Option<Role>, Value)> {
        let roles = self.op.params.iter().map(|param| param.role);
        roles.zip(self.body.operands(self.inst).skip(1))
    }
}

/// `None` unless `inst` is the last op in the making of a handle.
pub(crate) fn read(
    module: &Module<'_>,
    body: &Body,
    cx: &Context<'_>,
    inst: Inst,
) -> Option<Result<Creation>> {
    let call = OpCall::of(module, body, cx, inst)?;
    if call.operand(Role::RangeId).is_some() {
        return Some(by_id(module, call).ok_or_else(unknown_id));
    }
    let words = call.operand(Role::Properties)?;
    let properties =
        fields(module, words).and_then(|words| Properties::from_words(cx.table, words));
    Some(match properties {
        Some(properties) => annotated(module, body, cx, call, properties),
        None => Err(Error::new("these are not the properties of any resource")),
    })
}

/// The resource whose register a call makes a handle for. `None` for any other call.
pub(crate) fn bound_resource<'r>(
    module: &Module<'_>,
    call: OpCall<'_>,
    resources: &'r Resources,
) -> Option<Result<&'r Resource>> {
    let resource = if let Some(range) = call.operand(Role::Range) {
        fields(module, range).and_then(Range::from_fields).and_then(|range| resources.at(range))
    } else {
        call.operand(Role::RangeId)?;
        match by_id(module, call) {
            Some(Creation::ById { class, id, .. }) => resources.with_id(class, id),
            _ => None,
        }
    };
    Some(resource.ok_or_else(unknown_id))
}

pub(crate) fn unknown_id() -> Error {
    Error::new("nothing says which resource this handle is for").help(
        "list the resource in `!dx.resources`, or make the handle with \
         `llvm.dx.resource.handlefrombinding`",
    )
}

fn by_id(module: &Module<'_>, call: OpCall<'_>) -> Option<Creation> {
    let class = module.as_u64(call.operand(Role::Class)?)?;
    Some(Creation::ById {
        class: ResourceClass::from_number(class.try_into().ok()?)?,
        id: module.as_u64(call.operand(Role::RangeId)?)?.try_into().ok()?,
        register: call.operand(Role::Index)?,
    })
}

fn annotated(
    module: &Module<'_>,
    body: &Body,
    cx: &Context<'_>,
    annotation: OpCall<'_>,
    properties: Properties,
) -> Result<Creation> {
    // DXC annotates a handle again where it is cast to another type.
    let mut source = annotation;
    while source.operand(Role::Properties).is_some()
        && let Some(handle) = source.operand(Role::Resource).and_then(Value::as_inst)
        && let Some(earlier) = OpCall::of(module, body, cx, handle)
    {
        source = earlier;
    }
    if let Some(heap) = source.operand(Role::SamplerHeap) {
        let is_sampler_heap = module.as_u64(heap) == Some(1);
        if is_sampler_heap != (properties.class == ResourceClass::Sampler) {
            return Err(Error::new("these properties are for the other descriptor heap"));
        }
        return Ok(Creation::FromHeap { properties });
    }
    let (Some(range), Some(register)) = (source.operand(Role::Range), source.operand(Role::Index))
    else {
        let error = Error::new("this handle does not come straight from its creation");
        return Err(error.help("choose the index, and then create and annotate the handle"));
    };
    let Some(range) = fields(module, range).and_then(Range::from_fields) else {
        return Err(Error::new("this handle's binding is not a range of registers"));
    };
    if range.class != properties.class {
        return Err(Error::new("these properties are for another class of register"));
    }
    Ok(Creation::ByRange { range, register, properties })
}

/// The fields of a constant struct of integers.
fn fields<const N: usize>(module: &Module<'_>, value: Value) -> Option<[u32; N]> {
    match module.const_data(value)? {
        ConstData::Zero => Some([0; N]),
        ConstData::Aggregate(members) => {
            let numbers = members.iter().map(|&member| module.as_u64(member)?.try_into().ok());
            numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
        }
        _ => None,
    }
}
