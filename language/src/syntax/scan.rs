//! Spells out one tokenised statement for the grammar, skipping what the ROM skips.

use super::{Literal, MAX_NESTING, MAX_OPERATORS, Problem, SyntaxError};
use crate::number::{self, Number};
use crate::scanner::Markers;
use crate::{Keyword, Machine, charset};
use std::cell::RefCell;
use std::ops::Range;

/// A statement as the grammar reads it, with the way back to its bytes.
pub(super) struct Scanned<'a> {
    pub machine: Machine,
    bytes: &'a [u8],
    pub spelling: String,
    tokens: Vec<Token>,
    /// Where the statement's bytes end.
    pub end: usize,
    pub next_statement: Option<usize>,
    pub error: Option<SyntaxError>,
    /// The bytes of each expression that has been built.
    pub spans: RefCell<Vec<Range<usize>>>,
}

struct Token {
    /// In the spelling.
    position: usize,
    /// In the bytes.
    offset: usize,
    value: Value,
}

pub(super) enum Value {
    Symbol,
    Keyword(Keyword),
    Number(Literal),
    Text(Vec<u8>),
}

const STORED_NUMBER_LENGTH: usize = 6;

impl<'a> Scanned<'a> {
    pub fn new(machine: Machine, bytes: &'a [u8], start: usize) -> Self {
        let (spelling, tokens) = (String::new(), Vec::new());
        let mut scanned = Self {
            machine,
            bytes,
            spelling,
            tokens,
            end: start,
            next_statement: None,
            error: None,
            spans: RefCell::default(),
        };
        scanned.scan();
        scanned.check_size();
        scanned
    }

    pub fn offset_at(&self, position: usize) -> usize {
        self.token_at(position).map_or(self.end, |token| token.offset)
    }

    pub fn value_at(&self, position: usize) -> &Value {
        self.token_at(position).map_or(&Value::Symbol, |token| &token.value)
    }

    fn token_at(&self, position: usize) -> Option<&Token> {
        self.tokens.get(self.tokens.partition_point(|token| token.position < position))
    }

    fn scan(&mut self) {
        let markers = Markers::of(self.machine);
        let mut in_name = false;
        loop {
            self.skip_blanks();
            let offset = self.end;
            let Some(&code) = self.bytes.get(offset).filter(|&&code| code != markers.newline)
            else {
                return;
            };
            let character = self.character().to_ascii_lowercase();
            let keyword = Keyword::from_code(self.machine, code);
            if code == markers.number {
                // The room that DEF FN keeps after each parameter.
                self.end = self.bytes.len().min(offset + STORED_NUMBER_LENGTH);
            } else if code == markers.quote {
                let text = self.string(&markers);
                self.push(offset, "ⓢ", Value::Text(text));
            } else if keyword == Some(Keyword::Bin)
                || character == '.'
                || character.is_ascii_digit() && !in_name
            {
                let literal = self.number(&markers);
                self.push(offset, "①", Value::Number(literal));
            } else if let Some(keyword) = keyword {
                self.push(offset, &format!("«{}»", keyword.name()), Value::Keyword(keyword));
                self.end += 1;
                if keyword == Keyword::Then {
                    self.next_statement = Some(self.end);
                    return;
                } else if keyword == Keyword::Rem {
                    self.end = self.bytes.len();
                    return;
                }
            } else if character == ':' && self.machine != Machine::Zx81 {
                self.next_statement = Some(offset + 1);
                return;
            } else {
                let symbol = if character.is_ascii() { character } else { '?' };
                self.push(offset, symbol.encode_utf8(&mut [0; 4]), Value::Symbol);
                self.end += 1;
            }
            in_name = character.is_ascii_lowercase() || in_name && character.is_ascii_digit();
        }
    }

    fn push(&mut self, offset: usize, spelling: &str, value: Value) {
        self.tokens.push(Token { position: self.spelling.len(), offset, value });
        self.spelling.push_str(spelling);
    }

    fn fail(&mut self, offset: usize, problem: Problem) {
        self.error.get_or_insert(SyntaxError { offset, problem });
    }

    fn character(&self) -> char {
        self.bytes.get(self.end).map_or('\0', |&code| charset::to_char(self.machine, code))
    }

    /// Passes spaces, and colour and position codes with their operands.
    fn skip_blanks(&mut self) {
        while let Some(&code) = self.bytes.get(self.end) {
            let length = match (self.machine, code) {
                (Machine::Zx81, 0) => 1,
                (Machine::Zx81, _) | (Machine::Ts2068, 12) | (_, 13 | 14 | 33..) => return,
                (_, 16..=21) => 2,
                (_, 22 | 23) => 3,
                _ => 1,
            };
            self.end = self.bytes.len().min(self.end + length);
        }
    }

