//! The loops, conditions and blocks of a function. What stands in them depends on the style.

use super::format::COMMENT;
use super::names;
use super::streams::joined;
use crate::analyse::Plan;
use crate::analyse::graph::{Action, Case, NodeId, Test};
use crate::analyse::structure::{Item, Jump};
use proc_macro2::{Delimiter, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Lifetime;
use zx2rs_language::program::Program;

/// What a style writes for each node.
pub(super) trait Leaves {
    /// What stands before an item, at a depth of nesting.
    fn before(&self, _item: &Item, _depth: usize) -> TokenStream {
        TokenStream::new()
    }

    /// What stands before any node, such as its line as a comment.
    fn arrive(&self, block: &mut TokenStream, node: NodeId);

    /// What a node does on its way to the next.
    fn work(&self, block: &mut TokenStream, node: NodeId);

    /// Whether [`arrive`](Self::arrive) writes nothing.
    fn is_silent(&self, _node: NodeId) -> bool {
        false
    }

    fn condition(&self, node: NodeId, is_negated: bool) -> TokenStream;

    /// What each turn of a loop starts with.
    fn turn(&self, _header: NodeId) -> TokenStream {
        TokenStream::new()
    }

    /// A FOR loop, if it need not be a `while`.
    fn counted_loop(&self, header: NodeId, inside: Inside<'_>) -> Option<TokenStream>;

    /// A computed jump, given the code for each of its cases.
    fn switch(&self, node: NodeId, arms: Vec<TokenStream>, place: Place) -> TokenStream;

    /// A node that control does not come back from.
    fn exit(&self, node: NodeId, place: Place) -> TokenStream;

    /// A jump to another function.
    fn go_to(&self, head: NodeId, place: Place) -> TokenStream;
}

/// Writes the inside of a loop, and gives its label if it needs one.
pub(super) type Inside<'a> = &'a mut dyn FnMut() -> (Option<TokenStream>, TokenStream);

struct Writer<'a> {
    program: &'a Program,
    plan: &'a Plan,
    leaves: &'a dyn Leaves,
    /// The loops and labelled blocks around the code being written, from the outside in.
    scopes: Vec<Scope>,
    depth: usize,
}

struct Scope {
    /// The jump that leaves it.
    exit: Jump,
    label: Lifetime,
    is_label_used: bool,
}

/// Whether a sequence gives its function's value, so that its last jump needs no `return`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Tail,
    Inner,
}

pub(super) fn write(
    program: &Program,
    plan: &Plan,
    leaves: &dyn Leaves,
    body: &[Item],
) -> TokenStream {
    Writer { program, plan, leaves, scopes: Vec::new(), depth: 0 }.sequence(body, Place::Tail)
}

