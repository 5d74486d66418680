//! Turns Sinclair BASIC into Rust.

#![forbid(unsafe_code)]

pub mod diagnostic;
pub mod read;
