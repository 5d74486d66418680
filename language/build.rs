//! Tells the `zx2rs` command's build where this crate is, because the command carries its source.

fn main() {
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets CARGO_MANIFEST_DIR");
    println!("cargo::metadata=root={root}");
    // An absolute path, so that moving the crate runs this again.
    println!("cargo::rerun-if-changed={root}/build.rs");
}
