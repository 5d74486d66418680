//! Says where a program stands and why, in plain words.

use super::inquest::Findings;
use crate::host::Explanation;
use crate::listing::COMMAND_LINE;
use crate::value::{Textual, Value};
use crate::variable::{Variables, stored_named};
use crate::zx::Zx;
use std::collections::BTreeSet;
use std::ops::Range;
use zx2rs_language::number::Number;
use zx2rs_language::program::limits::limits;
use zx2rs_language::program::variables::{Variable, read_by};
use zx2rs_language::program::{Named, Position, Program, StatementId};
use zx2rs_language::source::{readable, write_codes};
use zx2rs_language::syntax::*;
use zx2rs_language::tape::StoredValue;
use zx2rs_language::{Machine, Report};

/// How much is shown of a line on each side of the caret, of a string, and of a list.
const MOST_COLUMNS: usize = 60;
const MOST_CHARACTERS: usize = 40;
const MOST_ITEMS: usize = 8;

/// A statement, and the machine as it stands there.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub zx: &'a Zx,
    pub variables: &'a dyn Variables,
    pub program: &'a Program,
    pub id: StatementId,
}

impl Scene<'_> {
    pub fn explain_error(self, report: Report, findings: &Findings<'_>) {
        let (command, whole) = (
            self.program.command(self.id),
            self.program.statements[self.id].statement.span.clone(),
        );
        let beyond_limit =
            limits(self.zx.machine(), command).into_iter().find_map(|(operand, limit)| {
                let value = findings.value_of(operand.into())?.clone().number().checked().ok()?;
                limit
                    .excludes(value.to_f64(), value.to_f64())
                    .then(|| (format!("{limit}, and this is {value}"), self.span(operand.into())))
            });
        let (cause, span) = match (beyond_limit, &findings.culprits[..]) {
            (Some(found), _) if matches!(report.code(), '3' | '5' | 'B' | 'K') => found,
            (_, [only]) => (self.cause_in(*only, report, findings), self.span(*only)),
            (_, [call, .., inner]) => (
                format!("in the DEF FN, {}", self.cause_in(*inner, report, findings)),
                self.span(*call),
            ),
            _ => (cause_of_statement(command, report), whole),
        };
        self.explain(&format!("error: {cause}"), cause, span);
    }

    pub fn explain_break(self) {
        let cause = format!("stopped before line {}", self.program.position(self.id).line);
        self.explain(
            &format!("note: {cause}"),
            cause,
            self.program.statements[self.id].statement.span.clone(),
        );
    }

    fn explain(self, title: &str, cause: String, span: Range<usize>) {
        let mut rows =
            vec![title.to_owned(), format!(" --> {}", place(self.program.position(self.id)))];
        rows.extend(self.excerpt(span).map(|row| format!("  | {row}")));
        let mut seen = BTreeSet::new();
        let names = read_by(self.program, self.id).filter(|name| seen.insert(name.clone()));
        let values =
            names.filter_map(|name| Some(describe(self.zx.machine(), &name, &self.stored(&name)?)));
        rows.extend(values.take(MOST_ITEMS).map(|value| format!("  = {value}")));
        let callers = self.zx.gosubs.callers();
        rows.extend(
            callers
                .iter()
                .rev()
                .take(MOST_ITEMS)
                .map(|&caller| format!("  = in a GO SUB from {}", place(caller))),
        );
        rows.extend(
            (callers.len() > MOST_ITEMS)
                .then(|| format!("  = and in {} more", callers.len() - MOST_ITEMS)),
        );
        self.zx.computer().host().explain(&Explanation { cause, rows });
    }

    /// The line, and a row of carets under these of its bytes.
    fn excerpt(self, span: Range<usize>) -> [String; 2] {
        let (bytes, line) = (self.program.bytes_of(self.id), self.program.position(self.id).line);
        let number = if line == COMMAND_LINE { String::new() } else { format!("{line} ") };
        let up_to = |end: usize| {
            Vec::from_iter(number.chars().chain(readable(self.zx.machine(), &bytes[..end]).chars()))
        };
        let (text, start, end) =
            (up_to(bytes.len()), up_to(span.start).len(), up_to(span.end).len());
        let start =
            start + text.iter().skip(start).take_while(|&&character| character == ' ').count();
        let (first, end) =
            (start.saturating_sub(MOST_COLUMNS), end.clamp(start + 1, start + MOST_COLUMNS));
        let shown = String::from_iter(text.iter().take(end + MOST_COLUMNS).skip(first));
        [shown, " ".repeat(start - first) + &"^".repeat(end - start)]
    }

    /// A target has no span of its own, so it goes by its name.
    fn span(self, node: Node<'_>) -> Range<usize> {
        let is_written = self.program.spanned(self.id).iter().any(|(other, _)| other.is(node));
        let name = Variable::read_by(node).filter(|_| !is_written).map(Named::Variable);
        let target =
            self.program.names(self.id).into_iter().find(|(other, _)| Some(other) == name.as_ref());
        target.map_or_else(|| self.program.span_of(self.id, node), |(_, span)| span)
    }

    pub fn stored(self, name: &Variable) -> Option<StoredValue> {
        stored_named(self.zx, self.variables, name)
    }

    fn cause_in(self, culprit: Node<'_>, report: Report, findings: &Findings<'_>) -> String {
        let machine = self.zx.machine();
        let operands =
            culprit.operands().into_iter().filter_map(|operand| findings.value_of(operand));
        let operands = Vec::from_iter(operands.map(|value| match value {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => quoted(machine, &text.codes().unwrap_or_default()),
        }));
        let is_slice = matches!(culprit, Node::Text(TextExpr::Place(place)) if matches!(place.selectors[..], [Selector::Slice(Some(_), Some(_))]));
        if let Some(name) = Variable::read_by(culprit) {
            let part = format!(
                "{}({})",
                name.to_string().trim_end_matches("()"),
                operands.join(if is_slice { " TO " } else { "," })
            );
            return match (self.stored(&name), &name) {
                (None, Variable::Array(_)) => format!("there has been no DIM of `{name}`"),
                (None, _) => format!("`{name}` has not been given a value"),
                (Some(StoredValue::Text(codes)), _) => {
                    format!("`{part}` is outside `{name}`, whose length is {}", codes.len())
                }
                (Some(value), _) => {
                    format!("`{part}` does not fit {}", describe(machine, &name, &value))
                }
            };
        }
        let function = culprit.callee().map(Variable::parameter);
        match (culprit, report, &operands[..]) {
            (_, Report::FnWithoutDef, _) if let Some(name) = &function => {
                format!("there is no DEF FN {name}")
            }
            (_, Report::ParameterError, _) if let Some(name) = &function => {
                format!("these arguments are not those of DEF FN {name}")
            }
            (Node::Number(NumberExpr::Binary(Binary::Divide, ..)), _, [_, zero]) if zero == "0" => {
                "this divides by 0".to_owned()
            }
            (_, Report::NumberTooBig, _) => "the result is beyond 1.7E38".to_owned(),
            (Node::Number(NumberExpr::Binary(Binary::Power, ..)), _, [base, _]) => {
                format!("{base} is negative, so it has no power")
            }
            (
                Node::Number(NumberExpr::OfText(OfText::Val, _)) | Node::Text(TextExpr::Val(_)),
                _,
                [text],
            ) => {
                format!("VAL cannot work out {text}: {}", report.message())
            }
            _ => format!("this cannot take {}", operands.join(" and ")),
        }
    }
}

