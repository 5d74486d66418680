//! The structured functions of a program.

use super::format::COMMENT;
use super::rust::Shape;
use super::statement::counter;
use super::streams::in_braces;
use super::{Context, names};
use crate::analyse::graph::{Action, Case, Certainty, Exit, NodeId, Test};
use crate::analyse::structure::{Item, Jump};
use crate::analyse::{Function, Plan};
use crate::form::Step;
use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::HashMap;
use syn::Lifetime;
use zx2rs_language::Machine;
use zx2rs_language::program::Position;
use zx2rs_language::syntax::{Command, Type, TypedLetter};

struct Writer<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    names: &'a HashMap<NodeId, Ident>,
    function: &'a Function,
    /// The loops and labelled blocks around the code being written, from the outside in.
    scopes: Vec<Scope>,
}

struct Scope {
    /// The jump that leaves it.
    exit: Jump,
    label: Lifetime,
    is_label_used: bool,
}

/// Whether a sequence gives its function's value, so that its last jump needs no `return`.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Tail,
    Inner,
}

pub(super) fn function<'a>(
    context: &'a Context<'a>,
    plan: &'a Plan,
    names: &'a HashMap<NodeId, Ident>,
    function: &'a Function,
) -> TokenStream {
    let body = Writer { context, plan, names, function, scopes: Vec::new() }
        .sequence(&function.body, Place::Tail);
    let [zx, v] = ["zx", "v"].map(|name| names::parameter(name, &body));
    let (name, body) = (&names[&function.head], in_braces(body));
    quote!(fn #name(#zx: &Zx, #v: &mut Vars) -> Flow #body)
}

impl Writer<'_> {
    fn sequence(&mut self, items: &[Item], place: Place) -> TokenStream {
        let mut block = TokenStream::new();
        for (index, item) in items.iter().enumerate() {
            self.item(
                &mut block,
                item,
                if index + 1 == items.len() { place } else { Place::Inner },
            );
        }
        block
    }

    fn item(&mut self, block: &mut TokenStream, item: &Item, place: Place) {
        let code = match item {
            Item::Do(node) => return self.work(block, *node),
            Item::Exit(node) => self.exit(block, *node, place),
            Item::If { node, is_negated, then, otherwise } => {
                let condition = self.condition(block, *node, *is_negated);
                let (then, otherwise) =
                    (self.sequence(then, Place::Inner), self.sequence(otherwise, Place::Inner));
                let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
                quote!(if #condition { #then } #otherwise)
            }
            Item::Match { node, arms } => self.switch(block, *node, arms, place),
            Item::Loop { header, body } => {
                let (label, body) = self.scoped(Jump::Break(*header), body);
                quote!(#label loop { #body })
            }
            Item::While { header, body } if self.context.form.counted.contains(header) => {
                self.counted_loop(*header, body)
            }
            Item::While { header, body } => {
                let (condition, (label, body)) = (
                    self.condition(block, *header, false),
                    self.scoped(Jump::Break(*header), body),
                );
                quote!(#label while #condition { #body })
            }
            Item::Block { follower, body } => {
                let (label, body) = self.scoped(Jump::Forward(*follower), body);
                quote!(#label { #body })
            }
            Item::Jump(jump) => self.jump(*jump, place),
        };
        block.extend(code);
    }

    /// Writes what stands before a statement: its line as a comment, and its marker.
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

    fn work(&mut self, block: &mut TokenStream, node: NodeId) {
        self.arrive(block, node);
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

    fn counted_loop(&mut self, header: NodeId, body: &[Item]) -> TokenStream {
        let context = self.context;
        let start = self.plan.graph.nodes[header].statement;
        let [Step::For { counter, operands, turns }] = context.form.steps(start) else {
            return TokenStream::new();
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
        let (label, body) = self.scoped(Jump::Break(header), body);
        context.counters.borrow_mut().pop();
        let local = names::local(counter);
        let local = if names::uses(&body, &local.to_string()) { quote!(#local) } else { quote!(_) };
        quote!(#label for #local in #turns? { #body })
    }

    fn condition(
        &mut self,
        block: &mut TokenStream,
        node: NodeId,
        is_negated: bool,
    ) -> TokenStream {
        self.arrive(block, node);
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

    fn exit(&mut self, block: &mut TokenStream, node: NodeId, place: Place) -> TokenStream {
        self.arrive(block, node);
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
            Action::Call { callee, .. } => self.go_to(*callee),
            _ => self.context.own_exit(vertex.statement),
        };
        if matches!(vertex.action, Action::Call { .. }) {
            block.extend(quote!(zx.push_caller()?;));
        }
        leave(flow, place)
    }

    fn switch(
        &mut self,
        block: &mut TokenStream,
        node: NodeId,
        arms: &[Vec<Item>],
        place: Place,
    ) -> TokenStream {
        self.arrive(block, node);
        let command = self.context.program.command(self.plan.graph.nodes[node].statement);
        if let Command::Next(variable) = command {
            let counter = counter(*variable);
            return leave(quote!(#counter.repeat_by_table(zx)), place);
        }
        let (Action::Switch { cases, certainty }, [Step::Jump(line)], [_, ..]) =
            (&self.plan.graph.nodes[node].action, self.context.form.steps(node), arms)
        else {
            return leave(self.context.own_exit(node), place);
        };
        let line = self.context.line(line);
        let target =
            if matches!(command, Command::GoSub(_)) { quote!(subroutine) } else { quote!(target) };
        let bodies = arms.iter().map(|arm| self.sequence(arm, place));
        let mut arms: Vec<_> = cases.iter().map(pattern).zip(bodies).collect();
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

    /// Writes the inside of a loop or a block, and gives its label if it needs one.
    fn scoped(&mut self, exit: Jump, body: &[Item]) -> (Option<TokenStream>, TokenStream) {
        self.scopes.push(Scope { exit, label: self.label(exit), is_label_used: false });
        let body = self.sequence(body, Place::Inner);
        let label = self
            .scopes
            .pop()
            .filter(|scope| scope.is_label_used)
            .map(|Scope { label, .. }| quote!(#label:));
        (label, body)
    }

    fn label(&self, exit: Jump) -> Lifetime {
        let (Jump::Forward(node) | Jump::Break(node) | Jump::Continue(node) | Jump::Function(node)) =
            exit;
        let vertex = &self.plan.graph.nodes[node];
        let place = names::place(self.context.program.position(vertex.statement));
        let mut name = match (exit, &vertex.action) {
            (Jump::Forward(_), _) => format!("'to_{place}"),
            (_, Action::Branch { test: Test::Turn(variable), .. }) => format!("'for_{variable}"),
            _ => format!("'line_{place}"),
        };
        while self.scopes.iter().any(|scope| scope.label.to_string() == name) {
            name.push('_');
        }
        Lifetime::new(&name, Span::call_site())
    }

    fn jump(&mut self, jump: Jump, place: Place) -> TokenStream {
        let (keyword, exit) = match jump {
            Jump::Function(head) => return leave(self.go_to(head), place),
            Jump::Continue(header) => (quote!(continue), Jump::Break(header)),
            Jump::Forward(_) | Jump::Break(_) => (quote!(break), jump),
        };
        if matches!(exit, Jump::Break(_))
            && self.scopes.last().is_some_and(|innermost| innermost.exit == exit)
        {
            return quote!(#keyword;);
        }
        let label = self.scopes.iter_mut().rfind(|scope| scope.exit == exit).map(|scope| {
            scope.is_label_used = true;
            &scope.label
        });
        quote!(#keyword #label;)
    }

    fn go_to(&self, head: NodeId) -> TokenStream {
        let name = &self.names[&head];
        if self.plan.returns[self.function.head] && !self.plan.returns[head] {
            quote!(zx.leave(#name))
        } else {
            quote!(Ok(GoTo(#name)))
        }
    }
}

fn leave(flow: TokenStream, place: Place) -> TokenStream {
    if place == Place::Tail { flow } else { quote!(return #flow;) }
}

fn end(position: Position) -> TokenStream {
    let position = numbers(position);
    quote!(zx.end(#position))
}

fn numbers(Position { line, statement }: Position) -> TokenStream {
    let (line, statement) = (Literal::u16_unsuffixed(line), Literal::u8_unsuffixed(statement));
    quote!(#line, #statement)
}

fn pattern(case: &Case) -> TokenStream {
    let runs = case.lines.chunk_by(|this, next| this + 1 == *next).map(|run| {
        let [first, last] = [run[0], run[run.len() - 1]].map(Literal::u16_unsuffixed);
        if run.len() == 1 { quote!(#first) } else { quote!(#first..=#last) }
    });
    quote!(#(#runs)|*)
}

/// An arm of one plain statement needs no braces.
fn arm(pattern: TokenStream, body: TokenStream) -> TokenStream {
    let ends_statement = |token: &TokenTree| match token {
        TokenTree::Punct(mark) => matches!(mark.as_char(), ';' | COMMENT),
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => false,
    };
    let mut only: Vec<_> = body.clone().into_iter().collect();
    only.pop_if(|last| matches!(last, TokenTree::Punct(mark) if mark.as_char() == ';'));
    if only.is_empty() || only.iter().any(ends_statement) {
        quote!(#pattern => { #body })
    } else {
        quote!(#pattern => #(#only)*,)
    }
}
