//! Adds up the work in an expression.

use super::Work;
use crate::Machine;
use crate::syntax::*;

/// A variable, as the ROM searches for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Name<'a> {
    Number(&'a str),
    Array(Letter),
    Text(Letter),
}

impl NumberTarget {
    pub fn name(&self) -> Name<'_> {
        match self {
            Self::Variable(name) => Name::Number(name),
            Self::Element(letter, _) => Name::Array(*letter),
        }
    }
}

/// What a price depends on that cannot be seen in the statement itself.
pub trait Estimates {
    /// How many variables the search for this one passes.
    fn variables_before(&self, name: Name<'_>) -> f32;

    /// How likely a variable is to hold a float, which is slower than a small integer.
    fn float_chance(&self, place: &NumberTarget) -> f32;

    /// The cycles to find and work out a DEF FN, and how likely its result is to be a float.
    fn function(&self, name: TypedLetter) -> (u32, f32);
}

/// How much there is of each kind of work. A count is an expectation, so it need not be whole.
pub struct WorkCount<'a> {
    pub(super) estimates: &'a dyn Estimates,
    pub items: Vec<(Work, f32)>,
    /// Cycles that were priced elsewhere.
    settled: u32,
}

impl<'a> WorkCount<'a> {
    pub fn new(estimates: &'a dyn Estimates) -> Self {
        Self { estimates, items: Vec::new(), settled: 0 }
    }

    pub fn cycles(&self, machine: Machine) -> u32 {
        let sum: f32 =
            self.items.iter().map(|&(work, count)| work.cycles(machine) as f32 * count).sum();
        self.settled.saturating_add(sum as u32)
    }

    pub fn add(&mut self, work: Work, count: f32) {
        self.items.push((work, count));
    }

    pub(super) fn once(&mut self, work: Work) {
        self.add(work, 1.0);
    }

    /// Returns the chance that the value is a float.
    pub fn expression(&mut self, expression: &Expression) -> f32 {
        match expression {
            Expression::Number(number) => self.number(number),
            Expression::Text(text) => self.text(text),
        }
    }

    /// What VAL does before it can work an expression out: checks its syntax and reads its numbers.
    pub fn reading(&mut self, expression: &Expression) {
        for node in Node::from(expression).descendants() {
            self.once(Work::Bracket);
            if let Node::Number(NumberExpr::Literal(Literal { digits, .. })) = node {
                let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
                self.add(Work::ReadDigit, whole.len() as f32);
                self.add(Work::ReadFraction, fraction.len() as f32);
            }
        }
    }

    /// Returns the chance that the value is a float.
    pub fn number(&mut self, expression: &NumberExpr) -> f32 {
        let (work, float_chance) = match expression {
            NumberExpr::Literal(Literal { value, digits }) => {
                self.add(Work::Digit, digits.len() as f32);
                (Work::Literal, if value.as_whole().is_some() { 0.0 } else { 1.0 })
            }
            NumberExpr::Place(place) => {
                self.number_place(place);
                return self.estimates.float_chance(place);
            }
            NumberExpr::Pi => (Work::Pi, 1.0),
            NumberExpr::Rnd => (Work::Rnd, 1.0),
            NumberExpr::Free => (Work::Pi, 0.0),
            NumberExpr::Unary(function, operand) => self.unary(*function, operand),
            NumberExpr::Binary(operator, left, right) => {
                return self.binary(*operator, left, right);
            }
            NumberExpr::CompareText(_, left, right) => {
                (Work::CompareText, self.text(left) + self.text(right))
            }
            NumberExpr::OfText(function, text) => {
                self.add(
                    Work::Bracket,
                    f32::from(matches!(**text, TextExpr::Join(..) | TextExpr::And(..))),
                );
                self.text(text);
                match function {
                    OfText::Code | OfText::Len => (Work::Measure, 0.0),
                    OfText::Usr => (Work::Peek, 0.0),
                    OfText::Val => (Work::Val, 0.2),
                }
            }
            NumberExpr::Probe(_, first, second) => {
                self.rounded([&**first, second]);
                (Work::Probe, 0.0)
            }
            NumberExpr::Call(letter, arguments) => {
                return self.call(TypedLetter { letter: *letter, kind: Type::Number }, arguments);
            }
        };
        self.once(work);
        float_chance
    }

    /// Returns 0, as a string is never a float.
    pub fn text(&mut self, expression: &TextExpr) -> f32 {
        let work = match expression {
            TextExpr::Literal(codes) => {
                self.add(Work::StringCharacter, codes.len() as f32);
                Work::String
            }
            TextExpr::Place(place) => {
                self.text_place(place);
                return 0.0;
            }
            TextExpr::Select(whole, selector) => {
                self.selector(selector);
                return self.text(whole);
            }
            TextExpr::Join(left, right) => {
                let bracketed =
                    [left, right].into_iter().filter(|side| matches!(***side, TextExpr::And(..)));
                self.add(Work::Bracket, bracketed.count() as f32);
                self.text(left);
                self.text(right);
                Work::Join
            }
            TextExpr::And(text, condition) => {
                self.text(text);
                self.operand(condition, |inner| inner < Priority::And);
                Work::Logic
            }
            TextExpr::Chr(code) => {
                let float_chance = self.operand(code, |_| true);
                self.add(Work::Round, float_chance);
                Work::Chr
            }
            TextExpr::Str(number) => {
                self.operand(number, |_| true);
                Work::Str
            }
            TextExpr::Val(text) => {
                self.text(text);
                Work::Val
            }
            TextExpr::Inkey | TextExpr::InkeyFrom(_) => Work::Inkey,
            TextExpr::Screen(row, column) => {
                self.rounded([&**row, column]);
                Work::Probe
            }
            TextExpr::Call(letter, arguments) => {
                self.call(TypedLetter { letter: *letter, kind: Type::Text }, arguments);
                return 0.0;
            }
        };
        self.once(work);
        0.0
    }

