//! Runs a whole program on the real 48K ROM.

use crate::calculator::board::Board;
use crate::calculator::image;
use rustzx_z80::Z80;
use zx2rs_language::tape::{StoredVariable, decode_variables, read_tap};
use zx2rs_language::{Keyword, Machine};
use zx2rs_transpiler::{Options, convert};

/// Where the ROM is about to call its editor, and where it goes on once a line has been entered.
const BEFORE_EDITOR: u16 = 0x12B1;
const AFTER_EDITOR: u16 = 0x12B4;
const WAIT_FOR_KEY: u16 = 0x15D4;
const HALT: u8 = 0x76;

const VARS: u16 = 23_627;
const E_LINE: u16 = 23_641;
/// WORKSP, STKBOT and STKEND.
const ABOVE_E_LINE: [u16; 3] = [23_649, 23_651, 23_653];
const END_MARKER: u8 = 0x80;

/// What a run leaves.
pub struct Run {
    pub screen: Vec<u8>,
    pub variables: Vec<StoredVariable>,
    /// Without interrupts or contention, so a few percent short.
    pub seconds: f64,
}

/// A 48K that has just been switched on.
pub struct Spectrum {
    memory: Vec<u8>,
    registers: [u16; 2],
}

impl Spectrum {
    pub fn boot() -> Self {
        let (mut board, mut cpu) = (Board::new(&image::spectrum()), Z80::default());
        assert!(run_until_idle(&mut cpu, &mut board, 10.0), "the ROM did not start");
        let memory = [board.bytes(0, 0x8000), board.bytes(0x8000, 0x8000)].concat();
        Self { memory, registers: [cpu.regs.get_sp(), cpu.regs.get_iy()] }
    }

    /// RUNs a listing until it reports or wants a key. `None` if that takes too long.
    pub fn run(&self, listing: &str, max_seconds: f64) -> Option<Run> {
        let (mut board, mut cpu) = (Board::new(&self.memory), Z80::default());
        let (program, start) = (tokenise(listing), Machine::Spectrum48.program_start());
        let variables = start + program.len() as u16;
        let run = Keyword::Run.code(Machine::Spectrum48)?;
        board.store(start, &program);
        board.store(variables, &[END_MARKER, run, b'\r', END_MARKER]);
        board.store_word(VARS, variables);
        board.store_word(E_LINE, variables + 1);
        ABOVE_E_LINE.into_iter().for_each(|pointer| board.store_word(pointer, variables + 4));
        cpu.regs.set_sp(self.registers[0]);
        cpu.regs.set_iy(self.registers[1]);
        cpu.regs.set_pc(AFTER_EDITOR);
        run_until_idle(&mut cpu, &mut board, max_seconds).then(|| Run {
            screen: board.bytes(0x4000, 6912).to_vec(),
            variables: decode_variables(
                Machine::Spectrum48,
                board.bytes(variables, board.word(E_LINE) - variables),
            ),
            seconds: board.cycles as f64 / Machine::Spectrum48.hertz() as f64,
        })
    }
}

fn tokenise(listing: &str) -> Vec<u8> {
    let options = Options::new().machine(Machine::Spectrum48);
    let tape = convert("test.bas", listing.as_bytes(), &options, "test.tap")
        .unwrap_or_else(|errors| panic!("{errors}"));
    read_tap(tape.bytes()).expect("a tape that was just written").swap_remove(1).payload
}

fn run_until_idle(cpu: &mut Z80, board: &mut Board, max_seconds: f64) -> bool {
    let limit = (max_seconds * Machine::Spectrum48.hertz() as f64) as u64;
    while board.cycles < limit {
        match cpu.regs.get_pc() {
            BEFORE_EDITOR | WAIT_FOR_KEY => return true,
            // The board has no interrupts to wait for.
            pc if board.bytes(pc, 1) == [HALT] => {
                cpu.regs.set_pc(pc + 1);
            }
            _ => cpu.emulate(board),
        }
    }
    false
}
