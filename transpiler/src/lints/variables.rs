//! Variables that are read but not set, or set but not read.

use super::look_alikes::{Slip, as_number, nearest};
use super::{Lint, Subject};
use crate::analyse::sweep::backward;
use crate::code::Code;
use crate::form::passes::Numbering;
use crate::form::{Expr, Op, Question, Step};
use fixedbitset::FixedBitSet;
use std::collections::{BTreeMap, BTreeSet};
use zx2rs_language::program::variables::{Variable, read_by, saved, written_by};
use zx2rs_language::program::{Named, Program, StatementId};
use zx2rs_language::syntax::*;

/// The first statement that does something to each variable.
type Firsts = BTreeMap<Variable, StatementId>;

struct Uses {
    /// A variable that is set only from its own value, or only in part, is not made.
    made: Firsts,
    read: Firsts,
    /// Those that are read or set in part, so that they must be there already.
    needed: Firsts,
    saved: Vec<Variable>,
}

pub(super) fn find(subject: &Subject<'_>) -> Vec<Lint> {
    let (program, uses) = (subject.program, Uses::of(subject.program));
    let unset = Vec::from_iter(
        uses.needed
            .keys()
            .filter(|name| !uses.made.contains_key(name) && !uses.saved.contains(name)),
    );
    let unread = Vec::from_iter(uses.made.keys().filter(|name| !uses.read.contains_key(name)));
    let mut found = Vec::new();
    for &name in &unset {
        let lint = match name {
            Variable::Array(_) => {
                Lint::warning(Code::NoDim, uses.needed[name], format!("`{name}` has no DIM"), "")
            }
            _ => Lint::warning(
                Code::NeverSet,
                uses.needed[name],
                format!("`{name}` is never set"),
                "",
            ),
        };
        let help = match (
            nearest(name, unread.iter().copied()),
            as_number(name),
            nearest(name, uses.made.keys()),
        ) {
            (_, Some(number), _) if number.len() > 1 || number == "0" || number == "1" => {
                format!("was it the number {number}?")
            }
            (Some((_, other)), ..) => format!(
                "line {} sets `{other}`, which is never read; are they one name?",
                program.position(uses.made[other]).line
            ),
            (_, _, Some((Slip::Shape | Slip::Kind | Slip::Letter, other))) => {
                format!("did you mean `{other}`?")
            }
            (_, Some(number), _) => format!("was it the number {number}?"),
            _ => "the program will stop here with report 2, Variable not found".to_owned(),
        };
        found.push(Lint { help, ..lint }.at_name(program, &Named::Variable(name.clone())));
    }
    found.extend(unread.iter().filter_map(|name| never_read(subject, &uses, name)));
    found.extend(not_yet_set(subject, &uses));
    found
}

impl Uses {
    fn of(program: &Program) -> Self {
        let mut uses = Self {
            made: Firsts::new(),
            read: Firsts::new(),
            needed: Firsts::new(),
            saved: saved(program),
        };
        for id in (0..program.statements.len()).rev() {
            let command = program.command(id);
            let (made, read) = (made_by(program, id), Vec::from_iter(read_by(program, id)));
            let changed = written_by(command).into_iter().filter(|name| !made.contains(name));
            match command {
                Command::Next(_) | Command::Tape(_) => {
                    uses.read.extend(changed.map(|name| (name, id)))
                }
                _ => uses.needed.extend(changed.map(|name| (name, id))),
            }
            uses.needed.extend(read.iter().map(|name| (name.clone(), id)));
            uses.read.extend(read.into_iter().map(|name| (name, id)));
            uses.made.extend(made.into_iter().map(|name| (name, id)));
        }
        uses
    }
}

/// The variables that a statement can make where there were none.
fn made_by(program: &Program, id: StatementId) -> Vec<Variable> {
    let whole = |target: &Target| match target {
        Target::Number(NumberTarget::Variable(name)) => Some(Variable::Number(name.clone())),
        Target::Text(place) if place.selectors.is_empty() => Some(Variable::Text(place.letter)),
        _ => None,
    };
    match program.command(id) {
        Command::Next(_) | Command::LetNumber(NumberTarget::Element(..), _) => Vec::new(),
        Command::LetText(place, _) if !place.selectors.is_empty() => Vec::new(),
        Command::Tape(tape) if tape.action != TapeAction::Load => Vec::new(),
        Command::Read(targets) => targets.iter().filter_map(whole).collect(),
        Command::Input(items) => {
            let made = items.iter().filter_map(|item| match item {
                InputItem::Variable(target) => whole(target),
                InputItem::Line(place) => whole(&Target::Text(place.clone())),
                InputItem::Print(_) => None,
            });
            made.collect()
        }
        command => written_by(command)
            .into_iter()
            .filter(|name| read_by(program, id).all(|read| read != *name))
            .collect(),
    }
}

