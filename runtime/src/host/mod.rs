//! Where a program meets the world: a window, a terminal, a pipe, a script or a web page.

mod interface;

pub use interface::*;
