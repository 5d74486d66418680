//! The `zx2rs` command.

#![forbid(unsafe_code)]

mod args;
mod carried;
mod commands;
mod compile;
mod console;
mod input;
mod output;
mod tree;
mod web;

use std::process::ExitCode;

/// The status for a refused file or a wrong call. The others belong to the running program.
const REFUSED: u8 = 2;

fn main() -> ExitCode {
    let (command, reading) = args::parse();
    commands::execute(command, &reading).unwrap_or_else(|error| {
        console::error(&error);
        ExitCode::from(REFUSED)
    })
}
