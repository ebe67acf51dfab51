// This is added to each program in `draw`. `draw.yaml` gives the resources their contents.

@group(0) @binding(5) var image: texture_2d<f32>;
@group(0) @binding(6) var depths: texture_depth_2d;
@group(1) @binding(0) var linear: sampler;
@group(1) @binding(1) var nearest: sampler;
@group(1) @binding(2) var less: sampler_comparison;
