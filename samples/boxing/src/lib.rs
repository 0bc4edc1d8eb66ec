//! The boxing window: a person boxes by keyboard, is recorded, and fights the agent learned from them.

mod arena;
mod colours;
mod corner;
mod effects;
mod game;
mod gym;
mod keyboard;
mod keys;
mod scoreboard;
mod screen;

pub use game::Game;
