//! `zx2rs new`.

use crate::input::Input;
use crate::tree::Tree;
use crate::{carried, compile, console};
use anyhow::{Result, bail};
use std::path::Path;

const MANIFEST: &str = include_str!("../../templates/project/manifest.toml");
const README: &str = include_str!("../../templates/project/README.md");

/// Cargo keeps these for its folders, rustc for its crates, and Windows for its devices.
const RESERVED_NAMES: [&str; 12] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "crate",
    "self",
    "std",
    "super",
    "aux",
    "con",
    "nul",
    "prn",
];

pub fn new(input: &Input, folder: &Path) -> Result<()> {
    let program = input.transpile()?;
    let name = package_name(program.name());
    let mut tree = Tree::default();
    tree.add("Cargo.toml", MANIFEST.replace("{name}", &name).into_bytes());
    tree.add("README.md", README.replace("{name}", &name).into_bytes());
    tree.add(".gitignore", b"/target\n");
    tree.add("src/main.rs", program.rust().into_bytes());
    for file in input.files() {
        let name = Path::new(&file.name).file_name().unwrap_or(name.as_ref());
        tree.add(Path::new("basic").join(name), file.bytes.clone());
    }
    carried::LOCK_FILE.add_to(&mut tree, "");
    for source in carried::RUNTIME_CRATES {
        source.add_to(&mut tree, "vendor");
    }
    if let Some(path) = tree.conflict(folder) {
        bail!("{} already exists; choose another folder for the project", path.display());
    }
    tree.write(folder)?;
    fit_lock_file(folder);
    console::note(format_args!("made {}; start it there with `cargo run`", folder.display()));
    Ok(())
}

/// The carried lock file covers all of zx2rs. If it cannot be trimmed now, the first build does it.
fn fit_lock_file(folder: &Path) {
    let mut cargo = compile::cargo();
    let _ = cargo.args(["update", "--workspace", "--offline"]).current_dir(folder).output();
}

/// Only letters, digits and hyphens survive, so the name is safe in TOML and in Markdown.
fn package_name(program: &str) -> String {
    let words = program.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = words.join("-").to_ascii_lowercase();
    let usable = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !name.starts_with("zx2rs")
        && !RESERVED_NAMES.contains(&name.as_str());
    match name.as_str() {
        "" => "program".to_owned(),
        _ if usable => name,
        _ => format!("program-{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::package_name;

    #[test]
    fn any_name_becomes_one_that_cargo_takes() {
        for (program, package) in [
            ("Word Play II", "word-play-ii"),
            ("3D maze", "program-3d-maze"),
            ("build", "program-build"),
            ("zx2rs-runtime", "program-zx2rs-runtime"),
            ("a\"\n[patch]", "a-patch"),
            ("©", "program"),
        ] {
            assert_eq!(package_name(program), package);
        }
    }
}
