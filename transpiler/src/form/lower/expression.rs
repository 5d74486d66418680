//! Lowers expressions.

use crate::form::{self, Expr, Op, Question};
use std::ops::Range;
use std::slice;
use zx2rs_language::Report;
use zx2rs_language::number::Number;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::program::{Program, StatementId};
use zx2rs_language::syntax::*;

/// Lowers the parts of one statement, in the order in which they are written.
pub(super) struct Lowering<'a> {
    program: &'a Program,
    /// For whatever has no text of its own.
    statement: Range<usize>,
    /// Those of the expressions that are still to come, each after those inside it.
    spans: slice::Iter<'a, Range<usize>>,
    pub parameters: &'a [TypedLetter],
}

impl<'a> Lowering<'a> {
    pub fn of(program: &'a Program, id: StatementId) -> Self {
        let Statement { span, expression_spans, .. } = &program.statements[id].statement;
        Self { program, statement: span.clone(), spans: expression_spans.iter(), parameters: &[] }
    }

    pub fn expression(&mut self, node: Node<'_>) -> Expr {
        let mut lowered = match (self.program.val_literal(node), node) {
            (Some(inner), _) => {
                let statement = self.spans.next().unwrap_or(&self.statement).clone();
                Self { statement, spans: [].iter(), ..*self }.expression(inner.into())
            }
            (None, Node::Number(number)) => self.any_number(number),
            (None, Node::Text(text)) => self.any_text(text),
        };
        if let Some(span) = self.spans.next() {
            lowered.span = span.clone();
        }
        lowered
    }

    pub fn number(&mut self, number: &NumberExpr) -> Expr {
        self.expression(number.into())
    }

