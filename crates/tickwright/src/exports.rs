//! The macros by which a library offers its code to the program that loads it.

/// Lets `tickwright dev` swap this [`Game`](crate::Game) into a running match. It goes in the game's library.
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        $crate::export_entry!($crate::native::Entry::game::<$game>());
    };
}

/// Lets `--modules` load this [`Module`](crate::Module) from a `cdylib`.
#[macro_export]
macro_rules! export_module {
    ($module:ty) => {
        $crate::export_entry!($crate::native::Entry::module::<$module>());
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! export_entry {
    ($entry:expr) => {
        #[cfg(not(target_family = "wasm"))]
        const _: () = {
            // With the crate's name in it, so that several can be linked into one program. Unit
            // tests do not export it, since that would compile the whole game a second time.
            #[allow(unsafe_code, dead_code)]
            #[cfg_attr(
                not(test),
                unsafe(export_name = concat!("tickwright_entry_2_", env!("CARGO_CRATE_NAME")))
            )]
            extern "C" fn entry() -> $crate::native::Entry {
                $entry
            }
        };
    };
}
