// This is added to each program in `compute`. `compute.yaml` gives the buffers their contents.

@group(0) @binding(0) var<storage> floats: array<f32>;
@group(0) @binding(1) var<storage> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> out_floats: array<f32>;
@group(0) @binding(4) var<storage, read_write> out_words: array<u32>;

const THREADS = 8u;
const ROOM = 128u;

var<private> thread: u32;
var<private> float_count: u32;
var<private> word_count: u32;

fn float(index: u32) -> f32 { return floats[(thread * 3u + index) % 32u]; }
fn float3(index: u32) -> vec3f { return vec3f(float(index), float(index + 5u), float(index + 11u)); }
fn float4(index: u32) -> vec4f { return vec4f(float3(index), float(index + 17u)); }
fn word(index: u32) -> u32 { return words[(thread * 3u + index) % 32u]; }
fn word4(index: u32) -> vec4u {
    return vec4u(word(index), word(index + 5u), word(index + 11u), word(index + 17u));
}
fn int(index: u32) -> i32 { return bitcast<i32>(word(index)); }

fn put(value: f32) {
    out_floats[thread * ROOM + float_count] = value;
    float_count++;
}
fn put2(value: vec2f) { put(value.x); put(value.y); }
fn put3(value: vec3f) { put2(value.xy); put(value.z); }
fn put4(value: vec4f) { put3(value.xyz); put(value.w); }
fn put_word(value: u32) {
    out_words[thread * ROOM + word_count] = value;
    word_count++;
}
fn put_words(value: vec4u) { put_word(value.x); put_word(value.y); put_word(value.z); put_word(value.w); }
fn put_int(value: i32) { put_word(bitcast<u32>(value)); }
fn put_ints(value: vec4i) { put_words(bitcast<vec4u>(value)); }

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) index: u32) {
    thread = index;
    run();
}
