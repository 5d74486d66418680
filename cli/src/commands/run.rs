//! `zx2rs run`.

use crate::args::Run;
use crate::compile::{Profile, compile};
use crate::input::Input;
use anyhow::{Context, Result};
use std::io;
use std::process::{Command, ExitCode};

pub fn run(input: &Input, options: &Run) -> Result<ExitCode> {
    let profile = if options.release { Profile::Release } else { Profile::Quick };
    let executable = compile(&input.transpile()?.rust(), profile, None)?;
    let mut command = Command::new(&executable);
    command.args(&options.passed_on);
    // So that the program writes nothing over the files that it came from.
    for (variable, file) in ["ZX2RS_INPUT", "ZX2RS_TAPE"].into_iter().zip(input.files()) {
        command.envs(file.path.as_ref().map(|path| (variable, path)));
    }
    hand_over(command).with_context(|| format!("cannot start {}", executable.display()))
}

/// Becomes the program, so that signals and the terminal are its own.
#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(command.arg0("zx2rs").exec())
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
