struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex
fn vertex(@location(0) corner: vec4f) -> Varyings {
    return Varyings(vec4(corner.xy, 0.0, 1.0), corner.zw);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let lit = textureSampleCompare(depths, less, in.uv, 0.45);
    let around = textureGatherCompare(depths, less, in.uv + 0.05, 0.3);
    let depth = textureSample(depths, nearest, in.uv);
    return vec4(lit, dot(around, vec4(1.0, 2.0, 4.0, 8.0)), depth, 1.0);
}
