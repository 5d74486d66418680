//! Times eight programs three ways: as `zx2rs build` makes them, on the emulated ROM, and ported by hand.
//!
//! `cargo bench -p zx2rs-tests --bench speed [NAME...]`

mod plain;

use std::path::Path;
use std::process::Command;
use std::{env, fs};
use zx2rs_tests::measure::{best_of, optimised_command, succeed};
use zx2rs_tests::spectrum::Spectrum;

const PROGRAMS: [&str; 8] =
    ["loop", "sieve", "queens", "sort", "mandelbrot", "functions", "strings", "screen"];
const ROUNDS: usize = 7;
/// Long enough to dwarf the start of a process.
const ROUND_SECONDS: f64 = 0.2;

fn main() {
    let wanted: Vec<_> = env::args().filter(|name| PROGRAMS.contains(&name.as_str())).collect();
    let (zx2rs, spectrum, scratch) =
        (optimised_command(), Spectrum::boot(), tempfile::tempdir().expect("a scratch folder"));
    println!(
        "| Program | zx2rs | Emulated ROM | Times as fast | Plain Rust | Times as slow |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut gains = Vec::new();
    for name in PROGRAMS
        .into_iter()
        .filter(|name| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("benches/speed/programs/{name}.bas"));
        let executable = scratch.path().join(name).with_extension(env::consts::EXE_EXTENSION);
        succeed(Command::new(&zx2rs).arg("build").arg(&path).arg("-o").arg(&executable));
        let ours = per_repetition(|repetitions| {
            let script = scratch.path().join("script");
            fs::write(&script, format!("input {repetitions}\n"))
                .expect("a writable scratch folder");
            succeed(Command::new(&executable).arg("--headless").arg("--script").arg(script));
        });

        let listing = fs::read_to_string(&path).expect("a program").replace("INPUT r", "LET r=1");
        let rom = best_of(3, || assert!(spectrum.run(&listing, 600.0).is_some()));
        let plain = plain::port(name)
            .map(|port| per_repetition(|repetitions| (0..repetitions).for_each(|_| port())));
        let against_plain = plain.map_or(" | ".to_owned(), |plain| {
            format!("{:.2} µs | {:.1}", plain * 1e6, ours / plain)
        });
        println!(
            "| {name} | {:.2} µs | {:.0} ms | {:.0} | {against_plain} |",
            ours * 1e6,
            rom * 1e3,
            rom / ours
        );
        gains.push(rom / ours);
    }
    let mean = (gains.iter().map(|gain| gain.ln()).sum::<f64>() / gains.len() as f64).exp();
    println!("\nGeometric mean: {mean:.0} times as fast as the emulated ROM.");
}

/// The seconds that one repetition takes, leaving out what it takes to start.
fn per_repetition(run: impl Fn(u32)) -> f64 {
    let start = best_of(ROUNDS, || run(1));
    let estimate = (best_of(ROUNDS, || run(501)) - start).max(1e-5) / 500.0;
    // Beyond 65535, BASIC would count the repetitions in floating point.
    let repetitions = ((ROUND_SECONDS / estimate) as u32).clamp(500, 60_000);
    (best_of(ROUNDS, || run(1 + repetitions)) - start) / f64::from(repetitions)
}
