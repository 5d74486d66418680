//! Decides whether letters in an expression are a keyword, a name, or several run together.

use super::names::Names;
use super::vocabulary::{Role, Spelled, Vocabulary, digit_count, is_capitals, word_length};
use zx2rs_language::Keyword;

/// What can come next in a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// The name after LET, FOR or FN, whatever it looks like.
    Name,
    Operand,
    Operator,
    Command,
}

impl Expect {
    pub fn after(keyword: Keyword) -> Self {
        use Keyword::*;
        match keyword {
            Let | For | Next | Dim | Fn | DefFn => Self::Name,
            Then | OnErr => Self::Command,
            // BIN's digits are part of it, and it need have none.
            Bin => Self::Operator,
            _ if Role::of(keyword) == Role::Constant => Self::Operator,
            _ => Self::Operand,
        }
    }
}

/// How readily a run of letters is split.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    /// Only into keywords in capitals and variables that the program sets.
    Usual,
    /// Keywords may be in any case.
    Crowded,
    /// Any letter may be a variable. For a line that makes no sense otherwise.
    Desperate,
}

#[derive(Clone, Copy)]
pub(super) enum Piece {
    Keyword(Spelled),
    /// A name, or a number within a run, of this length.
    Operand(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    Sure,
    /// The piece is only the first of a run of letters.
    Split,
    /// The word is taken for a name, but the program never sets it.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub vocabulary: Vocabulary,
    pub names: &'a Names,
    pub spacing: Spacing,
}

/// Bounds the search, with one bit for each position.
const MAX_RUN: usize = u128::BITS as usize - 1;

/// A reading that holds for this many pieces is taken to be right.
const LOOKAHEAD: usize = 6;

impl Words<'_> {
    /// The first piece of `text`, which starts with a letter.
    pub fn first_piece(self, text: &[u8], expect: Expect) -> (Piece, Certainty) {
        let length = word_length(text);
        if let Some(length) =
            self.names.spaced_name_length(text).filter(|_| expect == Expect::Operand)
        {
            return (Piece::Operand(length), Certainty::Sure);
        }
        if length == 1 {
            return (Piece::Operand(1), Certainty::Sure);
        }
        let is_set = text.get(length) != Some(&b'$') && self.names.contains(&text[..length]);
        let is_keyword = |&spelled: &Spelled| {
            !is_set || expect == Expect::Operator || self.acts_as_keyword(text, spelled)
        };
        match self.vocabulary.whole_word(text).filter(is_keyword) {
            // In `PRINTATN,0` a function would have no operand.
            Some(spelled)
                if self.spacing > Spacing::Usual && !may_start_operand(&text[spelled.length..]) =>
            {
                (self.split(text, expect).unwrap_or(Piece::Keyword(spelled)), Certainty::Sure)
            }
            Some(spelled) => (Piece::Keyword(spelled), Certainty::Sure),
            None if is_set && expect == Expect::Operand => {
                (Piece::Operand(length), Certainty::Sure)
            }
            None => match self.split(text, expect) {
                Some(piece) => (piece, Certainty::Split),
                None => (Piece::Operand(length), Certainty::Unknown),
            },
        }
    }

    fn split(self, text: &[u8], expect: Expect) -> Option<Piece> {
        let length = word_length(text);
        let end = length + usize::from(text.get(length) == Some(&b'$'));
        (end <= MAX_RUN).then(|| {
            Search { words: self, text, end, dead_ends: [0; 3], depth: 0 }.piece_at(0, expect)
        })?
    }

    /// Settles a word that is both a keyword and a variable of this program.
    fn acts_as_keyword(self, text: &[u8], spelled: Spelled) -> bool {
        let (word, after) = text.split_at(spelled.length);
        let is_written_as_keyword = is_capitals(word) && !self.names.sets_as_written(word);
        let after = after.trim_ascii_start();
        let next = self.vocabulary.whole_word(after).map(|next| Role::of(next.keyword));
        match after.first() {
            _ if Role::of(spelled.keyword) == Role::Constant => is_written_as_keyword,
            Some(b'"' | b'(' | b'.' | b'0'..=b'9') => true,
            Some(letter) if letter.is_ascii_alphabetic() => {
                next != Some(Role::Operator) || is_written_as_keyword || self.is_lone_name(after)
            }
            Some(b'-' | b'+' | b'\\' | b'{') => is_written_as_keyword,
            _ => {
                is_written_as_keyword
                    && matches!(spelled.keyword, Keyword::Bin | Keyword::To | Keyword::Code)
            }
        }
    }

