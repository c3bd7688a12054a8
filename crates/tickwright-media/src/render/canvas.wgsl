// Draws the instances that batch.rs makes.

struct Camera {
    centre: vec2f,
    // From world units to clip space.
    scale: vec2f,
    // x is the size of a pixel in world units.
    pixel: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var atlas: texture_2d_array<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

// Whether the atlas is laid out for `Mips::Nearest`.
override NEAREST_MIP: bool;

const SPRITE: u32 = 0;
const ROUNDED: u32 = 1;
const GLYPH: u32 = 2;
const TRIANGLE: u32 = 3;
const TEXTURED_TRIANGLE: u32 = 4;

const PAGE: f32 = 2048.0;
const LAST_MIP: f32 = 3.0;
const GLYPH_SPREAD: f32 = 8.0;
const PARTICLES_PER_BURST: u32 = 32;

struct Fragment {
    @builtin(position) position: vec4f,
    // In the sprite from 0 to 1, in tiles of a texture, or from a box's centre in world units.
    @location(0) local: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // The sprite's corner and size in the atlas, or a box's half size, radius and stroke.
    @location(2) @interpolate(flat, either) detail: vec4f,
    // x is the mip level, or a glyph's texels to a pixel; y is the page; z is the kind.
    @location(3) @interpolate(flat, either) how: vec3f,
}

fn place(world: vec2f) -> vec4f {
    return vec4f((world - camera.centre) * camera.scale, 0.0, 1.0);
}

fn in_atlas(pixels: vec4u) -> vec4f {
    return vec4f(vec2f(pixels.xy), vec2f(pixels.zw - pixels.xy)) / PAGE;
}

// A flat sprite has one scale all over, so the mip is chosen once here and not at each pixel.
fn texels_per_pixel(pixels: vec4u, size: vec2f) -> f32 {
    let each = vec2f(pixels.zw - pixels.xy) * camera.pixel.x / max(size, vec2f(1e-6));
    return max(sqrt(each.x * each.y), 1e-6);
}

// A little sharper than exact, which suits flat art.
fn mip(texels: f32) -> f32 {
    return max(log2(texels) - 0.35, 0.0);
}

// With NEAREST_MIP, points a sprite at the place where atlas.rs has put its mip.
fn sampled(in: Fragment) -> Fragment {
    var out = in;
    let kind = u32(in.how.z);
    if NEAREST_MIP && (kind == SPRITE || kind == TEXTURED_TRIANGLE) {
        let level = min(round(in.how.x), LAST_MIP);
        let scale = exp2(-level);
        out.detail = in.detail * scale + vec4f(max(1.0 - 2.0 * scale, 0.0), 0.0, 0.0, 0.0);
        out.how.y = 2.0 * in.how.y + min(level, 1.0);
    }
    return out;
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1), f32((vertex >> 1) & 1));
}

@vertex
fn quad(
    @builtin(vertex_index) vertex: u32,
    @location(0) top: vec4f,
    @location(1) bottom_and_detail: vec4f,
    @location(2) pixels: vec4u,
    @location(3) color: vec4f,
    @location(4) page_and_kind: vec2u,
) -> Fragment {
    let kind = page_and_kind.y;
    let bottom = bottom_and_detail.xy;
    var world = select(select(top.xy, top.zw, vertex == 1), bottom, vertex >= 2);
    if vertex == 3 && kind < TRIANGLE {
        world += top.zw - top.xy;
    }
    var size = vec2f(distance(top.xy, top.zw), distance(top.xy, bottom));
    var local = corner_of(vertex);
    var detail = in_atlas(pixels);
    if kind == ROUNDED {
        local = (local - 0.5) * size;
        detail = vec4f(size / 2.0 - camera.pixel.x, bottom_and_detail.zw);
    } else if kind == TEXTURED_TRIANGLE {
        size = bottom_and_detail.zw;
        local = world / size;
    }
    let texels = texels_per_pixel(pixels, size);
    let how = vec3f(select(mip(texels), texels, kind == GLYPH), vec2f(page_and_kind));
    return sampled(Fragment(place(world), local, color, detail, how));
}

// One copy of a quad whose corners lie around the origin, and whose detail is an offset.
@vertex
fn stamp(
    @builtin(vertex_index) vertex: u32,
    @location(0) top: vec4f,
    @location(1) bottom_and_offset: vec4f,
    @location(2) pixels: vec4u,
    @location(3) color: vec4f,
    @location(4) page_and_kind: vec2u,
    @location(5) at_and_axis: vec4f,
    @location(6) tint: vec4f,
) -> Fragment {
    let across = top.zw - top.xy;
    let down = bottom_and_offset.xy - top.xy;
    let local = corner_of(vertex);
    let own = top.xy + across * local.x + down * local.y;
    let axis = at_and_axis.zw;
    let turned = axis * own.x + vec2f(-axis.y, axis.x) * own.y;
    let level = mip(texels_per_pixel(pixels, vec2f(length(across), length(down)) * length(axis)));
    let how = vec3f(level, vec2f(page_and_kind));
    let world = at_and_axis.xy + bottom_and_offset.zw + turned;
    let tinted = color * vec4f(tint.rgb, 1.0) * tint.a;
    return sampled(Fragment(place(world), local, tinted, in_atlas(pixels), how));
}

