//! The ways in which tools write Sinclair BASIC as text, and how to tell them apart.

use super::escape::{Dialect, Escape, bas2tap_sequence};
use super::layout::SourceLine;
use super::notes::{Notes, Topic};
use crate::diagnostic::Diagnostic;
use std::fmt;
use std::str::FromStr;
use zx2rs_language::Machine;

/// A way of writing graphics, colour codes and the like in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// zmakebas and its forks: `\a`, `\::`, `\{16}`, labels. On the ZX81 small letters are inverse.
    Zmakebas,
    /// bas2tap: `{A}`, `{+8}`, `{INK 2}`.
    Bas2tap,
    /// BASin and BasinC: `\a`, `\::`, `\{i2}`, `\#065`, saved variables.
    Basin,
    /// What Fuse's listbasic prints.
    Listbasic,
    /// ZXText2P and zx81-bastop, for the ZX81: `%A`, `\##`.
    Zxtext2p,
    /// No escapes: a backslash is a backslash.
    Plain,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] =
        &[Self::Zmakebas, Self::Bas2tap, Self::Basin, Self::Listbasic, Self::Zxtext2p, Self::Plain];

    /// The name that `--notation` takes.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Zmakebas => "zmakebas",
            Self::Bas2tap => "bas2tap",
            Self::Basin => "basin",
            Self::Listbasic => "listbasic",
            Self::Zxtext2p => "zxtext2p",
            Self::Plain => "plain",
        }
    }

    /// The notation of a listing that shows no sign of another.
    pub(crate) fn usual_for(machine: Machine) -> Self {
        if machine == Machine::Zx81 { Self::Zxtext2p } else { Self::Zmakebas }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id())
    }
}

/// A name that is not that of a [`Notation`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownNotation(String);

impl fmt::Display for UnknownNotation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known: Vec<_> = Notation::ALL.iter().map(|notation| notation.id()).collect();
        write!(formatter, "unknown notation {:?}: expected one of {}", self.0, known.join(", "))
    }
}

impl std::error::Error for UnknownNotation {}

impl FromStr for Notation {
    type Err = UnknownNotation;

    fn from_str(name: &str) -> Result<Self, UnknownNotation> {
        let known = Self::ALL.iter().find(|notation| notation.id().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownNotation(name.to_owned()))
    }
}

/// Each place in the lines where `mark` stands, with the text from there on.
fn occurrences<'a>(
    lines: &[&'a SourceLine],
    mark: char,
) -> impl Iterator<Item = (&'a SourceLine, usize, &'a str)> {
    lines.iter().flat_map(move |&line| {
        let text = line.body.text();
        text.match_indices(mark).map(move |(at, _)| (line, at, &text[at..]))
    })
}

/// The notation that the lines are in. A guess that changes their meaning gets a warning.
pub(super) fn recognise(machine: Machine, lines: &[&SourceLine], notes: &mut Notes) -> Notation {
    if machine == Machine::Zx81 {
        recognise_zx81(lines, notes)
    } else {
        recognise_spectrum(lines, notes)
    }
}

fn recognise_spectrum(lines: &[&SourceLine], notes: &mut Notes) -> Notation {
    let dialect = Dialect::new(Machine::Spectrum48, Notation::Zmakebas);
    let (mut has_escapes, mut stray) = (false, None);
    for (line, at, rest) in occurrences(lines, '\\') {
        match dialect.escape(rest) {
            _ if matches!(rest.as_bytes(), [_, b'#' | b'`', ..] | [_, b'{', b'a'..=b'z', ..]) => {
                if matches!(dialect.escape(rest), Some(Escape::Codes { .. })) {
                    return Notation::Basin;
                }
            }
            // A drawing made of slashes has these by chance.
            _ if matches!(rest.as_bytes(), [_, b' ' | b'\\', ..] | [_]) => {}
            Some(Escape::Codes { .. } | Escape::Invalid { .. }) => has_escapes = true,
            _ => stray = stray.or(Some(line.body.locate(at..at + 1))),
        }
    }
    if has_escapes {
        return Notation::Zmakebas;
    }
    if is_bas2tap(lines, notes) {
        return Notation::Bas2tap;
    }
    let Some(stray) = stray else { return Notation::Zmakebas };
    let warning = Diagnostic::warning(
        "this backslash starts no escape, so every backslash is taken as itself",
    );
    notes.add(
        Topic::WholeFile,
        warning.at(stray).with_help("if the listing has escapes, say --notation zmakebas"),
    );
    Notation::Plain
}

fn is_bas2tap(lines: &[&SourceLine], notes: &mut Notes) -> bool {
    let (mut ambiguous, mut has_ordinary_braces) = (None, false);
    for (line, at, rest) in occurrences(lines, '{') {
        match bas2tap_sequence(rest) {
            Some((length, _))
                if rest[1..length - 1].bytes().all(|byte| byte.is_ascii_alphanumeric()) =>
            {
                ambiguous =
                    ambiguous.or(Some((line.body.locate(at..at + length), &rest[..length])));
            }
            Some(_) => return true,
            None => has_ordinary_braces = true,
        }
    }
    let Some((span, sequence)) = ambiguous else { return false };
    let defines_graphics =
        || lines.iter().any(|line| line.outline.code.to_ascii_uppercase().contains("USR"));
    let is_likely =
        !has_ordinary_braces && (!sequence.contains(char::is_lowercase) || defines_graphics());
    let (message, help) = match is_likely {
        true => {
            ("is taken as one character, as bas2tap does", "if it is text, say --notation zmakebas")
        }
        false => ("is taken as text", "if it is one character, say --notation bas2tap"),
    };
    notes.add(
        Topic::WholeFile,
        Diagnostic::warning(format!("`{sequence}` {message}")).at(span).with_help(help),
    );
    is_likely
}

fn recognise_zx81(lines: &[&SourceLine], notes: &mut Notes) -> Notation {
    let (mut zmakebas, mut zxtext2p) = (false, occurrences(lines, '%').next().is_some());
    for (_, _, rest) in occurrences(lines, '\\') {
        match rest.as_bytes()[1..] {
            [first @ (b'#' | b',' | b'~' | b'@' | b';' | b'!'), second, ..] if first == second => {
                zxtext2p = true
            }
            [b'!' | b'|' | b'\\' | b'@' | b'{' | b'0'..=b'9', ..] => zmakebas = true,
            _ => {}
        }
    }
    if zxtext2p || !zmakebas {
        return Notation::Zxtext2p;
    }
    let differs = |line: &&&SourceLine| {
        let mut bytes = line.body.text().bytes().zip(line.outline.code.bytes());
        bytes.any(|(byte, masked)| {
            masked == super::outline::QUOTED && matches!(byte, b'`' | b'a'..=b'z')
        })
    };
    if let Some(line) = lines.iter().find(differs) {
        let message =
            "the escapes are zmakebas's, so small letters are inverse and a backquote is a quote";
        let warning = Diagnostic::warning(message).at(line.body.span.clone());
        notes.add(
            Topic::WholeFile,
            warning.with_help("for ordinary letters, say --notation zxtext2p"),
        );
    }
    Notation::Zmakebas
}
