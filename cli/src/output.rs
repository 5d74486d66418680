//! Writing a result: whole or not at all, and never over a program.

use crate::input::Input;
use anyhow::{Context, Result, ensure};
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const PROGRAM_EXTENSIONS: [&str; 7] = ["bas", "tap", "tzx", "p", "81", "sna", "z80"];

/// What is being written.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// A listing or a tape.
    Basic,
    /// Rust or HTML.
    Text,
    Executable,
}

/// A place that is safe to write to. Choose it before the work, so that a mistake shows at once.
pub struct Output {
    /// `None` for standard output.
    path: Option<PathBuf>,
    content: Content,
}

impl Output {
    pub fn choose(path: Option<&Path>, content: Content, input: &Input) -> Result<Self> {
        let path = path.filter(|&path| path != "-");
        if let Some(path) = path {
            check(path, content, input).with_context(|| cannot_write(path))?;
        }
        Ok(Self { path: path.map(Path::to_owned), content })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        match &self.path {
            Some(path) => replace(path, bytes, self.content).with_context(|| cannot_write(path)),
            None => print(bytes).context("cannot write to standard output"),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn check(path: &Path, content: Content, input: &Input) -> Result<()> {
    let folder = folder_of(path);
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    ensure!(!path.is_dir(), "it is a folder");
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    let mut inputs = input.files().filter_map(|file| file.path.as_ref()?.canonicalize().ok());
    ensure!(inputs.all(|input| input != existing), "it is the input");
    let extension = existing.extension().unwrap_or_default();
    let is_program = PROGRAM_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    ensure!(content == Content::Basic || !is_program, "it would replace a BASIC program");
    ensure!(!existing.metadata()?.permissions().readonly(), "it is read-only");
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&parent| parent != "").unwrap_or(Path::new("."))
}

/// A reader that has seen enough, such as `head`, is not an error.
fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn replace(path: &Path, bytes: &[u8], content: Content) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|device| !device.is_file()) {
        return fs::write(path, bytes);
    }
    // Write through a symbolic link, not over it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = usual_permissions(content) {
        builder.permissions(permissions);
    }
    let mut file = builder.tempfile_in(folder_of(&path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing.filter(|_| content != Content::Executable) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}

/// A temporary file starts out private. The umask applies to these.
#[cfg(unix)]
fn usual_permissions(content: Content) -> Option<Permissions> {
    use std::os::unix::fs::PermissionsExt;
    Some(Permissions::from_mode(if content == Content::Executable { 0o777 } else { 0o666 }))
}

#[cfg(not(unix))]
fn usual_permissions(_: Content) -> Option<Permissions> {
    None
}
