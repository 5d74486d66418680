//! A set of files to be written into a folder.

use anyhow::{Context, Result};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Files by their relative paths.
#[derive(Default)]
pub struct Tree {
    files: Vec<(PathBuf, Cow<'static, [u8]>)>,
}

impl Tree {
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.files.push((path.into(), bytes.into()));
    }

    /// The first thing in `folder` that writing the tree would destroy.
    pub fn conflict(&self, folder: &Path) -> Option<PathBuf> {
        self.differences(folder).map(|(path, _)| path).find(|path| path.symlink_metadata().is_ok())
    }

    /// Writes the files that differ. The others keep their times, so Cargo leaves them be.
    /// A failure takes away the files and folders that were new.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut created = Vec::new();
        let result = self.differences(folder).try_for_each(|(path, bytes)| {
            write_noting_new(&path, bytes, &mut created)
                .with_context(|| format!("cannot write {}", path.display()))
        });
        if result.is_err() {
            for path in created.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
        }
        result
    }

    fn differences(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &[u8])> {
        let placed = self.files.iter().map(move |(path, bytes)| (folder.join(path), &**bytes));
        placed.filter(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes))
    }
}

fn write_noting_new(path: &Path, bytes: &[u8], created: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && path.symlink_metadata().is_err();
    let new: Vec<_> = path.ancestors().take_while(is_new).map(Path::to_owned).collect();
    created.extend(new.into_iter().rev());
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    fs::write(path, bytes)
}