impl Writer<'_> {
    fn sequence(&mut self, items: &[Item], place: Place) -> TokenStream {
        let mut block = TokenStream::new();
        for (index, item) in items.iter().enumerate() {
            block.extend(self.leaves.before(item, self.depth));
            self.depth += 1;
            self.item(
                &mut block,
                item,
                if index + 1 == items.len() { place } else { Place::Inner },
            );
            self.depth -= 1;
        }
        block
    }

    fn item(&mut self, block: &mut TokenStream, item: &Item, place: Place) {
        let leaves = self.leaves;
        item.node().into_iter().for_each(|node| leaves.arrive(block, node));
        let code = match item {
            Item::Do(node) => return leaves.work(block, *node),
            Item::Exit(node) => leaves.exit(*node, place),
            Item::If { node, is_negated, then, otherwise } => {
                match [then, otherwise].map(|part| self.sequence(part, Place::Inner)) {
                    [then, otherwise] if then.is_empty() && !otherwise.is_empty() => {
                        conditional(leaves.condition(*node, !is_negated), otherwise, then)
                    }
                    [then, otherwise] => {
                        conditional(leaves.condition(*node, *is_negated), then, otherwise)
                    }
                }
            }
            Item::Match { node, arms } => {
                let arms = arms.iter().map(|arm| self.sequence(arm, place)).collect();
                leaves.switch(*node, arms, place)
            }
            Item::Loop { header, body } => self.any_loop(*header, body),
            Item::While { header, body } => {
                let mut inside = || self.turn(*header, body);
                leaves.counted_loop(*header, &mut inside).unwrap_or_else(|| {
                    let (condition, (label, body)) = (leaves.condition(*header, false), inside());
                    quote!(#label while #condition { #body })
                })
            }
            Item::Block { follower, body } => {
                let (label, body) = self.scoped(Jump::Forward(*follower), body);
                quote!(#label { #body })
            }
            Item::Jump(jump) => self.jump(*jump, place),
        };
        block.extend(code);
    }

    /// A loop that starts with nothing but a test for leaving is a `while`.
    fn any_loop(&mut self, header: NodeId, body: &[Item]) -> TokenStream {
        if let [first @ Item::If { node, is_negated, then, otherwise }, rest @ ..] = body
            && let ([silent @ .., Item::Jump(exit)], []) = (&then[..], &otherwise[..])
            && *exit == Jump::Break(header)
            && self.leaves.before(first, self.depth).is_empty()
            && self.leaves.is_silent(*node)
            && silent.iter().all(|item| matches!(item, Item::Do(node) if self.leaves.is_silent(*node) && self.sequence(std::slice::from_ref(item), Place::Inner).is_empty()))
        {
            let (condition, (label, body)) = (self.leaves.condition(*node, !is_negated), self.turn(header, rest));
            return quote!(#label while #condition { #body });
        }
        let (label, body) = self.turn(header, body);
        quote!(#label loop { #body })
    }

    fn turn(&mut self, header: NodeId, body: &[Item]) -> (Option<TokenStream>, TokenStream) {
        let (label, body) = self.scoped(Jump::Break(header), body);
        (label, joined([self.leaves.turn(header), body]))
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
        let place = names::place(self.program.position(vertex.statement));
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
            Jump::Function(head) => return self.leaves.go_to(head, place),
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
}

/// An `if`, joined with one that is all of a branch.
fn conditional(condition: TokenStream, then: TokenStream, otherwise: TokenStream) -> TokenStream {
    let starts_with_if = |code: &TokenStream| matches!(code.clone().into_iter().next(), Some(TokenTree::Ident(word)) if word == "if");
    let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    // The number of its blocks, if the code is a single `if`.
    let branches = |code: &TokenStream| {
        let tokens =
            Vec::from_iter(starts_with_if(code).then(|| code.clone()).into_iter().flatten());
        let goes_on = |pair: &[TokenTree]| {
            !is_block(&pair[0]) || matches!(&pair[1], TokenTree::Ident(word) if word == "else")
        };
        if tokens.windows(2).all(goes_on) {
            tokens.iter().filter(|token| is_block(token)).count()
        } else {
            0
        }
    };
    if otherwise.is_empty() && branches(&then) == 1 {
        let mut inner = Vec::from_iter(then).split_off(1);
        let block = inner.pop();
        let [outer, inner] = [condition, inner.into_iter().collect()].map(|side: TokenStream| {
            let has_or = side
                .clone()
                .into_iter()
                .any(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == '|'));
            if has_or { quote!((#side)) } else { side }
        });
        return quote!(if #outer && #inner #block);
    }
    let otherwise = match branches(&otherwise) {
        _ if otherwise.is_empty() => otherwise,
        0 => quote!(else { #otherwise }),
        _ => quote!(else #otherwise),
    };
    quote!(if #condition { #then } #otherwise)
}

pub(super) fn leave(flow: TokenStream, place: Place) -> TokenStream {
    if place == Place::Tail { flow } else { quote!(return #flow;) }
}

pub(super) fn pattern(case: &Case) -> TokenStream {
    let runs = case.lines.chunk_by(|this, next| this + 1 == *next).map(|run| {
        let [first, last] = [run[0], run[run.len() - 1]].map(Literal::u16_unsuffixed);
        if run.len() == 1 { quote!(#first) } else { quote!(#first..=#last) }
    });
    quote!(#(#runs)|*)
}

/// An arm of one plain statement needs no braces.
pub(super) fn arm(pattern: TokenStream, body: TokenStream) -> TokenStream {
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
