//! What differs between the ROMs of the 48K, the 128K and the TS2068.

use super::cost;
use zx2rs_language::Report;

pub struct Variant {
    pub routines: Routines,
    /// The value of CHANS at power on.
    pub channels: u16,
    /// The bytes between the channels and the program.
    pub gap_before_program: u16,
    /// The top of the machine stack, where it does not follow RAMTOP.
    pub fixed_stack: Option<u16>,
    /// System variables that only this machine has, with their values at power on.
    pub extra_variables: &'static [(u16, u16)],
    pub extra_keywords: ExtraKeywords,
    /// The line, counted from the bottom, that CHR$ 8 refuses to go back to.
    pub line_barred_to_backspace: u8,
    /// Whether CHR$ 9 moves the print position, as it was meant to.
    pub cursor_right_works: bool,
    pub greeting: &'static [u8],
    pub invalid_colour_message: &'static str,
    pub unknown_channel: Report,
    pub relative_cost: u64,
}

/// The addresses that a channel holds. Programs POKE them, and the ROM keeps state in them.
pub struct Routines {
    pub print: u16,
    /// Takes the first of two operands of a control code.
    pub first_operand: u16,
    /// Takes the last operand of a control code.
    pub last_operand: u16,
    pub add_to_edit_line: u16,
    pub read_key: u16,
    pub refuse_input: u16,
}

/// Keywords whose codes are characters on a 48K.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraKeywords {
    None,
    /// SPECTRUM and PLAY, unless the machine has been put in 48K mode.
    Spectrum128,
    /// STICK and FREE always, and the four commands only where a command could stand.
    Timex,
}

pub const SINCLAIR: Variant = Variant {
    routines: Routines {
        print: 0x09F4,
        first_operand: 0x0A6D,
        last_operand: 0x0A87,
        add_to_edit_line: 0x0F81,
        read_key: 0x10A8,
        refuse_input: 0x15C4,
    },
    channels: 23734,
    gap_before_program: 0,
    fixed_stack: None,
    extra_variables: &[],
    extra_keywords: ExtraKeywords::None,
    line_barred_to_backspace: 24,
    cursor_right_works: false,
    greeting: b"\x7F 1982 Sinclair Research Ltd",
    invalid_colour_message: Report::InvalidColour.message(),
    unknown_channel: Report::InvalidFileName,
    relative_cost: cost::UNIT,
};

pub const SINCLAIR_128: Variant =
    Variant { extra_keywords: ExtraKeywords::Spectrum128, ..SINCLAIR };

pub const TIMEX: Variant = Variant {
    routines: Routines {
        print: 0x0500,
        first_operand: 0x0584,
        last_operand: 0x059E,
        add_to_edit_line: 0x0AE7,
        read_key: 0x0C0E,
        refuse_input: 0x11BF,
    },
    channels: 26688,
    gap_before_program: 1,
    fixed_stack: Some(0x61FF),
    // SYSCON and MSTBOT.
    extra_variables: &[(23740, 0x5EEA), (23744, 0x6200)],
    extra_keywords: ExtraKeywords::Timex,
    line_barred_to_backspace: 25,
    cursor_right_works: true,
    greeting: b"\x7F 1982 Sinclair Research Ltd\r\r\x7F 1983 Timex Computer Corp",
    invalid_colour_message: "Invalid color",
    unknown_channel: Report::InvalidDevice,
    // Its stack lies in the memory that the display holds up.
    relative_cost: cost::UNIT * 108 / 100,
};

impl ExtraKeywords {
    /// Whether a code below 165 prints as a keyword, given bit 4 of FLAGS.
    #[inline]
    pub fn includes(self, code: u8, code_page: bool) -> bool {
        match (self, code) {
            (Self::Spectrum128, 163 | 164) => code_page,
            (Self::Timex, 124 | 126) => true,
            (Self::Timex, 12 | 123 | 125 | 127) => !code_page,
            _ => false,
        }
    }
}
