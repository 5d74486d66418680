//! The calculator's stack, on which the ROM's routines take and leave numbers.

use super::processor::{Processor, Stop};
use crate::machine::board::Byte;
use zx2rs_language::Report;
use zx2rs_language::number::Number;

const ENTRY_SIZE: u16 = 5;

impl Processor<'_> {
    pub fn push_number(&mut self, number: Number) {
        self.push_entry(number.to_bytes());
    }

    pub fn pop_number(&mut self) -> Number {
        Number::from_bytes(self.pop_entry())
    }

    /// The top two numbers as whole ones within ±255, the lower first.
    pub fn pop_offsets(&mut self) -> Result<[i16; 2], Stop> {
        let upper = self.pop_offset()?;
        Ok([self.pop_offset()?, upper])
    }

    pub fn stack_a(&mut self) -> Result<(), Stop> {
        self.stack_whole(self.a().into())
    }

    pub fn stack_bc(&mut self) -> Result<(), Stop> {
        self.stack_whole(self.cpu.regs.get_bc())
    }

    /// Leaves HL at the new entry and DE after it.
    pub fn stack_whole(&mut self, value: u16) -> Result<(), Stop> {
        let (start, iy) = (self.get(self.rom().stack_end), self.rom().registers.iy);
        self.push_number(Number::whole(value.into()));
        self.set_carry(false);
        let regs = self.regs();
        regs.set_hl(start);
        regs.set_de(start.wrapping_add(ENTRY_SIZE));
        regs.set_iy(iy);
        Ok(())
    }

    /// Stacks A, E, D, C and B.
    pub fn stack_registers(&mut self) -> Result<(), Stop> {
        let ([b, c], [d, e]) = (self.bc(), self.regs().get_de().to_be_bytes());
        self.push_entry([self.a(), e, d, c, b]);
        let end = self.get(self.rom().stack_end);
        self.regs().set_hl(end);
        Ok(())
    }

    pub fn unstack_registers(&mut self) -> Result<(), Stop> {
        let [a, e, d, c, b] = self.pop_entry();
        let end = self.get(self.rom().stack_end);
        let regs = self.regs();
        regs.set_acc(a);
        regs.set_de(u16::from_be_bytes([d, e]));
        regs.set_bc(u16::from_be_bytes([b, c]));
        regs.set_hl(end);
        Ok(())
    }

    /// Rounds the top number into BC and A. Carry says that it is above `largest`, and zero that it
    /// is not negative.
    pub fn unstack_size(&mut self, largest: u16) -> Result<(), Stop> {
        let number = self.pop_number();
        let whole = number.rounded().unwrap_or(i32::MAX);
        self.set_carry(whole.unsigned_abs() > largest.into());
        self.set_zero(whole >= 0);
        self.set_whole(whole.unsigned_abs() as u16);
        Ok(())
    }

    /// Rounds the top number into BC and A, or gives report B.
    pub fn unstack_whole(&mut self, largest: u16) -> Result<(), Stop> {
        let whole = self.pop_number().to_u16()?;
        if whole > largest {
            return Err(Report::IntegerOutOfRange.into());
        }
        self.set_carry(false);
        self.set_zero(true);
        self.set_whole(whole);
        Ok(())
    }

    /// The size of the top number in A, and its sign in C.
    pub fn unstack_offset(&mut self) -> Result<(), Stop> {
        let offset = self.pop_offset()?;
        self.regs().set_acc(offset.unsigned_abs() as u8);
        self.regs().set_bc(sign(offset).into());
        Ok(())
    }

    /// The sizes of the top two numbers in B and C, and their signs in D and E.
    pub fn unstack_offsets(&mut self) -> Result<(), Stop> {
        let offsets = self.pop_offsets()?;
        self.regs().set_bc(u16::from_le_bytes(offsets.map(|offset| offset.unsigned_abs() as u8)));
        self.regs().set_de(u16::from_le_bytes(offsets.map(sign)));
        Ok(())
    }

    fn pop_offset(&mut self) -> Result<i16, Stop> {
        match self.pop_number().rounded()? {
            offset @ -255..=255 => Ok(offset as i16),
            _ => Err(Report::IntegerOutOfRange.into()),
        }
    }

    fn set_whole(&mut self, whole: u16) {
        let end = self.get(self.rom().stack_end);
        let regs = self.regs();
        regs.set_bc(whole);
        regs.set_acc(whole as u8);
        regs.set_de(end);
        regs.set_hl(end.wrapping_sub(ENTRY_SIZE));
    }

    pub fn push_entry(&mut self, bytes: [u8; 5]) {
        let pointer = self.rom().stack_end;
        let start = self.get(pointer);
        let end = self.board().hardware.memory.store(start, &bytes);
        self.set(pointer, end);
    }

    pub fn pop_entry(&mut self) -> [u8; 5] {
        let pointer = self.rom().stack_end;
        let start = self.get(pointer).wrapping_sub(ENTRY_SIZE);
        self.set(pointer, start);
        std::array::from_fn(|offset| self.get(Byte(start.wrapping_add(offset as u16))))
    }
}

fn sign(offset: i16) -> u8 {
    if offset < 0 { u8::MAX } else { 1 }
}