    pub fn numbers<'e>(&mut self, numbers: impl IntoIterator<Item = &'e NumberExpr>) -> Vec<Expr> {
        numbers.into_iter().map(|number| self.number(number)).collect()
    }

    /// An operand that may be left out.
    pub fn number_or(&mut self, number: Option<&NumberExpr>, default: i32) -> Expr {
        match number {
            Some(number) => self.number(number),
            None => {
                let literal =
                    Literal { value: Number::whole(default), digits: default.to_string() };
                self.made(Op::Number(literal), Type::Number, Vec::new())
            }
        }
    }

    pub fn number_place(&mut self, place: &NumberTarget) -> Expr {
        match place {
            NumberTarget::Variable(name) => {
                self.named(name, Type::Number, Variable::Number(name.clone()))
            }
            NumberTarget::Element(letter, subscripts) => {
                let subscripts = self.numbers(subscripts);
                self.made(Op::Element(*letter), Type::Number, subscripts)
            }
        }
    }

    pub fn text_place(&mut self, TextTarget { letter, selectors }: &TextTarget) -> Expr {
        let whole = self.named(letter.name(), Type::Text, Variable::Text(*letter));
        if selectors.is_empty() { whole } else { self.select(whole, selectors) }
    }

    pub fn made(&self, op: Op, kind: Type, operands: Vec<Expr>) -> Expr {
        Expr::new(op, kind, operands, self.statement.clone())
    }

    fn any_number(&mut self, number: &NumberExpr) -> Expr {
        let op = match number {
            NumberExpr::Place(place) => return self.number_place(place),
            NumberExpr::Literal(literal) => Op::Number(literal.clone()),
            NumberExpr::Pi => Op::Pi,
            NumberExpr::Rnd => Op::Ask(Question::Rnd),
            NumberExpr::Free => Op::Ask(Question::Free),
            NumberExpr::Unary(Unary::Peek, _) => Op::Ask(Question::Peek),
            NumberExpr::Unary(Unary::Usr, _) => Op::Ask(Question::Usr),
            NumberExpr::Unary(Unary::In, _) => Op::Ask(Question::In),
            NumberExpr::Unary(function, _) => Op::Unary(*function),
            NumberExpr::Binary(operator, ..) => Op::Binary(*operator),
            NumberExpr::CompareText(comparison, ..) => Op::CompareText(*comparison),
            NumberExpr::OfText(OfText::Code, _) => Op::Code,
            NumberExpr::OfText(OfText::Len, _) => Op::Len,
            NumberExpr::OfText(OfText::Val, _) => Op::Ask(Question::Val),
            NumberExpr::OfText(OfText::Usr, _) => Op::Ask(Question::Udg),
            NumberExpr::Probe(Probe::Point, ..) => Op::Ask(Question::Point),
            NumberExpr::Probe(Probe::Attr, ..) => Op::Ask(Question::Attr),
            NumberExpr::Probe(Probe::Stick, ..) => Op::Ask(Question::Stick),
            NumberExpr::Call(letter, arguments) => self.call(*letter, Type::Number, arguments),
        };
        self.with_operands(op, Type::Number, number.into())
    }

    fn any_text(&mut self, text: &TextExpr) -> Expr {
        let op = match text {
            TextExpr::Place(place) => return self.text_place(place),
            TextExpr::Select(whole, selector) => {
                let whole = self.expression((&**whole).into());
                return self.select(whole, slice::from_ref(selector));
            }
            TextExpr::Literal(codes) => Op::Text(codes.clone()),
            TextExpr::Join(..) => Op::Join,
            TextExpr::And(..) => Op::KeepIf,
            TextExpr::Chr(_) => Op::Chr,
            TextExpr::Str(_) => Op::Ask(Question::Str),
            TextExpr::Val(_) => Op::Ask(Question::Val),
            TextExpr::Inkey => Op::Ask(Question::Inkey),
            TextExpr::InkeyFrom(_) => Op::Ask(Question::InkeyFrom),
            TextExpr::Screen(..) => Op::Ask(Question::Screen),
            TextExpr::Call(letter, arguments) => self.call(*letter, Type::Text, arguments),
        };
        self.with_operands(op, Type::Text, text.into())
    }

    fn with_operands(&mut self, op: Op, kind: Type, node: Node<'_>) -> Expr {
        let mut operands: Vec<_> =
            node.operands().into_iter().map(|operand| self.expression(operand)).collect();
        if matches!(op, Op::Fault(_)) {
            operands.clear();
        }
        self.made(op, kind, operands)
    }

    fn named(&self, name: &str, kind: Type, variable: Variable) -> Expr {
        let parameter = self
            .parameters
            .iter()
            .find(|parameter| parameter.kind == kind && parameter.letter.name() == name);
        self.made(
            parameter.map_or(Op::Variable(variable), |&parameter| Op::Parameter(parameter)),
            kind,
            Vec::new(),
        )
    }

    fn select(&mut self, whole: Expr, selectors: &[Selector]) -> Expr {
        let mut operands = vec![whole];
        for selector in selectors {
            let (step, numbers) = match selector {
                Selector::At(subscripts) => (form::Selector::At, self.numbers(subscripts)),
                Selector::Row(subscripts) => (form::Selector::Row, self.numbers(subscripts)),
                Selector::Slice(first, Some(last)) => (
                    form::Selector::Slice,
                    vec![self.number_or(first.as_ref(), 1), self.number(last)],
                ),
                Selector::Slice(first, None) => {
                    (form::Selector::SliceFrom, vec![self.number_or(first.as_ref(), 1)])
                }
            };
            operands.push(self.made(Op::Selector(step), Type::Text, numbers));
        }
        self.made(Op::Select, Type::Text, operands)
    }

    fn call(&self, letter: Letter, kind: Type, arguments: &[Expression]) -> Op {
        let (name, kinds) = (TypedLetter { letter, kind }, arguments.iter().map(Expression::kind));
        match self.program.definition(name) {
            Some((_, definition))
                if definition.parameters.iter().map(|parameter| parameter.kind).eq(kinds) =>
            {
                Op::Call(name)
            }
            Some(_) => Op::Fault(Report::ParameterError),
            None => Op::Fault(Report::FnWithoutDef),
        }
    }
}
