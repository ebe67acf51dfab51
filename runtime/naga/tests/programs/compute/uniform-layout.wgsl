struct Light { color: vec3f, range: f32 }
struct Uniforms {
    gain: f32,
    offset: vec2f,
    narrow: mat3x2f,
    square: mat3x3f,
    lights: array<Light, 3>,
    tail: vec2f,
}

@group(0) @binding(2) var<uniform> uniforms: Uniforms;

fn run() {
    put2(uniforms.offset * uniforms.gain + uniforms.tail);
    put2(uniforms.narrow * float3(0u));
    put2(uniforms.narrow[thread % 3u]);
    put3(uniforms.square * float3(1u));
    put(uniforms.square[thread % 3u][(thread + 1u) % 3u]);
    let light = uniforms.lights[thread % 3u];
    put3(light.color / light.range);
    put(uniforms.lights[2].color[thread % 3u]);
}
