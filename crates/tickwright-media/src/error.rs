use crate::render::DdsError;
use resvg::usvg;

/// Why something cannot be drawn or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No graphics driver works.
    #[error(
        "no usable graphics driver was found ({0}). Install your graphics card's driver. On Linux, \
         the packages libvulkan1 and mesa-vulkan-drivers also draw without a card"
    )]
    NoGpu(String),
    /// The graphics driver failed.
    #[error("the graphics driver failed: {0}")]
    Gpu(String),
    /// The graphics device has gone, as when its driver is reset.
    #[error("the graphics device was lost ({0})")]
    GpuLost(String),
    /// A canvas holds more than a graphics device is sure to take.
    #[error("the frame cannot be drawn: it has {count} {what}, and the limit is {limit}")]
    #[non_exhaustive]
    TooMuch {
        /// What there are too many of.
        what: &'static str,
        /// How many.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A sprite or a sound cannot be used.
    #[error("{path}: {reason}")]
    #[non_exhaustive]
    Asset {
        /// Its path among the game's files.
        path: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A file cannot be read.
    #[error(transparent)]
    Files(#[from] tickwright_sim::Error),
}

impl Error {
    pub(crate) fn gpu(cause: impl ToString) -> Self {
        Self::Gpu(cause.to_string())
    }

    pub(crate) fn no_gpu(cause: impl ToString) -> Self {
        Self::NoGpu(cause.to_string())
    }
}

/// Why an image or a sound cannot be decoded. The message follows the file's path.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("with it, the game and its mods have more than {millions} million {unit}")]
    OverBudget { millions: u64, unit: &'static str },
    #[error("it cannot be decoded")]
    Panicked,
    #[error("it is not a sound that can be played ({0})")]
    Sound(#[from] symphonia::core::errors::Error),
    #[error("it is not an image")]
    NotAnImage,
    #[error("it is in the format {0:?}, which is not read; use PNG")]
    UnsupportedFormat(image::ImageFormat),
    #[error(transparent)]
    Raster(#[from] image::ImageError),
    #[error(transparent)]
    Dds(#[from] DdsError),
    #[error("it is not UTF-8 text")]
    NotUtf8,
    #[error(transparent)]
    Xml(#[from] usvg::roxmltree::Error),
    #[error(transparent)]
    Svg(#[from] usvg::Error),
    #[error("one SVG cannot link to another; embed it")]
    LinkToSvg,
    #[error(
        "its game or mod has no image at that path; embed it, or link to it by a relative path"
    )]
    BrokenLink,
    #[error("SVGs lie more than {limit} deep within one another")]
    NestedTooDeep { limit: u8 },
}
