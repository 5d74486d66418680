//! The user's image of the ROM, and what happens without one.

use super::Board;
use std::fmt::Arguments;

impl Board {
    pub(super) fn fit_rom(&mut self, image: &[u8]) {
        let model = self.hardware.model;
        let image = model.basic_rom(image);
        let (main, extension) = image.split_at(image.len().min(model.rom_length.into()));
        self.hardware.memory.bytes_mut()[..main.len()].copy_from_slice(main);
        self.missing_rom = main.len() as u16..model.font.address;
        self.extension_rom = extension.into();
    }

    /// Whether the byte at `address` belongs to a part of the ROM that there is no image of.
    #[inline]
    pub fn lacks(&self, address: u16) -> bool {
        self.missing_rom.contains(&address)
    }

    /// Fits an image that the host can find, now that the program cannot do without.
    #[cold]
    pub fn seek_rom(&mut self) -> bool {
        let found = if self.lacks(0) { self.host.find_rom() } else { None };
        found.map(|image| self.fit_rom(&image)).is_some()
    }

    /// Gets ready for a read of the missing ROM. `reading` says what reads it.
    #[cold]
    pub fn read_missing_rom(&mut self, reading: Arguments<'_>) {
        if !self.seek_rom() && !std::mem::replace(&mut self.has_warned_of_rom, true) {
            self.host.notify(&format!("{reading}, and gets 0; to supply an image, use --rom FILE"));
        }
    }
}
