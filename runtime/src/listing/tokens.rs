//! A quick look at a line's text, for finding places in it as the interpreter's pointers would.

use zx2rs_language::number::Number;
use zx2rs_language::scanner::{Part, parts};
use zx2rs_language::{Keyword, Machine};

/// The bytes that follow the mark of a stored number.
pub(crate) const STORED_SIZE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Token {
    Keyword(Keyword),
    Symbol(char),
    /// A part of a name, a number or a string.
    Text,
    /// The stored form of a number, and its value if that is an address.
    Stored(Option<u16>),
    /// The colon, THEN or end of line that ends a statement.
    End,
}

impl Token {
    pub fn is_operand(self) -> bool {
        use Keyword::{Free, Inkey, Pi, Rnd};
        matches!(self, Self::Text | Self::Stored(_) | Self::Keyword(Rnd | Inkey | Pi | Free))
    }
}

/// A token, and its offset in the line.
pub(crate) type Placed = (usize, Token);

/// The tokens of a line, which must have its end. A remark's text is left out.
pub(crate) fn tokens(machine: Machine, line: &[u8]) -> Vec<Placed> {
    let token = |(offset, part)| {
        let token = match part {
            Part::Keyword(Keyword::Then) | Part::Character(':') => Token::End,
            Part::Keyword(keyword) => Token::Keyword(keyword),
            Part::Stored(bytes) => Token::Stored(Number::from_bytes(bytes).to_u16().ok()),
            Part::Quote | Part::Character('0'..='9' | 'a'..='z' | 'A'..='Z' | '.' | '$') => {
                Token::Text
            }
            Part::Character(symbol) => Token::Symbol(symbol),
            Part::Blank(_) | Part::Quoted(_) | Part::Remark(_) => return None,
        };
        Some((offset, token))
    };
    parts(machine, line)
        .into_iter()
        .filter_map(token)
        .chain([(line.len().saturating_sub(1), Token::End)])
        .collect()
}

/// Each statement's tokens, with its end.
pub(crate) fn statements(tokens: &[Placed]) -> impl Iterator<Item = &[Placed]> {
    tokens.split_inclusive(|&(_, token)| token == Token::End)
}

/// The keyword that starts a statement.
pub(crate) fn command(statement: &[Placed]) -> Option<Keyword> {
    statement.iter().find_map(|&(_, token)| match token {
        Token::Keyword(keyword) => Some(keyword),
        _ => None,
    })
}
