/// Why there is no picture or sound.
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
    #[error("the picture cannot be drawn: it has {count} {what}, and the limit is {limit}")]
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
    #[error("{path}: {why}")]
    #[non_exhaustive]
    Asset {
        /// Its path among the game's files.
        path: String,
        /// What is wrong with it.
        why: String,
    },
    /// A file cannot be read.
    #[error(transparent)]
    Files(#[from] tickwright_sim::Error),
}
