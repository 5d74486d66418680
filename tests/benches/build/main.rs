//! Times the wait for a program against Cargo's rebuild of an edited hello-world crate, and how the
//! wait grows with the listing.
//!
//! `cargo bench -p zx2rs-tests --bench build [LISTING]`

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use zx2rs_tests::measure::{best_of, optimised_command, succeed};

mod tenfold;

const SHORT: &str = "10 FOR i=1 TO 9: PRINT i,i*i: NEXT i\n";
const ROUNDS: usize = 5;

struct Workshop {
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
    let workshop = Workshop { zx2rs: optimised_command(), scratch, edits: Cell::new(0) };
    let run = ["run", "--headless"];

    let hello = workshop.rebuild_hello_world();
    workshop.edit_then(1, &run, SHORT);
    println!("| Work | Seconds | Hello-world rebuilds |\n|---|--:|--:|");
    for (work, seconds) in [
        ("Cargo rebuilds an edited hello-world", hello),
        ("`run` of an edited short listing", workshop.edit_then(ROUNDS, &run, SHORT)),
        ("`run` of the edited long listing", workshop.edit_then(ROUNDS, &run, &long)),
        ("`run` of it unchanged", best_of(ROUNDS, || workshop.zx2rs(&run))),
        ("Transpiling it", workshop.edit_then(ROUNDS, &[], &long)),
    ] {
        println!("| {work} | {seconds:.3} | {:.2} |", seconds / hello);
    }

    let tenfold = tenfold::listing(&long);
    println!("\n| Work | Long listing | Ten times as long | Ratio |\n|---|--:|--:|--:|");
    for (work, arguments, rounds) in
        [("Transpiling", &[][..], ROUNDS), ("`run`", &run, 2), ("`build`", &["build"], 1)]
    {
        let [once, ten] = [&long, &tenfold].map(|text| workshop.edit_then(rounds, arguments, text));
        println!("| {work} | {once:.3} s | {ten:.3} s | {:.1} |", ten / once);
    }
}

impl Workshop {
    fn rebuild_hello_world(&self) -> f64 {
        let folder = self.scratch.path().join("hello");
        succeed(Command::new(env!("CARGO")).args(["new", "--vcs=none"]).arg(&folder));
        best_of(1 + ROUNDS, || {
            let source = format!("fn main() {{ println!(\"Hello {}\"); }}", self.next_edit());
            fs::write(folder.join("src/main.rs"), source).expect("a writable scratch folder");
            let mut cargo = Command::new(env!("CARGO"));
            succeed(cargo.current_dir(&folder).args(["build", "--target-dir=target"]));
        })
    }

    /// Times a command on a listing that no cache has seen.
    fn edit_then(&self, rounds: usize, arguments: &[&str], listing: &str) -> f64 {
        best_of(rounds, || {
            let edited = format!("{}: REM {}\n", listing.trim_end(), self.next_edit());
            fs::write(self.scratch.path().join("program.bas"), edited)
                .expect("a writable scratch folder");
            self.zx2rs(arguments);
        })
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