// Four numbers from 0 to 1 that depend on both arguments and look unrelated.
fn random4(seed: u32, number: u32) -> vec4f {
    var bits = vec4u(seed * 0x9e3779b9u + number * 4u) + vec4u(0, 1, 2, 3);
    bits = (bits ^ (bits >> vec4u(16))) * 0x7feb352du;
    bits = (bits ^ (bits >> vec4u(15))) * 0x846ca68bu;
    return vec4f((bits ^ (bits >> vec4u(16))) >> vec4u(8)) / 16777216.0;
}

// A particle has no state: its flight under gravity and drag is solved for its age.
@vertex
fn particle(
    @builtin(vertex_index) vertex: u32,
    @location(0) at_and_gravity: vec4f,
    @location(1) life_and_speed: vec4f,
    @location(2) heading_spread_drag_spin: vec4f,
    @location(3) scales_and_age: vec4f,
    @location(4) corner_and_size: vec4f,
    @location(5) seed_range_page: vec4u,
    @location(6) pixels: vec4u,
    @location(7) first_color: vec4f,
    @location(8) last_color: vec4f,
) -> Fragment {
    let number = seed_range_page.y + (vertex / 4) % PARTICLES_PER_BURST;
    let random = random4(seed_range_page.x, number);
    let age = scales_and_age.z;
    let lived = age / mix(life_and_speed.x, life_and_speed.y, random.x);
    let alive = lived < 1.0 && number < seed_range_page.z;

    let heading = heading_spread_drag_spin.x + heading_spread_drag_spin.y * (2.0 * random.y - 1.0);
    let launch = vec2f(cos(heading), sin(heading)) * mix(life_and_speed.z, life_and_speed.w, random.z);
    let gravity = at_and_gravity.zw;
    let drag = heading_spread_drag_spin.z;
    var coasted = age;
    var fallen = age * age / 2.0;
    if drag > 0.01 {
        coasted = (1.0 - exp(-drag * age)) / drag;
        fallen = (age - coasted) / drag;
    }
    let centre = at_and_gravity.xy + launch * coasted + gravity * fallen;

    let spin = heading_spread_drag_spin.w;
    let turn = random.w * 100.0 + spin * (2.0 * random.w - 1.0) * age;
    var facing = vec2f(cos(turn), sin(turn));
    if spin == 0.0 {
        facing = normalize(launch * exp(-drag * age) + gravity * coasted + vec2f(1e-4, 0.0));
    }
    let scale = select(0.0, mix(scales_and_age.x, scales_and_age.y, lived), alive);
    let local = corner_of(vertex);
    let offset = (corner_and_size.xy + corner_and_size.zw * local) * scale;
    let world = centre + facing * offset.x + vec2f(-facing.y, facing.x) * offset.y;
    let level = mip(texels_per_pixel(pixels, corner_and_size.zw * scale));
    let how = vec3f(level, f32(seed_range_page.w), f32(SPRITE));
    let color = mix(first_color, last_color, lived);
    return sampled(Fragment(place(world), local, color, in_atlas(pixels), how));
}

fn rounded_cover(local: vec2f, half: vec2f, radius: f32, stroke: f32) -> f32 {
    let beyond = abs(local) - half + radius;
    let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    let cover = saturate(0.5 - outside / camera.pixel.x);
    let hollow = saturate(0.5 - (outside + stroke) / camera.pixel.x);
    return select(cover, cover - hollow, stroke > 0.0);
}

@fragment
fn fill(in: Fragment) -> @location(0) vec4f {
    let kind = u32(in.how.z);
    if kind == TRIANGLE {
        return in.color;
    }
    if kind == ROUNDED {
        return in.color * rounded_cover(in.local, in.detail.xy, in.detail.z, in.detail.w);
    }
    let within = select(in.local, fract(in.local), kind == TEXTURED_TRIANGLE);
    let level = select(select(in.how.x, 0.0, kind == GLYPH), 0.0, NEAREST_MIP);
    let at = in.detail.xy + within * in.detail.zw;
    let texel = textureSampleLevel(atlas, smooth_sampler, at, u32(in.how.y), level);
    if kind == GLYPH {
        let inside = (texel.a - 0.5) * 2.0 * GLYPH_SPREAD;
        return in.color * saturate(0.5 + inside / min(in.how.x, GLYPH_SPREAD));
    }
    return in.color * texel;
}
