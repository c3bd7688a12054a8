use crate::{Game, Rules, Step};

mod sealed {
    pub trait Sealed<G> {}
}

/// The systems of a stage: a tuple of up to eight.
#[diagnostic::on_unimplemented(
    message = "the systems of a stage are a tuple of up to eight, each a `fn(&Step<{G}>)`",
    note = "a tuple of one needs its comma: `rules.stage(\"name\", (system,))`"
)]
pub trait Systems<G>: sealed::Sealed<G> {
    #[doc(hidden)]
    fn add_to(self, rules: &mut Rules<G>);
}

/// Implements [`Systems`] for one size of tuple, given each system's type and position.
macro_rules! impl_systems_for_tuple {
    ($($system:ident $position:tt),+) => {
        impl<G, $($system),+> sealed::Sealed<G> for ($($system,)+)
        where
            $($system: Fn(&Step<G>),)+
        {
        }

        impl<G: Game, $($system),+> Systems<G> for ($($system,)+)
        where
            $($system: Fn(&Step<G>) + Send + Sync + 'static,)+
        {
            fn add_to(self, rules: &mut Rules<G>) {
                $(rules.system(self.$position);)+
            }
        }
    };
}

impl_systems_for_tuple!(S0 0);
impl_systems_for_tuple!(S0 0, S1 1);
impl_systems_for_tuple!(S0 0, S1 1, S2 2);
impl_systems_for_tuple!(S0 0, S1 1, S2 2, S3 3);
impl_systems_for_tuple!(S0 0, S1 1, S2 2, S3 3, S4 4);
impl_systems_for_tuple!(S0 0, S1 1, S2 2, S3 3, S4 4, S5 5);
impl_systems_for_tuple!(S0 0, S1 1, S2 2, S3 3, S4 4, S5 5, S6 6);
impl_systems_for_tuple!(S0 0, S1 1, S2 2, S3 3, S4 4, S5 5, S6 6, S7 7);
