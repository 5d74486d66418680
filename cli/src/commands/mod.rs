//! What each command does.

mod batch;
mod build;
mod check;
mod new;
mod run;
mod watch;

use crate::args::{Command, Reading};
use crate::input::{Input, InputFile};
use crate::output::Output;
use crate::tree::Tree;
use crate::{carried, console, lsp};
use anyhow::{Result, bail};
use std::path::Path;
use std::process::ExitCode;
use zx2rs_language::printable;
use zx2rs_runtime::disk::Content;

pub fn execute(command: Command, reading: &Reading) -> Result<ExitCode> {
    let read = |program: &Path| Input::read(program, reading);
    match command {
        Command::Run(options) if options.watch => watch::watch(&options.program, reading)?,
        Command::Run(options) => return run::run(&read(&options.program)?, &options),
        Command::Check { programs, message_format } => {
            return check::check(&programs, reading, message_format);
        }
        Command::Renumber { program, output } => renumber(&read(&program)?, output.as_deref())?,
        Command::Lsp { .. } => lsp::serve(&reading.options())?,
        Command::Transpile { program, output, extras } => {
            transpile(&read(&program)?.with_extras(&extras)?, output.as_deref())?
        }
        Command::Build(options) => return build::build(&options, reading),
        Command::Playground { output } => build::playground(output.as_deref())?,
        Command::List { file } => list(&read(&file)?.program)?,
        Command::New { program, dir, extras } => {
            new::new(&read(&program)?.with_extras(&extras)?, &dir)?
        }
        Command::Vendor { dir, force } => vendor(&dir, force)?,
        Command::Convert { programs, output, to }
            if to.is_some() || batch::is_batch(&programs, Some(&output)) =>
        {
            let suffix = format!(".{}", to.as_deref().unwrap_or("bas"));
            return batch::each(&programs, &output, &suffix, |program, output| {
                convert(&read(program)?, output)
            });
        }
        Command::Convert { programs, output, .. } => convert(&read(&programs[0])?, &output)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn transpile(input: &Input, output: Option<&Path>) -> Result<()> {
    let output = Output::choose(output, Content::Other, input)?;
    Ok(output.write(input.transpile()?.rust().as_bytes())?)
}

fn list(file: &InputFile) -> Result<()> {
    let names = zx2rs_transpiler::programs(&file.name, &file.bytes)?;
    let rows: String = names
        .iter()
        .zip(1..)
        .map(|(name, number)| format!("{number} {}\n", printable(name)))
        .collect();
    Ok(Output::Standard.write(rows.as_bytes())?)
}

fn renumber(input: &Input, path: Option<&Path>) -> Result<()> {
    let output = Output::choose(path, Content::Basic, input)?;
    let InputFile { name, bytes, .. } = &input.program;
    let renumbered = zx2rs_transpiler::renumber(name, bytes, &input.options)?;
    console::diagnostics(renumbered.warnings());
    Ok(output.write(renumbered.bytes())?)
}

fn convert(input: &Input, path: &Path) -> Result<()> {
    let output = Output::choose(Some(path), Content::Basic, input)?;
    let InputFile { name, bytes, .. } = &input.program;
    let converted =
        zx2rs_transpiler::convert(name, bytes, &input.options, &path.to_string_lossy())?;
    console::diagnostics(converted.warnings());
    Ok(output.write(converted.bytes())?)
}

fn vendor(folder: &Path, force: bool) -> Result<()> {
    let mut tree = Tree::default();
    for source in carried::ALL_CRATES {
        source.add_to(&mut tree, "");
    }
    if !force && let Some(path) = tree.conflict(folder) {
        bail!("{} differs from this version's; pass --force to replace it", path.display());
    }
    tree.write(folder)?;
    let path = |source: &carried::Source| folder.join(source.folder);
    console::note(format_args!(
        "add one of these to [dependencies] in Cargo.toml\n  \
         zx2rs-runtime = {{ path = {:?} }}  # for generated Rust\n  \
         zx2rs = {{ path = {:?} }}           # for spectrum_basic!",
        path(&carried::RUNTIME),
        path(&carried::FACADE),
    ));
    Ok(())
}
