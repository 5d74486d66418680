//! A quick look at a line's text, for finding places in it as the interpreter's pointers would.

use zx2rs_language::number::Number;
use zx2rs_language::{Keyword, Machine, charset};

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
    let stored_mark = if machine == Machine::Zx81 { 126 } else { 14 };
    let last = line.len().saturating_sub(1);
    let (mut tokens, mut is_quoted, mut next) = (Vec::new(), false, 0);
    while next < last {
        let (offset, code) = (next, line[next]);
        next += 1;
        let token = match (Keyword::from_code(machine, code), charset::to_char(machine, code)) {
            (None, '"') => {
                is_quoted = !is_quoted;
                Token::Text
            }
            _ if is_quoted => continue,
            _ if code == stored_mark => {
                let bytes = line[next..].first_chunk();
                next += STORED_SIZE;
                Token::Stored(bytes.and_then(|&bytes| Number::from_bytes(bytes).to_u16().ok()))
            }
            (Some(Keyword::Then), _) | (None, ':') => Token::End,
            (Some(keyword), _) => Token::Keyword(keyword),
            (None, ' ') => continue,
            (None, '0'..='9' | 'a'..='z' | 'A'..='Z' | '.' | '$') => Token::Text,
            (None, symbol) => Token::Symbol(symbol),
        };
        tokens.push((offset, token));
        if token == Token::Keyword(Keyword::Rem) {
            break;
        }
    }
    tokens.push((last, Token::End));
    tokens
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
