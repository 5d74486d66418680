//! Counts the memory that the machine would be using, for report 4.

use crate::value::OUT_OF_MEMORY;
use std::cell::Cell;
use zx2rs_language::{Halt, Machine};

/// When a variable was made, counted in the bytes of all that had been made by then. The machine
/// keeps its variables in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Age(u64);

impl Age {
    pub const UNBORN: Self = Self(0);
}

pub(crate) struct Ledger {
    /// The bytes between VARS and RAMTOP.
    room: Cell<usize>,
    variables: Cell<usize>,
    /// The number of GO SUBs that have not returned.
    depth: Cell<usize>,
    youngest: Cell<Age>,
    bytes_per_gosub: usize,
    /// The command line, the machine's stack, and what the ROM insists on keeping free.
    margin: usize,
}

impl Ledger {
    pub fn new(machine: Machine, depth: usize) -> Self {
        let (bytes_per_gosub, margin) = if machine == Machine::Zx81 { (2, 56) } else { (3, 100) };
        let (room, variables, youngest) = Default::default();
        Self { room, variables, depth: Cell::new(depth), youngest, bytes_per_gosub, margin }
    }

    pub fn set_room(&self, room: usize) {
        self.room.set(room);
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.depth.get()
    }

    #[inline(always)]
    pub fn set_depth(&self, depth: usize) {
        self.depth.set(depth);
    }

    /// The bytes of all variables, counting each name as one letter.
    pub fn variables_size(&self) -> usize {
        self.variables.get()
    }

    pub fn set_variables_size(&self, size: usize) {
        self.variables.set(size);
    }

    pub fn clear_variables(&self) {
        self.variables.set(0);
    }

    #[inline]
    pub fn check_room(&self, wanted: usize) -> Result<(), Halt> {
        let used = self.variables.get() + self.bytes_per_gosub * self.depth.get() + self.margin;
        if used + wanted <= self.room.get() { Ok(()) } else { Err(OUT_OF_MEMORY) }
    }

    #[inline]
    pub fn reserve(&self, size: usize) -> Result<(), Halt> {
        self.check_room(size)?;
        self.variables.set(self.variables.get() + size);
        Ok(())
    }

    pub fn release(&self, size: usize) {
        self.variables.set(self.variables.get().saturating_sub(size));
    }

    /// Makes room for a new variable.
    #[cold]
    #[inline(never)]
    pub fn create(&self, size: usize) -> Result<Age, Halt> {
        self.reserve(size)?;
        Ok(self.next_age(size))
    }

    pub fn next_age(&self, size: usize) -> Age {
        self.youngest.set(Age(self.youngest.get().0 + size as u64));
        self.youngest.get()
    }

    /// The bytes that the ROM moves to take a variable out: its own and those of all later ones.
    /// It is too high if one of those has been made twice since.
    pub fn moved_to_remove(&self, age: Age, size: usize) -> usize {
        if age == Age::UNBORN {
            return 0;
        }
        let later =
            usize::try_from(self.youngest.get().0.saturating_sub(age.0)).unwrap_or(usize::MAX);
        size.saturating_add(later).min(self.variables.get())
    }
}
