//! Finding the Rust compiler without starting it, which would cost more than a cached run does.

use super::cache::{Cache, Shelf, variable};
use anyhow::{Context, Result, bail, ensure};
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

pub const HOW_TO_GET_RUST: &str =
    "install Rust from https://rustup.rs, then open a new terminal and try again";

/// The file that keeps what rustc said of itself.
const ANSWER: &str = "answer";

#[derive(Hash)]
pub struct Toolchain {
    /// The compiler itself, not rustup's stand-in.
    rustc: PathBuf,
    stamp: Option<Stamp>,
    /// This computer's target triple.
    pub host: String,
}

/// A file's length and time, which change when it is replaced.
type Stamp = (u64, SystemTime);

impl Toolchain {
    pub fn find(cache: &Cache) -> Result<Self> {
        let launcher = launcher().with_context(|| {
            format!("Cargo and rustc are needed, and were not found; {HOW_TO_GET_RUST}")
        })?;
        let rustup_choice = (
            env::var_os("RUSTUP_TOOLCHAIN"),
            tool_home("RUSTUP_HOME", ".rustup").map(|home| stamp(&home.join("settings.toml"))),
        );
        let entry = cache.entry(Shelf::Toolchains, (&launcher, stamp(&launcher), rustup_choice));
        if !entry.holds(ANSWER) {
            entry.fill(|folder| {
                // Asked from the cache, where a project's rust-toolchain.toml has no say.
                let mut rustc = Command::new(&launcher);
                rustc.args(["--print=sysroot", "--print=host-tuple"]).current_dir(cache.root());
                Ok(fs::write(folder.join(ANSWER), ask(rustc)?)?)
            })?;
        }
        let answer = fs::read_to_string(entry.path().join(ANSWER))?;
        let (sysroot, host) = answer.split_once('\n').context("rustc did not name its host")?;
        let real = Path::new(sysroot.trim_end()).join(format!("bin/rustc{EXE_SUFFIX}"));
        let rustc = if real.is_file() { real } else { launcher };
        Ok(Self { stamp: stamp(&rustc), rustc, host: host.to_owned() })
    }

    pub fn rustc(&self) -> Command {
        Command::new(&self.rustc)
    }

    /// Cargo, bound to this compiler.
    pub fn cargo(&self) -> Command {
        let mut cargo = cargo();
        cargo.env("RUSTC", &self.rustc);
        cargo
    }

    /// Fails unless the standard library for `target` is installed.
    pub fn require(&self, target: &str) -> Result<()> {
        let mut rustc = self.rustc();
        rustc.args(["--print=target-libdir", "--target", target]);
        let Ok(libraries) = ask(rustc) else {
            bail!("unknown target {target:?}; `rustc --print target-list` shows them all");
        };
        ensure!(
            Path::new(&libraries).is_dir(),
            "Rust's {target} target is not installed; add it with `rustup target add {target}`"
        );
        Ok(())
    }
}

pub fn cargo() -> Command {
    Command::new(variable("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The user's Cargo settings that can change what is built, or how it is linked.
pub fn cargo_settings() -> impl Hash {
    let matters = |name: &str| {
        name.ends_with("RUSTFLAGS")
            || name.starts_with("CARGO_PROFILE_RELEASE_")
            || name.starts_with("CARGO_TARGET_") && name.ends_with("_LINKER")
    };
    let mut variables: Vec<(OsString, OsString)> =
        env::vars_os().filter(|(name, _)| name.to_str().is_some_and(matters)).collect();
    variables.sort();
    (variables, tool_home("CARGO_HOME", ".cargo").map(|home| stamp(&home.join("config.toml"))))
}

/// What the user's shell would start for `rustc`.
fn launcher() -> Option<PathBuf> {
    let name = variable("RUSTC").unwrap_or_else(|| format!("rustc{EXE_SUFFIX}").into());
    let found = if name.components().count() > 1 {
        Some(name).filter(|path| path.is_file())
    } else {
        let folders = env::var_os("PATH")?;
        env::split_paths(&folders).map(|folder| folder.join(&name)).find(|path| path.is_file())
    };
    path::absolute(found?).ok()
}

fn ask(mut rustc: Command) -> Result<String> {
    let output = rustc.output().context("cannot start rustc")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "rustc does not work\n{}", complaint.trim_end());
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}

fn tool_home(name: &str, default: &str) -> Option<PathBuf> {
    variable(name).or_else(|| Some(env::home_dir()?.join(default)))
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
