//! A port's statements.

use super::{Writer, element_type};
use crate::analyse::graph::NodeId;
use crate::emit::format::word;
use crate::emit::names;
use crate::emit::streams::joined;
use crate::form::port::{Declaration, Kind, SlotId};
use crate::form::{Expr, Op, Selector, Step};
use proc_macro2::TokenStream;
use quote::quote;
use zx2rs_language::syntax::{Binary, Type};

impl Writer<'_> {
    /// The steps of a node, apart from where they send control.
    pub(super) fn steps(self, node: NodeId) -> TokenStream {
        let steps = self.port.form.steps(node);
        joined(steps.iter().enumerate().map(|(index, step)| match step {
            Step::Assign { place, value, .. } => match place.slot() {
                Some(slot) => {
                    let is_set = |step: &Step| matches!(step, Step::Assign { place, .. } if place.slot() == Some(slot));
                    self.set_whole((!steps[..index].iter().any(is_set)).then_some(node), slot, place, value)
                }
                None => self.set_part(place, value),
            },
            Step::Operate(chain) if chain.op == Op::Chain && chain.operands.last().is_none_or(|last| last.op != Op::Link("load_array")) => {
                joined([self.chain(chain), quote!(?;)])
            }
            Step::Operate(value) => {
                let kind = if value.kind == Type::Text { Kind::Text } else { self.kind(value) };
                let value = self.value(value, kind, matches!(value.op, Op::Dimensioned | Op::Chain) && value.operands.len() > 1);
                quote!(_ = #value;)
            }
            _ => TokenStream::new(),
        }))
    }

    pub(super) fn chain(self, chain: &Expr) -> TokenStream {
        let links = chain.operands.iter().map(|link| {
            let Op::Link(name) = link.op else { return TokenStream::new() };
            let arguments = link.operands.iter().map(|operand| self.argument(name, operand));
            let name = names::ident(name);
            quote!(.#name(#(#arguments),*))
        });
        joined([quote!(zx)].into_iter().chain(links))
    }

    fn argument(self, method: &str, operand: &Expr) -> TokenStream {
        let is_printed = method == "item" || method.starts_with("print_");
        let each = |write: &dyn Fn(&Expr) -> TokenStream| {
            Vec::from_iter(operand.operands.iter().map(write))
        };
        match (&operand.op, operand.kind) {
            (Op::Slot(slot), _) if method == "save_array" => {
                joined([quote!(&), self.slot(*slot).tokens])
            }
            (Op::Words(words), _) => quote!(#words),
            (Op::List, _) => {
                let items = each(&|item| self.argument(method, item));
                quote!(&[#(#items),*])
            }
            (Op::Pair, _) => {
                let both = each(&|side| self.real(side).tokens);
                quote!((#(#both),*))
            }
            (_, Type::Text) if is_printed => self.printed(operand),
            (_, Type::Text) => self.borrowed(operand).tokens,
            _ => self.number(operand).tokens,
        }
    }

    /// `x =`, or `let x =` if this node declares it.
    pub(super) fn target(self, node: NodeId, slot: SlotId, needs_type: bool) -> TokenStream {
        if !self.is_declared_at(node, slot) {
            return joined([self.slot(slot).tokens, quote!(=)]);
        }
        let binding = self.binding(slot);
        if needs_type { quote!(let #binding: f64 =) } else { quote!(let #binding =) }
    }

    fn is_declared_at(self, node: NodeId, slot: SlotId) -> bool {
        self.routine
            .and_then(|routine| routine.locals.get(&slot))
            .is_some_and(|local| local.declaration == Declaration::At(node))
    }

    /// `node` is given if this is the first step there that sets the slot.
    fn set_whole(
        self,
        node: Option<NodeId>,
        slot: SlotId,
        place: &Expr,
        value: &Expr,
    ) -> TokenStream {
        let (kind, is_array) = (self.port.slots[slot].kind, self.port.slots[slot].is_array);
        let declarer = node.filter(|&node| self.is_declared_at(node, slot));
        if declarer.is_none()
            && let Some(change) = self.change(place, value, kind)
        {
            return change;
        }
        // Rust finds no method for a number whose type rests on literals alone.
        let needs_type = kind == Kind::Real && !is_array && value.is_constant();
        let target = declarer.map_or_else(
            || joined([self.slot(slot).tokens, quote!(=)]),
            |node| self.target(node, slot, needs_type),
        );
        joined([target, self.value(value, kind, is_array), quote!(;)])
    }

    /// `+=` and its kin.
    fn change(self, place: &Expr, value: &Expr, kind: Kind) -> Option<TokenStream> {
        let [left, right] = &value.operands[..] else { return None };
        let sign = match value.op {
            _ if !left.is_like(place) || place.asks_or_calls() => return None,
            Op::Join
                if right.descendants().all(|part| part.slot() != place.slot())
                    && place.slot().is_some()
                    && !right.asks_or_calls() =>
            {
                quote!(+=)
            }
            Op::Binary(Binary::Add) => quote!(+=),
            Op::Binary(Binary::Subtract) => quote!(-=),
            Op::Binary(Binary::Multiply) => quote!(*=),
            Op::Binary(Binary::Divide) => quote!(/=),
            _ => return None,
        };
        Some(match kind {
            Kind::Text => {
                joined([self.text(place).tokens, sign, self.borrowed(right).tokens, quote!(;)])
            }
            Kind::Real
                if let Some(size) =
                    self.negated(right).filter(|_| value.op == Op::Binary(Binary::Add)) =>
            {
                joined([self.number(place).tokens, quote!(-=), self.real(&size).tokens, quote!(;)])
            }
            _ if let Some(size) =
                self.negated(right).filter(|_| value.op == Op::Binary(Binary::Add)) =>
            {
                joined([
                    self.number(place).tokens,
                    quote!(-=),
                    self.number(&size).tokens,
                    quote!(;),
                ])
            }
            _ => {
                joined([self.number(place).tokens, sign, self.value(right, kind, false), quote!(;)])
            }
        })
    }

    fn set_part(self, place: &Expr, value: &Expr) -> TokenStream {
        let Some(slot) = place.root().slot() else { return TokenStream::new() };
        let touches = |part: &Expr| {
            part.slot() == Some(slot)
                || matches!(part.op, Op::Call(_) | Op::Ask(crate::form::Question::Read))
        };
        // Rust works a value out before its place, and cannot read an array while it lends it.
        let must_come_first = |operand: &Expr| {
            operand.descendants().any(touches) || operand.asks_or_calls() && !value.is_pure()
        };
        let mut earlier = Vec::new();
        let mut subscript = |operand: &Expr| {
            let code = self.number(operand).tokens;
            if !must_come_first(operand) {
                return code;
            }
            let name = names::ident(&format!("index_{}", earlier.len() + 1));
            earlier.push(quote!(let #name = #code;));
            quote!(#name)
        };
        let (whole, selector) = if place.op == Op::Select {
            (&place.operands[0], place.operands.get(1))
        } else {
            (place, None)
        };
        let mut target = self.slot(slot).tokens;
        if whole.op == Op::Index {
            let subscripts = self.tuple(
                &whole.operands[1..],
                whole.operands[1..].iter().map(&mut subscript).collect(),
            );
            target.extend(quote!([#subscripts]));
        }
        let kind = self.port.slots[slot].kind;
        if kind != Kind::Text {
            let change = self.change(place, value, kind).filter(|_| earlier.is_empty());
            return change.unwrap_or_else(|| {
                joined(earlier.into_iter().chain([
                    target,
                    quote!(=),
                    self.value(value, kind, false),
                    quote!(;),
                ]))
            });
        }
        let (method, count) = match selector.map(|selector| &selector.op) {
            Some(Op::Selector(Selector::Slice)) => (quote!(set_slice), 2),
            Some(Op::Selector(Selector::SliceFrom)) => (quote!(set_slice_from), 1),
            Some(_) => (quote!(set_at), 1),
            None => (quote!(fit), 0),
        };
        let ends = Vec::from_iter(
            selector.into_iter().flat_map(|selector| &selector.operands[..count]).map(subscript),
        );
        let mut text = self.borrowed(value).tokens;
        if value.descendants().any(touches) {
            let owned = self.owned(value);
            earlier.push(quote!(let new_text = #owned;));
            text = quote!(&new_text);
        }
        quote!(#(#earlier)* #target.#method(#(#ends,)* #text);)
    }

    /// An expression as just what a slot of this kind holds.
    pub(super) fn value(self, value: &Expr, kind: Kind, is_array: bool) -> TokenStream {
        let sizes = |sizes: &[Expr]| {
            self.tuple(sizes, sizes.iter().map(|size| self.number(size).tokens).collect())
        };
        match (&value.op, kind, &value.operands[..]) {
            (Op::Chain, _, [.., last]) if last.op == Op::Link("load_array") => {
                let (chain, element) = (
                    self.chain(&Expr {
                        operands: value.operands[..value.operands.len() - 1].to_vec(),
                        ..value.clone()
                    }),
                    word(&format!("::<{}>", element_type(kind))),
                );
                quote!(#chain.load_array #element()?)
            }
            (Op::Chain, ..) => joined([self.chain(value), quote!(?)]),
            (Op::Dimensioned, Kind::Text, [rows @ .., length]) => {
                let (length, rows) = (self.number(length), sizes(rows));
                if is_array {
                    quote!(Array::filled(#rows, spaces(#length)))
                } else {
                    quote!(spaces(#length))
                }
            }
            (Op::Dimensioned, _, all) => {
                let (new, sizes) =
                    (word(&format!("Array::<{}>::new", element_type(kind))), sizes(all));
                quote!(#new(#sizes))
            }
            (_, Kind::Text, _) => self.owned(value),
            (_, Kind::Flag, _) => self.test(value, false).tokens,
            (_, Kind::Whole, _) => self.number(value).tokens,
            (_, Kind::Real, _) => self.real(value).tokens,
        }
    }

    /// One subscript, a tuple of a few, or an array of many.
    pub(super) fn tuple(self, subscripts: &[Expr], mut each: Vec<TokenStream>) -> TokenStream {
        match subscripts.len() {
            1 => each.remove(0),
            ..=4 => quote!((#(#each),*)),
            _ => quote!([#(f64::from(#each)),*]),
        }
    }
}