fn never_read(
    &Subject { program, form, .. }: &Subject<'_>,
    uses: &Uses,
    name: &Variable,
) -> Option<Lint> {
    let id = uses.made[name];
    let is_for_effect =
        |part: &Expr| matches!(part.op, Op::Chain | Op::Ask(Question::Usr | Question::Read));
    let [Step::Assign { value, .. }] = form.steps(id) else {
        return matches!(form.steps(id), [Step::Dim { .. }])
            .then(|| unread(program, id, name, None));
    };
    // The value of USR, an answer or an item of DATA is often taken only to be dropped.
    let meant = nearest(name, uses.read.keys());
    (!value.descendants().any(is_for_effect)).then(|| unread(program, id, name, meant))
}

fn unread(
    program: &Program,
    id: StatementId,
    name: &Variable,
    meant: Option<(Slip, &Variable)>,
) -> Lint {
    let meant = meant.filter(|&(slip, _)| slip < Slip::OnlyLetter);
    let help = meant.map_or("if its name is right, it can be left out".to_owned(), |(_, other)| {
        format!("did you mean `{other}`?")
    });
    Lint::warning(Code::NeverRead, id, format!("`{name}` is set but never read"), help)
        .at_name(program, &Named::Variable(name.clone()))
        .note_if(!matches!(meant, Some((Slip::Shape, _))))
}

/// The reads that no statement which makes their variable can come before.
fn not_yet_set(subject: &Subject<'_>, uses: &Uses) -> Vec<Lint> {
    let &Subject { program, form, plan, .. } = subject;
    let (graph, numbering) = (&plan.graph, Numbering::of(form));
    let Some(start) =
        program.landing(program.image.autostart.unwrap_or(0)).filter(|_| subject.is_closed)
    else {
        return Vec::new();
    };
    let made_at = |id| {
        numbering.set(&if id < program.statements.len() {
            made_by(program, id)
        } else {
            Vec::new()
        })
    };
    let made = Vec::from_iter((0..graph.nodes.len()).map(made_at));
    let made_later = backward(graph, numbering.none(), |id, later| {
        graph.onward(id).fold(made[id].clone(), |all, next| &all | &later[next])
    });
    // Anything may be set where the run does not start but is taken up, as after an error.
    let others = graph
        .roots
        .iter()
        .filter(|&&root| root != start && root != 0)
        .map(|&root| (root, numbering.all()));
    let mut pending = BTreeSet::new();
    let mut arrivals: Vec<Option<FixedBitSet>> = vec![None; graph.nodes.len()];
    for (root, set) in others.chain([(start, numbering.set(&uses.saved))]) {
        arrivals[root] = Some(set);
        pending.insert(graph.order(root));
    }
    while let Some((_, id)) = pending.pop_first() {
        let set = arrivals[id].iter().fold(made[id].clone(), |all, arrival| &all | arrival);
        let afterwards = graph.callee(id).map_or(set.clone(), |callee| &set | &made_later[callee]);
        for (next, set) in graph
            .successors(id)
            .map(|next| (next, &afterwards))
            .chain(graph.callee(id).map(|callee| (callee, &set)))
        {
            if arrivals[next].as_ref().is_none_or(|known| !set.is_subset(known)) {
                arrivals[next].get_or_insert_with(|| numbering.none()).union_with(set);
                pending.insert(graph.order(next));
            }
        }
    }
    let (mut found, mut told) = (Vec::new(), BTreeSet::new());
    for (id, arrival) in arrivals.iter().enumerate().take(program.statements.len()) {
        let Some(arrival) =
            arrival.as_ref().filter(|_| subject.reached[id] && !program.command(id).does_nothing())
        else {
            continue;
        };
        let is_unset = |name: &Variable| {
            numbering.bit(name).is_some_and(|bit| !arrival[bit] && !made[id][bit])
        };
        for name in read_by(program, id).filter(is_unset) {
            if let Some(&setter) = uses.made.get(&name).filter(|_| told.insert(name.clone())) {
                let help = format!(
                    "line {} sets it, but cannot run before this",
                    program.position(setter).line
                );
                let lint = Lint::warning(
                    Code::NotYetSet,
                    id,
                    format!("`{name}` is read before it is set"),
                    help,
                );
                found.push(lint.at_name(program, &Named::Variable(name)));
            }
        }
    }
    found
}
