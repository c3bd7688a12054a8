//! The client with everything but a window.

mod clicker;
mod debugging;
mod devices;
mod hosting;
mod joining;
mod launching;
mod menus;
mod phone;
mod player;
mod playing;
mod rooms;
mod succession;
mod touching;
