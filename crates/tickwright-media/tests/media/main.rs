//! The media crate's tests.

mod audio;
mod input;
mod render;

use std::borrow::Cow;
use tickwright_sim::{Error, Files, Layer};

/// Files in memory.
struct Shelf(Vec<(String, Vec<u8>)>);

impl Layer for Shelf {
    fn name(&self) -> &str {
        ""
    }

    fn paths(&self) -> Vec<String> {
        self.0.iter().map(|(path, _)| path.clone()).collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.0.iter().find(|(known, _)| known == path).map(|(_, bytes)| bytes.clone().into()))
    }
}

impl Files for Shelf {
    fn layers(&self) -> Vec<&dyn Layer> {
        vec![self]
    }
}
