//! Puts the source of the other crates, and a lock file, inside the command.
//!
//! `include_bytes!` cannot name a sibling folder once the crates are packaged, so each crate's own
//! build script says where it is.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 5] = ["language", "runtime", "transpiler", "macro", "facade"];

/// What a dependency does not need.
const LEFT_OUT: [&str; 6] =
    ["benches", "examples", "target", "tests", "Cargo.lock", "Cargo.toml.orig"];

fn main() -> io::Result<()> {
    let mut code = String::new();
    for folder in CRATES {
        let name = folder.to_uppercase();
        let files = crate_files(&variable(&format!("DEP_ZX2RS_{name}_ROOT")))?;
        code += &source_static(&name, folder, &files)?;
    }
    code += &source_static("LOCK_FILE", "", &[("Cargo.lock".to_owned(), lock_file())])?;
    fs::write(variable("OUT_DIR").join("carried.rs"), code)
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("Cargo sets {name}")).into()
}

/// A package has its own lock file. A checkout has the workspace's.
fn lock_file() -> PathBuf {
    let root = variable("CARGO_MANIFEST_DIR");
    let packaged = root.join("Cargo.lock");
    if packaged.exists() { packaged } else { root.join("../Cargo.lock") }
}

/// Each file's name inside the crate, and its place on this disk.
fn crate_files(root: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for (name, path) in entries(root)? {
        // Packaging strips the paths to the sibling crates from the manifest, but keeps a copy.
        let original = root.join("Cargo.toml.orig");
        if name == "Cargo.toml" && original.exists() {
            files.push((name, original));
        } else if !LEFT_OUT.contains(&name.as_str()) {
            println!("cargo::rerun-if-changed={}", path.display());
            collect(name, path, &mut files)?;
        }
    }
    Ok(files)
}

fn collect(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_dir() {
        for (child, path) in entries(&path)? {
            collect(format!("{name}/{child}"), path, files)?;
        }
    } else {
        files.push((name, path));
    }
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    entries.retain(|(name, _)| !name.starts_with('.'));
    entries.sort();
    Ok(entries)
}

fn source_static(name: &str, folder: &str, files: &[(String, PathBuf)]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    let mut list = String::new();
    for (name, path) in files {
        println!("cargo::rerun-if-changed={}", path.display());
        (name, fs::read(path)?).hash(&mut hasher);
        writeln!(list, "({name:?}, include_bytes!({path:?})),").map_err(io::Error::other)?;
    }
    let fingerprint = hasher.finish();
    Ok(format!(
        "pub static {name}: Source = \
         Source {{ folder: {folder:?}, fingerprint: {fingerprint}, files: &[\n{list}] }};\n"
    ))
}
