//! Warns of whatever a port does differently, apart from rounding.

use super::Port;
use super::simplify::Tables;
use crate::analyse::graph::Action;
use crate::code::Code;
use crate::form::{Expr, Interval, Op, Question, Step};
use crate::lints::{Lint, unreached_lines};
use std::collections::HashSet;
use std::ops::RangeInclusive;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::program::{Program, StatementId};
use zx2rs_language::syntax::*;
use zx2rs_language::{Machine, charset};

const KEEP: &str = "the exact style keeps this";

/// The system variables that say where the program, its variables or its place are.
const SPECTRUM_POINTERS: [RangeInclusive<f64>; 3] =
    [23_618.0..=23_623.0, 23_627.0..=23_628.0, 23_635.0..=23_654.0];
const ZX81_POINTERS: [RangeInclusive<f64>; 3] =
    [16_391.0..=16_392.0, 16_400.0..=16_413.0, 16_425.0..=16_428.0];

struct Finder<'a> {
    program: &'a Program,
    tables: &'a Tables,
    found: Vec<Lint>,
    /// The messages that are given only the first time.
    given: HashSet<String>,
}

pub(super) fn find(program: &Program, port: &mut Port, tables: &Tables) {
    let mut finder = Finder { program, tables, found: Vec::new(), given: HashSet::new() };
    let (graph, mut is_reached) = (&port.plan.graph, vec![false; port.plan.graph.nodes.len()]);
    for node in port.nodes() {
        let id = graph.nodes[node].statement;
        is_reached[node] = true;
        if graph.may_miss_at(node) {
            finder.warn(
                id,
                "the lines that this can jump to are a guess, and any other ends the run",
            );
        } else if node == id {
            finder.statement(id, &graph.nodes[node].action);
        }
        port.form.steps(node).iter().for_each(|step| finder.step(id, step));
    }
    if let Some(start) = port.start().filter(|&start| port.plan.returns[start]) {
        finder
            .warn(start, "a RETURN can follow with no GO SUB, which ends the run with no report 7");
    }
    let bodies = port.form.functions.values().map(|function| (function.statement, &function.body));
    let items =
        port.form.data.iter().flat_map(|(&id, items)| items.iter().map(move |item| (id, item)));
    for (id, root) in bodies.chain(items) {
        root.descendants().for_each(|part| finder.expression(id, part));
    }
    let left_out = unreached_lines(program, &is_reached).into_iter();
    port.losses = left_out
        .map(|lint| Lint {
            code: Code::NotPorted,
            help: "the port leaves it out".to_owned(),
            ..lint
        })
        .collect();
    port.losses.extend(finder.found);
}

