/// Red, green and blue in sRGB, and opacity.
///
/// ```
/// # use tickwright_sim::*;
/// let orange = Color::hex(0xff8000);
/// assert_eq!(orange, Color([255, 128, 0, 255]));
/// assert_eq!(orange.faded(0.5), Color([255, 128, 0, 128]));
/// assert_eq!(Color::BLACK.mix(Color::WHITE, 0.5), Color::hex(0x808080));
/// ```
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
        // In turns around the hue circle.
        const BLUE: f32 = 0.58;
        const GOLDEN_ANGLE: f32 = 0.381_966;
        const DARKEST: f32 = 80.0;

        let hue = BLUE + f32::from(number) * GOLDEN_ANGLE;
        let channel = |offset: f32| {
            let sixths = (hue + offset).fract() * 6.0;
            let brightness = ((sixths - 3.0).abs() - 1.0).clamp(0.0, 1.0);
            (DARKEST + (255.0 - DARKEST) * brightness) as u8
        };
        Self([channel(0.0), channel(2.0 / 3.0), channel(1.0 / 3.0), 255])
    }

    /// The same colour with its opacity multiplied by `opacity`.
    pub const fn faded(self, opacity: f32) -> Self {
        let Self([red, green, blue, alpha]) = self;
        Self([red, green, blue, round_channel(alpha as f32 * opacity.clamp(0.0, 1.0))])
    }

    /// The colour `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            let from = f32::from(self.0[channel]);
            let to = f32::from(other.0[channel]);
            round_channel(from * (1.0 - share) + to * share)
        }))
    }
}

const fn round_channel(value: f32) -> u8 {
    (value + 0.5) as u8
}
