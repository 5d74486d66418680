//! `run` of a snapshot, made here from the memory that a program finds around it.

use crate::folder::{Finished, Folder};

const P_RAMT: usize = 23732;
const RAM_START: usize = 0x4000;
const SNA_REGISTERS: usize = 27;
/// The length and flag of the header and of the data block, the header, and its checksum.
const TAP_PREAMBLE: usize = 3 + 17 + 1 + 3;

/// Saves all of RAM the first time, and prints a byte of it each time after.
const LISTING: &str = "10 IF PEEK 40000 THEN PRINT PEEK 40000: STOP
20 POKE 40000,77: SAVE \"ram\" CODE 16384,49152
";

fn ram(folder: &Folder) -> Vec<u8> {
    folder.zx2rs("run save.bas --headless --script keys --saves saves").succeeded();
    std::fs::read(folder.path("saves/ram.tap")).unwrap()[TAP_PREAMBLE..][..3 * RAM_START].to_vec()
}

fn run(change: impl Fn(&mut [u8])) -> Finished {
    let folder = Folder::with(&[("save.bas", LISTING), ("keys", "key ENTER\n")]);
    let mut ram = ram(&folder);
    change(&mut ram);
    folder.write("game.sna", [vec![0; SNA_REGISTERS], ram].concat());
    folder.zx2rs("run game.sna --headless")
}

#[test]
fn a_snapshot_runs_with_its_memory() {
    assert_eq!(run(|_| {}).succeeded().first_line(), "77");
}

#[test]
fn a_snapshot_in_which_run_fails_gives_the_report() {
    let screen = run(|ram| ram[P_RAMT - RAM_START..][..2].fill(0)).with_status(1).stdout;
    assert!(screen.contains("M RAMTOP no good, 0:1"), "{screen}");
}