    /// Operands that the ROM rounds to whole numbers.
    pub(super) fn rounded<'e>(&mut self, operands: impl IntoIterator<Item = &'e NumberExpr>) {
        for operand in operands {
            let float_chance = self.number(operand);
            self.add(Work::Round, float_chance);
        }
    }

    pub(super) fn search(&mut self, name: Name<'_>) {
        self.add(Work::PassVariable, self.estimates.variables_before(name));
    }

    pub(super) fn number_place(&mut self, place: &NumberTarget) {
        self.search(place.name());
        match place {
            NumberTarget::Variable(name) => {
                self.once(Work::Variable);
                self.add(Work::NameLetter, name.len() as f32 - 1.0);
            }
            NumberTarget::Element(_, subscripts) => {
                self.once(Work::Element);
                self.subscripts(subscripts);
            }
        }
    }

    pub(super) fn text_place(&mut self, place: &TextTarget) {
        self.search(Name::Text(place.letter));
        self.once(Work::TextVariable);
        place.selectors.iter().for_each(|selector| self.selector(selector));
    }

    pub(super) fn subscripts(&mut self, subscripts: &[NumberExpr]) {
        self.add(Work::Subscript, subscripts.len() as f32);
        self.rounded(subscripts);
    }

    fn selector(&mut self, selector: &Selector) {
        match selector {
            Selector::At(subscripts) | Selector::Row(subscripts) => self.subscripts(subscripts),
            Selector::Slice(first, last) => {
                [first, last].into_iter().for_each(|end| self.subscripts(end.as_slice()));
            }
        }
    }

    fn call(&mut self, name: TypedLetter, arguments: &[Expression]) -> f32 {
        let (cycles, float_chance) = self.estimates.function(name);
        self.settled = self.settled.saturating_add(cycles);
        self.once(Work::Call);
        for argument in arguments {
            self.once(Work::Argument);
            self.expression(argument);
        }
        float_chance
    }

    /// The tree has no brackets, but an operand that binds more loosely must have stood in them.
    fn operand(&mut self, operand: &NumberExpr, needs_brackets: impl Fn(Priority) -> bool) -> f32 {
        if matches!(operand, NumberExpr::Binary(operator, ..) if needs_brackets(operator.priority()))
            || matches!(operand, NumberExpr::CompareText(..) if needs_brackets(Priority::Comparison))
        {
            self.once(Work::Bracket);
        }
        self.number(operand)
    }

    fn unary(&mut self, function: Unary, operand: &NumberExpr) -> (Work, f32) {
        let own = if function == Unary::Not { Priority::Not } else { Priority::Function };
        let float_chance = self.operand(operand, |inner| inner < own);
        match function {
            Unary::Negate | Unary::Abs => (Work::Light, float_chance),
            Unary::Not | Unary::Sgn => (Work::Light, 0.0),
            Unary::Int => (Work::Int, 0.0),
            Unary::Sqr => (Work::Sqr, 1.0),
            Unary::Ln => (Work::Ln, 1.0),
            Unary::Exp => (Work::Exp, 1.0),
            Unary::Sin | Unary::Cos => (Work::Sin, 1.0),
            Unary::Tan => (Work::Tan, 1.0),
            Unary::Atn => (Work::Atn, 1.0),
            Unary::Asn | Unary::Acs => (Work::Asn, 1.0),
            Unary::In | Unary::Peek | Unary::Usr => {
                self.add(Work::Round, float_chance);
                (Work::Peek, 0.0)
            }
        }
    }

    fn binary(&mut self, operator: Binary, left: &NumberExpr, right: &NumberExpr) -> f32 {
        let left = self.operand(left, |inner| inner < operator.priority());
        let either = left.max(self.operand(right, |inner| inner <= operator.priority()));
        let (on_integers, on_floats, float_chance) = match operator {
            Binary::Add => (Work::Add, Work::AddFloat, either),
            Binary::Subtract => (Work::Subtract, Work::SubtractFloat, either),
            Binary::Multiply => (Work::Multiply, Work::MultiplyFloat, either),
            Binary::Divide => (Work::Divide, Work::Divide, 1.0),
            Binary::Power => (Work::Power, Work::Power, 1.0),
            Binary::And | Binary::Or => (Work::Logic, Work::Logic, left),
            Binary::Compare(_) => (Work::Compare, Work::CompareFloat, 0.0),
        };
        self.add(on_integers, 1.0 - either);
        self.add(on_floats, either);
        float_chance
    }
}