fn cause_of_statement(command: &Command, report: Report) -> String {
    let words = match (command, report) {
        (Command::Next(counter), _) if report != Report::NumberTooBig => {
            return format!("no FOR {counter} has run");
        }
        (Command::For(header), Report::ForWithoutNext) => {
            return format!("the loop has no turns, and no NEXT {} follows", header.variable);
        }
        (_, Report::ReturnWithoutGosub) => "no GO SUB is waiting for this RETURN",
        (_, Report::OutOfData) => "every item of DATA has been read",
        (Command::Read(_), Report::Nonsense) => "the item of DATA is not of the variable's type",
        (Command::Read(_), Report::VariableNotFound) => {
            "the item of DATA names a variable that has no value"
        }
        (Command::Input(_), Report::VariableNotFound) => {
            "the answer names a variable that has no value"
        }
        (Command::Nonsense, _) => "this is not a statement that the machine can read",
        (Command::Draw(..), Report::IntegerOutOfRange) => "this goes off the screen",
        (Command::Print(..), Report::OutOfScreen) => "there is no room for this on the screen",
        (Command::GoSub(_), Report::OutOfMemory) => "too many GO SUBs have not returned",
        (_, Report::OutOfMemory) => "the variables and the open GO SUBs fill the memory",
        _ => report.message(),
    };
    words.to_owned()
}

fn place(Position { line, statement }: Position) -> String {
    if line == COMMAND_LINE {
        "the command".to_owned()
    } else {
        format!("line {line}, statement {statement}")
    }
}

/// A variable's value, or an array's size.
pub(super) fn describe(machine: Machine, name: &Variable, value: &StoredValue) -> String {
    match value {
        StoredValue::Number(value) | StoredValue::Loop { value, .. } => {
            format!("{name} is {}", Number::from_bytes_on(machine, *value))
        }
        StoredValue::TextArray { dimensions, codes } if dimensions.len() == 1 => {
            format!("{name} is {}, of DIM {name}({})", quoted(machine, codes), codes.len())
        }
        StoredValue::Text(codes) => format!("{name} is {}", quoted(machine, codes)),
        StoredValue::NumberArray { dimensions, .. } | StoredValue::TextArray { dimensions, .. } => {
            let sizes = Vec::from_iter(dimensions.iter().map(u16::to_string));
            format!("DIM {}({})", name.to_string().trim_end_matches("()"), sizes.join(","))
        }
    }
}

pub(super) fn quoted(machine: Machine, codes: &[u8]) -> String {
    let more = if codes.len() > MOST_CHARACTERS { "..." } else { "" };
    format!("\"{}\"{more}", write_codes(machine, &codes[..codes.len().min(MOST_CHARACTERS)]))
}
