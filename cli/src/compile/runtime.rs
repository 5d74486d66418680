//! Building the carried runtime with Cargo, once.

use super::cache::{Cache, Entry, Shelf};
use super::messages::Built;
use super::toolchain::{HOW_TO_GET_RUST, Toolchain, cargo_settings};
use super::{Profile, cannot_use};
use crate::carried::{LOCK_FILE, RUNTIME_CRATES};
use crate::console;
use crate::tree::Tree;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Stdio;

const MANIFEST: &str = include_str!("../../templates/workshop/manifest.toml");
const BUILD_SCRIPT: &str = include_str!("../../templates/workshop/build.rs");

/// The names of files in a runtime's entry, beside its dependencies.
const LIBRARY: &str = "libzx2rs_runtime.rlib";
const ARGUMENTS: &str = "arguments";

/// The runtime for one compiler and target, which may not be built yet.
pub struct Runtime<'a> {
    toolchain: &'a Toolchain,
    target: &'a str,
    cargo_arguments: &'static [&'static str],
    /// Where Cargo works. Every version of the runtime shares it, and so its dependencies.
    workshop: Entry,
    /// The results, out of reach of later builds.
    libraries: Entry,
}

impl<'a> Runtime<'a> {
    pub fn new(cache: &Cache, toolchain: &'a Toolchain, target: &'a str, profile: Profile) -> Self {
        let cargo_arguments = profile.cargo_arguments();
        let source = (RUNTIME_CRATES.map(|source| source.fingerprint), LOCK_FILE.fingerprint);
        let recipe = (MANIFEST, BUILD_SCRIPT, cargo_arguments, cargo_settings());
        let libraries = cache.entry(Shelf::Runtimes, (toolchain, target, source, recipe));
        let workshop = cache.entry(Shelf::Workshops, toolchain);
        Self { toolchain, target, cargo_arguments, workshop, libraries }
    }

    pub fn key(&self) -> u64 {
        self.libraries.key()
    }

    /// What rustc needs to link a program with this runtime, which is built now if need be.
    pub fn rustc_arguments(&self) -> Result<Vec<OsString>> {
        if !self.libraries.holds(LIBRARY) {
            self.build()?;
        }
        let folder = self.libraries.path();
        let joined =
            |prefix: &str, path: &Path| [prefix.as_ref(), path.as_os_str()].into_iter().collect();
        Ok(vec![
            joined("--extern=zx2rs_runtime=", &folder.join(LIBRARY)),
            joined("-Ldependency=", &folder),
            joined("@", &folder.join(ARGUMENTS)),
        ])
    }

    fn build(&self) -> Result<()> {
        self.toolchain.require(self.target)?;
        if !self.workshop.is_ready() {
            self.workshop.fill(|_| Ok(()))?;
        }
        let workshop = self.workshop.path();
        let _lock = lock(&workshop).with_context(|| cannot_use(&workshop))?;
        if self.libraries.holds(LIBRARY) {
            return Ok(());
        }
        console::note("building the runtime; this happens once, and takes a minute or two");
        stock(&workshop)?;
        let built = self.run_cargo(&workshop)?;
        self.libraries.fill(|folder| keep(&built, folder).with_context(|| cannot_use(folder)))
    }

    fn run_cargo(&self, workshop: &Path) -> Result<Built> {
        // A person sees Cargo's progress. A log gets its words only if it fails.
        let progress = if io::stderr().is_terminal() { Stdio::inherit() } else { Stdio::piped() };
        let output = (self.toolchain.cargo())
            .current_dir(workshop)
            .args(["build", "--message-format=json-render-diagnostics", "--target-dir=target"])
            .args(["--target", self.target])
            .args(self.cargo_arguments)
            .stderr(progress)
            .output()
            .with_context(|| format!("cannot start Cargo; {HOW_TO_GET_RUST}"))?;
        ensure!(
            output.status.success(),
            "Cargo could not build the runtime\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(Built::from_messages(&String::from_utf8_lossy(&output.stdout)))
    }
}

/// The system releases the lock however the process ends.
fn lock(workshop: &Path) -> io::Result<File> {
    let file = File::create(workshop.join("lock"))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            console::note("waiting for another zx2rs to build the runtime");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

/// Brings the workshop's source up to date.
fn stock(workshop: &Path) -> Result<()> {
    for source in RUNTIME_CRATES {
        let mut files = Tree::default();
        source.add_to(&mut files, "");
        if files.conflict(workshop).is_some() {
            // Another version's files could shadow this one's.
            fs::remove_dir_all(workshop.join(source.folder))
                .with_context(|| cannot_use(workshop))?;
        }
        files.write(workshop)?;
    }
    let mut files = Tree::default();
    files.add("Cargo.toml", MANIFEST.as_bytes());
    files.add("build.rs", BUILD_SCRIPT.as_bytes());
    files.add("lib.rs", b"");
    LOCK_FILE.add_to(&mut files, "");
    Ok(files.write(workshop)?)
}

fn keep(built: &Built, folder: &Path) -> Result<()> {
    let runtime = built.runtime.as_ref().context("Cargo did not report the runtime")?;
    fs::copy(runtime, folder.join(LIBRARY))?;
    for library in &built.dependencies {
        // rustc replaces a library and never writes into one, so a link is as good as a copy.
        let kept = folder.join(library.file_name().unwrap_or_default());
        fs::hard_link(library, &kept).or_else(|_| fs::copy(library, &kept).map(drop))?;
    }
    Ok(fs::write(folder.join(ARGUMENTS), built.arguments.join("\n"))?)
}