    fn string(&mut self, markers: &Markers) -> Vec<u8> {
        let (opening, mut text) = (self.end, Vec::new());
        loop {
            self.end += 1;
            match self.bytes.get(self.end) {
                Some(&code) if code == markers.quote => {
                    self.end += 1;
                    if self.machine == Machine::Zx81 || self.bytes.get(self.end) != Some(&code) {
                        return text;
                    }
                    text.push(code);
                }
                Some(&code) if code != markers.newline => text.push(code),
                _ => {
                    self.fail(opening, Problem::UnclosedString);
                    return text;
                }
            }
        }
    }

    fn number(&mut self, markers: &Markers) -> Literal {
        let start = self.end;
        let (digits, well_formed) = self.digits();
        // At run time the ROM passes over whatever stands before the stored form.
        let is_filler =
            |&code: &u8| matches!(charset::to_char(self.machine, code), '0'..='9' | '.' | ' ');
        let resume = self.end;
        self.end +=
            self.bytes[self.end..].iter().take(64).take_while(|code| is_filler(code)).count();
        self.skip_blanks();
        if let Some(&[marker, a, b, c, d, e]) =
            self.bytes.get(self.end..self.end + STORED_NUMBER_LENGTH)
            && marker == markers.number
        {
            self.end += STORED_NUMBER_LENGTH;
            return Literal { value: Number::from_bytes_on(self.machine, [a, b, c, d, e]), digits };
        }
        self.end = resume;
        let value = self.machine.scope(|| match digits.strip_prefix('b') {
            Some(bits) => number::parse_binary(bits.as_bytes()),
            None => number::parse_on(self.machine, digits.as_bytes()),
        });
        if !well_formed {
            self.fail(self.end, Problem::Expected(vec!["a digit"]));
        } else if value.checked().is_err() {
            self.fail(start, Problem::NumberTooBig);
        }
        Literal { value, digits }
    }

    /// Reads a number's characters, and says whether they make one.
    fn digits(&mut self) -> (String, bool) {
        let mut digits = String::new();
        // The Spectrum allows spaces among the digits of a fraction, but not of a whole number.
        let whole = if self.machine == Machine::Zx81 { Spacing::Loose } else { Spacing::Tight };
        if !matches!(self.character(), '0'..='9' | '.') {
            self.end += 1;
            self.skip_blanks();
            digits.push('b');
            while self.take(&mut digits, "01", Spacing::Loose) {}
            return (digits, true);
        }
        while self.take(&mut digits, DECIMAL, whole) {}
        if self.take(&mut digits, ".", Spacing::Loose) {
            while self.take(&mut digits, DECIMAL, Spacing::Loose) {}
        }
        let mut well_formed = digits != ".";
        if self.take(&mut digits, "eE", Spacing::Loose) {
            self.take(&mut digits, "+-", Spacing::Loose);
            well_formed &= self.character().is_ascii_digit();
            while self.take(&mut digits, DECIMAL, whole) {}
        }
        (digits, well_formed)
    }

    fn take(&mut self, digits: &mut String, choices: &str, spacing: Spacing) -> bool {
        let character = self.character();
        let found = choices.contains(character);
        if found {
            digits.push(character.to_ascii_lowercase());
            self.end += 1;
            if spacing == Spacing::Loose {
                self.skip_blanks();
            }
        }
        found
    }

    /// Refuses what would make any later phase recurse too deeply.
    fn check_size(&mut self) {
        let (mut depth, mut run, mut operators) = (0_usize, 0, 0);
        let excess = self.tokens.iter().find_map(|token| {
            match self.spelling.as_bytes()[token.position] {
                b'(' => (depth, run, operators) = (depth + 1, 0, operators + 1),
                b')' => (depth, run) = (depth.saturating_sub(1), 0),
                b',' | b';' | b'\'' if depth == 0 => (run, operators) = (0, 0),
                b'+' | b'-' | b'*' | b'/' | b'^' | b'=' | b'<' | b'>' => {
                    (run, operators) = (run + 1, operators + 1)
                }
                _ if matches!(token.value, Value::Keyword(_)) => {
                    (run, operators) = (run + 1, operators + 1)
                }
                _ => run = 0,
            }
            // A statement's own keyword and its `=` are not nesting.
            let too_deep = depth > MAX_NESTING || run > MAX_NESTING + 1;
            let problem = too_deep.then_some(Problem::TooDeep);
            Some((
                token.offset,
                problem.or((operators > MAX_OPERATORS).then_some(Problem::TooLong))?,
            ))
        });
        if let Some((offset, problem)) = excess {
            self.error = Some(SyntaxError { offset, problem });
        }
    }
}

const DECIMAL: &str = "0123456789";

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Tight,
    Loose,
}
