//! A first look at a line, which needs neither the machine nor the notation.

use super::vocabulary::{Spelled, Vocabulary, is_capitals, word_length};
use std::ops::Range;
use zx2rs_language::Keyword;

/// What stands in an outline for each byte of a string, and of a remark.
pub(super) const QUOTED: u8 = 1;
pub(super) const REMARK: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Code,
    String,
    Remark,
}

#[derive(Clone)]
pub(super) struct Outline {
    /// The line in ASCII, byte for byte, with strings and remarks masked and escapes blanked.
    pub code: String,
    statements: Vec<Range<usize>>,
    /// Where the end of the line falls.
    pub end: Context,
}

/// A statement of an outline, without spaces around it.
pub(super) struct Statement<'a> {
    pub text: &'a str,
    pub command: Option<Spelled>,
}

impl<'a> Statement<'a> {
    pub fn keyword(&self) -> Option<Keyword> {
        self.command.map(|command| command.keyword)
    }

    /// The command as it is written, and what follows it.
    pub fn split(&self) -> (&'a str, &'a str) {
        self.text.split_at(self.command.map_or(0, |command| command.length))
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        // The ZX81's notations escape a quote, which shows when the quotes do not pair up.
        let escapes_quotes = has_odd_quotes(text);
        let (mut code, mut statements) = (Vec::with_capacity(bytes.len()), Vec::new());
        let (mut end, mut start, mut expects_command) = (Context::Code, 0, true);
        while let rest @ [byte, ..] = &bytes[code.len()..] {
            let at = code.len();
            let is_escaped_quote = escapes_quotes && matches!(rest, [b'\\' | b'%', b'"', ..]);
            match (end, byte) {
                (Context::Remark, _) => code.resize(bytes.len(), REMARK),
                (Context::String, _) if is_escaped_quote => code.extend([QUOTED; 2]),
                (_, b'"') => {
                    end = if end == Context::Code { Context::String } else { Context::Code };
                    expects_command = false;
                    code.push(b'"');
                }
                (Context::String, _) => code.push(QUOTED),
                (_, b'\\' | b'{') => code.resize(at + escape_length(rest), b' '),
                (_, b' ' | b'\t') => code.push(b' '),
                (_, b':') => {
                    statements.push(start..at);
                    (start, expects_command) = (at + 1, true);
                    code.push(b':');
                }
                _ if std::mem::take(&mut expects_command) && starts_with(rest, b"REM") => {
                    code.extend(&rest[..3]);
                    end = Context::Remark;
                }
                (_, b'T' | b't') if is_then(rest) => {
                    statements.push(start..at + 4);
                    (start, expects_command) = (at + 4, true);
                    code.extend(&rest[..4]);
                }
                _ => code.push(if byte.is_ascii_graphic() { *byte } else { b'?' }),
            }
        }
        statements.push(start..bytes.len());
        Self { code: String::from_utf8(code).unwrap_or_default(), statements, end }
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.statements.iter().map(|range| {
            let text = self.code[range.clone()].trim_matches(' ');
            Statement { text, command: Vocabulary::ANY.command(text.as_bytes()) }
        })
    }

    fn first_statement(&self) -> Option<Statement<'_>> {
        self.statements().find(|statement| !statement.text.is_empty())
    }

    /// The command that the line starts with.
    pub fn command(&self) -> Option<Spelled> {
        self.first_statement()?.command
    }

    pub fn starts_in_capitals(&self) -> bool {
        self.first_statement().is_some_and(|first| is_capitals(first.split().0.as_bytes()))
    }

    /// Each word that starts with a letter, and the text from there on.
    pub fn words(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut rest = self.code.as_str();
        std::iter::from_fn(move || {
            let from_word = &rest[rest.find(|c: char| c.is_ascii_alphabetic())?..];
            let keyword = Vocabulary::ANY.whole_word(from_word.as_bytes());
            let length =
                keyword.map_or_else(|| word_length(from_word.as_bytes()), |found| found.length);
            rest = &from_word[length..];
            Some((&from_word[..length], from_word))
        })
    }

    pub fn has_capital_command(&self) -> bool {
        self.words().any(|(word, _)| {
            let command = Vocabulary::ANY.command(word.as_bytes());
            is_capitals(word.as_bytes())
                && command.is_some_and(|command| command.length == word.len())
        })
    }

    /// Whether, after its number, it reads like the rest of `7 * 3 = 21`: it has `=`, but nothing there to assign to.
    pub fn is_sum(&self) -> bool {
        let Some((left, _)) = self.code.split_once('=') else { return false };
        let last_word = left
            .split('(')
            .next()
            .and_then(|name| name.split_whitespace().next_back())
            .unwrap_or_default();
        let is_name = last_word.starts_with(char::is_alphabetic)
            && !left.trim_start().starts_with(|first: char| first.is_ascii_punctuation());
        !is_name
            && self.command().is_none()
            && !self.has_capital_command()
            && !self.code.contains('"')
    }

    /// Whether it has symbols that programs have and sentences seldom do.
    pub fn has_code_signs(&self) -> bool {
        self.code.contains(['=', '"', '$'])
    }
}

pub(super) fn has_odd_quotes(text: &str) -> bool {
    text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1
}

fn starts_with(text: &[u8], word: &[u8]) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// The letters may also be part of a name, so a command has to follow.
fn is_then(text: &[u8]) -> bool {
    starts_with(text, b"THEN") && Vocabulary::ANY.command(text[4..].trim_ascii_start()).is_some()
}

fn escape_length(text: &[u8]) -> usize {
    match text {
        [b'\\', b'{', ..] | [b'{', ..] => {
            text.iter().take(64).position(|&byte| byte == b'}').map_or(1, |end| end + 1)
        }
        [b'\\', b'#', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => 5,
        _ => 1,
    }
}
