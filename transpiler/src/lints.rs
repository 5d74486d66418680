//! What `check` warns of in a program that is valid.

use crate::analyse::graph::{Action, Certainty};
use crate::analyse::{self, Layout, Plan};
use std::collections::HashSet;
use zx2rs_language::program::constants::{constant_word, mentions};
use zx2rs_language::program::variables::{Variable, read_by, saved, written_by};
use zx2rs_language::program::{Line, Program, StatementId};
use zx2rs_language::syntax::*;
use zx2rs_language::{Machine, charset};

pub(crate) struct Lint {
    pub statement: StatementId,
    pub message: String,
    pub help: Option<&'static str>,
}

const GRAPHICS: std::ops::RangeInclusive<u8> = 144..=164;
/// The UDG system variable, and where the graphics start on a 48K and on a 16K machine.
const GRAPHICS_ADDRESSES: [i32; 5] = [23_675, 23_676, 65_368, 65_367, 32_600];

pub(crate) fn lints(program: &Program) -> Vec<Lint> {
    let plan = analyse::plan(program, Layout::Closed);
    let lints = missing_lines(program)
        .chain(unreachable_lines(program, &plan))
        .chain(unset_variables(program));
    lints.chain(undefined_graphics(program, &plan)).collect()
}

fn missing_lines(program: &Program) -> impl Iterator<Item = Lint> {
    program.commands().filter_map(|(statement, command)| {
        let (Command::GoTo(line)
        | Command::GoSub(line)
        | Command::Run(Some(line))
        | Command::OnErr(OnErr::GoTo(line))) = command
        else {
            return None;
        };
        let wanted = constant_word(program, line).filter(|&line| line > 0)?;
        let message = match program.landing(wanted).map(|id| program.position(id).line) {
            Some(found) if found == wanted => return None,
            Some(found) => format!("there is no line {wanted}, so this goes to line {found}"),
            None => format!("there is no line {wanted} or any after it, so this ends the program"),
        };
        Some(Lint { statement, message, help: None })
    })
}

fn unreachable_lines(program: &Program, plan: &Plan) -> Vec<Lint> {
    let graph = &plan.graph;
    let may_go_anywhere = |id: usize| {
        matches!(graph.nodes[id].action, Action::Switch { certainty: Certainty::Guessed, .. })
    };
    let roots = graph.roots.iter().copied().filter(|root| !graph.unreached_roots.contains(root));
    let reached = graph.flood(roots, |id| match graph.nodes[id].action {
        Action::Stop { .. } => Vec::new(),
        _ => graph.onward(id).collect(),
    });
    if (0..graph.nodes.len()).any(|id| reached[id] && may_go_anywhere(id)) {
        return Vec::new();
    }
    unreached_lines(program, &reached)
}

/// `reached` is by node.
pub(crate) fn unreached_lines(program: &Program, reached: &[bool]) -> Vec<Lint> {
    // A last STOP, and a SAVE meant to be reached by hand, are habits rather than mistakes.
    let is_idle = |id| {
        matches!(
            program.command(id),
            Command::Empty
                | Command::Rem
                | Command::Data(_)
                | Command::DefFn(_)
                | Command::Stop
                | Command::Tape(_)
        )
    };
    let is_reached = |line: &Line| line.statements.clone().any(|id| reached[id]);
    let runs = program
        .lines
        .chunk_by(|this, next| is_reached(this) == is_reached(next))
        .filter(|run| !is_reached(&run[0]));
    let lint = |run: &[Line]| {
        let mut active = run.iter().filter(|line| !line.statements.clone().all(is_idle));
        let (first, last) = (active.next()?, active.next_back());
        let lines = last.map_or("this line".to_owned(), |last| {
            format!("this line, or any up to line {}", last.number)
        });
        Some(Lint {
            statement: first.statements.start,
            message: format!("nothing leads to {lines}"),
            help: None,
        })
    };
    runs.filter_map(lint).collect()
}

fn unset_variables(program: &Program) -> Vec<Lint> {
    let setters = program.commands().filter(|(_, command)| !matches!(command, Command::Next(_)));
    let mut known: HashSet<Variable> =
        setters.flat_map(|(_, command)| written_by(command)).chain(saved(program)).collect();
    let reads = (0..program.statements.len())
        .flat_map(|id| read_by(program, id).map(move |variable| (id, variable)));
    let lint = |(statement, variable): (_, Variable)| Lint {
        statement,
        message: format!("`{variable}` is never set"),
        help: Some("the program will stop here with report 2, Variable not found"),
    };
    reads.filter(|(_, variable)| known.insert(variable.clone())).map(lint).collect()
}

fn undefined_graphics(program: &Program, plan: &Plan) -> Option<Lint> {
    let loads_code = |(_, command): (_, &Command)| {
        matches!(
            command,
            Command::Tape(TapeCommand {
                action: TapeAction::Load,
                content: TapeContent::Code { .. },
                ..
            })
        )
    };
    let pokes =
        program.commands().any(|(_, command)| matches!(command, Command::Simple(Simple::Poke, _)));
    let finds_graphics = program
        .nodes()
        .any(|node| matches!(node, Node::Number(NumberExpr::OfText(OfText::Usr, _))));
    let may_define = pokes && (finds_graphics || mentions(program, &GRAPHICS_ADDRESSES))
        || !program.image.memory.is_empty();
    if program.machine() == Machine::Zx81 || may_define {
        return None;
    }
    let from_start = plan
        .graph
        .flood(program.landing(program.image.autostart.unwrap_or(0)), |id| plan.graph.onward(id));
    if program.commands().filter(|&(id, _)| from_start[id]).any(loads_code) {
        return None;
    }
    let graphic = |node: Node<'_>| match node {
        Node::Text(TextExpr::Literal(codes)) => {
            codes.iter().copied().find(|code| GRAPHICS.contains(code))
        }
        _ => None,
    };
    let (statement, code) = (0..program.statements.len())
        .find_map(|id| Some((id, program.nodes_of(id).find_map(graphic)?)))?;
    Some(Lint {
        statement,
        message: format!(
            "the graphic {} is used but no graphic is ever defined, so it shows as a letter",
            charset::to_char(program.machine(), code)
        ),
        help: Some(
            "the shapes may be a CODE block on the program's tape; transpile the tape instead of the listing",
        ),
    })
}
