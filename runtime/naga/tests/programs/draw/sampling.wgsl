struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex
fn vertex(@location(0) corner: vec4f) -> Varyings {
    return Varyings(vec4(corner.xy, 0.0, 1.0), corner.zw);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let plain = textureSample(image, linear, in.uv * 0.9);
    let shifted = textureSample(image, nearest, in.uv, vec2(1, -1));
    let biased = textureSampleBias(image, nearest, in.uv, 1.0);
    let graded = textureSampleGrad(image, nearest, in.uv, vec2(1.0, 0.0), vec2(0.0, 1.0));
    return plain + 2.0 * shifted + 4.0 * biased + 8.0 * graded;
}
