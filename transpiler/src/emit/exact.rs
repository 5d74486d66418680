//! The leaves of an exact function: its markers, statements, tests and ways out.

use super::body::{self, Inside, Leaves, Place, arm, leave, pattern};
use super::rust::Shape;
use super::statement::counter;
use super::streams::in_braces;
use super::{Context, names};
use crate::analyse::graph::{Action, Certainty, Exit, NodeId, Test};
use crate::analyse::{Function, Plan};
use crate::form::Step;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use std::collections::HashMap;
use zx2rs_language::Machine;
use zx2rs_language::program::Position;
use zx2rs_language::syntax::{Command, Type, TypedLetter};

struct Exact<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    names: &'a HashMap<NodeId, Ident>,
    head: NodeId,
}

pub(super) fn function<'a>(
    context: &'a Context<'a>,
    plan: &'a Plan,
    names: &'a HashMap<NodeId, Ident>,
    function: &'a Function,
) -> TokenStream {
    let leaves = Exact { context, plan, names, head: function.head };
    let body = body::write(context.program, plan, &leaves, &function.body);
    let [zx, v] = ["zx", "v"].map(|name| names::parameter(name, &body));
    let (name, body) = (&names[&function.head], in_braces(body));
    quote!(fn #name(#zx: &Zx, #v: &mut Vars) -> Flow #body)
}

impl Leaves for Exact<'_> {
    fn arrive(&self, block: &mut TokenStream, node: NodeId) {
        let context = self.context;
        let Some(placed) = context.program.statements.get(node) else { return };
        if placed.position.statement == 1 {
            block.extend(context.comments.add(context.show_line(placed.line_index)));
        }
        let (line, position) =
            (Literal::u16_unsuffixed(placed.position.line), numbers(placed.position));
        let is_paid_by_loop = context.form.is_whole_next(&self.plan.graph, node)
            || context.form.swept.contains(&node);
        let is_marked = context.is_marked[node] && !is_paid_by_loop;
        block.extend(is_marked.then(|| {
            if placed.position.statement == 1 {
                quote!(zx.at(#line)?;)
            } else {
                quote!(zx.then(#position)?;)
            }
        }));
    }

    fn work(&self, block: &mut TokenStream, node: NodeId) {
        let vertex = &self.plan.graph.nodes[node];
        match (&vertex.action, self.context.program.command(vertex.statement)) {
            (Action::Call { callee, .. }, _) => {
                let callee = &self.names[callee];
                block.extend(quote!(zx.gosub(v, #callee)?;));
            }
            (Action::Enter { variable, .. }, _) => {
                let counter = counter(*variable);
                block.extend(quote!(#counter.next(zx)?;));
            }
            (Action::Run { next }, Command::For(_)) if self.context.form.counted.contains(next) => {
            }
            _ => block.extend(self.context.work(vertex.statement)),
        }
    }

    fn counted_loop(&self, header: NodeId, inside: Inside<'_>) -> Option<TokenStream> {
        let context = self.context;
        context.form.counted.get(&header)?;
        let start = self.plan.graph.nodes[header].statement;
        let [Step::For { counter, operands, turns }] = context.form.steps(start) else {
            return None;
        };
        let (method, shape) = match turns.is_whole {
            true if context.form.swept.contains(&(start + 1)) => ("sweep", Shape::Native),
            true => ("range", Shape::Native),
            false => ("count", Shape::Value),
        };
        let method = format!("{method}{}", if operands.len() > 2 { "_by" } else { "" });
        let turns = context.expressions().start_loop(*counter, &method, operands);
        let counter = TypedLetter { letter: *counter, kind: Type::Number };
        context.counters.borrow_mut().push((counter, shape));
        let (label, body) = inside();
        context.counters.borrow_mut().pop();
        let local = names::local(counter);
        let local = if names::uses(&body, &local.to_string()) { quote!(#local) } else { quote!(_) };
        Some(quote!(#label for #local in #turns? { #body }))
    }

    fn condition(&self, node: NodeId, is_negated: bool) -> TokenStream {
        let not = is_negated.then(|| quote!(!));
        match (&self.plan.graph.nodes[node].action, self.context.form.steps(node)) {
            (Action::Branch { test: Test::Turn(variable), .. }, _) => {
                let counter = counter(*variable);
                let Some(&origin) = self.plan.checked_tests.get(&node) else {
                    return quote!(#not #counter.next(zx)?);
                };
                let origin = numbers(self.context.program.position(origin));
                quote!(#not #counter.next_from(zx, #origin)?)
            }
            (_, [Step::If(condition)]) => self.context.test(condition, is_negated),
            _ => quote!(#not zx.is_trapping_errors()),
        }
    }

    fn exit(&self, node: NodeId, place: Place) -> TokenStream {
        let vertex = &self.plan.graph.nodes[node];
        let flow = match &vertex.action {
            Action::Exit(Exit::End)
                if self.context.program.machine() == Machine::Zx81
                    && !self.context.program.command(vertex.statement).does_nothing() =>
            {
                return leave(quote!(zx.end_here()), place);
            }
            Action::Exit(Exit::End) => {
                return leave(end(self.context.program.position(vertex.statement)), place);
            }
            Action::Repeat { variable, .. } => {
                let counter = counter(*variable);
                return leave(quote!(#counter.repeat()), place);
            }
            Action::Exit(Exit::Fail(report)) => {
                let report = names::ident(&format!("{report:?}"));
                quote!(zx.fail(Report::#report))
            }
            Action::Call { callee, .. } => {
                let jump = self.go_to(*callee, place);
                return quote!(zx.push_caller()?; #jump);
            }
            _ => self.context.own_exit(vertex.statement),
        };
        leave(flow, place)
    }

    fn switch(&self, node: NodeId, arms: Vec<TokenStream>, place: Place) -> TokenStream {
        let command = self.context.program.command(self.plan.graph.nodes[node].statement);
        if let Command::Next(variable) = command {
            let counter = counter(*variable);
            return leave(quote!(#counter.repeat_by_table(zx)), place);
        }
        let (Action::Switch { cases, certainty }, [Step::Jump(line)], [_, ..]) =
            (&self.plan.graph.nodes[node].action, self.context.form.steps(node), &arms[..])
        else {
            return leave(self.context.own_exit(node), place);
        };
        let line = self.context.line(line);
        let target =
            if matches!(command, Command::GoSub(_)) { quote!(subroutine) } else { quote!(target) };
        let mut arms: Vec<_> = cases.iter().map(pattern).zip(arms).collect();
        if *certainty != Certainty::Certain {
            let caller = matches!(command, Command::GoSub(_)).then(|| quote!(zx.push_caller()?;));
            let jump = leave(quote!(zx.go_to(line)), place);
            arms.push((quote!(line), quote!(#caller #jump)));
        } else if let [(_, only)] = &arms[..] {
            return quote!(zx.#target(#line)?; #only);
        } else if let Some(last_with_code) = arms.iter().rposition(|(_, body)| !body.is_empty()) {
            let (_, body) = arms.remove(last_with_code);
            arms.push((quote!(_), body));
        }
        let arms = arms.into_iter().map(|(pattern, body)| arm(pattern, body));
        quote!(match zx.#target(#line)? { #(#arms)* })
    }

    fn go_to(&self, head: NodeId, place: Place) -> TokenStream {
        let name = &self.names[&head];
        let gives_up_calls = self.plan.returns[self.head] && !self.plan.returns[head];
        leave(if gives_up_calls { quote!(zx.leave(#name)) } else { quote!(Ok(GoTo(#name))) }, place)
    }
}

fn end(position: Position) -> TokenStream {
    let position = numbers(position);
    quote!(zx.end(#position))
}

fn numbers(Position { line, statement }: Position) -> TokenStream {
    let (line, statement) = (Literal::u16_unsuffixed(line), Literal::u8_unsuffixed(statement));
    quote!(#line, #statement)
}
