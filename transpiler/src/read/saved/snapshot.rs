//! Finds the BASIC program in the memory of a `.sna` or `.z80` snapshot.

use super::{Contents, unnamed};
use crate::diagnostic::Diagnostic;
use std::ops::Range;
use zx2rs_language::Machine;
use zx2rs_language::image::{Image, Segment, split_lines};

const PAGE: usize = 0x4000;
const RAM_START: usize = PAGE;
const RAM_LENGTH: usize = 3 * PAGE;

const NEWPPC: usize = 23618;
const NSPPC: usize = 23620;
const PPC: usize = 23621;
const VARS: usize = 23627;
const PROG: usize = 23635;
const E_LINE: usize = 23641;
const COORDS: usize = 23677;
const DF_CC: usize = 23684;
const S_POSN: usize = 23688;
const ATTR_P: usize = 23693;
const ATTRIBUTES: Range<usize> = 22528..23296;
/// What PPC holds while a command that was typed runs.
const TYPED_COMMAND: usize = 0xFFFE;
const END_OF_VARIABLES: u8 = 0x80;

#[derive(Clone, Copy)]
pub(in crate::read) enum Snapshot {
    Sna,
    Z80,
}

/// The 48K that the processor sees above the ROM.
struct Ram(Vec<u8>);

impl Snapshot {
    pub(super) fn contents(self, file_name: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
        let (image, area) = self.image(bytes)?;
        Ok(Contents { programs: vec![unnamed(file_name, &area, image)], ..Contents::default() })
    }

    /// The program, and the bytes of its area.
    pub fn image(self, bytes: &[u8]) -> Result<(Image, Vec<u8>), Diagnostic> {
        let mut ram = match self {
            Self::Sna => sna_ram(bytes)?,
            Self::Z80 => z80_ram(bytes)
                .ok_or_else(|| Diagnostic::error("the .z80 snapshot is cut short or damaged"))?,
        };
        ram.clear_screen();
        ram.program().ok_or_else(|| {
            Diagnostic::error("there is no BASIC program in this snapshot")
                .with_help("zx2rs compiles BASIC; a game in machine code needs an emulator")
        })
    }
}

impl Ram {
    fn program(&self) -> Option<(Image, Vec<u8>)> {
        let [program, variables, edit_line] =
            [PROG, VARS, E_LINE].map(|address| self.word(address));
        let end = edit_line.checked_sub(1)?;
        if !(E_LINE < program && program < variables && variables <= end)
            || self.byte(end) != END_OF_VARIABLES
        {
            return None;
        }
        let area = self.between(program, variables);
        // Tools that load a tape take the snapshot as LOAD is about to jump to the autostart line.
        let is_starting = self.word(PPC) == TYPED_COMMAND && self.byte(NSPPC) == 0;
        let pending = Some(self.word(NEWPPC) as u16).filter(|&line| is_starting && line < 0x4000);
        // Otherwise the program starts afresh, but by GO TO if RUN would clear saved variables.
        let lines = split_lines(&area);
        let first_line = lines.first()?.number;
        let segment =
            |from: usize, to| Segment { address: from as u16, bytes: self.between(from, to) };
        let image = Image {
            machine: if program == Machine::Ts2068.program_start().into() {
                Machine::Ts2068
            } else {
                Machine::Spectrum48
            },
            lines,
            variables: self.between(variables, end),
            autostart: pending.or((variables < end).then_some(first_line)),
            memory: vec![segment(RAM_START, program), segment(edit_line, RAM_START + RAM_LENGTH)],
        };
        Some((image, area))
    }

    /// A program starts on a clear screen, as it does from a tape.
    fn clear_screen(&mut self) {
        let colours = self.byte(ATTR_P);
        self.0[..ATTRIBUTES.start - RAM_START].fill(0);
        self.0[ATTRIBUTES.start - RAM_START..ATTRIBUTES.end - RAM_START].fill(colours);
        for (address, top_left) in [(COORDS, [0, 0]), (DF_CC, [0, 0x40]), (S_POSN, [33, 24])] {
            self.0[address - RAM_START..][..2].copy_from_slice(&top_left);
        }
    }

    fn byte(&self, address: usize) -> u8 {
        self.0[address - RAM_START]
    }

    fn word(&self, address: usize) -> usize {
        u16::from_le_bytes([self.byte(address), self.byte(address + 1)]).into()
    }

    fn between(&self, from: usize, to: usize) -> Vec<u8> {
        self.0[from - RAM_START..to - RAM_START].to_vec()
    }
}

fn sna_ram(bytes: &[u8]) -> Result<Ram, Diagnostic> {
    const REGISTERS: usize = 27;
    const LENGTH: usize = REGISTERS + RAM_LENGTH;
    // A 128K's other pages follow, with one of them perhaps repeated.
    if ![LENGTH, LENGTH + 4 + 5 * PAGE, LENGTH + 4 + 6 * PAGE].contains(&bytes.len()) {
        let found = bytes.len();
        let message = format!(
            "the .sna snapshot is cut short or damaged: it has {found} bytes, not {LENGTH}"
        );
        return Err(Diagnostic::error(message));
    }
    Ok(Ram(bytes[REGISTERS..LENGTH].to_vec()))
}

fn z80_ram(bytes: &[u8]) -> Option<Ram> {
    let (registers, mut rest) = bytes.split_at_checked(30)?;
    let is_first_version = registers[6..8] != [0, 0];
    if is_first_version {
        let is_packed = registers[12] != 0xFF && registers[12] & 0x20 != 0;
        return if is_packed {
            unpack(rest, RAM_LENGTH)
        } else {
            rest.get(..RAM_LENGTH).map(Vec::from)
        }
        .map(Ram);
    }
    let extra_length = take_word(&mut rest)?;
    let [_, _, hardware, paging, ..] = *rest.split_off(..extra_length)? else { return None };
    let is_48k = matches!(hardware, 0..=2 | 14 | 15 | 128) || hardware == 3 && extra_length > 23;
    let visible = if is_48k { [8, 4, 5] } else { [8, 5, 3 + paging % 8] };

    let mut pages = [const { None }; 3];
    while !rest.is_empty() {
        let (length, number) = (take_word(&mut rest)?, *rest.split_off_first()?);
        let stored = rest.split_off(..if length == 0xFFFF { PAGE } else { length })?;
        for (page, _) in pages
            .iter_mut()
            .zip(visible)
            .filter(|(page, wanted)| page.is_none() && *wanted == number)
        {
            *page = Some(if length == 0xFFFF { stored.to_vec() } else { unpack(stored, PAGE)? });
        }
    }
    Some(Ram(pages.into_iter().collect::<Option<Vec<_>>>()?.concat()))
}

/// Expands each `ED ED count byte`.
fn unpack(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        if let [0xED, 0xED, count, byte, rest @ ..] = packed {
            bytes.extend(std::iter::repeat_n(*byte, usize::from(*count)));
            packed = rest;
        } else {
            bytes.push(*packed.split_off_first()?);
        }
    }
    (bytes.len() == length).then_some(bytes)
}

fn take_word(rest: &mut &[u8]) -> Option<usize> {
    Some(u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?).into())
}
