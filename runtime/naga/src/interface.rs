//! The entry point: its arguments come from the input signature, and its result goes to the output
//! signature. The semantics and their order are those that naga's HLSL back end writes.

use dxtab_runtime::builder::{Semantic, Signature, SignatureElement, StageSettings, Value};
use dxtab_runtime::enums::InterpolationMode;
use dxtab_runtime::sema::{Element, Type};
use naga::{Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, Handle, ShaderStage, TypeInner};

use crate::error::{Error, Result, unsupported};
use crate::operand::Operand;
use crate::shorthand::{Shorthand, from_lanes, type_of};
use crate::translator::Translator;
use crate::types::numeric;

/// The columns in a row of a signature.
const COLUMNS: usize = 4;
const TRIANGLE_VERTICES: u8 = 3;
/// The positions of these two among the special constants.
const FIRST_VERTEX: u32 = 0;
const FIRST_INSTANCE: u32 = 1;

/// The fragment shader that a vertex shader is used with.
#[derive(Clone, Copy, Debug)]
pub struct FragmentEntryPoint<'a> {
    module: &'a naga::Module,
    function: &'a naga::Function,
}

impl<'a> FragmentEntryPoint<'a> {
    /// `None` if the module has no fragment shader of this name.
    pub fn new(module: &'a naga::Module, name: &str) -> Option<Self> {
        let mut entry_points = module.entry_points.iter();
        let found = entry_points.find(|it| it.name == name && it.stage == ShaderStage::Fragment)?;
        Some(Self { module, function: &found.function })
    }

    fn reads(&self, wanted: u32) -> bool {
        inputs(self.module, self.function).iter().any(|input| input.location() == Some(wanted))
    }
}

/// An argument or a result that has a binding, or such a member of one.
#[derive(Clone, Copy)]
struct Varying<'s> {
    binding: &'s Binding,
    ty: Handle<naga::Type>,
}

impl Varying<'_> {
    fn location(self) -> Option<u32> {
        match *self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }

    fn built_in(self) -> Option<BuiltIn> {
        match *self.binding {
            Binding::Location { .. } => None,
            Binding::BuiltIn(built_in) => Some(built_in),
        }
    }
}

/// The varyings in an argument or a result: itself if it has a binding, or else its members.
fn varyings<'s>(
    module: &'s naga::Module,
    binding: Option<&'s Binding>,
    ty: Handle<naga::Type>,
) -> Vec<Varying<'s>> {
    match (binding, &module.types[ty].inner) {
        (Some(binding), _) => vec![Varying { binding, ty }],
        (None, TypeInner::Struct { members, .. }) => {
            let mut varyings = Vec::new();
            for member in members {
                if let Some(binding) = &member.binding {
                    varyings.push(Varying { binding, ty: member.ty });
                }
            }
            varyings
        }
        (None, _) => Vec::new(),
    }
}

fn inputs<'s>(module: &'s naga::Module, function: &'s naga::Function) -> Vec<Varying<'s>> {
    let mut inputs = Vec::new();
    for argument in &function.arguments {
        inputs.extend(varyings(module, argument.binding.as_ref(), argument.ty));
    }
    inputs
}

