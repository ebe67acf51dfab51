//! Rewrites a DXIL module's target, entry points and options in the form that clang gives them, so
//! that lowering has one kind of input.
//!
//! | DXIL has | It becomes |
//! |---|---|
//! | `!dx.shaderModel` | the triple |
//! | a stage, thread counts and a wave size in `!dx.entryPoints` | the function's `hlsl.*` attributes |
//! | shader flags that are the compiler's options | module flags |
//! | vectors that are aligned as their lanes are | `ve` in the data layout |
//! | a parameter of the type `T*` | `ptr byref(T)` |
//! | a call without `!dx.precise` | a `fast` call |
//! | a `seq_cst` atomic operation, which orders nothing in DXIL | a `monotonic` one |
//!
//! The rest of `!dx.entryPoints` stays, because LLVM has no other way to say it.

use rustc_hash::FxHashSet;

use crate::entry::{self, ShaderFlags, operand, tag};
use crate::enums::ShaderFlag;
use crate::ir::{
    Attribute, AttributeValue, Body, DataLayout, Flags, Global, MdData, Module, Node, Op, Ordering,
};
use crate::{Diagnostic, Stage, Target, Version, llvm37, reflection};

const SHADER_MODEL: &str = "dx.shaderModel";
/// Lists that are written anew from the lowered module.
const OUTDATED: [&str; 6] = [
    SHADER_MODEL,
    "dx.version",
    "dx.viewIdState",
    "dx.counters",
    "dx.targetTypes",
    reflection::ANNOTATIONS,
];

pub(crate) fn is_dxil(module: &Module<'_>) -> bool {
    module.triple.as_deref() == Some(llvm37::TRIPLE)
        && !module.metadata.list(SHADER_MODEL).is_empty()
}

/// Rewrites a module that [`is_dxil`].
pub(crate) fn to_clang_dialect(module: &mut Module<'_>) -> Result<Target, Diagnostic> {
    let target = module.nodes(SHADER_MODEL).find_map(target).ok_or_else(|| {
        let newest = Version::NEWEST.shader_model();
        Diagnostic::error(format!("`!{SHADER_MODEL}` names no stage of models 6.0 to {newest}"))
    })?;
    module.triple = Some(target.to_string().into());
    module.triple_offset = None;
    set_vector_alignment(module);

    // The first record has the flags of the whole module, also in a library.
    let first = module.nodes(entry::RECORDS).next();
    let properties = first.and_then(|record| record.item(operand::PROPERTIES));
    let flags = properties.map(entry::shader_flags).unwrap_or_default();
    add_module_flags(module, flags, target);
    convert_entry_points(module, target.stage, flags)?;
    for function in module.functions().collect::<Vec<_>>() {
        add_byref_attributes(module, function);
    }
    module.edit_bodies(convert_instructions);
    for name in OUTDATED {
        module.metadata.named.shift_remove(name);
    }
    Ok(target)
}

fn target(node: Node<'_, '_>) -> Option<Target> {
    let profile = node.item(0)?.as_str()?;
    let stage = Stage::ALL.iter().find(|&&stage| entry::profile(stage) == Some(profile))?;
    let model = format!("{}.{}", node.item(1)?.number()?, node.item(2)?.number()?);
    Some(Target::new(Version::from_shader_model(&model)?, *stage))
}

/// DXC's data layout does not say so, but no vector has padding in DXIL.
fn set_vector_alignment(module: &mut Module<'_>) {
    let layout = module.data_layout.as_deref().filter(|layout| !layout.is_empty());
    let text = format!("{}-ve", layout.unwrap_or("e-p:32:32-i64:64"));
    if let Ok(layout) = DataLayout::parse(&text) {
        module.types.set_data_layout(layout);
        module.data_layout = Some(text.into());
    }
}

fn add_module_flags(module: &mut Module<'_>, flags: ShaderFlags, target: Target) {
    const MUST_AGREE: u32 = 1;
    let can_deny_aliasing = target.version >= Version::from_minor(7);
    let options = [
        ("dx.nativelowprec", flags.contains(ShaderFlag::NativeLowPrecision)),
        ("dx.allresourcesbound", flags.contains(ShaderFlag::AllResourcesBound)),
        ("dx.resmayalias", can_deny_aliasing && !flags.contains(ShaderFlag::ResourcesMayNotAlias)),
    ];
    for (name, is_set) in options {
        if !is_set {
            continue;
        }
        let items = [
            MdData::Value(module.i32(MUST_AGREE)),
            MdData::String(name.into()),
            MdData::Value(module.i32(1)),
        ];
        let items = items.map(|item| module.metadata.add(item));
        let flag = module.metadata.tuple(items.into());
        module.metadata.named.entry("llvm.module.flags".into()).or_default().push(flag);
    }
}

