//! Every released op reaches a valid container, or the table says why it cannot.
//!
//! For each op, this tries calls whose operands suit their roles until dxtab accepts one. Then it
//! makes that call in its other stages, and the validator judges all that dxtab accepts.

use dxtab_runtime::builder::{
    Access, Error, Normalization, Registers, ResourceType, Uniformity, Value,
};
use dxtab_runtime::enums::{RayFlag, ResourceKind, SamplerFeedbackType};
use dxtab_runtime::info::{IrType, OpInfo, Operand, Scalar, TypeVariable};
use dxtab_runtime::inspect::disassemble;
use dxtab_runtime::lower::{Emit, Options};
use dxtab_runtime::sema::{Element, Type};
use dxtab_runtime::{OpCode, Stage, TABLE, Version};

use super::stages::{Function, Site, payload_type, shader};
use crate::support::random::Random;
use crate::support::{Scratch, dxcheck, dxtab};

const TRIES: u64 = 3000;

type Op = OpInfo<'static>;

/// The state of one attempt at a call.
struct Attempt<'a, 'm> {
    f: &'a mut Function<'m>,
    op: Op,
    random: &'a mut Random,
    /// A buffer that operands come from and results go to, so that nothing is folded or dropped.
    memory: Value,
    /// For each role that has several operands, how many of them are used.
    used_counts: [u32; 3],
    registers_taken: u32,
}

fn element(scalar: Scalar) -> Element {
    match scalar {
        Scalar::Int(1) => Element::Bool,
        Scalar::Int(16) => Element::UInt16,
        Scalar::Int(64) => Element::UInt64,
        Scalar::Float(16) => Element::Half,
        Scalar::Float(32) => Element::Float,
        Scalar::Float(64) => Element::Double,
        _ => Element::UInt,
    }
}

fn resource_types(scalar: Element) -> Vec<ResourceType> {
    let typed = |kind, access, element: Type| ResourceType::Typed {
        kind,
        access,
        element,
        normalization: Normalization::None,
    };
    vec![
        ResourceType::ByteAddressBuffer(Access::ReadWrite),
        ResourceType::StructuredBuffer(Access::ReadWrite, scalar.into()),
        ResourceType::ConstantBuffer { bytes: 64 },
        ResourceType::AccelerationStructure,
        ResourceType::Feedback(ResourceKind::FeedbackTexture2D, SamplerFeedbackType::MinMip),
        typed(ResourceKind::Texture2D, Access::Read, scalar.into()),
        typed(ResourceKind::Texture2D, Access::ReadWrite, scalar.into()),
        typed(ResourceKind::Texture2DMS, Access::Read, scalar.into()),
        typed(ResourceKind::Texture2DMS, Access::ReadWrite, scalar.into()),
    ]
}

impl Attempt<'_, '_> {
    fn call(&mut self, version: Version) -> Result<(), Error> {
        let op = self.op;
        let overload: Vec<_> = op.type_variables().map(|var| self.overload(var, version)).collect();
        let function = op.function(&overload, version, true).unwrap();
        if function.result == payload_pointer() {
            let ty = payload_type(self.f.module())?;
            let payload = self.f.mesh_payload(ty)?;
            let payload = self.f.read(payload)?;
            return self.keep(payload);
        }
        let first_type = overload.first().and_then(source_type);
        let scalar = first_type.map_or(Element::Float, |ty| ty.element());
        let mut operands = Vec::new();
        // The first parameter is the opcode.
        for (position, (param, ty)) in op.operands().zip(&function.params[1..]).enumerate() {
            let earlier = op.operands().take(position).filter(|it| it.role() == param.role());
            operands.push(self.operand(param, earlier.count() as u32, ty, scalar)?);
        }
        // Which types no operand shows is for the builder to say.
        let named: Vec<Type> = overload.iter().filter_map(source_type).collect();
        let named = &named[..self.random.below(named.len() as u32 + 1) as usize];
        match self.f.call_op(op.opcode(), &operands, named)? {
            Some(result) if function.result == IrType::Struct(HIT_OBJECT.into()) => {
                let is_hit = self.f.ops().hit_object_is_hit(result)?;
                self.keep(is_hit)
            }
            Some(result) => self.keep(result),
            None => Ok(()),
        }
    }

    fn overload(&mut self, var: TypeVariable<'_>, version: Version) -> IrType {
        let mut types: Vec<_> = var.scalars(version).map(IrType::Scalar).collect();
        types.extend(var.vector_elements(version).map(|scalar| IrType::Vector(scalar, 4)));
        if var.accepts(&payload_pointer(), version) {
            types.push(payload_pointer());
        }
        self.random.pick(&types)
    }