impl Finder<'_> {
    fn warn(&mut self, statement: StatementId, message: &str) {
        if self
            .found
            .last()
            .is_none_or(|last| (last.statement, &*last.message) != (statement, message))
        {
            self.found.push(Lint::warning(Code::NotPorted, statement, message, KEEP));
        }
    }

    fn warn_once(&mut self, statement: StatementId, message: String) {
        if self.given.insert(message.clone()) {
            self.warn(statement, &message);
        }
    }

    fn statement(&mut self, id: StatementId, action: &Action) {
        let message = match self.program.command(id) {
            Command::OnErr(OnErr::GoTo(_)) => {
                "ON ERR is left out, so an error or BREAK stops the run"
            }
            Command::List { .. } => "a port has no listing, so LIST is left out",
            Command::Delete(..) => "a port has no lines, so DELETE is left out",
            Command::Continue => "a port cannot resume, so CONTINUE ends the run",
            Command::Tape(TapeCommand { content: TapeContent::Program { .. }, .. }) => match action
            {
                Action::Exit(_) => "a port cannot load a program, so this ends the run",
                _ => "a port has no program to save or verify, so this is left out",
            },
            Command::Tape(TapeCommand { action, content: TapeContent::Array(name), .. })
                if *action == TapeAction::Verify
                    || name.kind == Type::Text
                        && !self.tables.contains_key(&Variable::array(*name)) =>
            {
                "a port only saves and loads arrays of numbers and tables of strings, so this is left out"
            }
            _ => return,
        };
        self.warn(id, message);
    }

    fn step(&mut self, id: StatementId, step: &Step) {
        let mut roots = step.expressions();
        if let Step::Assign { place, .. } = step {
            if place.variable().is_some() {
                roots.remove(0);
            } else if place.op == Op::Select
                && place.operands.len() > 2 + usize::from(self.is_table(&place.operands[0]))
            {
                self.warn(id, "LET of a part of a part of a string sets all of the first part");
            }
        }
        for part in roots.into_iter().flat_map(Expr::descendants) {
            self.expression(id, part);
            if let Some(name) = part.variable().filter(|_| part.can_fail && !self.is_table(part)) {
                self.warn_once(
                    id,
                    format!(
                        "if `{name}` is not yet set here, the port goes on and gives no report 2"
                    ),
                );
            }
        }
    }

    fn expression(&mut self, id: StatementId, part: &Expr) {
        let operand = |index: usize| &part.operands[index];
        let calls = |root: &Expr| root.descendants().any(|inner| inner.op == part.op);
        let message = match part.op {
            Op::Ask(Question::Usr) => {
                "machine code finds no program and no variables in a port's memory"
            }
            Op::Ask(Question::Free) => "FREE leaves out the program and its variables",
            Op::Ask(Question::Val) if self.may_name_variables(operand(0)) => {
                "VAL cannot see a port's variables or functions"
            }
            Op::Ask(Question::Peek | Question::PlainPeek) if self.is_own_memory(operand(0)) => {
                "PEEK finds no program and no variables in a port's memory"
            }
            Op::Link("poke" | "poke_plain")
                if self.is_own_memory(operand(part.operands.len() - 2)) =>
            {
                "POKE cannot change a port's lines, variables or place"
            }
            Op::Call(_) if part.operands.iter().skip(1).any(calls) => {
                "the inner FN does not overwrite the outer one's arguments"
            }
            _ if part.is_displaced() && part.operands[1].op != Op::Ask(Question::WholeStr) => {
                return self.warn_once(id, "from here on, STR$ and SCREEN$ never displace an operator's left side, as the ROM's can".to_owned());
            }
            _ if has_doubtful_operand(part) => {
                let message = "from here on, a division by 0 or a root or a logarithm of less than 0 stops the run only when its result is used by the machine";
                return self.warn_once(id, message.to_owned());
            }
            _ => return,
        };
        self.warn(id, message);
    }

    fn is_table(&self, expression: &Expr) -> bool {
        expression.variable().is_some_and(|name| self.tables.contains_key(name))
    }

    fn may_name_variables(&self, text: &Expr) -> bool {
        match &text.op {
            Op::Text(codes) => {
                charset::decode(self.program.machine(), codes).contains(char::is_alphabetic)
            }
            Op::Select => self.may_name_variables(&text.operands[0]),
            Op::Join => text.operands.iter().any(|side| self.may_name_variables(side)),
            op => !matches!(op, Op::Ask(Question::Str | Question::WholeStr)),
        }
    }

    /// Whether an address is one of the pointers, or is worked out from a place in the program.
    fn is_own_memory(&self, address: &Expr) -> bool {
        let machine = self.program.machine();
        let start = f64::from(machine.program_start());
        let size: usize = self.program.image.lines.iter().map(|line| 4 + line.bytes.len()).sum();
        let pointers = if machine == Machine::Zx81 { ZX81_POINTERS } else { SPECTRUM_POINTERS };
        let lines = start..=start + size as f64;
        let is_own = |Interval { low, .. }: Interval| {
            lines.contains(&low) || pointers.iter().any(|own| own.contains(&low))
        };
        is_own(address.range)
            || address.range == Interval::ANY
                && address.operands.iter().any(|operand| lines.contains(&operand.range.low))
    }
}

fn has_doubtful_operand(part: &Expr) -> bool {
    let range = |index: usize| part.operands[index].range;
    match part.op {
        Op::Binary(Binary::Divide) => range(1).low <= 0.0 && range(1).high >= 0.0,
        Op::Binary(Binary::Power) | Op::Unary(Unary::Sqr) => range(0).low < 0.0,
        Op::Unary(Unary::Ln) => range(0).low <= 0.0,
        Op::Unary(Unary::Asn | Unary::Acs) => !range(0).is_within(-1.0, 1.0),
        _ => false,
    }
}
