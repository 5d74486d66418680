//! The form as text, for the snapshots of the passes.

use super::{Effects, Expr, Form, Interval, Op, Step};
use std::fmt::{self, Write};
use zx2rs_language::program::Program;
use zx2rs_language::syntax::Type;
use zx2rs_language::{Machine, source};

impl Form {
    pub fn show(&self, program: &Program) -> String {
        let mut text = String::new();
        for (id, steps) in self.statements.iter().enumerate() {
            let position = program.position(id);
            if let Some(assumed) = self.assumed.get(&id).filter(|assumed| !assumed.is_empty()) {
                _ = writeln!(
                    text,
                    "assumes {}",
                    Vec::from_iter(assumed.iter().map(ToString::to_string)).join(" ")
                );
            }
            for step in steps {
                _ = writeln!(text, "{}:{} {}", position.line, position.statement, heading(step));
                step.expressions().into_iter().for_each(|root| show_tree(&mut text, root, 1));
            }
        }
        _ = writeln!(text, "{} counted loops", self.counted.len());
        text
    }
}

fn heading(step: &Step) -> String {
    match step {
        Step::Assign { manner, .. } => format!("assign, {manner:?}").to_lowercase(),
        Step::Dim { array, .. } => format!("dim {array}"),
        Step::For { counter, turns, .. } => format!("for {counter}{turns}"),
        Step::Next(counter) => format!("next {counter}"),
        Step::If(_) => "if".to_owned(),
        Step::Jump(_) => "jump".to_owned(),
        Step::Operate(_) => "operate".to_owned(),
        Step::Leave(_) => "leave".to_owned(),
    }
}

fn show_tree(text: &mut String, expression: &Expr, depth: usize) {
    let Expr { op, operands, kind, span, range, can_fail, effects } = expression;
    let name = match op {
        Op::Number(literal) => literal.digits.clone(),
        Op::Text(codes) => format!("{:?}", source::write_codes(Machine::current(), codes)),
        Op::Variable(variable) => variable.to_string(),
        Op::Link(name) => format!(".{name}"),
        _ => format!("{op:?}"),
    };
    let (kind, safety) =
        (if *kind == Type::Text { " text" } else { "" }, if *can_fail { "" } else { " safe" });
    _ = writeln!(
        text,
        "{:indent$}{name} @{span:?}{kind}{range}{safety}{effects}",
        "",
        indent = 4 * depth
    );
    operands.iter().for_each(|operand| show_tree(text, operand, depth + 1));
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            _ if *self == Self::ANY => Ok(()),
            Self { low, high, is_whole: true } => write!(formatter, " whole {low} to {high}"),
            Self { low, high, .. } => write!(formatter, " real {low:.2e} to {high:.2e}"),
        }
    }
}

impl fmt::Display for Effects {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = [
            (self.uses_machine, "machine"),
            (self.changes_machine, "acts"),
            (self.reads_variables, "reads"),
            (self.sees_all_variables, "sees-all"),
            (self.changes_variables, "changes-all"),
            (self.runs_machine_code, "usr"),
            (self.displaces, "displaces"),
        ];
        all.iter().filter(|(has, _)| *has).try_for_each(|(_, name)| write!(formatter, " +{name}"))
    }
}
