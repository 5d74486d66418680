//! A port's functions: their signatures, their calls, their loops and their ways out.

use super::{Context, Writer, declared, handed, parameter_type, rust_type};
use crate::analyse::Function;
use crate::analyse::graph::{Action, Exit, NodeId};
use crate::analyse::structure::Item;
use crate::emit::body::{self, Inside, Leaves, Place, arm, leave, pattern};
use crate::emit::format::word;
use crate::emit::rust::Binding;
use crate::emit::streams::{in_braces, joined};
use crate::emit::{literal, names};
use crate::form::Step;
use crate::form::port::{Declaration, Kind, Pace};
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

impl<'a> Context<'a> {
    pub(super) fn function(&'a self, function: &Function) -> String {
        let routine = &self.port.routines[&function.head];
        let writer = self.writer(Some(routine));
        let code = body::write(self.program, &self.port.plan, &writer, &function.body);
        let body =
            in_braces(joined([routine.pace.map(wait).unwrap_or_default(), without_last_let(code)]));
        let parameters = routine.parameters.iter().map(|&slot| {
            let (binding, kind) =
                (writer.binding(slot), word(&parameter_type(&self.port.slots[slot])));
            quote!(#binding: #kind)
        });
        let parameters = declared(routine.needs, quote!(&mut Vars)).into_iter().chain(parameters);
        let value = routine.result.map(|slot| rust_type(&self.port.slots[slot]));
        let result = match value.or(routine.is_state.then(|| "Next".to_owned())) {
            Some(value) if routine.needs.machine => Some(format!("Result<{value}>")),
            None if routine.needs.machine => Some("Result".to_owned()),
            plain => plain,
        };
        let (name, result) = (
            &self.names[&function.head],
            result.as_deref().map(word).map(|result| quote!(-> #result)),
        );
        self.remarks_above(function.head)
            + &self.comments.format(quote!(fn #name(#(#parameters),*) #result #body))
    }
}

impl Writer<'_> {
    /// A call of a function, or for a state a run of the state machine.
    pub(super) fn call(self, head: NodeId) -> TokenStream {
        let routine = &self.port.routines[&head];
        if routine.is_state {
            let (context, variant) =
                (handed(self.context.machine_needs()), self.context.variant(head));
            return quote!(run_from(#(#context,)* #variant));
        }
        let arguments = routine.parameters.iter().map(|&slot| self.slot(slot).lent().tokens);
        let (name, arguments) =
            (&self.context.names[&head], handed(routine.needs).into_iter().chain(arguments));
        quote!(#name(#(#arguments),*))
    }

    /// Whether a state has a way of leaving the state machine.
    pub(super) fn may_return(self) -> bool {
        let Some(routine) = self.routine else { return false };
        let returns = |&node: &NodeId| match self.port.plan.graph.nodes[node].action {
            Action::Return => true,
            Action::Exit(Exit::End) => !routine.is_nested,
            _ => false,
        };
        routine.nodes.iter().any(returns)
            || routine.tails.iter().any(|tail| !self.port.routines[tail].is_state)
    }

    fn give_back(self, place: Place) -> TokenStream {
        let Some(routine) = self.routine else { return TokenStream::new() };
        let value = routine
            .result
            .map(|slot| self.slot(slot).tokens)
            .or(routine.is_state.then(|| quote!(Next::Return)));
        match value {
            _ if routine.needs.machine => {
                let value = value.unwrap_or(quote!(()));
                leave(quote!(Ok(#value)), place)
            }
            value => leave(value.unwrap_or_default(), place),
        }
    }

    fn checked_call(self, head: NodeId) -> TokenStream {
        let check = self.port.routines[&head].needs.machine.then(|| quote!(?));
        joined([self.call(head), quote!(#check)])
    }
}

impl Leaves for Writer<'_> {
    fn before(&self, item: &Item, depth: usize) -> TokenStream {
        let node = Item::all(std::slice::from_ref(item)).find_map(Item::node).unwrap_or_default();
        let locals = self.routine.into_iter().flat_map(|routine| &routine.locals);
        let here =
            locals.filter(|(_, local)| local.declaration == Declaration::Before { depth, node });
        joined(here.map(|(&slot, _)| {
            let (binding, kind) = (self.binding(slot), word(&rust_type(&self.port.slots[slot])));
            quote!(let #binding: #kind;)
        }))
    }

    fn arrive(&self, block: &mut TokenStream, node: NodeId) {
        block.extend(self.context.remark(node).map(|words| self.context.comments.add(words)));
        block.extend(self.steps(node));
    }

    fn is_silent(&self, node: NodeId) -> bool {
        self.context.remark(node).is_none() && self.steps(node).is_empty()
    }

    fn work(&self, block: &mut TokenStream, node: NodeId) {
        let Some(callee) = self.port.plan.graph.callee(node) else { return };
        block.extend(
            self.port.plan.recursive_calls.contains(&node).then(|| quote!(zx.check_depth()?;)),
        );
        let (target, call) = (
            self.port.results.get(&node).map(|&slot| self.target(node, slot, false)),
            self.checked_call(callee),
        );
        block.extend(quote!(#target #call;));
    }

    fn condition(&self, node: NodeId, is_negated: bool) -> TokenStream {
        match self.port.form.steps(node) {
            [.., Step::If(condition)] => self.test(condition, is_negated).tokens,
            _ => quote!(#is_negated),
        }
    }

    fn turn(&self, header: NodeId) -> TokenStream {
        self.port.paces.get(&header).copied().map(wait).unwrap_or_default()
    }

    fn counted_loop(&self, header: NodeId, inside: Inside<'_>) -> Option<TokenStream> {
        self.port.form.counted.get(&header)?;
        let [Step::For { operands, .. }] =
            self.port.form.steps(self.port.plan.graph.nodes[header].statement)
        else {
            return None;
        };
        let ([counter, first, limit, step], (label, body)) = (operands.first_chunk()?, inside());
        if let Some(Pace::Delay(_)) = self.port.paces.get(&header) {
            return Some(body);
        }
        let (first, is_falling) = (self.number(first).tokens, step.range.high < 0.0);
        // rustc unrolls a half-open range far better, which matters in a loop that only calculates.
        let end =
            (limit.is_constant() && limit.range.is_whole && !self.port.paces.contains_key(&header))
                .then_some(limit.range.low)
                .filter(|&last| last == limit.range.high && (0.0..65_536.0).contains(&last))
                .map(|last| literal::integer(last as i32 + 1));
        let limit = match self.kind(limit) {
            Kind::Real if is_falling => {
                let negated = self.real(limit).bound(Binding::Atom);
                quote!(-int(-#negated))
            }
            Kind::Real => self.rounded_down(limit).tokens,
            _ => self.number(limit).tokens,
        };
        let stride = match step.range.low.abs() {
            stride if step.is_constant() && step.range.low == step.range.high => {
                (stride > 1.0).then(|| literal::integer(stride as i32))
            }
            _ => Some(self.number(step)).map(|step| quote!(i32::unsigned_abs(#step) as usize)),
        };
        let stride = stride.map(|stride| quote!(.step_by(#stride)));
        let range = match (is_falling, &stride) {
            (true, _) => quote!((#limit..=#first).rev() #stride),
            (false, Some(_)) => quote!((#first..=#limit) #stride),
            (false, None) if let Some(end) = end => quote!(#first..#end),
            (false, None) => quote!(#first..=#limit),
        };
        let (slot, unread) = (counter.slot()?, names::ident("_"));
        let name = if self.routine?.locals.get(&slot)?.is_read { self.name(slot) } else { unread };
        Some(quote!(#label for #name in #range { #body }))
    }

    fn switch(&self, node: NodeId, arms: Vec<TokenStream>, place: Place) -> TokenStream {
        let (graph, lost) =
            (&self.port.plan.graph, leave(quote!(zx.not_ported("a jump to that line")), place));
        let patterns: Vec<_> = match &graph.nodes[node].action {
            Action::Switch { cases, .. } => cases.iter().map(pattern).collect(),
            Action::Repeat { bodies, .. } => bodies
                .iter()
                .map(|&(origin, _)| literal::integer(self.port.plan.loop_number(origin)))
                .collect(),
            _ => Vec::new(),
        };
        let [.., Step::Jump(line)] = self.port.form.steps(node) else {
            return arms.into_iter().next().unwrap_or(lost);
        };
        let mut arms = Vec::from_iter(patterns.into_iter().zip(arms));
        let last = if graph.may_miss_at(node) {
            lost
        } else {
            arms.pop().map(|(_, last)| last).unwrap_or_default()
        };
        let line = match self.kind(line) {
            Kind::Real => {
                let line = self.real(line).bound(Binding::Sum);
                quote!(int(#line + 0.5))
            }
            _ => self.number(line).tokens,
        };
        if arms.is_empty() {
            return quote!(_ = #line; #last);
        }
        let arms =
            arms.into_iter().chain([(quote!(_), last)]).map(|(pattern, body)| arm(pattern, body));
        quote!(match #line { #(#arms)* })
    }

    fn exit(&self, node: NodeId, place: Place) -> TokenStream {
        let flow = match (&self.port.plan.graph.nodes[node].action, self.port.form.steps(node)) {
            (&Action::Call { callee, .. }, _) => return self.go_to(callee, place),
            (_, [.., Step::Leave(chain)]) => self.chain(chain),
            (Action::Exit(Exit::End), _)
                if self.routine.is_some_and(|routine| routine.is_nested) =>
            {
                quote!(zx.end())
            }
            (Action::Exit(Exit::Fail(report)), _) => {
                let report = names::ident(&format!("{report:?}"));
                quote!(zx.fail(Report::#report))
            }
            (Action::Repeat { .. }, _) => quote!(zx.fail(Report::NextWithoutFor)),
            _ => return self.give_back(place),
        };
        leave(flow, place)
    }

    fn go_to(&self, head: NodeId, place: Place) -> TokenStream {
        let (Some(own), other) = (self.routine, &self.port.routines[&head]) else {
            return TokenStream::new();
        };
        let (variant, call) = (self.context.variant(head), self.checked_call(head));
        if own.leaves.contains(&head) {
            leave(quote!(zx.leave(#variant)), place)
        } else if own.is_state && other.is_state {
            leave(quote!(Ok(#variant)), place)
        } else if !own.is_state
            && own.result == other.result
            && own.needs.machine == other.needs.machine
        {
            leave(self.call(head), place)
        } else if other.result.is_some() {
            leave(quote!(Ok(#call)), place)
        } else if own.result.is_some() {
            // The other function never comes back.
            joined([call, quote!(;), leave(quote!(zx.end()), place)])
        } else {
            joined([call, quote!(;), self.give_back(place)])
        }
    }
}

/// `let x = value; x` becomes `value`.
fn without_last_let(code: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(code);
    let is =
        |token: &TokenTree, sign| matches!(token, TokenTree::Punct(own) if own.as_char() == sign);
    if let [before @ .., end, TokenTree::Ident(result)] = &tokens[..]
        && is(end, ';')
        && let Some(start) = before
            .iter()
            .rposition(|token| matches!(token, TokenTree::Ident(word) if word == "let"))
        && let [_, TokenTree::Ident(name), sign, value @ ..] = &before[start..]
        && name == result
        && is(sign, '=')
        && !value.iter().any(|token| is(token, ';'))
    {
        tokens = [&before[..start], value].concat();
    }
    TokenStream::from_iter(tokens)
}

fn wait(pace: Pace) -> TokenStream {
    let (Pace::Turn(milliseconds) | Pace::Delay(milliseconds)) = pace else {
        return quote!(zx.poll()?;);
    };
    let time = match (10.0 * milliseconds).round() / 10.0 {
        short @ ..10.0 => Literal::f64_unsuffixed(short.max(0.1)),
        _ => Literal::i32_unsuffixed(milliseconds.round() as i32),
    };
    quote!(zx.wait(#time)?;)
}
