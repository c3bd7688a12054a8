/// Red, green and blue in sRGB, and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// A bright colour that is far from those of nearby numbers: one for each seat or team.
    pub fn distinct(number: u16) -> Self {
        // Steps of the golden angle around the hue circle, starting at blue.
        let hue = 0.58 + f32::from(number) * 0.381_966;
        let channel = |offset: f32| {
            let wave = (((hue + offset).fract() * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
            (80.0 + 175.0 * wave) as u8
        };
        Self([channel(0.0), channel(2.0 / 3.0), channel(1.0 / 3.0), 255])
    }

    /// The same colour with its opacity multiplied by `opacity`.
    pub const fn faded(mut self, opacity: f32) -> Self {
        self.0[3] = (self.0[3] as f32 * opacity.clamp(0.0, 1.0) + 0.5) as u8;
        self
    }

    /// The colour `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|at| {
            (f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share + 0.5) as u8
        }))
    }
}
