//! `run` and `build`.

use crate::folder::{Folder, HELLO, finish};
use std::{fs, thread};

#[test]
fn options_reach_the_program_from_either_side_of_its_name() {
    let listing = "10 INPUT a$: PRINT a$;\" \";PEEK 23670\n";
    let folder = Folder::with(&[("ask.bas", listing), ("keys", "input Ann\n")]);
    let run = folder.zx2rs("run --seed 7 --script=keys ask.bas --machine 48k --headless --scr out");
    assert_eq!(run.succeeded().first_line(), "Ann 7");
    assert_eq!(fs::read(folder.path("out")).unwrap().len(), 6912);
}

#[test]
fn the_program_has_standard_input_and_sets_the_status() {
    let listing = "10 INPUT n: PRINT 6/n\n20 IF n<0 THEN GO TO 20\n";
    let folder = Folder::with(&[("divide.bas", listing)]);
    let run = |input| finish(&mut folder.command("run divide.bas --text --max-seconds 5"), input);
    assert_eq!(run("2\n").succeeded().stdout.lines().last(), Some("3"));
    run("0\n").with_status(1);
    run("-1\n").with_status(3);
}

#[test]
fn a_program_cannot_write_over_its_source() {
    let folder = Folder::with(&[("hello.bas", HELLO)]);
    folder.zx2rs("run hello.bas --headless --scr hello.bas").with_status(2);
    assert_eq!(folder.read("hello.bas"), HELLO);
}

#[test]
fn help_shows_both_kinds_of_option() {
    let help = Folder::with(&[]).zx2rs("run --help").succeeded().stdout;
    for option in ["--release", "--machine", "--headless", "--script", "--max-seconds"] {
        assert!(help.contains(option), "{help}");
    }
}

#[test]
fn only_an_edited_program_is_compiled_again() {
    let folder = Folder::with(&[("hello.bas", HELLO)]);
    folder.zx2rs("run hello.bas --headless").succeeded();
    // rustc refuses to start with this setting.
    let run_without_rustc = || {
        let mut command = folder.command("run hello.bas --headless");
        finish(command.env("RUST_MIN_STACK", "none"), "")
    };
    let again = run_without_rustc().succeeded();
    assert_eq!((again.first_line(), &*again.stderr), ("HELLO", ""));

    folder.write("hello.bas", format!("10 PRINT \"EDITED\": REM {}\n", folder.unique_word()));
    run_without_rustc().with_status(2);
    assert_eq!(folder.zx2rs("run hello.bas --headless").succeeded().first_line(), "EDITED");
}

#[test]
fn many_runs_at_once_each_get_their_own_program() {
    let folder = Folder::with(&[]);
    let unique = folder.unique_word();
    for number in 0..2 {
        folder.write(&format!("{number}.bas"), format!("10 PRINT \"{unique} {number}\"\n"));
    }
    thread::scope(|scope| {
        for number in [0, 1, 0, 1] {
            let (folder, unique) = (&folder, &unique);
            scope.spawn(move || {
                let run = folder.zx2rs(&format!("run {number}.bas --headless")).succeeded();
                assert_eq!(run.first_line(), format!("{unique} {number}"));
            });
        }
    });
}

#[test]
fn without_cargo_run_interprets_and_says_so() {
    let folder = Folder::with(&[("a.bas", "10 PRINT 6*7")]);
    for (option, is_told) in [("", true), (" --interpret", false)] {
        let mut run = folder.command(&format!("run a.bas --headless --summary s.json{option}"));
        let output = finish(run.env("PATH", folder.path("")).env_remove("CARGO"), "").succeeded();
        assert_eq!(output.stdout.lines().next(), Some("42"));
        assert_eq!(
            output.stderr.contains("Cargo was not found, so the program is interpreted"),
            is_told
        );
        let summary: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.path("s.json")).unwrap()).unwrap();
        assert!(summary["interpreted"].as_f64() > Some(0.0), "{summary}");
    }
}

#[test]
fn an_interpreted_run_spares_its_own_listing() {
    let folder = Folder::with(&[("a.txt", HELLO)]);
    folder.zx2rs("run a.txt --interpret --headless --summary a.txt").with_status(2);
    assert_eq!(std::fs::read_to_string(folder.path("a.txt")).unwrap(), HELLO);
}

#[test]
fn a_program_that_was_not_compiled_in_loads_and_merges_from_the_save_folder() {
    let folder = Folder::with(&[
        (
            "other.bas",
            "10 SAVE \"other\" LINE 20: STOP\n20 LET fresh=7: PRINT \"other\";fresh: RETURN",
        ),
        ("load.bas", "10 LOAD \"other\""),
        ("merge.bas", "1 MERGE \"other\": GO SUB 20: PRINT VAL (\"fre\"+\"sh\"): STOP"),
        ("enter", "key ENTER"),
    ]);
    folder.zx2rs("run other.bas --interpret --headless --saves saves --script enter").succeeded();
    let screen = |program| folder.zx2rs(&format!("run {program} --headless --saves saves")).stdout;
    assert!(screen("load.bas").contains("other7\n"));
    assert!(screen("merge.bas").contains("other7\n7\n"));
}

#[test]
fn missing_tools_come_with_a_remedy() {
    let folder = Folder::with(&[("a.bas", HELLO)]);
    let mut build = folder.command("build a.bas");
    let stderr =
        finish(build.env("PATH", folder.path("")).env_remove("CARGO"), "").with_status(2).stderr;
    assert!(stderr.contains("Cargo is needed; install Rust from https://rustup.rs"), "{stderr}");
    folder
        .zx2rs("build a.bas --target z80")
        .refused("unknown target \"z80\"; `rustc --print target-list` shows them all");
    folder.zx2rs("build a.bas --target sparcv9-sun-solaris").refused(
        "Rust's sparcv9-sun-solaris target is not installed; \
         add it with `rustup target add sparcv9-sun-solaris`",
    );
    assert_eq!(folder.names(), ["a.bas"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: optimises the whole runtime"]
fn build_makes_one_small_executable_that_needs_only_libc() {
    use std::process::Command;
    let folder = Folder::with(&[("hello.bas", HELLO)]);
    folder.zx2rs("build hello.bas").succeeded();
    // An earlier build is not in the way.
    folder.zx2rs("build hello.bas").succeeded();
    assert_eq!(folder.names(), ["hello", "hello.bas"]);

    let path = folder.path("hello");
    let run = |option| finish(Command::new(&path).arg(option).env_clear(), "").succeeded();
    assert_eq!(run("--headless").first_line(), "HELLO");
    assert!(run("--help").stdout.contains("--speed"));
    assert!(path.metadata().unwrap().len() < 4_500_000);

    let libraries = finish(Command::new("ldd").arg(&path), "").succeeded().stdout;
    let of_libc = ["vdso", "ld-linux", "libc.so", "libm.so", "libdl.so", "libpthread.so"];
    assert!(
        libraries.lines().all(|line| of_libc.iter().any(|name| line.contains(name))),
        "{libraries}"
    );

    folder.write("peek.bas", "10 PRINT PEEK 1000");
    folder.write("48.rom", [77; 0x4000]);
    folder.zx2rs("build peek.bas --rom 48.rom").succeeded();
    std::fs::remove_file(folder.path("48.rom")).unwrap();
    assert_eq!(
        finish(Command::new(folder.path("peek")).arg("--text"), "").succeeded().first_line(),
        "77"
    );

    let released = folder.zx2rs("run --release hello.bas --headless").succeeded();
    assert_eq!((released.first_line(), &*released.stderr), ("HELLO", ""));
}
