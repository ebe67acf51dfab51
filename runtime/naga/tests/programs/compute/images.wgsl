@group(0) @binding(5) var image: texture_2d<f32>;
@group(0) @binding(6) var depths: texture_depth_2d;
@group(0) @binding(9) var canvas: texture_storage_2d<rgba32float, write>;
@group(1) @binding(0) var linear: sampler;
@group(1) @binding(1) var nearest: sampler;
@group(1) @binding(2) var less: sampler_comparison;

fn sample_with(texture: texture_2d<f32>, how: sampler, at: vec2f) -> vec4f {
    return textureSampleLevel(texture, how, at, 0.0);
}

fn run() {
    let texel = vec2(thread % 4u, thread / 4u);
    let at = float3(0u).xy * 0.31 + 0.02;
    put_words(vec4(textureDimensions(image), textureDimensions(image, 1)));
    put_words(vec4(textureDimensions(canvas), textureNumLevels(image), 0u));
    put4(textureLoad(image, texel, 0));
    put4(textureLoad(image, texel / 2u, 1));
    put(textureLoad(depths, texel, 0));
    put4(sample_with(image, linear, at));
    put4(sample_with(image, nearest, at));
    put4(textureSampleLevel(image, linear, at, 1.0, vec2(1, -1)));
    put4(textureSampleBaseClampToEdge(image, linear, at));
    put4(textureGather(2, image, linear, at));
    put(textureSampleCompareLevel(depths, less, at, 0.4));
    textureStore(canvas, texel, float4(0u));
}
