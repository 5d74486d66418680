//! LET, DIM and READ.

use super::Interpreter;
use super::expression::{Evaluator, Scope};
use crate::value::{Codes, Text, Textual, Value};
use crate::variable::Variables;
use crate::zx::Zx;
use std::rc::Rc;
use zx2rs_language::number::Number;
use zx2rs_language::syntax::*;
use zx2rs_language::{Halt, Report};

/// A copy of a string that the machine would take from where it stands, at less cost.
struct InPlace(Text);

impl Textual for InPlace {
    fn codes(&self) -> Codes<'_> {
        self.0.codes()
    }
}

impl Interpreter<'_> {
    /// Subscripts are worked out before the value.
    pub(super) fn let_number(
        &mut self,
        target: &NumberTarget,
        value: impl FnOnce(&Self) -> Number,
    ) -> Result<(), Halt> {
        match target {
            NumberTarget::Variable(name) => {
                let value = value(self);
                if let &[letter] = name.as_bytes()
                    && let Some(mut hiding) = self.zx.argument_slot(letter.into(), Type::Number)
                {
                    return value.checked().map(|value| *hiding = value.into());
                }
                self.variables.numbers.entry(name).store(self.zx, value)
            }
            NumberTarget::Element(letter, subscripts) => {
                let (subscripts, value) = (self.evaluator().numbers(subscripts), value(self));
                self.variables.arrays.entry(letter.name()).store(&subscripts[..], value)
            }
        }
    }

    pub(super) fn let_text<T: Textual>(
        &mut self,
        target: &TextTarget,
        value: impl FnOnce(&Self) -> T,
    ) -> Result<(), Halt> {
        let (part, value) = (self.evaluator().part(&target.selectors), value(self));
        let variable = self.variables.texts.entry(target.letter.name());
        if target.selectors.is_empty() {
            variable.store(self.zx, value)
        } else {
            variable.store_part(self.zx, part, value)
        }
    }

    pub(super) fn let_expression(
        &mut self,
        target: &TextTarget,
        value: &TextExpr,
    ) -> Result<(), Halt> {
        let text = |this: &Self| this.evaluator().text(value);
        match value {
            TextExpr::Place(TextTarget { selectors, .. }) if !selectors.is_empty() => {
                self.let_text(target, text)
            }
            TextExpr::Literal(_) | TextExpr::Place(_) => {
                self.let_text(target, |this| InPlace(text(this)))
            }
            _ => self.let_text(target, text),
        }
    }

    /// The old array has gone by the time that the sizes are worked out.
    pub(super) fn dim(
        &mut self,
        TypedLetter { letter, kind }: TypedLetter,
        sizes: &[NumberExpr],
    ) -> Result<(), Halt> {
        let (zx, name) = (self.zx, letter.name());
        match kind {
            Type::Number => self.variables.arrays.entry(name).forget(zx),
            Type::Text => self.variables.texts.entry(name).forget(zx),
        }
        let sizes = &self.evaluator().numbers(sizes)[..];
        match kind {
            Type::Number => self.variables.arrays.entry(name).dim(zx, sizes),
            Type::Text => self.variables.texts.entry(name).dim(zx, sizes),
        }
    }

    pub(super) fn read(&mut self, target: &Target) -> Result<(), Halt> {
        let datum =
            |this: &Self| this.zx.read_from_listing(this.variables).unwrap_or_else(Value::from);
        match target {
            Target::Number(target) => self.let_number(target, |this| datum(this).number()),
            Target::Text(target) => self.let_text(target, |this| datum(this).text()),
        }
    }
}

impl Zx {
    /// The next DATA item in the program's text.
    pub(crate) fn read_from_listing(&self, variables: &dyn Variables) -> Result<Value, Halt> {
        let parsed = Rc::clone(self.listing.borrow().parsed());
        let (row, item) = self.next_datum(&|row| parsed.data_row(row))?;
        let (expression, cycles) = parsed.datum(row, item).ok_or(Report::OutOfData)?;
        self.spend(cycles);
        Ok(Evaluator { zx: self, scope: Scope::of(variables), program: Some(&parsed.program) }
            .value(expression))
    }
}
