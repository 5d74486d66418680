//! From generated Rust to an executable.
//!
//! Cargo builds the runtime once. After that rustc compiles each program directly against it, which
//! is quicker than Cargo and needs no lock.

mod cache;
mod messages;
mod profile;
mod runtime;
mod toolchain;

pub use profile::Profile;
pub use toolchain::cargo;

use crate::console;
use anyhow::{Context, Result, ensure};
use cache::{Cache, Shelf};
use runtime::Runtime;
use std::path::{Path, PathBuf};
use std::{env, fs};
use toolchain::Toolchain;

/// Returns a file in the cache. The target defaults to this computer.
pub fn compile(rust: &str, profile: Profile, target: Option<&str>) -> Result<PathBuf> {
    let cache = Cache::open()?;
    let toolchain = Toolchain::find(&cache)?;
    let file_name = format!("program{}", executable_suffix(target));
    let target = target.unwrap_or(&toolchain.host);
    let runtime = Runtime::new(&cache, &toolchain, target, profile);
    let entry = cache.entry(Shelf::Programs, (runtime.key(), profile, rust));
    if !entry.holds(&file_name) {
        let runtime_arguments = runtime.rustc_arguments()?;
        if profile != Profile::Quick {
            console::note("optimising the program");
        }
        entry.fill(|folder| {
            fs::write(folder.join("main.rs"), rust).context("cannot write to the cache")?;
            let output = toolchain
                .rustc()
                .current_dir(folder)
                .args(["main.rs", "--edition=2024", "--cap-lints=allow", "--target", target])
                .args(["-o", &file_name])
                .args(profile.rustc_arguments(target))
                .args(runtime_arguments)
                .output()
                .context("cannot start rustc")?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                "rustc could not build the program ({})\n{}",
                output.status,
                complaint.trim_end()
            );
            Ok(())
        })?;
    }
    Ok(entry.path().join(file_name))
}

pub fn executable_suffix(target: Option<&str>) -> &'static str {
    match target {
        None => env::consts::EXE_SUFFIX,
        Some(target) if target.contains("-windows-") => ".exe",
        Some(target) if target.starts_with("wasm") => ".wasm",
        Some(_) => "",
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use the cache at {} (ZX2RS_CACHE names another place)", path.display())
}