    /// `position` counts the operands of its role.
    fn operand(
        &mut self,
        param: Operand<'_>,
        position: u32,
        ty: &IrType,
        scalar: Element,
    ) -> Result<Value, Error> {
        if let Some(known) = param.values() {
            let numbers: Vec<u64> = known.values().map(|(_, number)| number).collect();
            return Ok((self.random.pick(&numbers) as i64).into());
        }
        let [coordinates, offsets, values] = self.used_counts;
        match (param.role(), ty) {
            (Some("resource"), _) => {
                let ty = self.random.pick(&resource_types(scalar));
                self.handle(ty)
            }
            (Some("sampler" | "any_sampler"), _) => self.handle(ResourceType::Sampler),
            (Some("comparison_sampler"), _) => self.handle(ResourceType::ComparisonSampler),
            (Some("coordinate" | "gradient_x" | "gradient_y"), _) if position >= coordinates => {
                Ok(Value::UNUSED)
            }
            (Some("offset"), _) if position >= offsets => Ok(Value::UNUSED),
            (Some("value"), _) if position >= values => Ok(Value::UNUSED),
            (Some("mask"), _) => Ok(((1 << values) - 1).into()),
            (Some("alignment"), _) => Ok(4.into()),
            (Some("counter_step"), _) => Ok(1.into()),
            (Some("level" | "clamp"), _) => Ok(self.random.pick(&[Value::UNUSED, 0.into()])),
            (_, IrType::Struct(name)) if name == HIT_OBJECT => self.f.ops().hit_object_make_nop(),
            (_, IrType::Pointer(..)) => self.payload(),
            _ => self.number(param, ty),
        }
    }

    fn number(&mut self, param: Operand<'_>, ty: &IrType) -> Result<Value, Error> {
        let is_byte = *ty == IrType::Scalar(Scalar::Int(8));
        let names_a_place = self.op.uses_signature() && !param.is_overloaded();
        if param.is_constant() || is_byte || param.role() == Some("offset") {
            return Ok(0.into());
        }
        if names_a_place {
            return Ok(self.random.pick(&[0.into(), 0.into(), 0.into(), Value::UNUSED]));
        }
        if *ty == IrType::Scalar(Scalar::Int(32)) {
            if param.name().ends_with("ayQueryHandle") {
                return self.f.ops().allocate_ray_query(RayFlag::None);
            }
            if self.op.operands().len() == 1 && self.random.one_in(3) {
                return self.status();
            }
        }
        let ty = source_type(ty).ok_or_else(|| Error::new(format!("no value of `{ty}`")))?;
        let word = self.f.resource_bytes(self.memory, 0, Element::UInt)?;
        let word = self.f.read(word)?;
        self.f.convert(word, ty)
    }

    /// The last field of a load, which says whether its memory is mapped.
    fn status(&mut self) -> Result<Value, Error> {
        let loaded = self.f.ops().buffer_load(self.memory, 0, Value::UNUSED, Element::UInt)?;
        self.f.member(loaded, 4)
    }

    fn payload(&mut self) -> Result<Value, Error> {
        let ty = payload_type(self.f.module())?;
        let variable = self.f.local(ty)?;
        let zero = self.f.zero(ty)?;
        self.f.write(variable, zero)?;
        self.f.address(variable)
    }

    fn handle(&mut self, ty: ResourceType) -> Result<Value, Error> {
        self.registers_taken += 1;
        let register = self.registers_taken;
        let name = format!("resource{register}");
        let resource = self.f.module().resource(&name, ty, Registers::single(register, 0))?;
        self.f.handle(resource)
    }

    /// Stores the first number in a value.
    fn keep(&mut self, mut value: Value) -> Result<(), Error> {
        while value.ty().is_none_or(|ty| ty.lanes().is_some()) {
            value = self.f.member(value, 0)?;
        }
        let word = self.f.convert(value, Element::UInt)?;
        let place = self.f.resource_bytes(self.memory, 4, Element::UInt)?;
        self.f.write(place, word)
    }
}

const HIT_OBJECT: &str = "dx.types.HitObject";

fn payload_pointer() -> IrType {
    IrType::Pointer(Box::new(IrType::Struct("payload".into())), 0)
}

fn source_type(ty: &IrType) -> Option<Type> {
    match *ty {
        IrType::Scalar(scalar) => Some(element(scalar).into()),
        IrType::Vector(scalar, lanes) => Some(element(scalar).vector(lanes)),
        _ => None,
    }
}

fn newest_version(op: Op) -> Version {
    Version::all().filter(|&it| op.exists_in(it) && it <= Version::NEWEST_RELEASED).max().unwrap()
}

/// An op that every stage has is tried only in a shader and in a library.
fn sites(op: Op) -> Vec<Site> {
    let stages = op.stages(newest_version(op));
    if Stage::ALL.iter().all(|&stage| stages.contains(stage)) {
        if op.uses_signature() {
            return [Stage::Vertex, Stage::Pixel].map(Site::entry_point).into();
        }
        return [Stage::Compute, Stage::Miss].map(Site::entry_point).into();
    }
    let written = stages.iter().filter(|stage| ![Stage::Library, Stage::Node].contains(stage));
    let mut sites: Vec<Site> = written.map(Site::entry_point).collect();
    if stages.contains(Stage::Hull) {
        sites.push(Site { stage: Stage::Hull, is_per_patch: true });
    }
    sites
}

