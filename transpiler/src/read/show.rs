//! Writes a tokenised line as text.

use super::codes::{CONTROLS, FIRST_CONTROL, INVERSE, Markers, Part, operand_count, parts};
use super::listing::{RAW_MARK, Role as KeywordRole, escape_for};
use super::literals::{Role, Rounding, format_stored, slots, value_of};
use std::fmt::Write;
use zx2rs_language::image::Line;
use zx2rs_language::{Keyword, Machine, charset};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// For people: graphics in Unicode, and keywords spelled out wherever they stand.
    Readable,
    /// ASCII that reads back as the same bytes, unless the line is an odd one.
    Escaped(Rounding),
}

/// A line with its number, readable and free of control characters.
pub(crate) fn list_line(machine: Machine, line: &Line) -> String {
    let mut text = format!("{} ", line.number);
    write_line(&mut text, machine, &line.bytes, Style::Readable);
    text.truncate(text.trim_end().len());
    text
}

/// Appends what follows a line's number. Gives the offset in `text` of each of its bytes.
pub(crate) fn write_line(
    text: &mut String,
    machine: Machine,
    bytes: &[u8],
    style: Style,
) -> Vec<usize> {
    let rounding = if let Style::Escaped(rounding) = style { rounding } else { Rounding::Nearest };
    let (parts, slots) = (parts(machine, bytes), slots(machine, rounding, bytes));
    let mut writer = Writer { text, machine, style, wants_space: false };
    let (mut origins, mut written) = (Vec::with_capacity(bytes.len()), 0);
    for (index, &(offset, part)) in parts.iter().enumerate() {
        if offset < written {
            continue;
        }
        writer.space_before(part);
        let start = writer.text.len();
        written = offset + 1;
        match part {
            Part::Keyword(keyword) => writer.keyword(keyword),
            Part::Stored(stored) => {
                written = offset + 6;
                let slot = slots.binary_search_by_key(&offset, |slot| slot.offset).ok();
                let goes_without_saying = match (slot.map(|found| &slots[found]), style) {
                    (slot, Style::Escaped(_)) => slot.is_some_and(|slot| slot.bytes == stored),
                    (Some(slot), _) if slot.role == Role::Literal => {
                        (value_of(slot.bytes) - value_of(stored)).abs()
                            <= value_of(stored).abs() * 1e-8
                    }
                    _ => true,
                };
                if !goes_without_saying {
                    writer.push(format_args!("\\{{NUMBER {}}}", format_stored(machine, stored)));
                }
            }
            Part::Quote => writer.text.push('"'),
            Part::Character(character) => {
                writer.character(bytes[offset]);
                writer.wants_space = character == ':';
            }
            Part::Blank(code) | Part::Quoted(code) | Part::Remark(code) => {
                let is_same_kind = |(_, next): &&(usize, Part)| {
                    std::mem::discriminant(next) == std::mem::discriminant(&part)
                };
                let operands = parts[index + 1..].iter().take(2).take_while(is_same_kind).count();
                let is_fragile = matches!(part, Part::Blank(_)) || index + 1 == parts.len();
                written += writer.content(code, &bytes[written..written + operands], is_fragile);
            }
        }
        origins.resize(written, start);
    }
    origins.resize(bytes.len(), writer.text.len());
    origins
}

/// Appends a line byte for byte, for when nothing else reads back the same.
pub(crate) fn write_raw_line(text: &mut String, machine: Machine, bytes: &[u8]) {
    text.push_str(RAW_MARK);
    if let Some((&last, others)) = bytes.split_last() {
        write_codes(text, machine, others);
        text.push_str(&format!("\\{{{last}}}"));
    }
}

/// Appends codes in ASCII as they would stand in a string, but with any quote as an escape.
pub(crate) fn write_codes(text: &mut String, machine: Machine, codes: &[u8]) {
    let markers = Markers::of(machine);
    let mut writer =
        Writer { text, machine, style: Style::Escaped(Rounding::Nearest), wants_space: false };
    for &code in codes {
        if code == markers.quote { writer.number_escape(code) } else { writer.character(code) }
    }
}

