//! Asks a terminal what it can do beyond text.

#![cfg_attr(not(unix), allow(dead_code))]

use super::pixels::Protocol;

/// kitty's questions about keys and pictures, and then one that every terminal answers.
const QUESTIONS: &str = "\x1B[?u\x1B_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1B\\\x1B[c";
const SIXEL: &str = "4";

#[derive(Debug, Default, PartialEq)]
pub struct Abilities {
    pub reports_releases: bool,
    pub pictures: Option<Protocol>,
    /// What the user typed meanwhile.
    pub typed: String,
    is_complete: bool,
}

impl Abilities {
    /// The terminal must be in raw mode. crossterm would take some of the answers for keys.
    #[cfg(unix)]
    pub fn ask() -> std::io::Result<Self> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use std::io::{self, IsTerminal, Write};

        const PATIENCE: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };
        const LONGEST_ANSWER: usize = 4096;

        let (stdin, mut heard, mut buffer) = (io::stdin(), Vec::new(), [0; 256]);
        if stdin.is_terminal() {
            io::stdout().write_all(QUESTIONS.as_bytes()).and_then(|()| io::stdout().flush())?;
            while !Self::of(&heard).is_complete
                && heard.len() < LONGEST_ANSWER
                && poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&PATIENCE)).unwrap_or(0) > 0
                && let length @ 1.. = rustix::io::read(&stdin, &mut buffer)?
            {
                heard.extend(&buffer[..length]);
            }
        }
        Ok(Self::of(&heard))
    }

    /// Windows reports releases to every program.
    #[cfg(not(unix))]
    pub fn ask() -> std::io::Result<Self> {
        Ok(Self { reports_releases: true, ..Self::default() })
    }

    fn of(heard: &[u8]) -> Self {
        let heard = String::from_utf8_lossy(heard);
        let mut pieces = heard.split('\x1B');
        let mut found =
            Self { typed: pieces.next().unwrap_or_default().to_owned(), ..Self::default() };
        for piece in pieces {
            if piece.starts_with("_Gi=31;OK") {
                found.pictures = Some(Protocol::Kitty);
            } else if let Some(typed) = piece.strip_prefix('\\') {
                found.typed += typed;
            } else if let Some(answer) = piece.strip_prefix("[?")
                && let Some(end) = answer.find(['u', 'c'])
            {
                found.typed += &answer[end + 1..];
                found.reports_releases |= &answer[end..=end] == "u";
                found.is_complete |= &answer[end..=end] == "c";
                if found.is_complete
                    && answer[..end].split(';').skip(1).any(|feature| feature == SIXEL)
                {
                    found.pictures.get_or_insert(Protocol::Sixel);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answers_are_told_apart_from_each_other_and_from_typing() {
        let found = |heard: &str| {
            let Abilities { reports_releases, pictures, typed, .. } =
                Abilities::of(heard.as_bytes());
            (reports_releases, pictures, typed)
        };
        assert_eq!(
            found("a\x1B[?0u\x1B_Gi=31;OK\x1B\\\x1B[?62;4cb"),
            (true, Some(Protocol::Kitty), "ab".into())
        );
        assert_eq!(found("\x1B[?63;1;4;22c"), (false, Some(Protocol::Sixel), String::new()));
        assert_eq!(found("\x1B[?4;6c"), (false, None, String::new()));
    }
}