/// The containers of the first call that is accepted, at each site where it is.
fn containers(op: Op) -> Result<Vec<(Site, Vec<u8>)>, String> {
    let sites = sites(op);
    let mut last_error = String::from("it has no stage that dxtab writes");
    for (seed, &site) in (0..TRIES).zip(sites.iter().cycle()) {
        match attempt(op, site, seed) {
            Ok(_) => {
                let at = |site: &Site| Some((*site, attempt(op, *site, seed).ok()?));
                return Ok(sites.iter().filter_map(at).collect());
            }
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

/// A container that calls the op, or the reason why this attempt gave none.
fn attempt(op: Op, site: Site, seed: u64) -> Result<Vec<u8>, String> {
    let version = newest_version(op);
    let random = &mut Random(seed);
    let opcode = OpCode::from_number(op.opcode()).unwrap();
    let module = shader(site, version, opcode, |f| {
        let ty = ResourceType::ByteAddressBuffer(Access::ReadWrite);
        let memory = f.module().resource("memory", ty, Registers::single(0, 0))?;
        let memory = f.handle(memory)?;
        let used_counts = [random.pick(&[1, 2, 2]), random.pick(&[0, 2]), random.pick(&[1, 4])];
        Attempt { f, op, random, memory, used_counts, registers_taken: 0 }.call(version)
    });
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    let module = module.map_err(|error| error.to_string())?;
    let container = module.lower(&options).map_err(|error| error.to_string())?.output;
    if !calls(&container, op) {
        return Err("the call is gone".into());
    }
    Ok(container)
}

fn calls(container: &[u8], op: Op) -> bool {
    let text = disassemble("container", container).unwrap();
    let function = format!("@dx.op.{}", op.class());
    let starts = [",", ")"].map(|next| format!("(i32 {}{next}", op.opcode()));
    text.lines().any(|line| line.contains(&function) && starts.iter().any(|it| line.contains(it)))
}

/// Lowering makes the handles. Each of its ops shows in one of these shaders.
fn containers_with_handles() -> Vec<Vec<u8>> {
    let cases = [(Stage::Compute, 0), (Stage::Compute, 6), (Stage::Miss, 3)];
    let build = |(stage, minor): (Stage, u8)| {
        let module = shader(
            Site::entry_point(stage),
            Version::from_minor(minor),
            OpCode::CreateHandle,
            |f| {
                let ty = ResourceType::ByteAddressBuffer(Access::ReadWrite);
                let bound = f.module().resource("bound", ty, Registers::single(0, 0))?;
                let mut handles = vec![f.handle(bound)?];
                if minor >= 6 {
                    handles.push(f.handle_from_heap(ty, 3, Uniformity::Uniform)?);
                }
                for handle in handles {
                    let place = f.resource_bytes(handle, 0, Element::UInt)?;
                    f.write(place, 1)?;
                }
                Ok(())
            },
        );
        let mut options = Options::default();
        options.emit = Emit::Dxil;
        module.unwrap().lower(&options).unwrap().output
    };
    cases.map(build).into()
}

#[test]
#[ignore = "needs Wine"]
fn every_released_op_reaches_a_valid_container_or_says_why_not() {
    let scratch = Scratch::new();
    let with_handles = containers_with_handles();
    let mut files = Vec::new();
    let mut unreached = Vec::new();
    let model = dxtab(["emit", "json"]).succeeds().json();
    for entry in model["ops"].as_array().unwrap() {
        // The list has the reserved opcodes too.
        let Some(op) = TABLE.op_numbered(entry["opcode"].as_u64().unwrap() as u32) else {
            continue;
        };
        let is_released = op.since() <= Version::NEWEST_RELEASED && !op.is_experimental();
        if !is_released || entry["no_way_in"].is_string() {
            continue;
        }
        if let Some(container) = with_handles.iter().find(|it| calls(it, op)) {
            files.push(scratch.write(format!("{}.dxil", op.name()), container));
            continue;
        }
        match containers(op) {
            Ok(found) => files.extend(found.into_iter().map(|(site, container)| {
                let function = if site.is_per_patch { "-patch" } else { "" };
                scratch.write(format!("{}-{}{function}.dxil", op.name(), site.stage), container)
            })),
            Err(reason) => unreached.push(format!("{}: {reason}", op.name())),
        }
    }
    let validator = dxcheck("validate").in_folder(scratch.path(""));
    let verdict = validator.args(&files).run();
    let failures: Vec<&str> = verdict.stdout.lines().filter(|it| !it.starts_with("PASS")).collect();
    assert_eq!(verdict.status, Some(0), "{}", failures.join("\n"));
    assert!(unreached.is_empty(), "{}", unreached.join("\n"));
}
