//! Decides which numbers are `bool`, `i32` and `f64`.
//!
//! A number is an `i32` if it is whole and its size has a bound that fits. One that only ever moves
//! by small steps is taken to stay within [`COUNTER`]; one that grows any faster is an `f64`.

use super::{Kind, Port, Slot, SlotId};
use crate::form::{Expr, Interval, Op, Question, Step};
use std::collections::BTreeMap;
use zx2rs_language::number::Number;
use zx2rs_language::program::Program;
use zx2rs_language::syntax::{Binary, Comparison, Type, TypedLetter, Unary};
use zx2rs_language::tape::StoredValue;

const COUNTER: f64 = 1_048_576.0;
/// A counter could take two million such steps, which is hours of BASIC, before it overflowed.
const SMALL_STEP: f64 = 1024.0;
/// After so many rounds of growing, a slot is taken for a counter, and after twice as many is given up.
const PATIENCE: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
struct Size {
    most: f64,
    is_whole: bool,
}

const NOTHING: Size = Size { most: 0.0, is_whole: true };
const ANY: Size = Size { most: f64::INFINITY, is_whole: false };

#[derive(Clone, PartialEq)]
struct Sizes {
    slots: Vec<Size>,
    functions: BTreeMap<TypedLetter, Size>,
    data: Size,
}

pub(super) fn infer(program: &Program, port: &mut Port) {
    let of_saved = |slot: &Slot| {
        let size =
            |&bytes: &[u8; 5]| Size::of(Number::from_bytes_on(program.machine(), bytes).to_f64());
        match &slot.saved {
            Some(StoredValue::Number(value) | StoredValue::Loop { value, .. }) => size(value),
            Some(StoredValue::NumberArray { values, .. }) => {
                values.iter().map(size).fold(NOTHING, Size::hull)
            }
            _ => NOTHING,
        }
    };
    let mut sizes = Sizes {
        slots: port.slots.iter().map(of_saved).collect(),
        functions: BTreeMap::new(),
        data: NOTHING,
    };
    let mut growths = vec![0; port.slots.len()];
    loop {
        let mut next = sizes.after_round(port);
        for ((size, before), growths) in next.slots.iter_mut().zip(&sizes.slots).zip(&mut growths) {
            *growths += u8::from(size.most > before.most);
            if *growths >= 2 * PATIENCE {
                *size = ANY;
            } else if *growths >= PATIENCE {
                size.most = size.most.max(COUNTER);
            }
        }
        if std::mem::replace(&mut sizes, next) == sizes {
            break;
        }
    }
    let flags = flags(port);
    for ((slot, size), is_flag) in port.slots.iter_mut().zip(&sizes.slots).zip(flags) {
        slot.kind = match slot.kind {
            Kind::Text => Kind::Text,
            _ if is_flag => Kind::Flag,
            _ if size.is_whole => Kind::Whole,
            _ => Kind::Real,
        };
    }
    // The bounds stay, and `is_whole` now says that the Rust is an `i32`.
    let mut found = Vec::new();
    port.form.rewrite(|part| {
        let operands = found.split_off(found.len() - part.operands.len());
        let size = sizes.own(part, &operands);
        part.range.is_whole = size.is_whole;
        found.push(size);
    });
}

impl Size {
    fn of(value: f64) -> Self {
        Self::within(value.abs(), value.fract() == 0.0)
    }

    fn within(most: f64, is_whole: bool) -> Self {
        let most = if most.is_nan() { f64::INFINITY } else { most };
        Self { most, is_whole: is_whole && most <= f64::from(i32::MAX) }
    }

    fn hull(self, other: Self) -> Self {
        Self::within(self.most.max(other.most), self.is_whole && other.is_whole)
    }
}

impl Sizes {
    fn after_round(&self, port: &Port) -> Self {
        let mut next = self.clone();
        for step in port.form.statements.iter().flatten() {
            let sizes =
                Vec::from_iter(step.expressions().into_iter().map(|root| next.visit(port, root)));
            if let Step::Assign { place, .. } = step {
                next.add(place.root().slot(), sizes[1]);
            }
        }
        for (&name, function) in &port.form.functions {
            let size = next.visit(port, &function.body);
            next.functions.insert(name, size);
        }
        for item in port.form.data.values().flatten().filter(|item| item.kind == Type::Number) {
            next.data = next.visit(port, item).hull(next.data);
        }
        next
    }

    fn add(&mut self, slot: Option<SlotId>, size: Size) {
        if let Some(slot) = slot {
            self.slots[slot] = self.slots[slot].hull(size);
        }
    }

    /// An expression's size. On the way, its arguments add to the sizes of their parameters.
    fn visit(&mut self, port: &Port, expression: &Expr) -> Size {
        let operands =
            Vec::from_iter(expression.operands.iter().map(|operand| self.visit(port, operand)));
        match expression.op {
            Op::Call(name) => port.parameters[&name]
                .iter()
                .zip(&operands)
                .for_each(|(&slot, &size)| self.add(Some(slot), size)),
            Op::Link("save_array") => self.add(expression.operands[0].slot(), ANY),
            _ => {}
        }
        self.own(expression, &operands)
    }

