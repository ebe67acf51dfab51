struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex
fn vertex(@location(0) corner: vec4f) -> Varyings {
    return Varyings(vec4(corner.xy, 0.0, 1.0), corner.zw);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let curve = in.uv.x * in.uv.x + 3.0 * in.uv.y;
    let slopes = vec3(dpdxFine(curve), dpdyFine(curve), fwidthCoarse(curve));
    if textureLoad(image, vec2i(in.position.xy), 0).r < 0.3 {
        discard;
    }
    return vec4(slopes, 1.0);
}
