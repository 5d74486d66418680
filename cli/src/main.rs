//! The `zx2rs` command.

fn main() {}
