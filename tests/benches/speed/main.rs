//! Times each program as `zx2rs build` makes it in each style, interpreted, on the emulated ROM, and in plain Rust.
//!
//! `cargo bench -p zx2rs-tests --bench speed [NAME...]`
//!
//! `ZX2RS_BASELINE` can name another release's command, to be timed in the same run.

mod plain;

use std::path::Path;
use std::process::Command;
use std::{env, fs};
use zx2rs_language::Machine;
use zx2rs_reference::measure::{best_of, optimised_command, succeed};
use zx2rs_reference::rom::Rom;

/// The kinds of work that BASIC is usually timed on, and those that public programs mostly do.
const GROUPS: [(&str, &[&str]); 2] = [
    (
        "classic",
        &["loop", "sieve", "queens", "sort", "mandelbrot", "functions", "strings", "screen"],
    ),
    ("typical", &["ledger", "words", "orbit", "curves", "sprites", "zx81"]),
];
/// The ways take turns, so that a busy spell on the machine slows each of them.
const TURNS: usize = 8;
const ROUNDS_IN_A_TURN: usize = 5;
/// Long enough to dwarf the start of a process.
const ROUND_SECONDS: f64 = 0.03;
/// Beyond 65535, BASIC would count the repetitions in floating point.
const MOST_REPETITIONS: u32 = 30_000;

const WAYS: [&str; 6] = ["zx2rs", "Baseline", "Port", "Plain Rust", "Interpreted", "Emulated ROM"];

/// The seconds that one repetition takes in each of the `WAYS` that there is for it.
type Times = [Option<f64>; WAYS.len()];

fn main() {
    let wanted: Vec<_> = env::args().skip(1).filter(|name| !name.starts_with('-')).collect();
    let is_wanted = |name: &&&str| wanted.is_empty() || wanted.iter().any(|wanted| wanted == *name);
    let (zx2rs, roms) = (optimised_command(), Rom::available());
    println!("The first column is a time, and the others are multiples of it.\n");
    println!("| Program | {} |\n|---|{}", WAYS.join(" | "), "--:|".repeat(WAYS.len()));
    for (group, names) in GROUPS {
        let mut rows = Vec::new();
        for name in names.iter().filter(is_wanted) {
            let times = measure(&zx2rs, &roms, name);
            let ours = times[0].expect("our own time");
            rows.push(times.map(|time| Some(time? / ours)));
            print_row(name, &format!("{:.2} µs", ours * 1e6), &rows[rows.len() - 1]);
        }
        let mean = |way: usize| {
            let logs: Option<Vec<_>> = rows.iter().map(|row| Some(row[way]?.ln())).collect();
            logs.map(|logs| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
        };
        if !rows.is_empty() {
            print_row(&format!("**{group}**, geometric mean"), "", &std::array::from_fn(mean));
        }
    }
}

fn print_row(title: &str, time: &str, ratios: &Times) {
    let cells = ratios[1..].iter().map(|ratio| match ratio {
        Some(ratio) if *ratio < 10.0 => format!("{ratio:.2}"),
        Some(ratio) => format!("{ratio:.0}"),
        None => String::new(),
    });
    println!("| {title} | {time} | {} |", Vec::from_iter(cells).join(" | "));
}

fn measure(zx2rs: &Path, roms: &[Rom], name: &str) -> Times {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/speed/programs/{name}.bas"));
    let machine = if name == "zx81" { Machine::Zx81 } else { Machine::Spectrum48 };
    let play = |command: &mut Command, repetitions: u32| {
        let script = scratch.path().join("script");
        fs::write(&script, format!("input {repetitions}\n")).expect("a writable scratch folder");
        succeed(command.arg("--headless").arg("--script").arg(script));
    };
    let built = |zx2rs: &Path, file_name: &str, options: &[&str]| {
        let executable = scratch.path().join(file_name).with_extension(env::consts::EXE_EXTENSION);
        succeed(
            Command::new(zx2rs).arg("build").args(options).arg(&path).arg("-o").arg(&executable),
        );
        Timer::new(move |repetitions| play(&mut Command::new(&executable), repetitions))
    };
    let mut timers = [
        Some(built(zx2rs, "ours", &[])),
        env::var_os("ZX2RS_BASELINE").map(|baseline| built(baseline.as_ref(), "baseline", &[])),
        Some(built(zx2rs, "port", &["--style=port"])),
        plain::port(name)
            .map(|port| Timer::new(move |repetitions| (0..repetitions).for_each(|_| port()))),
        Some(Timer::new(|repetitions| {
            play(Command::new(zx2rs).args(["run", "--interpret"]).arg(&path), repetitions)
        })),
    ];
    for _ in 0..TURNS {
        timers.iter_mut().flatten().for_each(Timer::take_turn);
    }
    let listing = fs::read_to_string(&path).expect("a program");
    let once = listing.replace("INPUT r", "LET r=1").replace("INPUT R", "LET R=1");
    let rom = roms.iter().find(|rom| rom.machine == machine);
    let rom = rom.map(|rom| best_of(3, || assert!(rom.run(&once, 2000.0).is_some())));
    let [ours, baseline, port, plain, interpreted] =
        timers.map(|timer| Some(timer?.per_repetition()));
    [ours, baseline, port, plain, interpreted, rom]
}

/// Times work that repeats, leaving out what it takes to start.
struct Timer<'a> {
    run: Box<dyn Fn(u32) + 'a>,
    repetitions: u32,
    start: f64,
    whole: f64,
}

impl<'a> Timer<'a> {
    fn new(run: impl Fn(u32) + 'a) -> Self {
        let took = |repetitions| best_of(2, || run(repetitions));
        let start = took(1);
        let mut repetitions = 20;
        while repetitions < MOST_REPETITIONS && took(repetitions) - start < ROUND_SECONDS {
            repetitions *= 2;
        }
        Self { run: Box::new(run), repetitions, start, whole: f64::INFINITY }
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
