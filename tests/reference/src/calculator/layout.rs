//! The addresses and operation codes of each ROM.

use std::ops::Range;

use zx2rs_language::Machine;

use super::Operation;

pub struct Layout {
    /// What IY points at.
    pub variables: u16,
    pub character_address: u16,
    pub stack_end: u16,
    pub memories_pointer: u16,
    pub memories: u16,
    pub ram_top: u16,
    pub seed: u16,
    pub read: u16,
    pub print: u16,
    pub write_character: u16,
    pub round: u16,
    pub test_limit: u16,
    pub random: Range<u16>,
    pub end_code: u8,
    negate_code: u8,
    not_code: u8,
}

const SPECTRUM: Layout = Layout {
    variables: 23_610,
    character_address: 23_645,
    stack_end: 23_653,
    memories_pointer: 23_656,
    memories: 23_698,
    ram_top: 23_730,
    seed: 23_670,
    read: 0x2C9B,
    print: 0x2DE3,
    write_character: 0x15F2,
    round: 0x2DA2,
    test_limit: 0x1DDA,
    random: 0x25FD..0x2625,
    end_code: 0x38,
    negate_code: 0x1B,
    not_code: 0x30,
};

const TS2068: Layout = Layout {
    read: 0x3059,
    print: 0x31A1,
    write_character: 0x11ED,
    round: 0x3160,
    test_limit: 0x1D84,
    random: 0x29BB..0x29E3,
    ..SPECTRUM
};

const ZX81: Layout = Layout {
    variables: 16_384,
    character_address: 16_406,
    stack_end: 16_412,
    memories_pointer: 16_415,
    memories: 16_477,
    ram_top: 16_388,
    seed: 16_434,
    read: 0x14D9,
    print: 0x15DB,
    write_character: 0x07F1,
    round: 0x158A,
    test_limit: 0x0E5A,
    random: 0x0F62..0x0F8A,
    end_code: 0x34,
    negate_code: 0x18,
    not_code: 0x2C,
};

impl Layout {
    pub fn of(machine: Machine) -> &'static Self {
        match machine {
            Machine::Spectrum48 | Machine::Spectrum128 => &SPECTRUM,
            Machine::Ts2068 => &TS2068,
            Machine::Zx81 => &ZX81,
        }
    }

    /// `Operation` lists the binary operations, and then the functions, in the order of their codes.
    pub fn code_of(&self, operation: Operation) -> u8 {
        const SUBTRACT_CODE: u8 = 3;
        let sin_code = self.negate_code + 4;
        match operation as u8 {
            _ if operation == Operation::Negate => self.negate_code,
            _ if operation == Operation::Not => self.not_code,
            binary if binary <= Operation::Add as u8 => SUBTRACT_CODE + binary,
            function => sin_code + (function - Operation::Sin as u8),
        }
    }
}
