//! Calls the arithmetic of a real ROM on an emulated Z80.

pub(crate) mod board;
pub mod image;
mod layout;
pub mod operands;

use rustzx_z80::Z80;
use zx2rs_language::{Machine, charset};

use board::Board;
use layout::Layout;

/// A number as it lies in memory.
pub type Bytes = [u8; 5];

/// What a routine gave, or the number of the report that it raised.
pub type Outcome<T> = Result<T, u8>;

const STUB: u16 = 0x8000;
const TEXT: u16 = 0x8100;
const MEMORIES: u16 = 0x8200;
const CALCULATOR_STACK: u16 = 0x8300;
const MACHINE_STACK: u16 = 0xF000;
const RETURN: u16 = 0xFF00;
const ERROR_RESTART: u16 = 8;
const CYCLE_LIMIT: u64 = 50_000_000;

/// An operation of the calculator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Subtract,
    Multiply,
    Divide,
    Power,
    Or,
    And,
    AtMost,
    AtLeast,
    Differs,
    Above,
    Below,
    Equals,
    Add,
    Negate,
    Sin,
    Cos,
    Tan,
    Asn,
    Acs,
    Atn,
    Ln,
    Exp,
    Int,
    Sqr,
    Sgn,
    Abs,
    Not,
}

/// One machine's ROM, ready to be called.
pub struct Calculator {
    machine: Machine,
    layout: &'static Layout,
    board: Board,
    cpu: Z80,
    printed: Vec<u8>,
}

impl Calculator {
    /// The 48K, and also the TS2068 and the ZX81 if `ZX2RS_ROMS` names a folder with their ROMs.
    pub fn available() -> Vec<Self> {
        let calculator = |(machine, rom): (Machine, Vec<u8>)| Self {
            machine,
            layout: Layout::of(machine),
            board: Board::new(machine, &rom),
            cpu: Z80::default(),
            printed: Vec::new(),
        };
        image::available().into_iter().map(calculator).collect()
    }

    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// The T-states that the last call took, without those of writing characters.
    pub fn cycles(&self) -> u64 {
        self.board.cycles
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Bytes]) -> Outcome<Bytes> {
        const CALCULATE: u8 = 0xEF;
        const RET: u8 = 0xC9;
        let code = self.layout.code_of(operation);
        self.board.store(STUB, &[CALCULATE, code, self.layout.end_code, RET]);
        // The comparisons share one routine, which tells them apart by B.
        self.cpu.regs.set_bc(u16::from(code) << 8);
        self.call(STUB, RETURN, operands)?;
        Ok(self.top())
    }

    /// The number stored for ASCII digits in a typed line.
    pub fn read(&mut self, digits: &str) -> Outcome<Bytes> {
        let line = format!("{digits})");
        self.read_codes(charset::encode(self.machine, &line).collect())
    }

    /// The number stored for the digits after BIN.
    pub fn read_binary(&mut self, digits: &str) -> Outcome<Bytes> {
        const BIN: u8 = 0xC4;
        self.read_codes([&[BIN], digits.as_bytes(), b")"].concat())
    }

    /// What PRINT shows, and what it leaves on the calculator stack.
    pub fn print(&mut self, number: Bytes) -> Outcome<(String, Vec<Bytes>)> {
        self.call(self.layout.print, RETURN, &[number])?;
        Ok((charset::decode(self.machine, &self.printed), self.stack()))
    }

    /// Whether the number rounds to a negative one, and to what magnitude, if that fits in BC.
    pub fn round(&mut self, number: Bytes) -> Outcome<Option<(bool, u16)>> {
        self.call(self.layout.round, RETURN, &[number])?;
        Ok((!self.carry()).then(|| (!self.zero(), self.cpu.regs.get_bc())))
    }

    /// Whether a FOR loop is over.
    pub fn passes_limit(&mut self, value: Bytes, limit: Bytes, step: Bytes) -> Outcome<bool> {
        self.board.store(MEMORIES, [value, limit, step].as_flattened());
        self.call(self.layout.test_limit, RETURN, &[])?;
        Ok(self.carry())
    }

    /// The next seed, and the value of RND.
    pub fn random(&mut self, seed: u16) -> Outcome<(u16, Bytes)> {
        self.board.store_word(self.layout.seed, seed);
        self.call(self.layout.random.start, self.layout.random.end, &[])?;
        Ok((self.board.word(self.layout.seed), self.top()))
    }

    fn read_codes(&mut self, codes: Vec<u8>) -> Outcome<Bytes> {
        self.board.store(TEXT, &codes);
        self.board.store_word(self.layout.character_address, TEXT);
        self.cpu.regs.set_acc(codes[0]);
        self.call(self.layout.read, RETURN, &[])?;
        Ok(self.top())
    }

    fn call(&mut self, start: u16, end: u16, operands: &[Bytes]) -> Outcome<()> {
        let layout = self.layout;
        self.board.store(CALCULATOR_STACK, operands.as_flattened());
        self.board.store_word(layout.stack_end, CALCULATOR_STACK + 5 * operands.len() as u16);
        self.board.store_word(layout.memories_pointer, self.memories_for(start));
        self.board.store_word(layout.ram_top, RETURN);
        self.board.store_word(MACHINE_STACK, RETURN);
        self.board.cycles = 0;
        self.printed.clear();
        self.cpu.regs.set_sp(MACHINE_STACK);
        self.cpu.regs.set_iy(layout.variables);
        self.cpu.regs.set_pc(start);
        loop {
            assert!(self.board.cycles < CYCLE_LIMIT, "the ROM did not return");
            match self.cpu.regs.get_pc() {
                address if address == end => return Ok(()),
                address if address == layout.write_character => {
                    self.printed.push(self.cpu.regs.get_acc());
                    self.cpu.pop_pc_from_stack(&mut self.board);
                }
                ERROR_RESTART => {
                    let code_address = self.board.word(self.cpu.regs.get_sp());
                    return Err(self.board.bytes(code_address, 1)[0] + 1);
                }
                _ => self.cpu.emulate(&mut self.board),
            }
        }
    }

    /// NEXT points the calculator's memories at the loop variable.
    fn memories_for(&self, routine: u16) -> u16 {
        if routine == self.layout.test_limit { MEMORIES } else { self.layout.memories }
    }

    fn stack(&self) -> Vec<Bytes> {
        let length = self.board.word(self.layout.stack_end) - CALCULATOR_STACK;
        self.board.bytes(CALCULATOR_STACK, length).as_chunks().0.to_vec()
    }

    fn top(&self) -> Bytes {
        self.stack().pop().expect("the routine leaves a result")
    }

    fn carry(&self) -> bool {
        self.cpu.regs.get_flags() & 0x01 != 0
    }

    fn zero(&self) -> bool {
        self.cpu.regs.get_flags() & 0x40 != 0
    }
}
