//! Works out a parsed expression with the same operations that generated code calls.

use crate::value::{NOT_FOUND, Part, Text, Textual, Value};
use crate::variable::{Kind, Slot, Variables, find};
use crate::zx::Zx;
use smallvec::SmallVec;
use std::rc::Rc;
use zx2rs_language::number::Number;
use zx2rs_language::program::Program;
use zx2rs_language::syntax::*;
use zx2rs_language::{Halt, Report};

/// The names that an expression can see.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub variables: &'a dyn Variables,
    /// Those of an FN that has them as Rust's own.
    pub parameters: &'a [(char, Value)],
}

impl<'a> Scope<'a> {
    pub fn of(variables: &'a dyn Variables) -> Self {
        Self { variables, parameters: &[] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub zx: &'a Zx,
    pub scope: Scope<'a>,
    /// The program that the expression stands in, whose prices cover its VALs of literal strings.
    pub program: Option<&'a Program>,
}

impl Evaluator<'_> {
    pub fn value(&self, expression: &Expression) -> Value {
        match expression {
            Expression::Number(number) => self.number(number).into(),
            Expression::Text(text) => self.text(text).into(),
        }
    }

    #[inline]
    pub fn number(&self, expression: &NumberExpr) -> Number {
        match expression {
            NumberExpr::Literal(literal) => literal.value,
            NumberExpr::Place(NumberTarget::Variable(name)) => self.variable(name),
            _ => self.any_number(expression),
        }
    }

    /// An operand that a statement may leave out.
    pub fn number_or(&self, expression: Option<&NumberExpr>, default: i32) -> Number {
        expression.map_or(Number::whole(default), |expression| self.number(expression))
    }

    fn any_number(&self, expression: &NumberExpr) -> Number {
        let (zx, variables) = (self.zx, self.scope.variables);
        zx.recurse(|| match expression {
            NumberExpr::Literal(literal) => literal.value,
            NumberExpr::Place(NumberTarget::Variable(name)) => self.variable(name),
            NumberExpr::Place(NumberTarget::Element(letter, subscripts)) => {
                self.element(*letter, subscripts)
            }
            NumberExpr::Pi => Number::PI,
            NumberExpr::Rnd => zx.rnd(),
            NumberExpr::Free => zx.free_bytes(variables),
            NumberExpr::Unary(function, operand) => self.unary(*function, self.number(operand)),
            NumberExpr::Binary(operator, left, right) => self.binary(*operator, left, right),
            NumberExpr::CompareText(comparison, left, right) => {
                let (left, right) = (zx.hold(self.text(left)), self.text(right));
                match comparison {
                    Comparison::Equal => left.equals(right),
                    Comparison::NotEqual => left.differs(right),
                    Comparison::Less => left.below(right),
                    Comparison::Greater => left.above(right),
                    Comparison::LessOrEqual => left.at_most(right),
                    Comparison::GreaterOrEqual => left.at_least(right),
                }
            }
            NumberExpr::OfText(OfText::Code, text) => self.text(text).code(),
            NumberExpr::OfText(OfText::Len, text) => self.text(text).length(),
            NumberExpr::OfText(OfText::Usr, text) => zx.udg(self.text(text)),
            NumberExpr::OfText(OfText::Val, text) => {
                self.val(expression.into(), text, Type::Number).number()
            }
            NumberExpr::Probe(Probe::Point, x, y) => zx.point(self.number(x), self.number(y)),
            NumberExpr::Probe(Probe::Attr, row, column) => {
                zx.attr(self.number(row), self.number(column))
            }
            NumberExpr::Probe(Probe::Stick, part, player) => {
                zx.stick(self.number(part), self.number(player))
            }
            NumberExpr::Call(letter, arguments) => {
                self.call(*letter, Type::Number, arguments).number()
            }
        })
    }

    pub fn text(&self, expression: &TextExpr) -> Text {
        let zx = self.zx;
        zx.recurse(|| match expression {
            TextExpr::Literal(codes) => Text::from_result(Ok(codes)),
            TextExpr::Place(place) => self.text_at(place),
            TextExpr::Select(whole, selector) => {
                self.text(whole).part(&self.part(std::slice::from_ref(selector)))
            }
            TextExpr::Join(left, right) => zx.hold(self.text(left)) + self.text(right),
            TextExpr::And(text, condition) => zx.hold(self.text(text)).and(self.number(condition)),
            TextExpr::Chr(code) => Text::chr(self.number(code)),
            TextExpr::Str(number) => zx.str(self.number(number)),
            TextExpr::Val(text) => self.val(expression.into(), text, Type::Text).text(),
            TextExpr::Inkey => zx.inkey(),
            TextExpr::InkeyFrom(stream) => zx.inkey_from(self.number(stream)),
            TextExpr::Screen(row, column) => zx.screen(self.number(row), self.number(column)),
            TextExpr::Call(letter, arguments) => self.call(*letter, Type::Text, arguments).text(),
        })
    }

    fn unary(&self, function: Unary, operand: Number) -> Number {
        function.apply(operand).unwrap_or_else(|| match function {
            Unary::Peek => self.zx.peek_at(self.scope.variables, operand),
            Unary::Usr => self.zx.call_machine_code(self.scope.variables, operand),
            _ => self.zx.port(operand),
        })
    }

    fn binary(&self, operator: Binary, left: &NumberExpr, right: &NumberExpr) -> Number {
        let left = self.number(left);
        if let NumberExpr::Literal(_) | NumberExpr::Place(NumberTarget::Variable(_)) = right {
            return operator.apply(left, self.number(right));
        }
        // Anything else might hold a STR$ that displaces the left operand.
        let (left, right) = (self.zx.hold(left), self.number(right));
        operator.apply(left.take(), right)
    }

    fn val(&self, whole: Node<'_>, text: &TextExpr, kind: Type) -> Value {
        match self.program.and_then(|program| program.val_literal(whole)) {
            Some(expression) => self.value(expression),
            None => self.zx.evaluate_codes(self.scope, self.text(text).codes(), kind),
        }
    }

    fn variable(&self, name: &str) -> Number {
        if let &[letter] = name.as_bytes()
            && let Some(value) = self.parameter(letter.into(), Type::Number)
        {
            return value.number();
        }
        match find(self.scope.variables, name, Kind::Number) {
            Some(Slot::Number(variable)) => **variable,
            _ => NOT_FOUND.into(),
        }
    }

    fn element(&self, letter: Letter, subscripts: &[NumberExpr]) -> Number {
        let subscripts = self.numbers(subscripts);
        match find(self.scope.variables, letter.name(), Kind::Array) {
            Some(Slot::Array(array)) => array[&subscripts[..]],
            _ => NOT_FOUND.into(),
        }
    }

    fn text_at(&self, TextTarget { letter, selectors }: &TextTarget) -> Text {
        let part = self.part(selectors);
        match self.parameter(letter.0, Type::Text) {
            Some(value) => value.text().part(&part),
            None => self.zx.latest_part(self.scope.variables, letter.name(), &part),
        }
    }

    fn parameter(&self, letter: char, kind: Type) -> Option<Value> {
        let mut parameters = self.scope.parameters.iter();
        parameters
            .find(|(name, value)| *name == letter && value.kind() == kind)
            .map(|(_, value)| value.clone())
            .or_else(|| self.zx.find_argument(letter, kind))
    }

    pub fn numbers(&self, expressions: &[NumberExpr]) -> SmallVec<[Number; 4]> {
        expressions.iter().map(|expression| self.number(expression)).collect()
    }

    pub fn part(&self, selectors: &[Selector]) -> Part {
        let first = |first: &Option<NumberExpr>| self.number_or(first.as_ref(), 1);
        selectors.iter().fold(Part::new(), |part, selector| match selector {
            Selector::At(subscripts) => part.at(&self.numbers(subscripts)[..]),
            Selector::Row(subscripts) => part.row(&self.numbers(subscripts)[..]),
            Selector::Slice(start, Some(last)) => part.slice(first(start), self.number(last)),
            Selector::Slice(start, None) => part.slice_from(first(start)),
        })
    }

    /// FN.
    fn call(&self, letter: Letter, kind: Type, arguments: &[Expression]) -> Value {
        let parsed = Rc::clone(self.zx.listing.borrow().parsed());
        let Some((_, definition)) = parsed.program.definition(TypedLetter { letter, kind }) else {
            return Halt::from(Report::FnWithoutDef).into();
        };
        let mut call = self.zx.start_call(TypedLetter { letter, kind });
        for (parameter, argument) in definition.parameters.iter().zip(arguments) {
            let value = self.value(argument);
            match value.halt() {
                Some(halt) => return halt.into(),
                None if value.kind() == parameter.kind => call = call.pass(value),
                None => return Halt::from(Report::ParameterError).into(),
            }
        }
        if arguments.len() != definition.parameters.len() {
            return Halt::from(Report::ParameterError).into();
        }
        call.call(self.scope.variables, |_, variables| {
            Evaluator { scope: Scope::of(variables), ..*self }.value(&definition.body)
        })
    }
}
