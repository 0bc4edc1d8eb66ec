//! What the programs draw and export: pictures of the graph, tables and the stage.

pub mod analog;
pub mod explore;
pub mod export;
pub mod idle;
pub mod picture;
pub mod stage;
mod style_map;
