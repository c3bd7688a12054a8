// Draws egui's triangles, which overlay.rs has put in clip space.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) within: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn corner(@location(0) at_and_within: vec4f, @location(1) color: vec4f) -> Fragment {
    return Fragment(vec4f(at_and_within.xy, 0.0, 1.0), at_and_within.zw, color);
}

@fragment
fn fill(in: Fragment) -> @location(0) vec4f {
    return in.color * textureSample(picture, picture_sampler, in.within);
}
