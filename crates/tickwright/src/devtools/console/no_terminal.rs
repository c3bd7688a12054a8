//! `terminal.rs` for a page. Its types have no values, so the console there is the window's alone.

use super::error::Reply;
use crate::devtools::vocabulary::Vocabulary;
use std::sync::mpsc::TryRecvError;
use std::time::Duration;

pub enum Terminal {}

#[derive(Clone)]
pub enum TerminalHandle {}

impl Terminal {
    pub fn handle(&self) -> TerminalHandle {
        match *self {}
    }
}

impl TerminalHandle {
    pub fn is_typed(&self) -> bool {
        match *self {}
    }

    pub fn try_read_line(&self) -> Result<String, TryRecvError> {
        match *self {}
    }

    pub fn read_line(&self, _: Duration) -> Option<String> {
        match *self {}
    }

    pub fn print(&self, _: &str) {}

    pub fn print_reply(&self, _: Reply) {}

    pub fn is_backed_up(&self) -> bool {
        match *self {}
    }

    pub fn set_vocabulary(&self, _: Vocabulary) {}
}
