struct Scene { transform: mat4x4f, tints: array<vec4f, 4> }
struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f, @location(1) tint: vec4f }

@group(0) @binding(2) var<uniform> scene: Scene;

@vertex
fn vertex(@location(0) corner: vec4f, @builtin(vertex_index) index: u32) -> Varyings {
    let moved = scene.transform * corner;
    let height = textureSampleLevel(image, nearest, corner.zw * 0.3, 0.0);
    return Varyings(vec4(corner.xy, 0.5, 1.0), moved.xy / 64.0, scene.tints[index] * height);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.tint + textureSampleLevel(image, linear, in.uv, 0.0);
}
