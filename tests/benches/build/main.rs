//! Times the wait for a program against Cargo's rebuild of an edited hello-world crate, and how the
//! wait grows with the listing.
//!
//! `cargo bench -p zx2rs-tests --bench build [LISTING]`

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use zx2rs_reference::measure::{best_of, optimised_command, succeed};

mod tenfold;

const SHORT: &str = "10 FOR i=1 TO 9: PRINT i,i*i: NEXT i\n";
const ROUNDS: usize = 15;
const BUILD_ROUNDS: usize = 5;

/// A name for a table, and the work to time.
type Job<'a> = (&'a str, &'a dyn Fn());

struct Bench {
    zx2rs: PathBuf,
    scratch: tempfile::TempDir,
    edits: Cell<u32>,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let named = env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let path = root.join(named.as_deref().unwrap_or("examples/word-games.bas"));
    let long = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let bench = Bench { zx2rs: optimised_command(), scratch, edits: Cell::new(0) };
    let run = ["run", "--headless"];

    succeed(Command::new(env!("CARGO")).args(["new", "--vcs=none"]).arg(bench.hello_world()));
    let hello: Job = ("Cargo rebuilds an edited hello-world", &|| bench.rebuild_hello_world());
    print_table(
        ROUNDS,
        [
            hello,
            ("`run` of an edited short listing", &|| bench.edit_then(&run, SHORT)),
            ("Transpiling the long listing", &|| bench.edit_then(&[], &long)),
            ("`run` of it, edited", &|| bench.edit_then(&run, &long)),
            ("`run` of it, unchanged", &|| bench.zx2rs(&run)),
            ("`run --interpret` of it, to its first wait for a key", &|| {
                bench.edit_then(&["run", "--interpret", "--headless"], &long)
            }),
        ],
    );
    print_table(
        BUILD_ROUNDS,
        [
            hello,
            ("`build` of the short listing", &|| bench.edit_then(&["build"], SHORT)),
            ("`build` of the long one", &|| bench.edit_then(&["build"], &long)),
            ("`build --web` of the short one", &|| bench.edit_then(&["build", "--web"], SHORT)),
            ("`build --web` of the long one", &|| bench.edit_then(&["build", "--web"], &long)),
        ],
    );

    let tenfold = tenfold::listing(&long);
    println!("| Work | Long listing | Ten times as long | Ratio |\n|---|--:|--:|--:|");
    for (work, arguments, rounds) in
        [("Transpiling", &[][..], ROUNDS), ("`run`", &run, 3), ("`build`", &["build"], 1)]
    {
        let [once, ten] = best_in_turns(
            rounds,
            [&|| bench.edit_then(arguments, &long), &|| bench.edit_then(arguments, &tenfold)],
        );
        println!("| {work} | {once:.3} s | {ten:.3} s | {:.1} |", ten / once);
    }
}

/// Gives each job's time as a multiple of the first's.
fn print_table<const JOBS: usize>(rounds: usize, jobs: [Job<'_>; JOBS]) {
    let times = best_in_turns(rounds, jobs.map(|(_, work)| work));
    println!("| Work | Seconds | Hello-world rebuilds |\n|---|--:|--:|");
    for ((name, _), seconds) in jobs.into_iter().zip(times) {
        println!("| {name} | {seconds:.3} | {:.2} |", seconds / times[0]);
    }
    println!();
}

/// The shortest time of each job. They take turns, so that a busy spell on the machine slows each.
fn best_in_turns<const JOBS: usize>(rounds: usize, jobs: [&dyn Fn(); JOBS]) -> [f64; JOBS] {
    let mut times = [f64::INFINITY; JOBS];
    for _ in 0..rounds {
        times.iter_mut().zip(jobs).for_each(|(time, job)| *time = time.min(best_of(1, job)));
    }
    times
}

impl Bench {
    fn hello_world(&self) -> PathBuf {
        self.scratch.path().join("hello")
    }

    fn rebuild_hello_world(&self) {
        let source = format!("fn main() {{ println!(\"Hello {}\"); }}", self.next_edit());
        fs::write(self.hello_world().join("src/main.rs"), source)
            .expect("a writable scratch folder");
        let mut cargo = Command::new(env!("CARGO"));
        succeed(cargo.current_dir(self.hello_world()).args(["build", "--target-dir=target"]));
    }

    /// Gives a command a listing that no cache has seen.
    fn edit_then(&self, arguments: &[&str], listing: &str) {
        let edited = format!("{}: REM {}\n", listing.trim_end(), self.next_edit());
        fs::write(self.scratch.path().join("program.bas"), edited)
            .expect("a writable scratch folder");
        self.zx2rs(arguments);
    }

    fn zx2rs(&self, arguments: &[&str]) {
        let mut command = Command::new(&self.zx2rs);
        command.current_dir(&self.scratch).env("ZX2RS_CACHE", self.scratch.path().join("cache"));
        succeed(command.args(arguments).arg("program.bas"));
    }

    fn next_edit(&self) -> u32 {
        self.edits.replace(self.edits.get() + 1)
    }
}