/// The indices of the varyings: first those with locations, and then the built-ins. Both stages of
/// a pipeline then pack what they share alike.
fn in_signature_order(varyings: &[Varying<'_>]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..varyings.len()).collect();
    order.sort_by_key(|&index| (varyings[index].built_in(), varyings[index].location()));
    order
}

impl<'s> Translator<'_, '_, 's> {
    pub fn entry_point(&mut self, fragment: Option<&FragmentEntryPoint<'_>>) -> Result<()> {
        let module = self.shader.module;
        let entry_point = self.shader.entry_point;
        let result = entry_point.function.result.as_ref();
        let outputs = match result {
            Some(result) => varyings(module, result.binding.as_ref(), result.ty),
            None => Vec::new(),
        };

        // An invariant position must come out the same in every pipeline.
        let invariant = Some(BuiltIn::Position { invariant: true });
        let is_invariant = outputs.iter().any(|output| output.built_in() == invariant);
        self.f.set_fast_math(!is_invariant);
        if entry_point.early_depth_test == Some(EarlyDepthTest::Force) {
            self.f.set_stage_settings(StageSettings::EarlyDepthStencil)?;
        }
        if entry_point.workgroup_size_overrides.is_some() {
            return Err(Error::Override);
        }
        if entry_point.stage == ShaderStage::Compute {
            self.f.set_threads(entry_point.workgroup_size)?;
        }

        self.declare_globals()?;
        if self.shader.options.zero_initialize_workgroup_memory {
            self.clear_workgroup_memory()?;
        }
        self.frame.arguments = self.read_arguments()?;
        let returned = self.function_body()?;
        let (Some(returned), Some(result)) = (returned, result) else {
            return Ok(());
        };
        let values =
            if result.binding.is_some() { vec![returned] } else { self.f.members(returned)? };
        for index in in_signature_order(&outputs) {
            let is_unread = match (entry_point.stage, fragment, outputs[index].location()) {
                (ShaderStage::Vertex, Some(fragment), Some(location)) => !fragment.reads(location),
                _ => false,
            };
            if !is_unread {
                self.write_output(outputs[index], values[index])?;
            }
        }
        Ok(())
    }

    fn read_arguments(&mut self) -> Result<Vec<Operand>> {
        let function = &self.shader.entry_point.function;
        let inputs = inputs(self.shader.module, function);
        let mut values = vec![Value::UNUSED; inputs.len()];
        for index in in_signature_order(&inputs) {
            values[index] = self.read_input(inputs[index])?;
        }
        let mut rest = &values[..];
        let mut arguments = Vec::new();
        for argument in &function.arguments {
            let count = varyings(self.shader.module, argument.binding.as_ref(), argument.ty).len();
            let (own, later) = rest.split_at(count);
            rest = later;
            let value = if argument.binding.is_some() {
                own[0]
            } else {
                let ty = self.data_type(argument.ty)?;
                self.f.compose(ty, own)?
            };
            arguments.push(Operand::Value(value));
        }
        Ok(arguments)
    }

    fn read_input(&mut self, input: Varying<'s>) -> Result<Value> {
        let is_fragment = self.shader.entry_point.stage == ShaderStage::Fragment;
        let has_special_constants = self.shader.options.special_constants_binding.is_some();
        let built_in = match *input.binding {
            Binding::BuiltIn(built_in) => built_in,
            Binding::Location { interpolation: Some(naga::Interpolation::PerVertex), .. } => {
                return self.read_at_each_vertex(input);
            }
            Binding::Location { .. } => return self.read_element(input),
        };
        Ok(match built_in {
            BuiltIn::VertexIndex | BuiltIn::InstanceIndex if has_special_constants => {
                // Direct3D counts these from zero, wherever the draw starts.
                let index =
                    if built_in == BuiltIn::VertexIndex { FIRST_VERTEX } else { FIRST_INSTANCE };
                let first = self.special_constant(index)?;
                let counted = self.read_element(input)?;
                self.f.add(first, counted)?
            }
            BuiltIn::NumWorkGroups => {
                let counts = (0..3).map(|axis| self.special_constant(axis));
                let counts: Vec<Value> = counts.collect::<Result<_>>()?;
                self.f.vector(&counts)?
            }
            BuiltIn::WorkGroupSize => {
                self.f.vector(&self.shader.entry_point.workgroup_size.map(Value::from))?
            }
            BuiltIn::SubgroupSize => self.f.builtins().hlsl_wave_get_lane_count()?,
            BuiltIn::SubgroupInvocationId => self.f.builtins().hlsl_wave_get_lane_index()?,
            BuiltIn::NumSubgroups => {
                let lanes = self.f.builtins().hlsl_wave_get_lane_count()?;
                let rounded_up = self.f.add(lanes, self.thread_count().saturating_sub(1))?;
                self.f.div(rounded_up, lanes)?
            }
            BuiltIn::SubgroupId => {
                let lanes = self.f.builtins().hlsl_wave_get_lane_count()?;
                let thread = self.f.ops().flattened_thread_id_in_group()?;
                let thread = self.f.convert(thread, Element::UInt)?;
                self.f.div(thread, lanes)?
            }
            BuiltIn::Position { .. } if is_fragment => {
                // WGSL has the reciprocal of the clip-space `w` where Direct3D has `w`.
                let position = self.read_element(input)?;
                let mut lanes = self.f.members(position)?;
                lanes[3] = self.f.div(1.0, lanes[3])?;
                self.f.vector(&lanes)?
            }
            _ => self.read_element(input)?,
        })
    }

    fn read_element(&mut self, input: Varying<'s>) -> Result<Value> {
        let element =
            self.declare(Signature::Input, input.binding, numeric(self.inner(input.ty))?)?;
        Ok(self.f.read_input(element)?)
    }

    /// An array of what the three vertices of the triangle give, without interpolation.
    fn read_at_each_vertex(&mut self, input: Varying<'s>) -> Result<Value> {
        let TypeInner::Array { base, .. } = *self.inner(input.ty) else {
            return unsupported("a per-vertex input that is no array");
        };
        let ty = numeric(self.inner(base))?;
        let id = self.declare(Signature::Input, input.binding, ty)?.id().unwrap_or_default();
        let mut vertices = Vec::new();
        for vertex in 0..TRIANGLE_VERTICES {
            let mut lanes = Vec::new();
            for column in 0..ty.lanes().unwrap_or(1) as u8 {
                let lane = self.f.ops().attribute_at_vertex(id, 0, column, vertex, ty.element())?;
                lanes.push(lane);
            }
            vertices.push(from_lanes(self.f, &lanes)?);
        }
        let array = self.data_type(input.ty)?;
        Ok(self.f.compose(array, &vertices)?)
    }

    fn write_output(&mut self, output: Varying<'s>, value: Value) -> Result<()> {
        let unchanged = EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged };
        let keeps_depth = self.shader.entry_point.early_depth_test == Some(unchanged);
        match output.built_in() {
            // The shader promises to write the depth that is there already.
            Some(BuiltIn::FragDepth) if keeps_depth => {}
            Some(built_in @ (BuiltIn::ClipDistances | BuiltIn::CullDistance)) => {
                let name = self.system_value(built_in)?;
                let distances = self.f.members(value)?;
                for (index, row) in (0..).zip(distances.chunks(COLUMNS)) {
                    let row = from_lanes(self.f, row)?;
                    let semantic = Semantic::new(name, index, type_of(row)?);
                    let element = self.f.declare(Signature::Output, semantic)?;
                    self.f.write_output(element, row)?;
                }
            }
            _ => {
                let ty = numeric(self.inner(output.ty))?;
                let element = self.declare(Signature::Output, output.binding, ty)?;
                self.f.write_output(element, value)?;
            }
        }
        Ok(())
    }

    fn declare(
        &mut self,
        signature: Signature,
        binding: &Binding,
        ty: Type,
    ) -> Result<SignatureElement> {
        let is_fragment = self.shader.entry_point.stage == ShaderStage::Fragment;
        let mut semantic = match *binding {
            Binding::BuiltIn(built_in) => Semantic::new(self.system_value(built_in)?, 0, ty),
            Binding::Location { location, blend_src, .. }
                if is_fragment && signature == Signature::Output =>
            {
                Semantic::new("SV_Target", location + blend_src.unwrap_or(0), ty)
            }
            Binding::Location { location, .. } => Semantic::new("LOC", location, ty),
        };
        semantic.interpolation = self.interpolation(binding);
        if *binding == Binding::BuiltIn(BuiltIn::Barycentric { perspective: false }) {
            // A shader may take them with and without perspective, so the two need different
            // indices.
            semantic.index = 1;
        }
        Ok(self.f.declare(signature, semantic)?)
    }

    fn system_value(&self, built_in: BuiltIn) -> Result<&'static str> {
        Ok(match built_in {
            BuiltIn::Position { .. } => "SV_Position",
            BuiltIn::ClipDistances => "SV_ClipDistance",
            BuiltIn::CullDistance => "SV_CullDistance",
            BuiltIn::InstanceIndex => "SV_InstanceID",
            BuiltIn::VertexIndex => "SV_VertexID",
            BuiltIn::ViewIndex => "SV_ViewID",
            BuiltIn::FragDepth => match self.conservative_depth() {
                Some(ConservativeDepth::GreaterEqual) => "SV_DepthGreaterEqual",
                Some(ConservativeDepth::LessEqual) => "SV_DepthLessEqual",
                _ => "SV_Depth",
            },
            BuiltIn::FrontFacing => "SV_IsFrontFace",
            BuiltIn::PrimitiveIndex => "SV_PrimitiveID",
            BuiltIn::Barycentric { .. } => "SV_Barycentrics",
            BuiltIn::SampleIndex => "SV_SampleIndex",
            BuiltIn::SampleMask => "SV_Coverage",
            BuiltIn::GlobalInvocationId => "SV_DispatchThreadID",
            BuiltIn::LocalInvocationId => "SV_GroupThreadID",
            BuiltIn::LocalInvocationIndex => "SV_GroupIndex",
            BuiltIn::WorkGroupId => "SV_GroupID",
            other => return unsupported(format!("the built-in {other:?}")),
        })
    }

    /// Which way the shader promises to move the depth, if we can pass that on. Direct3D then
    /// requires the position to be taken at the centroid. WGSL has it at the pixel's centre, and
    /// the two are the same only without multisampling.
    fn conservative_depth(&self) -> Option<ConservativeDepth> {
        match self.shader.entry_point.early_depth_test? {
            EarlyDepthTest::Allow { conservative }
                if conservative != ConservativeDepth::Unchanged && !self.shader.is_multisampled =>
            {
                Some(conservative)
            }
            _ => None,
        }
    }

    fn interpolation(&self, binding: &Binding) -> InterpolationMode {
        use naga::Interpolation::{Flat, Linear, PerVertex, Perspective};
        use naga::Sampling::{Centroid, Sample};
        match *binding {
            Binding::BuiltIn(BuiltIn::Position { .. }) if self.conservative_depth().is_some() => {
                InterpolationMode::LinearNoperspectiveCentroid
            }
            Binding::BuiltIn(BuiltIn::Barycentric { perspective: false }) => {
                InterpolationMode::LinearNoperspective
            }
            Binding::BuiltIn(_) => InterpolationMode::Undefined,
            Binding::Location { interpolation, sampling, .. } => match (interpolation, sampling) {
                (None, _) => InterpolationMode::Undefined,
                (Some(Flat | PerVertex), _) => InterpolationMode::Constant,
                (Some(Perspective), Some(Centroid)) => InterpolationMode::LinearCentroid,
                (Some(Perspective), Some(Sample)) => InterpolationMode::LinearSample,
                (Some(Perspective), _) => InterpolationMode::Linear,
                (Some(Linear), Some(Centroid)) => InterpolationMode::LinearNoperspectiveCentroid,
                (Some(Linear), Some(Sample)) => InterpolationMode::LinearNoperspectiveSample,
                (Some(Linear), _) => InterpolationMode::LinearNoperspective,
            },
        }
    }
}
