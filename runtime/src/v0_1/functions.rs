//! DEF FN with its arguments as Rust's own, where VAL or machine code looks for them.

use crate::interpreter::Scope;
use crate::value::{Text, Textual, Value};
use crate::variable::Variables;
use crate::zx::Zx;
use zx2rs_language::number::Number;
use zx2rs_language::program::Position;
use zx2rs_language::syntax::Type;

#[doc(hidden)]
impl Zx {
    pub fn val_in(
        &self,
        v: &impl Variables,
        parameters: &[(char, Value)],
        text: impl Textual,
    ) -> Number {
        self.evaluate_codes(Scope { variables: v, parameters }, text.codes(), Type::Number).number()
    }

    pub fn val_text_in(
        &self,
        v: &impl Variables,
        parameters: &[(char, Value)],
        text: impl Textual,
    ) -> Text {
        self.evaluate_codes(Scope { variables: v, parameters }, text.codes(), Type::Text).text()
    }

    pub fn with_arguments<T, const N: usize>(
        &self,
        (line, statement): (u16, u8),
        values: [Value; N],
        body: impl FnOnce() -> T,
    ) -> T {
        self.with_argument_list(Position { line, statement }, values.into(), body)
    }
}
