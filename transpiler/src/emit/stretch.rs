//! The flat copy of a program, in which every statement is a place to resume.

use super::body::with_position;
use super::layout::fill;
use super::statement::{Work, counter};
use super::streams::{in_braces, in_parentheses};
use super::{Context, literal, names};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::collections::BTreeMap;
use std::ops::Range;
use zx2rs_language::Machine;
use zx2rs_language::program::StatementId;
use zx2rs_language::syntax::*;

/// Statements to a function, which keeps each quick to compile.
const LENGTH: usize = 60;

pub(super) struct Stretch {
    /// The constant that describes it.
    pub name: String,
    pub text: String,
}

pub(super) fn stretches<'a>(context: &'a Context<'a>) -> Vec<Stretch> {
    let program = context.program;
    let mut spans: Vec<Range<StatementId>> = Vec::new();
    for line in &program.lines {
        match spans.last_mut() {
            // A line number can occur twice on a tape, but only once in a `match`.
            Some(span)
                if span.len() < LENGTH && program.position(span.end - 1).line < line.number =>
            {
                span.end = line.statements.end
            }
            _ => spans.push(line.statements.clone()),
        }
    }
    let (skips, mut names) = (program.skip_targets(), Vec::new());
    let stretch = |span: Range<StatementId>| {
        let mut name = format!("resume_{}", program.position(span.start).line);
        if names.contains(&name) {
            name += &format!("_copy_{}", names.len());
        }
        names.push(name.clone());
        Stretch { text: stretch(context, &skips, span, &name), name: name.to_uppercase() }
    };
    spans.into_iter().map(stretch).collect()
}

fn stretch<'a>(
    context: &'a Context<'a>,
    skips: &BTreeMap<StatementId, StatementId>,
    span: Range<StatementId>,
    name: &str,
) -> String {
    let (program, mut arms) = (context.program, TokenStream::new());
    for id in span.clone() {
        let Some(flow) = flow(context, skips, id) else { continue };
        // The structured code has shown most lines already.
        let line_index = program.statements[id].line_index;
        if !context.shown.borrow().contains(&line_index) {
            arms.extend(context.comments.add(context.show_line(line_index)));
        }
        let (line, statement) = (
            Literal::u16_unsuffixed(program.position(id).line),
            Literal::u8_unsuffixed(program.position(id).statement),
        );
        arms.extend([quote!((#line, #statement) =>), flow, quote!(,)]);
    }
    let body = if arms.is_empty() {
        quote!(Ok(Next::Statement))
    } else {
        arms.extend(quote!(_ => Ok(Next::Statement),));
        let arms = in_braces(arms);
        quote!(match (line, statement) #arms)
    };
    let [zx, v, line, statement] =
        ["zx", "v", "line", "statement"].map(|name| names::parameter(name, &body));
    let function = names::ident(name);
    let function = quote!(fn #function(#zx: &Zx, #v: &mut Vars, #line: u16, #statement: u8) -> Flow<Vars> { #body });
    let row = |id| {
        format!(
            "({}, {}, {})",
            program.position(id).line,
            program.position(id).statement,
            literal::cycles(context.prices.statement(context.program, id))
        )
    };
    let table = fill(4, span.map(row));
    format!(
        "const {}: Stretch<Vars> = Stretch::new({name}, &[\n{table}]);\n\n{}",
        name.to_uppercase(),
        context.comments.format(function)
    )
}

/// One statement as an expression that gives a `Flow`. `None` if it does nothing.
fn flow<'a>(
    context: &'a Context<'a>,
    skips: &BTreeMap<StatementId, StatementId>,
    id: StatementId,
) -> Option<TokenStream> {
    let (program, onward) = (context.program, quote!(Ok(Next::Statement)));
    Some(match (program.command(id), context.work(id)) {
        (Command::For(header), Some(work)) => {
            let skip = match skips.get(&id) {
                Some(&next) => with_position("go_to_statement", program.position(next).following()),
                None if program.machine() == Machine::Zx81 => {
                    with_position("end", program.position(id))
                }
                None => quote!(zx.fail(Report::ForWithoutNext)),
            };
            let (start, counter) = (work.statements(), counter(header.variable));
            quote!({ #start if #counter.next(zx)? { #onward } else { #skip } })
        }
        (_, Some(Work { before, call, after })) if before.is_empty() && after.is_empty() => {
            let call = in_parentheses(call);
            quote!(Next::after #call)
        }
        (_, Some(work)) => {
            let work = work.statements();
            quote!({ #work #onward })
        }
        (Command::If(condition), _) => {
            let condition = context.decision(id, condition);
            quote!(Next::when(zx.test(#condition)))
        }
        (Command::Next(variable), _) => {
            let counter = counter(*variable);
            quote!(#counter.next_or_repeat(zx))
        }
        (Command::OnErr(_), _) => {
            quote!(if zx.is_trapping_errors() { zx.on_error_continue() } else { #onward })
        }
        (
            Command::Empty
            | Command::Rem
            | Command::Data(_)
            | Command::DefFn(_)
            | Command::Simple(..),
            _,
        ) => return None,
        _ => context.own_exit(id),
    })
}
