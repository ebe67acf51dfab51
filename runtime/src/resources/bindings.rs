//! Finds the module's resources in the calls that bind them, and which of them each call makes
//! a handle to.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::handle_type::describe;
use crate::ir::{Body, ConstData, Global, Inst, Module, Op, Operands, Origin, Type, Value, escape};
use crate::pass::{Builder, Refusal, Result, shape};
use crate::resource::Resource;
use dxtab_table::model::Native;

/// Which operand of a binding call is the index into an array of resources.
pub(super) const INDEX: usize = 3;

/// What tells one resource from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    ty: Type,
    /// The place of an implicit binding in the order in which those get registers.
    order: Option<u32>,
    space: u32,
    register: u32,
    count: u32,
    name: Value,
}

pub(super) struct Binding {
    pub resource: Resource,
    /// Set while it has no register.
    pub order: Option<u32>,
    /// Where it is first bound.
    pub place: (Global, Origin),
    /// Whether all that was seen of it is a store to an internal variable. The optimiser would
    /// have removed such a resource, unless the variable is used.
    pub is_optional: bool,
    pub is_dropped: bool,
    /// The step of its counter, once that is updated.
    pub counter_step: Option<i64>,
    callee: Global,
    args: Operands,
}

/// What a binding call stands for, along with its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    pub binding: usize,
    pub is_non_uniform: bool,
}

#[derive(Default)]
pub(super) struct Bindings {
    list: IndexMap<Key, Binding, FxBuildHasher>,
    /// The binding calls of each function.
    pub calls: IndexMap<Global, FxHashMap<Inst, Handle>, FxBuildHasher>,
    /// The calls whose handles were stored to internal variables.
    pub stored: FxHashSet<(Global, Inst)>,
    /// Whether a refusal has left an undefined handle behind.
    pub has_refused: bool,
    /// The type of the handles that ops take.
    op_handle: Option<Type>,
    /// For a binding call, its twin of that type.
    opened: FxHashMap<(Global, Inst), Value>,
}

