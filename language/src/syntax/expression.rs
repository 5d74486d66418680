//! Builds typed expressions from the grammar's pairs.

use super::scan::{Scanned, Value};
use super::tree::*;
use super::{Priority, Problem, Rule, SyntaxError};
use crate::Keyword;
use pest::pratt_parser::{Assoc, Op, PrattParser};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// The grammar's rule for the operators of each priority.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    let levels = BTreeMap::from([
        (Priority::Or, left(Rule::or)),
        (Priority::And, left(Rule::and)),
        (Priority::Not, Op::prefix(Rule::not)),
        (Priority::Comparison, left(Rule::comparison)),
        (Priority::Sum, left(Rule::sum)),
        (Priority::Product, left(Rule::product)),
        (Priority::Negation, Op::prefix(Rule::negate)),
        (Priority::Power, left(Rule::power)),
        (Priority::Function, Op::prefix(Rule::function)),
    ]);
    levels.into_values().fold(PrattParser::new(), PrattParser::op).op(Op::postfix(Rule::slicer))
});

/// An expression and the bytes at which it starts and ends.
struct Located {
    expression: Expression,
    offset: usize,
    end: usize,
}

impl Located {
    fn number(self) -> Parsed<Box<NumberExpr>> {
        match self.expression {
            Expression::Number(number) => Ok(Box::new(number)),
            Expression::Text(_) => {
                Err(SyntaxError { offset: self.offset, problem: Problem::WrongType(Type::Number) })
            }
        }
    }

    fn text(self) -> Parsed<Box<TextExpr>> {
        match self.expression {
            Expression::Text(text) => Ok(Box::new(text)),
            Expression::Number(_) => {
                Err(SyntaxError { offset: self.offset, problem: Problem::WrongType(Type::Text) })
            }
        }
    }

    fn is_text(&self) -> bool {
        matches!(self.expression, Expression::Text(_))
    }
}

