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
    /// No sound device works.
    #[error("there is no sound: {0}")]
    NoSound(String),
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
