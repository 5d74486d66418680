//! VAL and VAL$.

use super::expression::{Evaluator, Scope};
use crate::value::{NONSENSE, NOT_FOUND, OUT_OF_MEMORY, Text, Textual, Value};
use crate::variable::Variables;
use crate::zx::Zx;
use std::borrow::Cow;
use zx2rs_language::cost::{self, Work};
use zx2rs_language::number::Number;
use zx2rs_language::syntax::{
    Expression, Problem, SyntaxError, Type, parse_expression, tokenise_spelled_keywords,
};
use zx2rs_language::{Halt, Machine, Report};

impl Zx {
    /// VAL.
    pub fn val(&self, v: &impl Variables, text: impl Textual) -> Number {
        self.evaluate_codes(Scope::of(v), text.codes(), Type::Number).number()
    }

    /// VAL$.
    pub fn val_text(&self, v: &impl Variables, text: impl Textual) -> Text {
        self.evaluate_codes(Scope::of(v), text.codes(), Type::Text).text()
    }

    pub(crate) fn evaluate_codes(
        &self,
        scope: Scope<'_>,
        codes: Result<Cow<'_, [u8]>, Halt>,
        kind: Type,
    ) -> Value {
        codes.map_or_else(Value::from, |codes| self.evaluate(scope, &codes, kind))
    }

    /// Takes the ROM's reading, and spelled-out keywords where that would end in report 2 or C.
    pub(super) fn evaluate(&self, scope: Scope<'_>, codes: &[u8], kind: Type) -> Value {
        let value = self.evaluate_tokens(scope, codes, kind);
        if matches!(value.halt(), Some(NONSENSE | NOT_FOUND)) {
            let spelled = tokenise_spelled_keywords(self.machine(), codes);
            if spelled != codes && parse(self.machine(), &spelled, kind).is_ok() {
                return self.evaluate_tokens(scope, &spelled, kind);
            }
        }
        value
    }

    fn evaluate_tokens(&self, scope: Scope<'_>, codes: &[u8], kind: Type) -> Value {
        match parse(self.machine(), codes, kind) {
            Ok(expression) => {
                self.spend(cost::val_cycles(self.machine(), &expression));
                self.spend_on(Work::CopyByte, codes.len());
                Evaluator { zx: self, scope, program: None }.value(&expression)
            }
            Err(SyntaxError { problem: Problem::NumberTooBig, .. }) => {
                Halt::from(Report::NumberTooBig).into()
            }
            Err(SyntaxError { problem: Problem::TooDeep | Problem::TooLong, .. }) => {
                OUT_OF_MEMORY.into()
            }
            Err(_) => NONSENSE.into(),
        }
    }
}

/// Whether an answer is an expression of the right type, and if not, where it goes wrong.
pub(super) fn check_syntax(machine: Machine, codes: &[u8], kind: Type) -> Result<(), usize> {
    let spelled = |error: SyntaxError| {
        parse(machine, &tokenise_spelled_keywords(machine, codes), kind).or(Err(error.offset))
    };
    parse(machine, codes, kind).or_else(spelled).map(drop)
}

fn parse(machine: Machine, codes: &[u8], kind: Type) -> Result<Expression, SyntaxError> {
    match (parse_expression(machine, codes)?, kind) {
        (expression @ Expression::Number(_), Type::Number)
        | (expression @ Expression::Text(_), Type::Text) => Ok(expression),
        _ => Err(SyntaxError { offset: codes.len(), problem: Problem::WrongType(kind) }),
    }
}