    /// Whether an operator's word is rather a variable, because no operand follows it.
    fn is_lone_name(self, text: &[u8]) -> bool {
        let (word, after) = text.split_at(word_length(text));
        self.names.contains(word) && !may_start_operand(after)
    }
}

fn may_start_operand(text: &[u8]) -> bool {
    text.trim_ascii_start().first().is_some_and(|next| !b",;:'=+*/^<>".contains(next))
}

/// Looks for a way to read all of a run as operands and operators in turn.
struct Search<'a> {
    words: Words<'a>,
    text: &'a [u8],
    end: usize,
    /// For each of name, operand and operator, the positions from which nothing works.
    dead_ends: [u128; 3],
    /// How many pieces lead up to the position being tried.
    depth: usize,
}

impl Search<'_> {
    fn piece_at(&mut self, at: usize, expect: Expect) -> Option<Piece> {
        self.depth += 1;
        let found = self.candidates(at, expect).into_iter().find(|piece| match *piece {
            Piece::Operand(length) => self.succeeds_from(at + length, Expect::Operator),
            Piece::Keyword(Spelled { keyword, length }) => {
                let bits = if keyword == Keyword::Bin {
                    digit_count(&self.text[at + length..])
                } else {
                    0
                };
                self.succeeds_from(at + length + bits, Expect::after(keyword))
            }
        });
        self.depth -= 1;
        self.dead_ends[expect as usize] |= u128::from(found.is_none()) << at;
        found
    }

    fn succeeds_from(&mut self, at: usize, expect: Expect) -> bool {
        match expect {
            Expect::Command => true,
            _ if self.depth == LOOKAHEAD => true,
            _ if at >= self.end => {
                expect == Expect::Operator || may_start_operand(&self.text[at..])
            }
            _ => {
                self.dead_ends[expect as usize] >> at & 1 == 0
                    && self.piece_at(at, expect).is_some()
            }
        }
    }

    fn candidates(&self, at: usize, expect: Expect) -> Vec<Piece> {
        let rest = &self.text[at..];
        let mut pieces = Vec::new();
        if expect != Expect::Operator {
            pieces.extend(self.operand_lengths(rest, expect).into_iter().map(Piece::Operand));
        }
        let fits = |spelled: &Spelled| {
            let is_in_place = match (expect, Role::of(spelled.keyword)) {
                (Expect::Operand, Role::Prefix | Role::Constant | Role::Colour) => true,
                (Expect::Operand, _) => at == 0 && spelled.keyword == Keyword::To,
                (Expect::Operator, role) => {
                    let is_tape_word =
                        matches!(spelled.keyword, Keyword::Line | Keyword::Code | Keyword::Data);
                    role == Role::Operator || at == 0 && is_tape_word
                }
                _ => false,
            };
            let stands_out = is_capitals(&rest[..spelled.length])
                || at == 0 && !rest.get(spelled.length).is_some_and(u8::is_ascii_alphabetic);
            is_in_place && (stands_out || self.words.spacing > Spacing::Usual)
        };
        pieces.extend(self.words.vocabulary.prefixes(rest).filter(fits).map(Piece::Keyword));
        pieces
    }

    fn operand_lengths(&self, rest: &[u8], expect: Expect) -> Vec<usize> {
        let Words { names, spacing, .. } = self.words;
        match rest {
            [b'0'..=b'9', ..] => vec![number_length(rest)],
            [b'$', ..] => Vec::new(),
            [_, b'$', ..] => vec![2],
            _ if expect == Expect::Name => vec![1],
            [_, b'(', ..] => Vec::from_iter(names.contains(&rest[..2]).then_some(1)),
            _ => {
                let is_name = |&length: &usize| {
                    names.contains(&rest[..length]) || length == 1 && spacing == Spacing::Desperate
                };
                (1..=word_length(&rest[..rest.len().min(names.longest_in_run())]))
                    .rev()
                    .filter(is_name)
                    .collect()
            }
        }
    }
}

/// The length of the decimal number that `text` starts with.
pub(super) fn number_length(text: &[u8]) -> usize {
    let digits = text.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
    let marker = match text[digits..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
        [b'e' | b'E', b'0'..=b'9', ..] => 1,
        _ => return digits,
    };
    digits + marker + digit_count(&text[digits + marker..])
}
