//! Restates a DXIL module's target, entry points and options as clang's IR states them, so that
//! lowering has one kind of input.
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

use crate::entry::{self, tag};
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

/// The shader flags that the module states.
#[derive(Clone, Copy)]
struct Options(u64);

impl Options {
    fn contains(self, flag: ShaderFlag) -> bool {
        self.0 & flag.number() != 0
    }
}

pub(crate) fn is_dxil(module: &Module<'_>) -> bool {
    module.triple.as_deref() == Some(llvm37::TRIPLE)
        && !module.metadata.list(SHADER_MODEL).is_empty()
}

/// Rewrites a module that [`is_dxil`].
pub(crate) fn restate(module: &mut Module<'_>) -> Result<Target, Diagnostic> {
    let target = module.nodes(SHADER_MODEL).find_map(target).ok_or_else(|| {
        let newest = Version::NEWEST.shader_model();
        Diagnostic::error(format!("`!{SHADER_MODEL}` names no stage of models 6.0 to {newest}"))
    })?;
    module.triple = Some(target.to_string().into());
    module.triple_offset = None;
    state_vector_alignment(module);

    let first = module.nodes(entry::RECORDS).next();
    let flags = first.and_then(|record| record.item(4)?.tag(tag::FLAGS)?.value());
    let flags = Options(flags.and_then(|it| module.as_u64(it)).unwrap_or(0));
    state_options(module, flags, target);
    state_entry_points(module, target.stage, flags)?;
    for function in module.functions().collect::<Vec<_>>() {
        state_pointees(module, function);
    }
    module.edit_bodies(restate_instructions);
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
fn state_vector_alignment(module: &mut Module<'_>) {
    let stated = module.data_layout.as_deref().filter(|layout| !layout.is_empty());
    let text = format!("{}-ve", stated.unwrap_or("e-p:32:32-i64:64"));
    if let Ok(layout) = DataLayout::parse(&text) {
        module.types.set_data_layout(layout);
        module.data_layout = Some(text.into());
    }
}

fn state_options(module: &mut Module<'_>, flags: Options, target: Target) {
    const MUST_AGREE: u32 = 1;
    let can_deny_aliasing = target.version >= Version::from_minor(7);
    let options = [
        ("dx.nativelowprec", flags.contains(ShaderFlag::NativeLowPrecision)),
        ("dx.allresourcesbound", flags.contains(ShaderFlag::AllResourcesBound)),
        ("dx.resmayalias", can_deny_aliasing && !flags.contains(ShaderFlag::ResourcesMayNotAlias)),
    ];
    for (name, _) in options.into_iter().filter(|&(_, is_set)| is_set) {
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

fn state_entry_points(
    module: &mut Module<'_>,
    stage: Stage,
    flags: Options,
) -> Result<(), Diagnostic> {
    for id in module.metadata.list(entry::RECORDS).to_vec() {
        let record = module.node(id);
        let &[function, _name, _signatures, resources, properties] = &record.items()[..] else {
            return Err(Diagnostic::error(format!("`!{}` has a malformed record", entry::RECORDS)));
        };
        let resources = resources.id;
        if let Some(function) = function.global() {
            let mut attributes = entry_attributes(stage, properties);
            if flags.contains(ShaderFlag::DisableOptimizations) {
                attributes.extend(["noinline", "optnone"].map(Attribute::flag));
            }
            attributes.extend_from_slice(&module.attributes[module[function].attrs.function]);
            module[function].attrs.function = module.attributes.list(&attributes);
        }
        // `!dx.resources` is written anew, and this would keep the old one alive.
        let null = module.metadata.add(MdData::Null);
        if let MdData::Tuple { items, .. } = &mut module.metadata[id] {
            items.iter_mut().filter(|item| **item == resources).for_each(|item| *item = null);
        }
    }
    Ok(())
}

fn entry_attributes<'a>(module_stage: Stage, properties: Node<'_, '_>) -> Vec<Attribute<'a>> {
    let stated = properties.tag(tag::STAGE).and_then(Node::number);
    let stage = stated.and_then(|it| Stage::ALL.get(it as usize).copied()).unwrap_or(module_stage);
    let first_of = |key| properties.tag(key)?.item(0);
    let threads = properties.tag(tag::THREADS);
    let threads = threads.or_else(|| first_of(tag::MESH)).or_else(|| first_of(tag::AMPLIFICATION));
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

fn state_pointees(module: &mut Module<'_>, function: Global) {
    if module[function].name().starts_with("llvm.") || module[function].name().starts_with("dx.op.")
    {
        return;
    }
    for (index, pointee) in module[function].param_pointees.clone() {
        let mut attributes = module.attributes[module[function].attrs.param(index)].to_vec();
        attributes.retain(|attribute| attribute.name != "sret");
        attributes.push(Attribute { name: "byref".into(), value: AttributeValue::Type(pointee) });
        module[function].attrs.params[index] = module.attributes.list(&attributes);
    }
}

fn restate_instructions(module: &mut Module<'_>, body: &mut Body) {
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
