//! 64K of memory and a cycle count, with no devices, interrupts or contention.

use rustzx_z80::Z80Bus;

const RAM_START: u16 = 0x4000;

pub struct Board {
    memory: Box<[u8; 0x1_0000]>,
    pub cycles: u64,
}

impl Board {
    pub fn new(rom: &[u8]) -> Self {
        let mut board = Self { memory: Box::new([0; 0x1_0000]), cycles: 0 };
        board.store(0, rom);
        board
    }

    pub fn bytes(&self, address: u16, length: u16) -> &[u8] {
        &self.memory[address.into()..][..length.into()]
    }

    pub fn word(&self, address: u16) -> u16 {
        let bytes = self.bytes(address, 2);
        u16::from_le_bytes([bytes[0], bytes[1]])
    }

    pub fn store(&mut self, address: u16, bytes: &[u8]) {
        self.memory[address.into()..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn store_word(&mut self, address: u16, word: u16) {
        self.store(address, &word.to_le_bytes());
    }
}

impl Z80Bus for Board {
    fn read_internal(&mut self, address: u16) -> u8 {
        self.memory[address as usize]
    }

    fn write_internal(&mut self, address: u16, byte: u8) {
        if address >= RAM_START {
            self.memory[address as usize] = byte;
        }
    }

    fn wait_mreq(&mut self, _: u16, cycles: usize) {
        self.cycles += cycles as u64;
    }

    fn wait_no_mreq(&mut self, _: u16, cycles: usize) {
        self.cycles += cycles as u64;
    }

    fn wait_loop(&mut self, _: u16, cycles: usize) {
        self.cycles += cycles as u64;
    }

    fn wait_internal(&mut self, cycles: usize) {
        self.cycles += cycles as u64;
    }

    fn read_io(&mut self, _: u16) -> u8 {
        0xFF
    }

    fn write_io(&mut self, _: u16, _: u8) {}

    fn read_interrupt(&mut self) -> u8 {
        0xFF
    }

    fn reti(&mut self) {}

    fn halt(&mut self, _: bool) {}

    fn int_active(&self) -> bool {
        false
    }

    fn nmi_active(&self) -> bool {
        false
    }

    fn pc_callback(&mut self, _: u16) {}
}
