//! Compiles the listings that `against_rom` compares with the ROM: those in `programs/`, and random ones.
//!
//! `ZX2RS_SEEDS=0..500 cargo test -p zx2rs-tests --test against_rom` takes other random programs.

mod random;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};
use zx2rs_transpiler::{Machine, Options, transpile};

const DEFAULT_SEEDS: &str = "0..16";

fn main() {
    println!("cargo::rerun-if-changed=programs");
    println!("cargo::rerun-if-env-changed=ZX2RS_SEEDS");
    let seeds = env::var("ZX2RS_SEEDS").unwrap_or_else(|_| DEFAULT_SEEDS.to_owned());
    let [first, end] = <[_; 2]>::from(seeds.split_once("..").expect("ZX2RS_SEEDS is a range"))
        .map(|end| end.parse().expect("a seed"));
    let random = (first..end).map(|seed| (format!("seed {seed}"), random::program(seed)));

    let mut suites: Vec<_> = fs::read_dir("programs")
        .expect("the folder of programs")
        .flatten()
        .map(|entry| entry.path())
        .collect();
    suites.sort();
    let written = suites
        .iter()
        .flat_map(|path| split(&fs::read_to_string(path).expect("a suite of programs")));

    let rust = table("WRITTEN", written) + &table("RANDOM", random);
    fs::write(
        Path::new(&env::var("OUT_DIR").expect("Cargo sets OUT_DIR")).join("programs.rs"),
        rust,
    )
    .expect("a writable OUT_DIR");
}

/// Each program of a suite stands under a `# title` line.
fn split(suite: &str) -> Vec<(String, String)> {
    let programs =
        suite.trim_start_matches("# ").split("\n# ").filter_map(|part| part.split_once('\n'));
    programs.map(|(title, listing)| (title.to_owned(), listing.to_owned())).collect()
}

/// A module for each program, and a static that lists the title, the listing and the program of each.
fn table(name: &str, programs: impl Iterator<Item = (String, String)>) -> String {
    let (mut modules, mut rows) = (String::new(), String::new());
    for (index, (title, listing)) in programs.enumerate() {
        let transpiled =
            transpile(&title, listing.as_bytes(), &Options::new().machine(Machine::Spectrum48));
        let items = transpiled.unwrap_or_else(|errors| panic!("{errors}")).module("zx2rs");
        let module = format!("{}_{index}", name.to_lowercase());
        writeln!(modules, "mod {module} {{\n{items}}}").expect("a string takes any text");
        writeln!(rows, "({title:?}, {listing:?}, &{module}::PROGRAM),")
            .expect("a string takes any text");
    }
    format!("{modules}static {name}: &[(&str, &str, &zx2rs::Program)] = &[\n{rows}];\n")
}
