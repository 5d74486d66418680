//! Finds the part of a statement that failed, by working its expressions out again.
//!
//! Code that runs carries a fault to the end of its statement and keeps no note of where it arose.

use super::explanation::Scene;
use super::expression::{Evaluator, Scope};
use crate::machine::Pointer;
use crate::value::{Textual, Value};
use crate::variable::{Variables, stored_named};
use crate::zx::Zx;
use std::rc::Rc;
use zx2rs_language::Report;
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::Variable as Name;
use zx2rs_language::syntax::*;
use zx2rs_language::tape::StoredValue;

/// What has been worked out of a statement, up to the first part that fails.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub values: Vec<(Node<'a>, Value)>,
    /// The innermost part that fails, after each FN that leads to it.
    pub culprits: Vec<Node<'a>>,
}

/// Explains an error to the user, unless the program traps it.
///
/// It also takes back any random numbers from beyond the fault, which the ROM would not have reached.
pub(crate) fn hold_inquest(zx: &Zx, variables: &dyn Variables, report: Report) {
    use Report::*;
    let (position, first_seed) = (zx.position(), zx.seed_at_start());
    let is_trapped = zx.is_trapping_errors();
    if matches!(report, Ok | Stop | Break | BreakRepeats | StopInInput)
        || is_trapped && first_seed.is_none()
    {
        return;
    }
    let [own, whole] = [position.line, 0].map(|line| Rc::clone(zx.listing.borrow().holding(line)));
    let Some(id) = own.program.statement_at(position) else { return };
    let (command, last_seed) = (own.program.command(id), seed(zx));
    let targets = targets(command);
    let mut findings = Findings::default();
    if report != OutOfMemory && !matches!(command, Command::Data(_) | Command::DefFn(_)) {
        let failed_function = zx.functions.failed.get();
        let evaluator = Evaluator { zx, scope: Scope::of(variables), program: Some(&own.program) };
        set_seed(zx, first_seed.unwrap_or(last_seed));
        nodes(&targets, command)
            .into_iter()
            .try_for_each(|node| findings.examine(evaluator, &whole.program, node));
        zx.functions.failed.set(failed_function);
        zx.set_position(position);
    }
    findings.culprits.retain(|_| {
        findings.values.last().is_some_and(|(_, value)| value.halt() == Some(report.into()))
    });
    if findings.culprits.is_empty() {
        set_seed(zx, last_seed);
    }
    if !is_trapped {
        Scene { zx, variables, program: &own.program, id }.explain_error(report, &findings);
    }
}

impl<'a> Findings<'a> {
    /// Works out the operands one by one and then the whole. `None` means that the search is over.
    fn examine(
        &mut self,
        evaluator: Evaluator<'_>,
        program: &'a Program,
        node: Node<'a>,
    ) -> Option<()> {
        let (zx, start) = (evaluator.zx, seed(evaluator.zx));
        let mut seeds = vec![start];
        for operand in node.operands() {
            self.examine(evaluator, program, operand)?;
            seeds.push(seed(zx));
        }
        let is_known = node.operands().into_iter().all(|operand| self.value_of(operand).is_some());
        if !is_known
            || program.involves(node, cannot_be_repeated)
            || self.is_doubtful_val(evaluator, node)
        {
            return Some(());
        }
        set_seed(zx, start);
        let value = match node {
            Node::Number(number) => Value::from(evaluator.number(number)),
            Node::Text(text) => evaluator.text(text).into(),
        };
        if value.halt().is_none() {
            self.values.push((node, value));
            return Some(());
        }
        set_seed(zx, seeds[self.operands_reached(evaluator, node)]);
        self.culprits.push(node);
        if let Some((_, definition)) = node.callee().and_then(|name| program.definition(name))
            && value.halt() != Some(Report::ParameterError.into())
        {
            let letters = definition.parameters.iter().map(|parameter| parameter.letter.0);
            let arguments =
                node.operands().into_iter().filter_map(|operand| self.value_of(operand).cloned());
            let parameters = &Vec::from_iter(letters.zip(arguments));
            let scope = Scope { parameters, ..evaluator.scope };
            self.examine(Evaluator { scope, ..evaluator }, program, (&definition.body).into())?;
        }
        self.values.push((node, value));
        None
    }

