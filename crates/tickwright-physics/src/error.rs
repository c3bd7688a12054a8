/// Why something could not be added to a simulation.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite or is outside its range.
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
    /// A link needs two different nodes that exist.
    #[error("a link needs two different nodes that exist")]
    BadEnds,
    /// A joint needs two different bodies that exist.
    #[error("a joint needs two different bodies that exist")]
    BadBodies,
    /// A node already has [`Truss::MAX_LINKS`](crate::Truss::MAX_LINKS) links.
    #[error("a node holds at most {} links", crate::Truss::MAX_LINKS)]
    TooManyLinks,
    /// A terrain outline encloses nothing.
    #[error("outline {0} needs at least three points that are not on one line")]
    FlatOutline(usize),
}
