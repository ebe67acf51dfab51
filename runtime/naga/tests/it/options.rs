//! The options that wgpu sets, and the errors that it may meet.

use dxtab_naga::{
    BindTarget, Error, FragmentEntryPoint, OffsetsBindTarget, Options, PipelineOptions,
    SamplerIndexBufferKey, Writer,
};
use dxtab_runtime::inspect::{Summary, disassemble, summarize};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ResourceBinding, ShaderStage};

/// Writes the first entry point. A vertex shader is paired with the fragment shader `fragment`.
fn write(text: &str, options: &Options) -> Result<Vec<u8>, Error> {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let first = &module.entry_points[0];
    let entry_point = Some((first.stage, first.name.clone()));
    let pipeline = PipelineOptions { entry_point, ..PipelineOptions::default() };
    let fragment = FragmentEntryPoint::new(&module, "fragment");
    let mut container = Vec::new();
    let mut writer = Writer::new(&mut container, options, &pipeline).with_source("in.wgsl", text);
    writer.write(&module, &info, fragment.as_ref())?;
    Ok(container)
}

fn summary(text: &str, options: &Options) -> Summary {
    summarize("out", &write(text, options).unwrap()).unwrap()
}

fn code(text: &str, options: &Options) -> String {
    disassemble("out", &write(text, options).unwrap()).unwrap()
}

fn target(register: u32, space: u8) -> BindTarget {
    BindTarget { register, space, ..BindTarget::default() }
}

fn binding(group: u32, binding: u32) -> ResourceBinding {
    ResourceBinding { group, binding }
}

const BINDINGS: &str = "
    struct Immediates { scale: f32 }
    var<immediate> immediates: Immediates;
    @group(0) @binding(0) var<storage, read_write> out: vec4f;
    @group(1) @binding(0) var image: texture_2d<f32>;
    @group(1) @binding(1) var how: sampler;
    @group(1) @binding(2) var<uniform> unused: f32;

    @compute @workgroup_size(1)
    fn main(@builtin(num_workgroups) counts: vec3u) {
        out = textureSampleLevel(image, how, vec2f(counts.xy), 0.0) * immediates.scale;
    }";

fn complete_options() -> Options {
    let mut options = Options { fake_missing_bindings: false, ..Options::default() };
    let dynamic = BindTarget { dynamic_storage_buffer_offsets_index: Some(1), ..target(3, 1) };
    options.binding_map.insert(binding(0, 0), dynamic);
    options.binding_map.insert(binding(1, 0), target(4, 2));
    options.binding_map.insert(binding(1, 1), target(0, 0));
    options.sampler_buffer_binding_map.insert(SamplerIndexBufferKey { group: 1 }, target(5, 2));
    options.sampler_heap_target.standard_samplers = target(0, 7);
    options.special_constants_binding = Some(target(6, 0));
    options.immediates_target = Some(target(7, 0));
    let offsets = OffsetsBindTarget { register: 8, space: 0, size: 2 };
    options.dynamic_storage_buffer_offsets_targets.insert(0, offsets);
    options
}

#[test]
fn each_resource_is_where_the_options_put_it() {
    let bindings = summary(BINDINGS, &complete_options()).bindings;
    let mut found: Vec<_> =
        bindings.iter().map(|it| (it.name.as_str(), it.register, it.space, it.count)).collect();
    found.sort_unstable();
    assert_eq!(
        found,
        [
            ("dynamicBufferOffsets0", 8, 0, Some(1)),
            ("image", 4, 2, Some(1)),
            ("immediates", 7, 0, Some(1)),
            ("nagaConstants", 6, 0, Some(1)),
            ("nagaGroup1SamplerIndexArray", 5, 2, Some(1)),
            ("nagaSamplerHeap", 0, 7, Some(2048)),
            ("out", 3, 1, Some(1)),
        ]
    );
}

#[test]
fn a_missing_register_is_named() {
    let mut options = complete_options();
    options.binding_map.remove(&binding(1, 0));
    let error = write(BINDINGS, &options).unwrap_err();
    assert_eq!(error.to_string(), "the options give no register for group 1, binding 0");

    let options = Options { immediates_target: None, ..complete_options() };
    let error = write(BINDINGS, &options).unwrap_err();
    assert_eq!(error.to_string(), "the options give no register in `immediates_target`");
}

#[test]
fn a_vertex_shader_leaves_out_what_its_fragment_shader_does_not_read() {
    let text = "
        struct Out { @builtin(position) at: vec4f, @location(0) a: f32, @location(4) b: f32 }
        @vertex fn vertex() -> Out { return Out(vec4(1.0), 2.0, 3.0); }
        @fragment fn fragment(@location(4) b: f32) -> @location(0) f32 { return b; }";
    let outputs = summary(text, &Options::default()).outputs;
    let outputs: Vec<_> = outputs.iter().map(|it| (it.semantic.as_str(), it.index)).collect();
    assert_eq!(outputs, [("LOC", 4), ("SV_Position", 0)]);
}

#[test]
fn each_safeguard_can_be_turned_off() {
    let text = "
        var<workgroup> table: array<u32, 4>;
        @group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() { while table[out] != 0u { out++; } }";
    let all = Options::default();
    let cases = [
        (Options { zero_initialize_workgroup_memory: false, ..all.clone() }, "@dx.op.barrier"),
        (Options { restrict_indexing: false, ..all.clone() }, "@dx.op.binary.i32"),
        (Options { force_loop_bounding: false, ..all.clone() }, "phi i32 [ -1"),
    ];
    for (options, safeguard) in cases {
        assert!(code(text, &all).contains(safeguard), "{safeguard}\n{}", code(text, &all));
        assert!(!code(text, &options).contains(safeguard), "{safeguard}");
    }
}

#[test]
fn what_needs_a_later_model_says_so() {
    let text = "
        enable f16;
        @group(0) @binding(0) var<storage, read_write> out: f16;
        @compute @workgroup_size(1) fn main() { out = 1.0; }";
    let error = write(text, &Options::default()).unwrap_err().to_string();
    assert!(error.contains("needs shader model 6.2"), "{error}");
}

#[test]
fn an_entry_point_must_be_chosen_among_several() {
    let text = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}";
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let options = Options::default();
    let mut pipeline = PipelineOptions::default();
    let mut out = Vec::new();

    let written = Writer::new(&mut out, &options, &pipeline).write(&module, &info, None);
    assert!(matches!(written, Err(Error::EntryPointNotChosen(2))));
    pipeline.entry_point = Some((ShaderStage::Vertex, "a".into()));
    let written = Writer::new(&mut out, &options, &pipeline).write(&module, &info, None);
    assert!(matches!(written, Err(Error::EntryPointNotFound(..))));
    assert!(out.is_empty());
}

#[test]
fn calls_that_multiply_meet_a_limit() {
    let mut text = String::from("fn f0() {}");
    for level in 1..40 {
        text += &format!("fn f{level}() {{ f{0}(); f{0}(); }}", level - 1);
    }
    text += "@compute @workgroup_size(1) fn main() { f39(); }";
    assert!(matches!(write(&text, &Options::default()), Err(Error::TooLarge(_))));
}
