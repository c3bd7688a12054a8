// Draws egui's triangles, which overlay.rs has put in clip space.

@group(0) @binding(0) var egui_texture: texture_2d<f32>;
@group(0) @binding(1) var egui_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn corner(@location(0) position_and_uv: vec4f, @location(1) color: vec4f) -> Fragment {
    return Fragment(vec4f(position_and_uv.xy, 0.0, 1.0), position_and_uv.zw, color);
}

@fragment
fn fill(in: Fragment) -> @location(0) vec4f {
    return in.color * textureSample(egui_texture, egui_sampler, in.uv);
}
