//! A set of files to be written into a folder.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};
use zx2rs_runtime::disk::{self, Content, Draft};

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
    /// A failure takes away the files and folders that were new, and leaves the old ones whole.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let mut created = Vec::new();
        let result = self.write_noting_new(folder, &mut created);
        if result.is_err() {
            for path in created.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
        }
        result
    }

    fn write_noting_new(&self, folder: &Path, created: &mut Vec<PathBuf>) -> io::Result<()> {
        let mut drafts = Vec::new();
        for (path, bytes) in self.differences(folder) {
            let written = if path.exists() {
                Draft::write(&path, Content::Other, bytes).map(|draft| drafts.push(draft.closed()))
            } else {
                create(&path, bytes, created)
            };
            written.map_err(|error| disk::cannot("write", &path, &error))?;
        }
        let published = drafts.into_iter().try_for_each(Draft::publish);
        published.map_err(|error| disk::cannot("write", folder, &error))
    }

    fn differences(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &[u8])> {
        let placed = self.files.iter().map(move |(path, bytes)| (folder.join(path), &**bytes));
        placed.filter(|(path, bytes)| !fs::read(path).is_ok_and(|found| found == *bytes))
    }
}

fn create(path: &Path, bytes: &[u8], created: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && path.symlink_metadata().is_err();
    let new: Vec<_> = path.ancestors().take_while(is_new).map(Path::to_owned).collect();
    created.extend(new.into_iter().rev());
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    fs::write(path, bytes)
}