struct Writer<'a> {
    text: &'a mut String,
    machine: Machine,
    style: Style,
    /// What came last is set off from what follows.
    wants_space: bool,
}

impl Writer<'_> {
    fn space_before(&mut self, part: Part) {
        let wants_space = std::mem::take(&mut self.wants_space);
        let after_space = self.text.ends_with(' ');
        let is_needed = match part {
            Part::Keyword(keyword) if keyword.name().starts_with(char::is_alphabetic) => {
                let is_spaced =
                    KeywordRole::of(keyword) == KeywordRole::Operator || keyword.name() == "LINE";
                let ends_operand = |last: char| last.is_alphanumeric() || "\")$".contains(last);
                !after_space && (wants_space || is_spaced || self.text.ends_with(ends_operand))
            }
            Part::Stored(_) => false,
            Part::Blank(code) if self.style == Style::Readable => {
                wants_space && charset::to_char(self.machine, code) != ' '
            }
            _ => wants_space,
        };
        if is_needed {
            self.text.push(' ');
        }
    }

    fn keyword(&mut self, keyword: Keyword) {
        let spelling = keyword.spelling(self.machine);
        self.text.push_str(spelling);
        let is_word = spelling.starts_with(char::is_alphabetic) && !spelling.ends_with('#');
        self.wants_space = is_word && KeywordRole::of(keyword) != KeywordRole::Constant;
    }

    /// Writes a code that is not syntax, and says how many of `following` went with it. A space
    /// is fragile where the reader or an editor would drop it.
    fn content(&mut self, code: u8, following: &[u8], is_fragile: bool) -> usize {
        let count = operand_count(self.machine, code);
        let control =
            code.checked_sub(FIRST_CONTROL).and_then(|index| CONTROLS.get(usize::from(index)));
        let keyword =
            Keyword::from_code(self.machine, code).filter(|_| self.likeness(code).is_none());
        match (self.style, control.zip(following.get(..count)), keyword) {
            (Style::Readable, Some((name, [value])), _) => {
                self.push(format_args!("\\{{{name} {value}}}"))
            }
            (Style::Readable, Some((name, [a, b])), _) => {
                self.push(format_args!("\\{{{name} {a},{b}}}"))
            }
            (Style::Readable, _, Some(keyword)) => {
                let gap = if self.text.ends_with([' ', '"']) { "" } else { " " };
                self.push(format_args!("{gap}{} ", keyword.spelling(self.machine)));
                return 0;
            }
            _ => {
                let start = self.text.len();
                self.character(code);
                if self.style != Style::Readable && is_fragile && self.text.ends_with(' ') {
                    self.text.truncate(start);
                    self.number_escape(code);
                }
                return 0;
            }
        }
        count
    }

    fn character(&mut self, code: u8) {
        let is_inverse = self.machine == Machine::Zx81 && (139..=191).contains(&code);
        match (self.likeness(code), escape_for(self.machine, code)) {
            (Some(likeness), _) if self.style == Style::Readable => self.text.push(likeness),
            (_, Some(escape)) => self.text.push_str(&escape),
            (Some(likeness), _) if likeness.is_ascii() => self.text.push(likeness),
            _ if is_inverse => {
                self.text.push('%');
                self.character(code & !INVERSE);
            }
            _ => self.number_escape(code),
        }
    }

    fn likeness(&self, code: u8) -> Option<char> {
        let character = charset::to_char(self.machine, code);
        Some(character).filter(|c| !c.is_control() && !('\u{E000}'..='\u{E0FF}').contains(c))
    }

    fn number_escape(&mut self, code: u8) {
        self.push(format_args!("\\{{{code}}}"));
    }

    fn push(&mut self, arguments: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(arguments);
    }
}
