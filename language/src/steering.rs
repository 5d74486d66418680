//! The keys that a program is steered by, which the arrows and a gamepad then press.

use std::fmt;
use std::str::FromStr;

/// Stands for a control that keeps its usual meaning.
const UNCHANGED: char = '_';

/// Written as its keys in this order, such as `qaopm`. An arrow with no key is a cursor key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steering {
    pub up: Option<char>,
    pub down: Option<char>,
    pub left: Option<char>,
    pub right: Option<char>,
    pub fire: Option<char>,
}

/// Text that does not name four or five keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadSteering;

impl FromStr for Steering {
    type Err = BadSteering;

    fn from_str(text: &str) -> Result<Self, BadSteering> {
        let keys = Vec::from_iter(text.chars().map(|key| (key != UNCHANGED).then_some(key)));
        match keys[..] {
            _ if text == "cursor" => Ok(Self::default()),
            _ if !text.chars().all(|key| matches!(key, ' '..='~')) => Err(BadSteering),
            [up, down, left, right] => Ok(Self { up, down, left, right, fire: None }),
            [up, down, left, right, fire] => Ok(Self { up, down, left, right, fire }),
            _ => Err(BadSteering),
        }
    }
}

impl fmt::Display for Steering {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrows =
            [self.up, self.down, self.left, self.right].map(|key| key.unwrap_or(UNCHANGED));
        formatter.write_str(&String::from_iter(arrows.into_iter().chain(self.fire)))
    }
}

impl fmt::Display for BadSteering {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            "expected the keys for up, down, left, right and perhaps fire, such as `qaopm` or `__58`; or `cursor`",
        )
    }
}

impl std::error::Error for BadSteering {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_and_written_in_one_order() {
        let sideways = Steering { left: Some('5'), right: Some('8'), ..Steering::default() };
        assert_eq!("__58".parse(), Ok(sideways));
        assert_eq!(Steering { fire: Some(' '), ..sideways }.to_string(), "__58 ");
        assert_eq!("cursor".parse(), Ok(Steering::default()));
        assert_eq!(
            ["qao", "qaopmn", "qaoé"].map(Steering::from_str),
            [const { Err(BadSteering) }; 3]
        );
    }
}