impl Bindings {
    pub fn new(op_handle: Option<Type>) -> Self {
        Self { op_handle, ..Self::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Binding> {
        self.list.values()
    }

    /// Records the binding calls of a body, and removes its marks of non-uniform indices.
    pub fn collect(&mut self, b: &mut Builder<'_, '_>) {
        let (mut calls, mut marks) = (Vec::new(), Vec::new());
        for inst in b.instructions() {
            match b.native(inst) {
                Some(Native::HandleFromBinding | Native::HandleFromImplicitBinding) => {
                    calls.push(inst)
                }
                Some(Native::NonUniformIndex) => marks.push(inst),
                None if b.body[inst].op == Op::Freeze
                    && shape::is_handle(&b.module.types, b.body[inst].ty) =>
                {
                    forward(b.cursor.body, inst);
                }
                _ => {}
            }
        }
        let non_uniform = dependents(b, &marks);
        let calls: Vec<Inst> =
            calls.into_iter().flat_map(|call| super::sunk::separate(b, call)).collect();
        for call in calls {
            let args = b.module.call_args(b.body, call);
            let is_flagged = args.len() == 6 && b.module.as_u64(args[4]) == Some(1);
            let is_non_uniform = is_flagged || non_uniform.contains(&args[INDEX]);
            match self.binding_of(b, call, args) {
                Ok(binding) => self.note(b, call, Handle { binding, is_non_uniform }),
                Err(refusal) => {
                    self.has_refused = true;
                    b.replace_or_report(call, Err(refusal));
                }
            }
        }
        marks.into_iter().for_each(|mark| forward(b.cursor.body, mark));
    }

    fn binding_of(&mut self, b: &Builder<'_, '_>, call: Inst, args: Operands) -> Result<usize> {
        let numbers = [0, 1, 2].map(|index| b.module.as_u64(args[index]).map(|n| n as u32));
        let ([Some(first), Some(second), Some(count)], Some(callee)) = (
            numbers,
            b.body[call].op.callee().filter(|_| args[INDEX + 1..].iter().all(|arg| arg.is_const())),
        ) else {
            let refusal = Refusal::new(
                "the register, space, count or name of this resource is not a constant",
            );
            return Err(refusal
                .help("to choose a resource at run time, declare an array of them and index it"));
        };
        let is_implicit = b.native(call) == Some(Native::HandleFromImplicitBinding);
        let (order, space, register) =
            if is_implicit { (Some(first), second, 0) } else { (None, first, second) };
        let key =
            Key { ty: b.body[call].ty, order, space, register, count, name: args[args.len() - 1] };
        let entry = self.list.entry(key);
        let index = entry.index();
        if let Entry::Vacant(entry) = entry {
            let count = Some(count).filter(|count| !matches!(*count, 0 | u32::MAX));
            if count.is_some_and(|count| register.checked_add(count - 1).is_none()) {
                return Err(Refusal::new(
                    "this resource's range goes past the last register, 4294967295",
                ));
            }
            let name = name_at(b.module, key.name).unwrap_or_default();
            let resource =
                Resource { name, space, register, count, ..describe(&b.module.types, key.ty)? };
            let place = (b.body.function, b.body[call].origin);
            let (is_optional, is_dropped, counter_step) = (true, false, None);
            entry.insert(Binding {
                resource,
                order,
                place,
                is_optional,
                is_dropped,
                counter_step,
                callee,
                args,
            });
        }
        Ok(index)
    }

    fn note(&mut self, b: &Builder<'_, '_>, call: Inst, handle: Handle) {
        self.calls.entry(b.body.function).or_default().insert(call, handle);
    }

    /// Works out [`Binding::is_optional`], once the stores are known and before calls are added.
    pub fn find_optional(&mut self) {
        for (&function, calls) in &self.calls {
            for (&call, handle) in calls {
                self.list[handle.binding].is_optional &= self.stored.contains(&(function, call));
            }
        }
    }

    /// The handle that a value is, if it is a binding call.
    pub fn handle(&self, b: &Builder<'_, '_>, value: Value) -> Option<Handle> {
        self.calls.get(&b.body.function)?.get(&value.as_inst()?).copied()
    }

    /// Inserts another call that binds a resource.
    pub fn bind(&mut self, b: &mut Builder<'_, '_>, handle: Handle, index: Value) -> Value {
        let Binding { callee, args, .. } = &self[handle.binding];
        let mut args = args.clone();
        args[INDEX] = index;
        let value = b.call(*callee, &args);
        if let Some(call) = value.as_inst() {
            self.note(b, call, handle);
        }
        value
    }

    /// Like [`Self::bind`], but the call has the type that ops take.
    pub fn bind_for_ops(&mut self, b: &mut Builder<'_, '_>, handle: Handle, index: Value) -> Value {
        let value = self.bind(b, handle, index);
        if let Some((call, ty)) = value.as_inst().zip(self.op_handle) {
            b.body[call].ty = ty;
        }
        value
    }

    /// For a binding call: its binding, and a twin of it that ops can take.
    pub fn open(&mut self, b: &mut Builder<'_, '_>, value: Value) -> Option<(usize, Value)> {
        let (handle, call) = self.handle(b, value).zip(value.as_inst())?;
        let key = (b.body.function, call);
        let twin = self.opened.get(&key).copied().unwrap_or_else(|| {
            let (resume, index) = ((b.position, b.origin), b.body.operand(call, INDEX));
            b.move_before(call);
            let twin = self.bind_for_ops(b, handle, index);
            (b.cursor.position, b.cursor.origin) = resume;
            self.opened.insert(key, twin);
            twin
        });
        Some((handle.binding, twin))
    }

    pub fn into_resources(self) -> Vec<Resource> {
        let kept = self.list.into_values().filter(|binding| !binding.is_dropped);
        let mut resources: Vec<_> = kept.map(|binding| binding.resource).collect();
        resources.sort_by_key(|resource| (resource.class as u32, resource.id));
        resources
    }
}

impl std::ops::Index<usize> for Bindings {
    type Output = Binding;

    fn index(&self, binding: usize) -> &Binding {
        &self.list[binding]
    }
}

impl std::ops::IndexMut<usize> for Bindings {
    fn index_mut(&mut self, binding: usize) -> &mut Binding {
        &mut self.list[binding]
    }
}

/// Replaces an instruction with its first operand.
fn forward(body: &mut Body, inst: Inst) {
    body.replace(inst, body.operand(inst, 0));
}

/// These instructions, and the values that are computed from them.
fn dependents(b: &Builder<'_, '_>, sources: &[Inst]) -> FxHashSet<Value> {
    let mut found: FxHashSet<Value> = sources.iter().map(|&inst| inst.into()).collect();
    if sources.is_empty() {
        return found;
    }
    let mut users = FxHashMap::<Inst, Vec<Inst>>::default();
    for user in b.body.insts().filter(|&inst| !shape::is_address(&b.module.types, b.body[inst].ty))
    {
        b.body
            .operands(user)
            .filter_map(Value::as_inst)
            .for_each(|used| users.entry(used).or_default().push(user));
    }
    let mut pending = sources.to_vec();
    while let Some(inst) = pending.pop() {
        pending.extend(
            users.remove(&inst).into_iter().flatten().filter(|&user| found.insert(user.into())),
        );
    }
    found
}

fn name_at(module: &Module<'_>, pointer: Value) -> Option<String> {
    let ConstData::Bytes(bytes) =
        module.const_data(module[module.as_global(pointer)?].initializer()?)?
    else {
        return None;
    };
    bytes.split(|&byte| byte == 0).next().map(escape)
}
