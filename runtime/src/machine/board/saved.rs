//! The board's part of a saved state. The clock is not in it, since machine time never goes back.

use super::{Board, RAM};
use zx2rs_language::parcel;

impl Board {
    pub fn saved(&mut self) -> Vec<u8> {
        // Reading memory brings the count of frames up to date.
        self.contents();
        let (hardware, resident) = (&self.hardware, &self.resident);
        parcel::pack([
            hardware.memory.tail(RAM),
            &self.saved_banks(),
            &self.saved_latches(),
            &[hardware.clock.is_slowed(), hardware.blanked].map(u8::from),
            resident.vector_page.as_slice(),
            resident.error_handler.map(u16::to_le_bytes).as_slice().as_flattened(),
        ])
    }

    pub fn restore(&mut self, saved: &[u8]) {
        let [ram, banks, latches, picture, vector_page, error_handler] = parcel::unpack(saved);
        self.restore_banks(banks);
        self.hardware.memory.store(RAM, ram);
        self.restore_latches(latches);
        self.hardware.clock.set_slowed(picture.first() == Some(&1));
        self.hardware.blanked = picture.get(1) == Some(&1);
        self.resident.vector_page = vector_page.first().copied();
        self.resident.error_handler = error_handler.try_into().ok().map(u16::from_le_bytes);
        self.break_pending = false;
        self.hardware.clock.take_frames();
        self.hardware.clock.set_sync_due(0);
    }
}