    fn own(&self, expression: &Expr, operands: &[Size]) -> Size {
        let (most, is_whole) = match (&expression.op, operands) {
            _ if expression.kind == Type::Text => return NOTHING,
            (Op::Number(literal), _) => return Size::of(literal.value.to_f64()),
            (Op::Dimensioned, _) => return NOTHING,
            (Op::Slot(slot), _) => (self.slots[*slot].most, self.slots[*slot].is_whole),
            (Op::Call(name), _) => {
                self.functions.get(name).map_or((0.0, true), |size| (size.most, size.is_whole))
            }
            (Op::Ask(Question::Read), _) => (self.data.most, self.data.is_whole),
            (Op::Ask(Question::Val) | Op::Chain | Op::Fault(_), _) => return ANY,
            (Op::Ask(Question::Rnd) | Op::Pi, _) => (f64::INFINITY, false),
            (Op::Ask(_) | Op::Code | Op::Len, _) => (65_535.0, true),
            (
                Op::Index | Op::Unary(Unary::Negate | Unary::Abs) | Op::Binary(Binary::And),
                [first, ..],
            ) => (first.most, first.is_whole),
            (Op::Binary(Binary::Or), [first, _]) => (first.most.max(1.0), first.is_whole),
            (Op::Unary(Unary::Int), [only]) => (only.most.ceil(), true),
            (Op::Unary(Unary::Sqr), [only]) => (only.most.sqrt(), false),
            (Op::Unary(Unary::Sin | Unary::Cos | Unary::Atn | Unary::Asn | Unary::Acs), _) => {
                (4.0, false)
            }
            (Op::Unary(Unary::Ln), _) => (100.0, false),
            (
                Op::Unary(Unary::Not | Unary::Sgn)
                | Op::Binary(Binary::Compare(_))
                | Op::CompareText(_)
                | Op::HasTurn,
                _,
            ) => (1.0, true),
            (Op::Binary(Binary::Add | Binary::Subtract), [left, right]) => {
                let (small, large) = (left.most.min(right.most), left.most.max(right.most));
                (
                    if large >= COUNTER && small <= SMALL_STEP { large } else { large + small },
                    left.is_whole && right.is_whole,
                )
            }
            (Op::Binary(Binary::Multiply), [left, right]) => {
                (left.most * right.most, left.is_whole && right.is_whole)
            }
            (Op::Binary(Binary::Divide), [left, right]) => {
                let Interval { low, high, .. } = expression.operands[1].range;
                (left.most / low.max(-high).max(right.is_whole.into()), false)
            }
            _ => return ANY,
        };
        let Interval { low, high, .. } = expression.range;
        // A slot's own type does not depend on where it is read.
        let bound = Size::within(most.min(low.abs().max(high.abs())), is_whole);
        if expression.range == Interval::ANY { Size::within(most, is_whole) } else { bound }
    }
}

/// For each slot, whether it is only ever set to a truth, and only ever tested.
fn flags(port: &Port) -> Vec<bool> {
    let mut flags =
        Vec::from_iter(port.slots.iter().map(|slot| !slot.is_array && slot.saved.is_none()));
    port.parameters.values().flatten().for_each(|&slot| flags[slot] = false);
    let shared = port.form.shared_expressions();
    shared.for_each(|root| rule_out(root, false, &mut flags));
    for step in port.form.statements.iter().flatten() {
        match step {
            Step::Assign { place, value, .. } if let Some(slot) = place.slot() => {
                flags[slot] &= is_logical(value, &|_| false) || truth(value).is_some();
                rule_out(value, false, &mut flags);
            }
            _ => step
                .expressions()
                .into_iter()
                .for_each(|root| rule_out(root, matches!(step, Step::If(_)), &mut flags)),
        }
    }
    flags
}

fn rule_out(expression: &Expr, is_tested: bool, flags: &mut [bool]) {
    if let Some(slot) = expression.slot() {
        flags[slot] &= is_tested;
    }
    for (index, operand) in expression.operands.iter().enumerate() {
        let is_tested = match expression.op {
            Op::Unary(Unary::Not) => true,
            Op::Binary(Binary::And | Binary::Or) | Op::KeepIf => is_tested || index == 1,
            Op::Binary(Binary::Compare(Comparison::Equal | Comparison::NotEqual)) => {
                truth(&expression.operands[1]).is_some()
            }
            _ => false,
        };
        rule_out(operand, is_tested, flags);
    }
}

/// The truth that a plain 0 or 1 stands for.
pub(crate) fn truth(expression: &Expr) -> Option<bool> {
    let Op::Number(literal) = &expression.op else { return None };
    [false, true].into_iter().find(|&truth| literal.value.to_f64() == f64::from(truth))
}

/// Whether an expression is 1 or 0 by its form.
pub(crate) fn is_logical(expression: &Expr, is_flag: &dyn Fn(SlotId) -> bool) -> bool {
    match expression.op {
        Op::Slot(slot) => is_flag(slot),
        Op::CompareText(_)
        | Op::Binary(Binary::Compare(_))
        | Op::Unary(Unary::Not)
        | Op::HasTurn => true,
        Op::Binary(Binary::And | Binary::Or) => is_logical(&expression.operands[0], is_flag),
        _ => false,
    }
}
