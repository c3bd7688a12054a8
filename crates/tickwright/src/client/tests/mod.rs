//! The client with everything but a window.

mod clicker;
mod couch;
mod debugging;
mod devices;
mod evening;
mod hosting;
mod joining;
mod launching;
mod menus;
mod own_menus;
mod phone;
mod player;
mod playing;
mod quick_edits;
mod rooms;
mod scores;
mod sprint;
mod succession;
mod touching;
