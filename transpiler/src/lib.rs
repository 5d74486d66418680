//! Turns Sinclair BASIC into Rust.

#![forbid(unsafe_code)]

pub mod diagnostic;
pub mod read;

mod convert;
mod options;
mod syntax_help;

pub use convert::{Converted, convert};
pub use options::Options;
pub use read::{Notation, UnknownNotation};
