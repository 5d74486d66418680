//! What the transpiler makes of a program that has been read: its Rust, its errors and its warnings.

mod limits;
mod messages;
mod rust;
