//! Jumps, loops, subroutines and functions that do not match up.

use super::{Lint, Subject};
use crate::analyse::graph::{Action, Test};
use crate::code::Code;
use std::collections::BTreeSet;
use zx2rs_language::program::constants::constant_word;
use zx2rs_language::program::variables::{Variable, saved};
use zx2rs_language::program::{Line, Named, Program, StatementId};
use zx2rs_language::syntax::*;

pub(super) fn find(subject: &Subject<'_>) -> Vec<Lint> {
    let program = subject.program;
    let mut found = Vec::from_iter(
        program.commands().filter_map(|(id, command)| missing_line(program, id, command)),
    );
    if subject.is_closed {
        found.extend(
            unreached_lines(program, &subject.reached).into_iter().map(|lint| lint.note_if(true)),
        );
    }
    found.extend(loops(subject));
    found.extend(stray_return(subject));
    found.extend(
        (0..program.statements.len())
            .filter_map(|id| program.nodes_of(id).find_map(|node| wrong_call(program, id, node))),
    );
    found
}

fn missing_line(program: &Program, id: StatementId, command: &Command) -> Option<Lint> {
    let (Command::GoTo(line)
    | Command::GoSub(line)
    | Command::Run(Some(line))
    | Command::OnErr(OnErr::GoTo(line))) = command
    else {
        return None;
    };
    let wanted = constant_word(program, line).filter(|&line| line > 0)?;
    let landing = program.landing(wanted).map(|id| program.position(id).line);
    let message = match landing {
        Some(found) if found == wanted => return None,
        Some(found) => format!("there is no line {wanted}, so this goes to line {found}"),
        None => format!("there is no line {wanted} or any after it, so this ends the program"),
    };
    let lint = Lint::warning(
        Code::MissingLine,
        id,
        message,
        "a line may have been left out, or this number mistyped",
    );
    Some(
        lint.at(program.span_of(id, line.into()))
            .note_if(landing.is_some() || !matches!(command, Command::GoSub(_))),
    )
}

/// `reached` is by node.
pub(crate) fn unreached_lines(program: &Program, reached: &[bool]) -> Vec<Lint> {
    // A last STOP, and a SAVE meant to be reached by hand, are habits rather than mistakes.
    let is_idle = |id| {
        program.command(id).does_nothing()
            || matches!(program.command(id), Command::Stop | Command::Tape(_))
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
        Some(Lint::warning(
            Code::Unreached,
            first.statements.start,
            format!("nothing leads to {lines}"),
            "a jump to it may have the wrong number",
        ))
    };
    runs.filter_map(lint).collect()
}

fn loops(subject: &Subject<'_>) -> Vec<Lint> {
    let (program, graph, saved) = (subject.program, &subject.plan.graph, saved(subject.program));
    let (mut started, mut ended, mut paired) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let origins = |id: StatementId| match graph.nodes[id].action {
        Action::Run { next: test } => subject.plan.origins(test),
        _ => subject.plan.origins(id),
    };
    for (id, command) in program.commands() {
        match command {
            Command::For(header) => _ = started.insert(header.variable),
            Command::Next(counter) => {
                ended.insert(*counter);
                paired.extend(origins(id));
            }
            _ => {}
        }
    }
    // A FOR that is only there to skip to its NEXT serves as an IF.
    let skips = program.skip_targets();
    let (mut found, mut unpaired) = (Vec::new(), None);
    for (id, command) in program.commands() {
        let is_sure = subject.is_closed && subject.reached[id];
        let (counter, lint) = match *command {
            Command::For(ForHeader { variable, .. })
                if !ended.contains(&variable)
                    || is_sure && !paired.contains(&id) && !skips.contains_key(&id) =>
            {
                unpaired = Some((variable, program.position(id).line));
                let lint = Lint::warning(
                    Code::ForWithoutNext,
                    id,
                    format!("no NEXT {variable} follows this FOR"),
                    "the loop will have only one turn",
                );
                (variable, lint.note_if(!subject.reached[id]))
            }
            Command::Next(counter)
                if !started.contains(&counter) || is_sure && origins(id).is_empty() =>
            {
                let help = unpaired.map_or(
                    "the program will stop here with report 1 or 2".to_owned(),
                    |(other, line)| {
                        format!("did you mean NEXT {other}, for the FOR at line {line}?")
                    },
                );
                let lint = Lint::warning(
                    Code::NextWithoutFor,
                    id,
                    format!("no FOR {counter} comes before this NEXT"),
                    help,
                );
                (counter, lint.note_if(saved.contains(&Variable::Number(counter.to_string()))))
            }
            _ => continue,
        };
        found.push(lint.at_name(program, &Named::Variable(Variable::Number(counter.to_string()))));
    }
    found
}

/// The first RETURN that the start leads to with no GO SUB. Past an IF, it may be that no run does so.
fn stray_return(&Subject { program, plan, .. }: &Subject<'_>) -> Option<Lint> {
    let (graph, start) = (&plan.graph, program.landing(program.image.autostart.unwrap_or(0)));
    let first_return = |passes_ifs: bool| {
        let reached = graph.flood(start, |id| match graph.nodes[id].action {
            Action::Stop { .. } => Vec::new(),
            Action::Call { callee, .. } if !plan.returns[callee] => Vec::new(),
            Action::Branch { test: Test::If | Test::Trapping, .. }
            | Action::Switch { .. }
            | Action::Repeat { .. }
                if !passes_ifs =>
            {
                Vec::new()
            }
            _ => graph.successors(id).collect(),
        });
        program
            .commands()
            .find(|&(id, command)| reached[id] && *command == Command::Return)
            .map(|(id, _)| id)
    };
    let has_calls = program.commands().any(|(_, command)| matches!(command, Command::GoSub(_)));
    let (id, certain) = (first_return(true)?, first_return(false));
    let help = "a STOP or a GO TO may be missing before its subroutine";
    let lint = Lint::warning(
        Code::ReturnWithoutGosub,
        certain.unwrap_or(id),
        "the program can come to this RETURN with no GO SUB",
        help,
    );
    Some(lint.note_if(certain.is_none() && has_calls))
}

fn wrong_call(program: &Program, id: StatementId, node: Node<'_>) -> Option<Lint> {
    let (Node::Number(NumberExpr::Call(_, arguments)) | Node::Text(TextExpr::Call(_, arguments))) =
        node
    else {
        return None;
    };
    let name = Variable::parameter(node.callee()?);
    let lint = match program.definition(node.callee()?) {
        None => Lint::warning(
            Code::FnWithoutDef,
            id,
            format!("there is no DEF FN {name}"),
            "the program will stop here with report P",
        ),
        Some((_, found))
            if found
                .parameters
                .iter()
                .map(|parameter| parameter.kind)
                .eq(arguments.iter().map(Expression::kind)) =>
        {
            return None;
        }
        Some((place, found)) => {
            let parameters = Vec::from_iter(
                found
                    .parameters
                    .iter()
                    .map(|&parameter| Variable::parameter(parameter).to_string()),
            );
            let help = format!(
                "line {} has DEF FN {name}({})",
                program.position(place).line,
                parameters.join(",")
            );
            Lint::warning(
                Code::Arguments,
                id,
                format!("these arguments do not fit FN {name}"),
                help,
            )
        }
    };
    Some(lint.at(program.span_of(id, node)))
}
