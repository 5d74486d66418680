//! Sinclair BASIC inside Rust.
