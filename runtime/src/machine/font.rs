//! The shapes of the characters, and the way back from a shape to its character.

use super::board::Memory;
use crate::host::Cell;
use zx2rs_language::{Machine, charset};

pub type Shape = [u8; 8];

pub struct Font {
    pub address: u16,
    first_code: u8,
    shapes: &'static [u8],
    /// The characters that differ from `shapes`.
    changes: &'static [(u8, Shape)],
}

pub const SPECTRUM: Font = Font {
    address: 0x3D00,
    first_code: b' ',
    shapes: include_bytes!("fonts/spectrum.bin"),
    changes: &[],
};

pub const TIMEX: Font = Font {
    changes: &[
        (b'm', [0, 0, 0x6C, 0x92, 0x92, 0x92, 0x92, 0]),
        (b'w', [0, 0, 0x92, 0x92, 0x92, 0x92, 0x6C, 0]),
    ],
    ..SPECTRUM
};

pub const ZX81: Font =
    Font { address: 0x1E00, first_code: 0, shapes: include_bytes!("fonts/zx81.bin"), changes: &[] };

impl Font {
    /// Puts the font in its place in the ROM.
    pub fn install(&self, rom: &mut [u8]) {
        let area = &mut rom[usize::from(self.address)..];
        area[..self.shapes.len()].copy_from_slice(self.shapes);
        for (code, shape) in self.changes {
            area[usize::from(code - self.first_code) * 8..][..8].copy_from_slice(shape);
        }
    }

    /// Each code with its shape, in a font like this one that stands at `address`.
    pub fn read(&self, memory: &Memory, address: u16) -> impl Iterator<Item = (u8, Shape)> {
        (0..self.shapes.len() as u16 / 8).map(move |index| {
            (self.first_code + index as u8, memory.shape(address.wrapping_add(index * 8)))
        })
    }
}

/// The character to show a person for `code`, which must be one that has a shape.
pub fn likeness(machine: Machine, code: u8) -> char {
    let is_private = |character| ('\u{E000}'..='\u{E0FF}').contains(&character);
    // Unicode has no blank block, and no inverse digits or punctuation.
    let plain = if machine == Machine::Zx81 { charset::to_char(machine, code & 0x3F) } else { ' ' };
    Some(charset::to_char(machine, code)).filter(|&found| !is_private(found)).unwrap_or(plain)
}

/// The shapes that can be told apart on a screen, the likeliest first.
pub struct Reader(Vec<(u64, char)>);

impl Reader {
    pub fn new(machine: Machine, shapes: impl Iterator<Item = (u8, Shape)>) -> Self {
        Self(
            shapes
                .map(|(code, shape)| (u64::from_ne_bytes(shape), likeness(machine, code)))
                .collect(),
        )
    }

    pub fn read(&self, pixels: Shape, attribute: u8) -> Cell {
        let find = |wanted| self.0.iter().find(|known| known.0 == wanted).map(|known| known.1);
        let upright = find(u64::from_ne_bytes(pixels));
        let character = upright.or_else(|| find(!u64::from_ne_bytes(pixels)));
        Cell { character, inverse: character != upright, pixels, attribute }
    }
}
