//! The registers, the stack and memory, as the runtime's routines reach them.

use super::processor::{Processor, Stop};
use super::rom::Rom;
use crate::machine::board::{Board, Byte, Variable, Word};
use rustzx_z80::{FLAG_CARRY, FLAG_ZERO, Regs, Z80Bus};

impl Processor<'_> {
    pub fn rom(&self) -> &'static Rom {
        self.bus.rom
    }

    pub fn regs(&mut self) -> &mut Regs {
        &mut self.cpu.regs
    }

    pub fn board(&mut self) -> &mut Board {
        self.bus.board
    }

    pub fn a(&self) -> u8 {
        self.cpu.regs.get_acc()
    }

    /// B and C.
    pub fn bc(&self) -> [u8; 2] {
        self.cpu.regs.get_bc().to_be_bytes()
    }

    pub fn get<V: Variable>(&self, variable: V) -> V::Value {
        self.bus.board.get(variable)
    }

    pub fn set<V: Variable>(&mut self, variable: V, value: V::Value) {
        self.bus.board.set(variable, value);
    }

    /// Reads as the processor does, wherever the address leads.
    pub fn read(&mut self, Byte(address): Byte) -> u8 {
        self.bus.read_internal(address)
    }

    pub fn read_word(&mut self, Word(address): Word) -> u16 {
        u16::from_le_bytes([address, address.wrapping_add(1)].map(|at| self.read(Byte(at))))
    }

    pub fn push(&mut self, value: u16) {
        for byte in value.to_be_bytes() {
            let address = self.regs().dec_sp();
            self.bus.write_internal(address, byte);
        }
    }

    pub fn pop(&mut self) -> u16 {
        let stack = self.regs().get_sp();
        self.regs().set_sp(stack.wrapping_add(2));
        self.read_word(Word(stack))
    }

    pub fn ret(&mut self) {
        let address = self.pop();
        self.regs().set_pc(address);
    }

    /// The BC bytes at DE, with the registers as a loop over them leaves them.
    pub fn take_string(&mut self) -> Vec<u8> {
        let (start, length) = (self.regs().get_de(), self.regs().get_bc());
        self.regs().set_de(start.wrapping_add(length));
        self.regs().set_bc(u16::MAX);
        self.regs().set_acc(0);
        self.set_zero(true);
        (0..length).map(|offset| self.read(Byte(start.wrapping_add(offset)))).collect()
    }

    /// JP (HL).
    pub fn jump_to_hl(&mut self) -> Result<(), Stop> {
        self.push(self.cpu.regs.get_hl());
        Ok(())
    }

    pub fn set_carry(&mut self, is_set: bool) {
        self.set_flag(FLAG_CARRY, is_set);
    }

    pub fn set_zero(&mut self, is_set: bool) {
        self.set_flag(FLAG_ZERO, is_set);
    }

    pub fn enable_interrupts(&mut self, enabled: bool) {
        self.regs().set_iff1(enabled);
        self.regs().set_iff2(enabled);
    }

    fn set_flag(&mut self, flag: u8, is_set: bool) {
        let others = self.regs().get_flags() & !flag;
        self.regs().set_flags(if is_set { others | flag } else { others });
    }
}
