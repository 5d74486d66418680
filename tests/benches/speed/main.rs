//! Times eight programs four ways: as `zx2rs build` makes them, interpreted, on the emulated ROM, and ported by hand.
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
/// The ways take turns, so that a busy spell on the machine slows each of them.
const TURNS: usize = 12;
const ROUNDS_IN_A_TURN: usize = 5;
/// Long enough to dwarf the start of a process.
const ROUND_SECONDS: f64 = 0.04;

/// The seconds that one repetition takes each way.
struct Times {
    ours: f64,
    interpreted: f64,
    rom: f64,
    plain: Option<f64>,
}

fn main() {
    let wanted: Vec<_> = env::args().filter(|name| PROGRAMS.contains(&name.as_str())).collect();
    let is_wanted = |name: &&str| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name);
    let (zx2rs, spectrum) = (optimised_command(), Spectrum::boot());
    println!(
        "| Program | zx2rs | Emulated ROM | Times as fast | Plain Rust | Times as slow | Interpreted | Times as fast |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut gains = Vec::new();
    for name in PROGRAMS.into_iter().filter(is_wanted) {
        let Times { ours, interpreted, rom, plain } = measure(&zx2rs, &spectrum, name);
        let against_plain = plain.map_or(" | ".to_owned(), |plain| {
            format!("{:.2} µs | {:.1}", plain * 1e6, ours / plain)
        });
        println!(
            "| {name} | {:.2} µs | {:.0} ms | {:.0} | {against_plain} | {:.0} µs | {:.0} |",
            ours * 1e6,
            rom * 1e3,
            rom / ours,
            interpreted * 1e6,
            rom / interpreted
        );
        gains.push([rom / ours, rom / interpreted]);
    }
    let [ours, interpreted] = [0, 1].map(|way| {
        (gains.iter().map(|gain| gain[way].ln()).sum::<f64>() / gains.len() as f64).exp()
    });
    println!(
        "\nGeometric mean: {ours:.0} times as fast as the emulated ROM, and {interpreted:.0} interpreted."
    );
}

fn measure(zx2rs: &Path, spectrum: &Spectrum, name: &str) -> Times {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/speed/programs/{name}.bas"));
    let executable = scratch.path().join(name).with_extension(env::consts::EXE_EXTENSION);
    succeed(Command::new(zx2rs).arg("build").arg(&path).arg("-o").arg(&executable));
    let listing = fs::read_to_string(&path).expect("a program").replace("INPUT r", "LET r=1");

    let play = |command: &mut Command, repetitions: u32| {
        let script = scratch.path().join("script");
        fs::write(&script, format!("input {repetitions}\n")).expect("a writable scratch folder");
        succeed(command.arg("--headless").arg("--script").arg(script));
    };
    let mut ours = Timer::new(|repetitions| play(&mut Command::new(&executable), repetitions));
    let mut interpreted = Timer::new(|repetitions| {
        play(Command::new(zx2rs).args(["run", "--interpret"]).arg(&path), repetitions)
    });
    let mut plain = plain::port(name)
        .map(|port| Timer::new(move |repetitions| (0..repetitions).for_each(|_| port())));
    let mut rom = f64::INFINITY;
    for _ in 0..TURNS {
        ours.take_turn();
        interpreted.take_turn();
        plain.iter_mut().for_each(Timer::take_turn);
        rom = rom.min(best_of(1, || assert!(spectrum.run(&listing, 600.0).is_some())));
    }
    Times {
        ours: ours.per_repetition(),
        interpreted: interpreted.per_repetition(),
        rom,
        plain: plain.as_ref().map(Timer::per_repetition),
    }
}

/// Times work that repeats, leaving out what it takes to start.
struct Timer<F> {
    run: F,
    repetitions: u32,
    start: f64,
    whole: f64,
}

impl<F: Fn(u32)> Timer<F> {
    fn new(run: F) -> Self {
        let mut timer = Self { run, repetitions: 200, start: f64::INFINITY, whole: f64::INFINITY };
        timer.take_turn();
        // Beyond 65535, BASIC would count the repetitions in floating point.
        let repetitions = ((ROUND_SECONDS / timer.per_repetition()) as u32).clamp(200, 30_000);
        Self { repetitions, whole: f64::INFINITY, ..timer }
    }

    fn take_turn(&mut self) {
        let best = |repetitions| best_of(ROUNDS_IN_A_TURN, || (self.run)(repetitions));
        self.start = self.start.min(best(1));
        self.whole = self.whole.min(best(1 + self.repetitions));
    }

    fn per_repetition(&self) -> f64 {
        (self.whole - self.start) / f64::from(self.repetitions)
    }
}
