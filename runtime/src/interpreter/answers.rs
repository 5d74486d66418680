//! Answers to INPUT, which are expressions.

use super::expression::Scope;
use super::val::check_syntax;
use crate::keywords::{Print, Purpose};
use crate::machine::{Answer, Computer};
use crate::value::{Text, Value};
use crate::variable::Variables;
use crate::zx::Zx;
use zx2rs_language::number::Number;
use zx2rs_language::syntax::{Type, tokenise_spelled_keywords};
use zx2rs_language::{Halt, Keyword, Machine, Report};

impl Zx {
    /// INPUT. Chain the prompt, and then ask for a value.
    pub fn input(&self) -> Print<'_> {
        self.resume_input().then(Computer::begin_input)
    }

    /// The rest of an INPUT whose last chain said [`and_more`](Print::and_more).
    pub fn resume_input(&self) -> Print<'_> {
        Print::new(self, Purpose::Input)
    }
}

impl Print<'_> {
    /// Keeps the INPUT open after this chain's answer.
    pub fn and_more(self) -> Self {
        Self { purpose: Purpose::PartOfInput, ..self }
    }

    /// Asks for a number. The answer may be any expression.
    pub fn ask_number(self, v: &impl Variables) -> Number {
        self.ask_value(v, Answer::Number, Type::Number).number()
    }

    /// Asks for a string, between quotes.
    pub fn ask_text(self, v: &impl Variables) -> Text {
        self.ask_value(v, Answer::Text, Type::Text).text()
    }

    /// INPUT LINE.
    pub fn ask_line(self) -> Text {
        Text::from_result(self.ask(Answer::Line, &|_| Ok(())))
    }

    fn ask_value(self, variables: &dyn Variables, answer: Answer, kind: Type) -> Value {
        let (zx, machine) = (self.zx, self.zx.machine());
        let accept = |line: &[u8]| {
            if is_stop(machine, line) { Ok(()) } else { check_syntax(machine, line, kind) }
        };
        match self.ask(answer, &accept) {
            Ok(line) => zx.evaluate(Scope::of(variables), &line, kind),
            Err(halt) => Number::fault(halt).into(),
        }
    }

    fn ask(
        self,
        answer: Answer,
        accept: &dyn Fn(&[u8]) -> Result<(), usize>,
    ) -> Result<Vec<u8>, Halt> {
        self.state?;
        let line = loop {
            let entered = self.zx.computer().ask(answer, &mut |line| accept(line));
            match entered {
                Ok(line) if answer == Answer::Line || !is_stop(self.zx.machine(), &line) => {
                    break line;
                }
                Ok(_) => self.zx.interrupted(Report::StopInInput.into())?,
                Err(halt) => self.zx.interrupted(halt)?,
            }
            self.zx.operate(Computer::begin_input)?;
        };
        self.close().map(|()| line)
    }
}

/// Whether an answer is the keyword STOP, which a PC keyboard can only spell out.
fn is_stop(machine: Machine, line: &[u8]) -> bool {
    tokenise_spelled_keywords(machine, line).first().copied() == Keyword::Stop.code(machine)
}
