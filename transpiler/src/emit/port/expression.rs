//! A port's numbers and conditions.

use super::{Writer, handed};
use crate::emit::condition::{opposite, sign};
use crate::emit::rust::{Binding, Rust, Shape};
use crate::emit::streams::joined;
use crate::emit::{literal, names};
use crate::form::port::{Declaration, Kind, SlotId, is_logical, truth};
use crate::form::{Expr, Op, Question};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use zx2rs_language::syntax::{Binary, Comparison, Literal, Type, Unary};

impl Writer<'_> {
    /// The name of a local.
    pub(super) fn name(self, slot: SlotId) -> Ident {
        let name = names::field(&self.port.slots[slot].variable).to_string();
        names::ident(&match self
            .routine
            .and_then(|routine| routine.locals.get(&slot))
            .map(|local| local.namesakes)
        {
            Some(namesakes @ 1..) => format!("{}_{}", name.trim_end_matches('_'), namesakes + 1),
            _ if self.context.taken.contains(&name) => name + "_",
            _ => name,
        })
    }

    /// A local as it is declared.
    pub(super) fn binding(self, slot: SlotId) -> TokenStream {
        let (name, local) =
            (self.name(slot), self.routine.and_then(|routine| routine.locals.get(&slot)));
        if local.is_some_and(|local| local.is_mutable) { quote!(mut #name) } else { quote!(#name) }
    }

    /// A `String` that stays where it is has the shape of a variable.
    pub(super) fn slot(self, id: SlotId) -> Rust {
        let slot = &self.port.slots[id];
        let is_parameter = !slot.is_field
            && self.routine.is_none_or(|routine| {
                routine
                    .locals
                    .get(&id)
                    .is_some_and(|local| local.declaration == Declaration::Parameter)
            });
        let (field, name) = (names::field(&slot.variable), self.name(id));
        let shape =
            if slot.kind == Kind::Text && !is_parameter { Shape::Variable } else { Shape::Native };
        Rust { shape, ..Rust::value(if slot.is_field { quote!(v.#field) } else { quote!(#name) }) }
    }

    pub(super) fn kind(self, expression: &Expr) -> Kind {
        if is_logical(expression, &|slot| self.port.slots[slot].kind == Kind::Flag) {
            Kind::Flag
        } else if expression.range.is_whole {
            Kind::Whole
        } else {
            Kind::Real
        }
    }

    /// As an `f64`.
    pub(super) fn real(self, expression: &Expr) -> Rust {
        let value = match (&expression.op, self.kind(expression)) {
            (Op::Number(literal), _) => return real_literal(literal),
            (_, Kind::Real) => return self.number(expression),
            (_, Kind::Flag) => self.test(expression, false),
            _ => self.number(expression),
        };
        Rust::value(quote!(f64::from(#value)))
    }

    /// As an `i32` if it is whole, and otherwise an `f64`.
    pub(super) fn number(self, expression: &Expr) -> Rust {
        let (operands, is_whole) = (&expression.operands, expression.range.is_whole);
        if self.kind(expression) == Kind::Flag {
            let truth = self.test(expression, false);
            return Rust::value(quote!(i32::from(#truth)));
        }
        Rust::value(match &expression.op {
            Op::Number(Literal { digits, .. })
                if is_whole && digits.len() > 1 && digits.starts_with('b') =>
            {
                literal::tokens(&format!("0{digits}"))
            }
            Op::Number(literal) if is_whole => return Rust::integer(literal.value.to_f64() as i32),
            Op::Number(literal) => return real_literal(literal),
            Op::Pi => quote!(PI),
            Op::Slot(slot) => return self.slot(*slot),
            Op::Index => self.element(expression),
            Op::Unary(function) => return self.unary(*function, &operands[0], is_whole),
            Op::Binary(operator) => {
                return self.binary(*operator, &operands[0], &operands[1], is_whole);
            }
            Op::Code => return self.text(&operands[0]).method(quote!(code())),
            Op::Len => return self.text(&operands[0]).method(quote!(length())),
            _ => self.asked(expression),
        })
    }

    pub(super) fn element(self, Expr { operands, .. }: &Expr) -> TokenStream {
        let array = operands[0].slot().map(|slot| self.slot(slot));
        let subscripts = self.tuple(
            &operands[1..],
            operands[1..].iter().map(|subscript| self.number(subscript).tokens).collect(),
        );
        quote!(#array[#subscripts])
    }

    /// What the machine or an FN gives, of either type.
    pub(super) fn asked(self, expression: &Expr) -> TokenStream {
        let Expr { op, operands, kind, .. } = expression;
        let method = match op {
            Op::Call(name) => {
                let arguments =
                    self.port.parameters[name].iter().zip(operands).map(|(&slot, operand)| {
                        match self.port.slots[slot].kind {
                            Kind::Text => self.borrowed(operand).tokens,
                            kind => self.value(operand, kind, false),
                        }
                    });
                let arguments = handed(self.port.needs_of(&self.port.form.functions[name].body))
                    .into_iter()
                    .chain(arguments);
                let function = names::function(*name);
                return quote!(#function(#(#arguments),*));
            }
            Op::Ask(Question::Read) => return self.context.read(expression),
            Op::Ask(Question::PlainPeek) => "peek",
            Op::Ask(question) => question.method(*kind).0,
            Op::Fault(report) => {
                let report = names::ident(&format!("{report:?}"));
                return if *kind == Type::Text {
                    quote!(digits(fault(Report::#report)))
                } else {
                    quote!(fault(Report::#report))
                };
            }
            _ => return joined([self.chain(expression), quote!(?)]),
        };
        let arguments = operands.iter().map(|operand| {
            if operand.kind == Type::Text { self.borrowed(operand) } else { self.number(operand) }
        });
        let method = names::ident(method);
        quote!(zx.#method(#(#arguments),*))
    }

    /// INT, as an `i32`.
    pub(super) fn rounded_down(self, operand: &Expr) -> Rust {
        let operand = self.real(operand);
        Rust::value(quote!(int(#operand)))
    }

    /// The positive twin of a number that is written with a minus.
    pub(super) fn negated(self, expression: &Expr) -> Option<Expr> {
        match &expression.op {
            Op::Number(Literal { value, .. }) if value.is_negative() => Some(Expr {
                op: Op::Number(Literal { value: -*value, digits: String::new() }),
                ..expression.clone()
            }),
            Op::Unary(Unary::Negate) => Some(expression.operands[0].clone()),
            _ => None,
        }
    }

    fn unary(self, function: Unary, operand: &Expr, is_whole: bool) -> Rust {
        let same = || if is_whole { self.number(operand) } else { self.real(operand) };
        let method = match (function, operand.range.is_whole) {
            (Unary::Negate, _) => {
                return Rust {
                    binding: Binding::Prefix,
                    ..Rust::value(joined([quote!(-), same().bound(Binding::Atom)]))
                };
            }
            (Unary::Int, true) => return same(),
            (Unary::Int, false) if is_whole => return self.rounded_down(operand),
            (Unary::Sgn, false) => return call(quote!(sgn), self.real(operand)),
            (Unary::Sgn, true) => return call(quote!(i32::signum), self.number(operand)),
            (Unary::Abs, _) if is_whole => return call(quote!(i32::abs), same()),
            (Unary::Int, _) => "floor",
            (Unary::Sqr, _) => "sqrt",
            (Unary::Asn, _) => "asin",
            (Unary::Acs, _) => "acos",
            (Unary::Atn, _) => "atan",
            _ => &format!("{function:?}").to_lowercase(),
        };
        self.real_method(operand, names::ident(method), None)
    }

    /// Rust finds no method for a number whose type rests on literals alone.
    fn real_method(self, receiver: &Expr, method: Ident, argument: Option<Rust>) -> Rust {
        let (value, arguments) = (self.real(receiver), argument.into_iter());
        if receiver.is_constant() {
            Rust::value(quote!(f64::#method(#value #(, #arguments)*)))
        } else {
            value.method(quote!(#method(#(#arguments),*)))
        }
    }

    fn binary(self, operator: Binary, left: &Expr, right: &Expr, is_whole: bool) -> Rust {
        let side = |operand| if is_whole { self.number(operand) } else { self.real(operand) };
        let (sign, binding, right) = match operator {
            Binary::Add => (quote!(+), Binding::Sum, side(right)),
            Binary::Subtract => (quote!(-), Binding::Sum, side(right)),
            Binary::Multiply => (quote!(*), Binding::Product, side(right)),
            Binary::Divide => (quote!(/), Binding::Product, side(right)),
            Binary::And => {
                let factor = call(
                    if is_whole { quote!(i32::from) } else { quote!(f64::from) },
                    self.test(right, false),
                );
                if truth(left) == Some(true) {
                    return factor;
                }
                (quote!(*), Binding::Product, factor)
            }
            Binary::Power if right.range.is_whole => {
                return self.real_method(left, names::ident("powi"), Some(self.number(right)));
            }
            Binary::Power => {
                return self.real_method(left, names::ident("powf"), Some(self.real(right)));
            }
            Binary::Or | Binary::Compare(_) => {
                let (left, right) = (side(left), self.test(right, false));
                return Rust::value(quote!(or(#left, #right)));
            }
        };
        let tighter = if binding == Binding::Sum { Binding::Product } else { Binding::Prefix };
        Rust {
            binding,
            ..Rust::value(joined([side(left).bound(binding), sign, right.bound(tighter)]))
        }
    }

    /// Whether a number is true, or with `is_negated` whether it is false.
    pub(super) fn test(self, expression: &Expr, is_negated: bool) -> Rust {
        let operands = &expression.operands;
        let turned = |test| if is_negated { opposite(test) } else { test };
        match expression.op {
            Op::Number(Literal { value, .. }) => {
                Rust::value(literal::tokens(&((value.to_f64() != 0.0) != is_negated).to_string()))
            }
            Op::Unary(Unary::Not) => self.test(&operands[0], !is_negated),
            Op::Slot(slot) if self.kind(expression) == Kind::Flag => {
                not_if(is_negated, self.slot(slot))
            }
            Op::HasTurn => {
                let operands = operands.iter().map(|operand| self.number(operand));
                not_if(is_negated, Rust::value(quote!(has_turn(#(#operands),*))))
            }
            Op::Binary(operator @ (Binary::And | Binary::Or)) => {
                let [left, right] =
                    [&operands[0], &operands[1]].map(|side| self.test(side, is_negated));
                // A subscript that the left side has tried cannot fail on the right.
                let is_new = |part: &Expr| {
                    !part.operands.is_empty()
                        && part.root().slot().is_some()
                        && !operands[0].descendants().any(|tried| tried.is_like(part))
                };
                let matters = operands[1].asks_or_calls()
                    || !operands[1].is_pure() && operands[1].descendants().any(is_new);
                Rust::connected((operator == Binary::And) != is_negated, left, right, matters)
            }
            Op::Binary(Binary::Compare(test @ (Comparison::Equal | Comparison::NotEqual)))
                if let (Kind::Flag, Some(wanted)) =
                    (self.kind(&operands[0]), truth(&operands[1])) =>
            {
                self.test(&operands[0], (turned(test) == Comparison::Equal) != wanted)
            }
            Op::Binary(Binary::Compare(test)) => {
                let are_whole = operands.iter().all(|side| side.range.is_whole);
                let [left, right] = [&operands[0], &operands[1]]
                    .map(|side| if are_whole { self.number(side) } else { self.real(side) });
                compared(left.tokens, turned(test), right.tokens)
            }
            Op::CompareText(test) => self.compare_text(&operands[0], turned(test), &operands[1]),
            _ => compared(
                self.number(expression).tokens,
                turned(Comparison::NotEqual),
                if expression.range.is_whole { quote!(0) } else { quote!(0.0) },
            ),
        }
    }
}

pub(super) fn compared(left: TokenStream, test: Comparison, right: TokenStream) -> Rust {
    Rust { binding: Binding::Comparison, ..Rust::value(joined([left, sign(test), right])) }
}

pub(super) fn not_if(is_negated: bool, truth: Rust) -> Rust {
    if is_negated {
        Rust {
            binding: Binding::Prefix,
            ..Rust::value(joined([quote!(!), truth.bound(Binding::Atom)]))
        }
    } else {
        truth
    }
}

pub(super) fn call(function: TokenStream, argument: Rust) -> Rust {
    Rust::value(quote!(#function(#argument)))
}

/// With the digits that it was written in, unless a tape stores another value behind them.
pub(super) fn real_literal(Literal { value, digits }: &Literal) -> Rust {
    let stored = value.to_f64();
    let is_near = |written: f64| (written - stored).abs() <= stored.abs() * 1e-8;
    let written = [digits.clone(), format!("{stored:.8e}")]
        .into_iter()
        .find_map(|digits| digits.parse().ok().filter(|&written| is_near(written)));
    let binding = if stored < 0.0 { Binding::Prefix } else { Binding::Atom };
    Rust {
        binding,
        ..Rust::value(literal::tokens(&format!(
            "{:?}",
            written.filter(|_| stored.fract() != 0.0).unwrap_or(stored)
        )))
    }
}