    /// How many operands of a node that fails the ROM works out. It looks for a variable first, and
    /// tests each subscript as it comes.
    fn operands_reached(&self, evaluator: Evaluator<'_>, node: Node<'_>) -> usize {
        let operands = node.operands();
        let name = match node {
            Node::Number(NumberExpr::Place(NumberTarget::Element(letter, _))) => {
                Name::Array(*letter)
            }
            Node::Text(TextExpr::Place(place)) => Name::Text(place.letter),
            _ => return operands.len(),
        };
        let rows = match &stored_named(evaluator.zx, evaluator.scope.variables, &name) {
            Some(
                StoredValue::NumberArray { dimensions, .. }
                | StoredValue::TextArray { dimensions, .. },
            ) => dimensions[..dimensions.len().saturating_sub(1)].to_vec(),
            Some(_) => Vec::new(),
            None => return 0,
        };
        let is_wrong = |(&operand, size): (&Node<'_>, u16)| {
            let subscript =
                self.value_of(operand).and_then(|value| value.clone().number().to_u16().ok());
            subscript.is_none_or(|subscript| !(1..=size).contains(&subscript))
        };
        operands.iter().zip(rows).position(is_wrong).map_or(operands.len(), |index| index + 1)
    }

    /// Whether this is a VAL whose text cannot be repeated.
    fn is_doubtful_val(&self, evaluator: Evaluator<'_>, node: Node<'_>) -> bool {
        let (Node::Number(NumberExpr::OfText(OfText::Val, text)) | Node::Text(TextExpr::Val(text))) =
            node
        else {
            return false;
        };
        let machine = evaluator.zx.machine();
        let codes = self
            .value_of((&**text).into())
            .and_then(|text| text.clone().text().codes().ok().map(Vec::from))
            .unwrap_or_default();
        let parsed = parse_expression(machine, &tokenise_spelled_keywords(machine, &codes));
        parsed.is_ok_and(|inner| Node::from(&inner).descendants().any(cannot_be_repeated))
    }

    pub fn value_of(&self, node: Node<'_>) -> Option<&Value> {
        self.values.iter().rfind(|(other, _)| other.is(node)).map(|(_, value)| value)
    }
}

/// Whether it would take another key or run machine code.
fn cannot_be_repeated(node: Node<'_>) -> bool {
    matches!(
        node,
        Node::Text(TextExpr::Inkey | TextExpr::InkeyFrom(_))
            | Node::Number(NumberExpr::Unary(Unary::In | Unary::Usr, _))
    )
}

/// The parts of arrays and strings that a statement sets, as expressions that read them.
fn targets(command: &Command) -> Vec<Expression> {
    let number = |place: &NumberTarget| Expression::Number(NumberExpr::Place(place.clone()));
    let text = |place: &TextTarget| Expression::Text(TextExpr::Place(place.clone()));
    let either = |target: &Target| match target {
        Target::Number(place) => number(place),
        Target::Text(place) => text(place),
    };
    match command {
        Command::LetNumber(place, _) => vec![number(place)],
        Command::LetText(place, _) => vec![text(place)],
        Command::Read(targets) => targets.iter().map(either).collect(),
        Command::Input(items) => items
            .iter()
            .filter_map(|item| match item {
                InputItem::Variable(target) => Some(either(target)),
                InputItem::Line(place) => Some(text(place)),
                InputItem::Print(_) => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// What to work out, in the ROM's order. A target that is a whole variable cannot fail.
fn nodes<'a>(targets: &'a [Expression], command: &'a Command) -> Vec<Node<'a>> {
    let parts = targets.iter().map(Node::from).filter(|target| !target.operands().is_empty());
    let others = match command {
        Command::LetNumber(_, value) => vec![value.into()],
        Command::LetText(_, value) => vec![value.into()],
        Command::Read(_) => Vec::new(),
        _ => command.operands(),
    };
    parts.chain(others).collect()
}

fn seed(zx: &Zx) -> u16 {
    zx.computer.borrow().pointer(Pointer::Seed)
}

fn set_seed(zx: &Zx, seed: u16) {
    zx.computer.borrow_mut().set_pointer(Pointer::Seed, seed);
}
