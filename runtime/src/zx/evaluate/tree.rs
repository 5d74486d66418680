//! Works out a parsed expression with the same operations that generated code calls.

use super::Scope;
use crate::value::{Kind, NOT_FOUND, Part, Slot, Text, Textual, Value, find};
use crate::zx::Zx;
use zx2rs_language::number::Number;
use zx2rs_language::syntax::*;
use zx2rs_language::{Halt, Keyword, Report};

pub(super) struct Evaluator<'a> {
    pub zx: &'a Zx,
    pub scope: Scope<'a>,
}

impl Evaluator<'_> {
    pub fn value(&self, expression: &Expression) -> Value {
        match expression {
            Expression::Number(number) => self.number(number).into(),
            Expression::Text(text) => self.text(text).into(),
        }
    }

    fn number(&self, expression: &NumberExpr) -> Number {
        let (zx, variables) = (self.zx, self.scope.variables);
        zx.recurse(|| match expression {
            NumberExpr::Literal(literal) => literal.value,
            NumberExpr::Place(place) => self.number_at(place),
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
                zx.evaluate_codes(self.scope, self.text(text).codes(), Type::Number).number()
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

    fn text(&self, expression: &TextExpr) -> Text {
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
            TextExpr::Val(text) => {
                zx.evaluate_codes(self.scope, self.text(text).codes(), Type::Text).text()
            }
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
        let (left, right) = (self.zx.hold(self.number(left)), self.number(right));
        operator.apply(left.take(), right)
    }

    fn number_at(&self, place: &NumberTarget) -> Number {
        let (name, kind, subscripts) = match place {
            NumberTarget::Variable(name) => {
                match name.parse().ok().and_then(|letter| self.parameter(letter, Type::Number)) {
                    Some(value) => return value.number(),
                    None => (name.clone(), Kind::Number, Vec::new()),
                }
            }
            NumberTarget::Element(letter, subscripts) => {
                (letter.to_string(), Kind::Array, self.numbers(subscripts))
            }
        };
        match find(self.scope.variables, &name, kind) {
            Some(Slot::Number(variable)) => **variable,
            Some(Slot::Array(array)) => array[&subscripts[..]],
            _ => NOT_FOUND.into(),
        }
    }

    fn text_at(&self, place: &TextTarget) -> Text {
        let part = self.part(&place.selectors);
        match (
            self.parameter(place.letter.0, Type::Text),
            find(self.scope.variables, &place.letter.to_string(), Kind::Text),
        ) {
            (Some(value), _) => value.text().part(&part),
            (None, Some(Slot::Text(variable))) => variable.part(&part),
            _ => NOT_FOUND.into(),
        }
    }

    fn parameter(&self, letter: char, kind: Type) -> Option<Value> {
        let mut parameters = self.scope.parameters.iter();
        parameters
            .find(|(name, value)| *name == letter && value.kind() == kind)
            .map(|(_, value)| value.clone())
    }

    fn numbers(&self, expressions: &[NumberExpr]) -> Vec<Number> {
        expressions.iter().map(|expression| self.number(expression)).collect()
    }

    fn part(&self, selectors: &[Selector]) -> Part {
        let first = |first: &Option<NumberExpr>| {
            first.as_ref().map_or(Number::whole(1), |first| self.number(first))
        };
        selectors.iter().fold(Part::new(), |part, selector| match selector {
            Selector::At(subscripts) => part.at(&self.numbers(subscripts)[..]),
            Selector::Row(subscripts) => part.row(&self.numbers(subscripts)[..]),
            Selector::Slice(start, Some(last)) => part.slice(first(start), self.number(last)),
            Selector::Slice(start, None) => part.slice_from(first(start)),
        })
    }

    /// FN. The definition is read from the program's text, as the ROM reads it.
    fn call(&self, letter: Letter, kind: Type, arguments: &[Expression]) -> Value {
        let Some(definition) = self.definition(TypedLetter { letter, kind }) else {
            return Halt::from(Report::FnWithoutDef).into();
        };
        let mut parameters = Vec::new();
        for (parameter, argument) in definition.parameters.iter().zip(arguments) {
            let value = self.value(argument);
            match value.halt() {
                Some(halt) => return halt.into(),
                None if value.kind() == parameter.kind => {
                    parameters.push((parameter.letter.0, value))
                }
                None => break,
            }
        }
        if parameters.len() != definition.parameters.len().max(arguments.len()) {
            return Halt::from(Report::ParameterError).into();
        }
        Evaluator { zx: self.zx, scope: Scope { parameters: &parameters, ..self.scope } }
            .value(&definition.body)
    }

    fn definition(&self, name: TypedLetter) -> Option<Definition> {
        let (machine, area) = (self.zx.machine(), self.zx.program.lines);
        let keyword = Keyword::DefFn.code(machine)?;
        let lines = self
            .zx
            .lines
            .all()
            .iter()
            .map(|line| &area[line.text.clone()])
            .filter(|text| text.contains(&keyword));
        lines.flat_map(|text| parse_line(machine, text).statements).find_map(|statement| {
            match statement.command {
                Command::DefFn(definition) if definition.name == name => Some(definition),
                _ => None,
            }
        })
    }
}
