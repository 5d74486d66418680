//! One command on many files, whose results go in one folder.

use crate::{REFUSED, console};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Whether the output is meant as a folder.
pub fn is_batch(programs: &[PathBuf], output: Option<&Path>) -> bool {
    programs.len() > 1
        || output.is_some_and(|path| path.to_string_lossy().ends_with(std::path::is_separator))
}

/// Gives `work` each program and the file to make of it. It goes on past a bad one, and sums up.
pub fn each(
    programs: &[PathBuf],
    folder: &Path,
    suffix: &str,
    work: impl Fn(&Path, &Path) -> Result<()>,
) -> Result<ExitCode> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    // Where a file is, and the program that it is or has come from.
    let mut taken = HashMap::<_, _>::from_iter(
        programs.iter().filter_map(|program| Some((fs::canonicalize(program).ok()?, program))),
    );
    let mut failed = Vec::new();
    for program in programs {
        let mut make = || {
            let mut name = program
                .file_stem()
                .filter(|_| program != "-")
                .context("a program needs a name to go in a folder")?
                .to_owned();
            name.push(suffix);
            let output = folder.join(name);
            if let Some(other) = fs::canonicalize(&output).ok().and_then(|place| taken.get(&place))
            {
                ensure!(
                    *other == program,
                    "{} is, or has just been made from, {}",
                    output.display(),
                    other.display()
                );
            }
            work(program, &output)?;
            taken.insert(fs::canonicalize(&output)?, program);
            Ok(())
        };
        if let Err(error) = make() {
            console::error(&error);
            failed.push(program.display().to_string());
        }
    }
    let names =
        if failed.is_empty() { String::new() } else { format!("; not {}", failed.join(", ")) };
    console::note(format_args!(
        "wrote {} of {} in {}{names}",
        programs.len() - failed.len(),
        programs.len(),
        folder.display()
    ));
    Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(REFUSED) })
}
