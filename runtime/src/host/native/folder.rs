//! The save folder.

use crate::disk::{self, Content, Draft, Guard};
use crate::host::Store;
use etcetera::BaseStrategy;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct Folder {
    /// Made at the first SAVE.
    path: PathBuf,
    guard: Guard,
}

impl Folder {
    pub fn new(path: PathBuf, guard: Guard) -> Self {
        disk::sweep(&path);
        Self { path, guard }
    }

    /// The program's own folder in the user's data directory, if the user has one.
    pub fn default_path(program_name: &str) -> Option<PathBuf> {
        let data = etcetera::base_strategy::choose_native_strategy().ok()?.data_dir();
        Some(data.join("zx2rs").join(plain_name(program_name)))
    }

    fn file(&self, file_name: &str) -> io::Result<PathBuf> {
        if file_name.contains(['/', '\\', ':', '\0']) || file_name.trim_matches('.').is_empty() {
            let message = format!("{file_name:?} is not the name of a file in the save folder");
            return Err(io::Error::new(ErrorKind::InvalidInput, message));
        }
        let prefix = if is_windows_device(file_name) { "_" } else { "" };
        Ok(self.path.join(format!("{prefix}{file_name}")))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.guard.is_input(path) {
            let message = "the program came from this file; name another folder with --saves";
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        fs::create_dir_all(&self.path)?;
        Draft::write(path, Content::Basic, bytes)?.publish()
    }
}

impl Store for Folder {
    fn save(&mut self, file_name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.file(file_name)?;
        self.replace(&path, bytes).map_err(|error| disk::cannot("write", &path, &error))
    }

    fn load(&mut self, file_name: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.file(file_name)?;
        path.is_file().then(|| disk::read(&path)).transpose()
    }
}

/// A name that is safe for a file or a folder on every system.
pub fn plain_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = name.chars().take(60).map(plain).collect();
    if name.is_empty() || is_windows_device(&name) { format!("_{name}") } else { name }
}

/// Windows takes these for devices in any folder and with any extension.
fn is_windows_device(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(path: &Path) -> Vec<String> {
        let entries = fs::read_dir(path).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn a_save_replaces_the_file_and_leaves_nothing_else() {
        let scratch = tempfile::tempdir().unwrap();
        let mut folder = Folder::new(scratch.path().join("saves"), Guard::default());
        assert_eq!(folder.load("game.tap").unwrap(), None);
        folder.save("game.tap", b"old and long").unwrap();
        folder.save("game.tap", b"new").unwrap();
        assert_eq!(folder.load("game.tap").unwrap().unwrap(), b"new");
        assert_eq!(names(&folder.path), ["game.tap"]);
    }

    #[test]
    fn a_failed_save_leaves_no_draft() {
        let scratch = tempfile::tempdir().unwrap();
        fs::create_dir(scratch.path().join("game.tap")).unwrap();
        assert!(
            Folder::new(scratch.path().into(), Guard::default()).save("game.tap", b"new").is_err()
        );
        assert_eq!(names(scratch.path()), ["game.tap"]);
    }

    #[test]
    fn a_name_never_leaves_the_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let mut folder = Folder::new(scratch.path().join("saves"), Guard::default());
        for name in ["../out.tap", "..\\out.tap", "c:out.tap", "..", ""] {
            assert_eq!(folder.save(name, b"x").unwrap_err().kind(), ErrorKind::InvalidInput);
            assert_eq!(folder.load(name).unwrap_err().kind(), ErrorKind::InvalidInput);
        }
        assert!(names(scratch.path()).is_empty());
        assert_eq!(["../x", "", "NUL"].map(plain_name), ["___x", "_", "_NUL"]);
    }

    #[test]
    fn the_input_file_is_never_replaced() {
        let scratch = tempfile::tempdir().unwrap();
        let input = scratch.path().join("game.tap");
        fs::write(&input, b"original").unwrap();
        let mut folder = Folder::new(scratch.path().join("."), Guard::new([&*input]));
        assert_eq!(
            folder.save("game.tap", b"new").unwrap_err().kind(),
            ErrorKind::PermissionDenied
        );
        assert_eq!(fs::read(input).unwrap(), b"original");
    }
}