fn convert_entry_points(
    module: &mut Module<'_>,
    stage: Stage,
    flags: ShaderFlags,
) -> Result<(), Diagnostic> {
    let mut functions = FxHashSet::default();
    for id in module.metadata.list(entry::RECORDS).to_vec() {
        let items = module.node(id).items();
        if items.len() != operand::COUNT {
            return Err(Diagnostic::error(format!("`!{}` has a malformed record", entry::RECORDS)));
        }
        if let Some(function) = items[operand::FUNCTION].global() {
            if !functions.insert(function) {
                let name = module[function].name();
                let message = format!("`!{}` has two records for `{name}`", entry::RECORDS);
                return Err(Diagnostic::error(message));
            }
            let mut attributes = entry_attributes(stage, items[operand::PROPERTIES]);
            if flags.contains(ShaderFlag::DisableOptimizations) {
                attributes.extend(["noinline", "optnone"].map(Attribute::flag));
            }
            attributes.extend_from_slice(&module.attributes[module[function].attrs.function]);
            module[function].attrs.function = module.attributes.list(&attributes);
        }
        // `!dx.resources` is written anew, and this would keep the old one alive.
        let null = module.metadata.add(MdData::Null);
        if let MdData::Tuple { items, .. } = &mut module.metadata[id] {
            items[operand::RESOURCES] = null;
        }
    }
    Ok(())
}

fn entry_attributes<'a>(module_stage: Stage, properties: Node<'_, '_>) -> Vec<Attribute<'a>> {
    // Only a library's records have a stage of their own.
    let number = properties.tag(tag::STAGE).and_then(Node::number);
    let stage = number.and_then(|number| Stage::ALL.get(number as usize).copied());
    let stage = stage.unwrap_or(module_stage);
    // Mesh and amplification shaders have their thread counts first in their state.
    let threads = properties
        .tag(tag::THREADS)
        .or_else(|| properties.tag(tag::MESH)?.item(0))
        .or_else(|| properties.tag(tag::AMPLIFICATION)?.item(0));
    let wave_size = properties.tag(tag::WAVE_SIZE).or_else(|| properties.tag(tag::WAVE_SIZE_RANGE));

    let mut attributes = vec![Attribute::string(entry::STAGE, stage.name())];
    for (name, node) in [(entry::THREADS, threads), (entry::WAVE_SIZE, wave_size)] {
        if let Some(node) = node {
            let numbers = node.numbers().unwrap_or_default();
            let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
            attributes.push(Attribute::string(name, numbers.join(",")));
        }
    }
    attributes
}

fn add_byref_attributes(module: &mut Module<'_>, function: Global) {
    let name = module[function].name();
    if name.starts_with("llvm.") || name.starts_with("dx.op.") {
        return;
    }
    for (index, pointee) in module[function].param_pointees.clone() {
        let mut attributes = module.attributes[module[function].attrs.param(index)].to_vec();
        attributes.retain(|attribute| attribute.name != "sret");
        attributes.push(Attribute { name: "byref".into(), value: AttributeValue::Type(pointee) });
        module[function].attrs.params[index] = module.attributes.list(&attributes);
    }
}

fn convert_instructions(module: &mut Module<'_>, body: &mut Body) {
    for inst in body.insts().collect::<Vec<_>>() {
        let is_float = module.types.float_kind(module.types.scalar(body[inst].ty)).is_some();
        let is_precise = body.attachments(inst).iter().any(|(kind, _)| &**kind == "dx.precise");
        let data = &mut body[inst];
        match &mut data.op {
            Op::Call { .. } if is_float && !is_precise => data.flags = Flags::FAST,
            Op::AtomicRmw(_, access) => access.ordering = Some(Ordering::Monotonic),
            Op::CmpXchg { access, failure, .. } => {
                access.ordering = Some(Ordering::Monotonic);
                *failure = Ordering::Monotonic;
            }
            _ => {}
        }
    }
}