/// The children of `pair` that match `rule`.
pub(super) fn children(pair: Pair<'_>, rule: Rule) -> impl Iterator<Item = Pair<'_>> {
    pair.into_inner().filter(move |child| child.as_rule() == rule)
}

/// The letter that `pair` starts with.
pub(super) fn letter(pair: &Pair<'_>) -> Letter {
    Letter(pair.as_str().chars().next().unwrap_or('a'))
}

pub(super) fn typed_letter(pair: &Pair<'_>) -> TypedLetter {
    TypedLetter {
        letter: letter(pair),
        kind: if pair.as_str().ends_with('$') { Type::Text } else { Type::Number },
    }
}

impl Scanned<'_> {
    pub fn offset(&self, pair: &Pair<'_>) -> usize {
        self.offset_at(pair.as_span().start())
    }

    /// The keyword that `pair` starts with.
    pub fn keyword(&self, pair: &Pair<'_>) -> Option<Keyword> {
        match self.value_at(pair.as_span().start()) {
            Value::Keyword(keyword) => Some(*keyword),
            _ => None,
        }
    }

    pub fn expected(&self, position: usize, words: &'static str) -> SyntaxError {
        SyntaxError { offset: self.offset_at(position), problem: Problem::Expected(vec![words]) }
    }

    /// The first child that matches `rule`, which the grammar guarantees.
    pub fn child<'p>(&self, pair: &Pair<'p>, rule: Rule) -> Parsed<Pair<'p>> {
        children(pair.clone(), rule)
            .next()
            .ok_or_else(|| self.expected(pair.as_span().end(), "more"))
    }

    pub fn expression(&self, pair: Pair<'_>) -> Parsed<Expression> {
        Ok(self.located(pair)?.expression)
    }

    pub fn number_expression(&self, pair: Pair<'_>) -> Parsed<NumberExpr> {
        Ok(*self.located(pair)?.number()?)
    }

    pub fn text_expression(&self, pair: Pair<'_>) -> Parsed<TextExpr> {
        Ok(*self.located(pair)?.text()?)
    }

    /// The expressions among the children of `pair`, which must all be numbers.
    pub fn numbers(&self, pair: Pair<'_>) -> Parsed<Vec<NumberExpr>> {
        children(pair, Rule::expression).map(|child| self.number_expression(child)).collect()
    }

    pub fn exactly<const COUNT: usize>(&self, pair: Pair<'_>) -> Parsed<[NumberExpr; COUNT]> {
        let end = pair.as_span().end();
        self.numbers(pair)?.try_into().map_err(|_| self.expected(end, "an expression"))
    }

    pub fn expressions(&self, pair: Pair<'_>) -> Parsed<Vec<Expression>> {
        children(pair, Rule::expression).map(|child| self.expression(child)).collect()
    }

    pub fn target(&self, variable: Pair<'_>) -> Parsed<Target> {
        let pair = variable.clone().into_inner().next().unwrap_or(variable);
        Ok(match pair.as_rule() {
            Rule::element => {
                Target::Number(NumberTarget::Element(letter(&pair), self.numbers(pair)?))
            }
            Rule::text_variable => {
                let mut target = TextTarget { letter: letter(&pair), selectors: Vec::new() };
                for brackets in pair.into_inner().skip(1) {
                    target.selectors.extend(self.selectors(brackets)?);
                }
                Target::Text(target)
            }
            _ => Target::Number(NumberTarget::Variable(pair.as_str().to_owned())),
        })
    }

    /// One pair of brackets after a string: subscripts, a slice, or subscripts and then a slice.
    fn selectors(&self, brackets: Pair<'_>) -> Parsed<Vec<Selector>> {
        let (mut subscripts, mut slice) = (Vec::new(), None);
        for span in children(brackets, Rule::span) {
            if slice.is_some() {
                return Err(self.expected(span.as_span().start() - 1, "`)`"));
            }
            let (mut ends, mut after_to) = ([None, None], false);
            for part in span.into_inner() {
                match part.as_rule() {
                    Rule::to => after_to = true,
                    _ => ends[usize::from(after_to)] = Some(self.number_expression(part)?),
                }
            }
            match ends {
                [Some(subscript), _] if !after_to => subscripts.push(subscript),
                [first, last] => slice = Some(Selector::Slice(first, last)),
            }
        }
        Ok(match slice {
            None => vec![Selector::At(subscripts)],
            Some(slice) if subscripts.is_empty() => vec![slice],
            Some(slice) => vec![Selector::Row(subscripts), slice],
        })
    }

    fn located(&self, pair: Pair<'_>) -> Parsed<Located> {
        // Brackets and a plus sign make no expression of their own.
        let at = |offset, end, is_new: bool, expression: Parsed<Expression>| {
            self.spans.borrow_mut().extend(is_new.then_some(offset..end));
            Ok(Located { expression: expression?, offset, end })
        };
        let end = |pair: &Pair<'_>| self.offset_at(pair.as_span().end());
        PRECEDENCE
            .map_primary(|primary| {
                at(
                    self.offset(&primary),
                    end(&primary),
                    !primary.as_str().starts_with('('),
                    self.primary(primary),
                )
            })
            .map_prefix(|operator, operand| {
                let operand: Located = operand?;
                at(
                    self.offset(&operator),
                    operand.end,
                    operator.as_str() != "+",
                    self.prefix(&operator, operand),
                )
            })
            .map_postfix(|operand, slicer| {
                let operand = operand?;
                at(operand.offset, end(&slicer), true, self.slice(operand, slicer))
            })
            .map_infix(|left, operator, right| {
                let (left, right) = (left?, right?);
                at(left.offset, right.end, true, infix(left, operator.as_str(), right))
            })
            .parse(pair.into_inner())
    }

    fn primary(&self, pair: Pair<'_>) -> Parsed<Expression> {
        use Expression::{Number, Text};
        Ok(match (pair.as_rule(), self.value_at(pair.as_span().start())) {
            (_, Value::Number(literal)) => Number(NumberExpr::Literal(literal.clone())),
            (_, Value::Text(codes)) => Text(TextExpr::Literal(codes.clone())),
            (Rule::variable, _) => match self.target(pair)? {
                Target::Number(place) => Number(NumberExpr::Place(place)),
                Target::Text(place) => Text(TextExpr::Place(place)),
            },
            (Rule::call, _) => match typed_letter(&self.child(&pair, Rule::parameter)?) {
                TypedLetter { letter, kind: Type::Number } => {
                    Number(NumberExpr::Call(letter, self.expressions(pair)?))
                }
                TypedLetter { letter, kind: Type::Text } => {
                    Text(TextExpr::Call(letter, self.expressions(pair)?))
                }
            },
            (Rule::coordinates, Value::Keyword(keyword)) => {
                let [first, second] = self.exactly(pair)?.map(Box::new);
                match keyword {
                    Keyword::Screen => Text(TextExpr::Screen(first, second)),
                    Keyword::Point => Number(NumberExpr::Probe(Probe::Point, first, second)),
                    Keyword::Attr => Number(NumberExpr::Probe(Probe::Attr, first, second)),
                    _ => Number(NumberExpr::Probe(Probe::Stick, first, second)),
                }
            }
            (_, Value::Keyword(Keyword::Rnd)) => Number(NumberExpr::Rnd),
            (_, Value::Keyword(Keyword::Pi)) => Number(NumberExpr::Pi),
            (_, Value::Keyword(Keyword::Free)) => Number(NumberExpr::Free),
            (_, Value::Keyword(Keyword::Inkey)) => Text(TextExpr::Inkey),
            _ => self.expression(self.child(&pair, Rule::expression)?)?,
        })
    }

    fn prefix(&self, operator: &Pair<'_>, operand: Located) -> Parsed<Expression> {
        use Expression::{Number, Text};
        let of_text =
            |function, operand: Located| Ok(Number(NumberExpr::OfText(function, operand.text()?)));
        let function = match self.keyword(operator) {
            Some(Keyword::Chr) => return Ok(Text(TextExpr::Chr(operand.number()?))),
            Some(Keyword::Str) => return Ok(Text(TextExpr::Str(operand.number()?))),
            Some(Keyword::Inkey) => return Ok(Text(TextExpr::InkeyFrom(operand.number()?))),
            Some(Keyword::ValString) => return Ok(Text(TextExpr::Val(operand.text()?))),
            Some(Keyword::Code) => return of_text(OfText::Code, operand),
            Some(Keyword::Len) => return of_text(OfText::Len, operand),
            Some(Keyword::Val) => return of_text(OfText::Val, operand),
            Some(Keyword::Usr) if operand.is_text() && self.machine != crate::Machine::Zx81 => {
                return of_text(OfText::Usr, operand);
            }
            Some(Keyword::Usr) => Unary::Usr,
            Some(Keyword::Not) => Unary::Not,
            Some(Keyword::Abs) => Unary::Abs,
            Some(Keyword::Acs) => Unary::Acs,
            Some(Keyword::Asn) => Unary::Asn,
            Some(Keyword::Atn) => Unary::Atn,
            Some(Keyword::Cos) => Unary::Cos,
            Some(Keyword::Exp) => Unary::Exp,
            Some(Keyword::Int) => Unary::Int,
            Some(Keyword::Ln) => Unary::Ln,
            Some(Keyword::Sgn) => Unary::Sgn,
            Some(Keyword::Sin) => Unary::Sin,
            Some(Keyword::Sqr) => Unary::Sqr,
            Some(Keyword::Tan) => Unary::Tan,
            Some(Keyword::In) => Unary::In,
            Some(Keyword::Peek) => Unary::Peek,
            _ => Unary::Negate,
        };
        Ok(Number(NumberExpr::Unary(function, operand.number()?)))
    }

    fn slice(&self, operand: Located, slicer: Pair<'_>) -> Parsed<Expression> {
        let Expression::Text(whole) = operand.expression else {
            return Err(self.expected(slicer.as_span().start(), "an operator"));
        };
        let select = |whole, selector| TextExpr::Select(Box::new(whole), Box::new(selector));
        Ok(Expression::Text(self.selectors(slicer)?.into_iter().fold(whole, select)))
    }
}

fn infix(left: Located, operator: &str, right: Located) -> Parsed<Expression> {
    use Expression::{Number, Text};
    let operator = Binary::named(operator.trim_matches(['«', '»'])).unwrap_or(Binary::Power);
    Ok(match operator {
        Binary::Add if left.is_text() => Text(TextExpr::Join(left.text()?, right.text()?)),
        Binary::And if left.is_text() => Text(TextExpr::And(left.text()?, right.number()?)),
        Binary::Compare(test) if left.is_text() => {
            Number(NumberExpr::CompareText(test, left.text()?, right.text()?))
        }
        _ => Number(NumberExpr::Binary(operator, left.number()?, right.number()?)),
    })
}
