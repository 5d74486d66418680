//! A command that is typed after a report.

use crate::listing::COMMAND_LINE;
use crate::machine::Answer;
use crate::zx::{Transfer, Zx};
use zx2rs_language::program::Position;
use zx2rs_language::scanner::Markers;
use zx2rs_language::syntax::{SyntaxError, parse_line, tokenise_spelled_keywords};
use zx2rs_language::{Halt, Machine, charset, printable};

impl Zx {
    /// Runs the editor. Gives `None` if the user thinks better of it.
    pub(super) fn type_command(&self) -> Result<Option<Vec<u8>>, Halt> {
        let (machine, mut computer) = (self.machine(), self.computer());
        // Keywords are spelled out here, so an offset in the tokens is no place in the text.
        let mut accept = |codes: &[u8]| tokenised(machine, codes).map(drop).or(Err(codes.len()));
        let typed = computer.begin_input().and_then(|()| computer.ask(Answer::Line, &mut accept));
        computer.end_input();
        match typed {
            Ok(codes) => Ok(tokenised(machine, &codes).ok().filter(|_| !codes.is_empty())),
            Err(Halt::Report(_)) => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    /// A script's command. One that the machine would refuse is left out.
    pub(super) fn scripted_command(&self, text: &str) -> Option<Vec<u8>> {
        let machine = self.machine();
        let cause = match text.chars().find(|&key| charset::from_char(machine, key).is_none()) {
            Some(lacking) => format!("the {machine} has no {lacking:?}"),
            None => match tokenised(machine, &Vec::from_iter(charset::encode(machine, text))) {
                Ok(bytes) => return Some(bytes),
                Err(error) => error.problem.to_string(),
            },
        };
        self.computer()
            .host()
            .notify(&format!("the command `{}` is left out: {cause}", printable(text)));
        None
    }

    /// Leaves the program's functions, for the interpreter to obey a command.
    pub(super) fn enter_command(&self, bytes: Vec<u8>) -> Halt {
        self.listing.borrow_mut().set_command(bytes);
        self.transfer(Transfer::Resume(Position::start_of(COMMAND_LINE)))
    }
}

fn tokenised(machine: Machine, codes: &[u8]) -> Result<Vec<u8>, SyntaxError> {
    let mut bytes = tokenise_spelled_keywords(machine, codes);
    bytes.push(Markers::of(machine).newline);
    parse_line(machine, &bytes).error.map_or(Ok(bytes), Err)
}
