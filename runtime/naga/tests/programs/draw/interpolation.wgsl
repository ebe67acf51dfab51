struct Varyings {
    @location(3) @interpolate(flat) corner: u32,
    @builtin(position) position: vec4f,
    @location(0) corrected: vec2f,
    @location(2) @interpolate(perspective, centroid) inner: f32,
    @location(1) color: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec4f, @builtin(vertex_index) index: u32) -> Varyings {
    let w = 1.0 + f32(index);
    return Varyings(index + 5u, vec4(corner.xy * w, 0.0, w), corner.zw, corner.z, corner.xyz);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let facts = f32(in.corner) + select(10.0, 20.0, is_front) + in.position.x;
    return vec4(in.corrected + in.color.xy, in.inner + in.color.z, facts);
}
