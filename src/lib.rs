//! A toolchain for text adventures that are plain data files.

mod diagnostic;
mod game;
mod syntax;
mod text;
mod world;
