//! Subscripts that fit no DIM of their array.

use super::{Lint, Subject};
use crate::code::Code;
use crate::form::{Expr, Op, Selector, Step};
use std::collections::BTreeMap;
use zx2rs_language::program::variables::{Variable, saved, written_by};
use zx2rs_language::program::{Named, StatementId};
use zx2rs_language::syntax::Command;

/// For each number of dimensions, the first DIM with so many and the most that each size can be.
type Shapes = BTreeMap<usize, (StatementId, Vec<f64>)>;

pub(super) fn find(&Subject { program, form, .. }: &Subject<'_>) -> Vec<Lint> {
    let steps = || {
        form.statements
            .iter()
            .enumerate()
            .flat_map(|(id, steps)| steps.iter().map(move |step| (id, step)))
    };
    let mut arrays: BTreeMap<Variable, Shapes> = BTreeMap::new();
    for (id, step) in steps() {
        if let Step::Dim { array, sizes } = step {
            let (_, most) = arrays
                .entry(array.clone())
                .or_default()
                .entry(sizes.len())
                .or_insert((id, vec![0.0; sizes.len()]));
            most.iter_mut().zip(sizes).for_each(|(most, size)| *most = most.max(size.range.high));
        }
    }
    // An array from a tape can have any shape, and a string that LET makes can have any length.
    let loaded = program
        .commands()
        .filter(|(_, command)| matches!(command, Command::Tape(_)))
        .flat_map(|(_, command)| written_by(command));
    let plain = steps()
        .filter(|(_, step)| matches!(step, Step::Assign { .. }))
        .filter_map(|(_, step)| step.assigned());
    loaded.chain(saved(program)).chain(plain).for_each(|name| _ = arrays.remove(&name));

    let check = |id, part: &Expr| {
        let (name, subscripts, spare) = match (&part.op, &part.operands[..]) {
            (Op::Element(letter), subscripts) => (Variable::Array(*letter), subscripts, 0),
            (Op::Select, [whole, first, ..]) if first.op == Op::Selector(Selector::At) => {
                (whole.variable()?.clone(), &first.operands[..], 1)
            }
            _ => return None,
        };
        let shapes = arrays.get(&name)?;
        let fitting = Vec::from_iter(
            shapes.range(subscripts.len()..=subscripts.len() + spare).map(|(_, shape)| shape),
        );
        let (&rank, &(first_dim, _)) = shapes.first_key_value()?;
        let help = |dim| {
            format!(
                "its DIM is at line {}; the program will stop here with report 3",
                program.position(dim).line
            )
        };
        if fitting.is_empty() {
            let message =
                format!("`{name}` has {} here, and {rank} in its DIM", count(subscripts.len()));
            return Some(
                Lint::warning(Code::Subscripts, id, message, help(first_dim))
                    .at_name(program, &Named::Variable(name)),
            );
        }
        subscripts.iter().enumerate().find_map(|(index, subscript)| {
            let most = fitting.iter().map(|(_, most)| most[index]).fold(0.0, f64::max);
            let message = match subscript.range {
                range if range.high < 0.5 => "a subscript counts from 1".to_owned(),
                range if range.low >= most + 1.0 => {
                    format!("this subscript of `{name}` must be at most {most}")
                }
                _ => return None,
            };
            Some(
                Lint::warning(Code::Subscripts, id, message, help(fitting[0].0))
                    .at(subscript.span.clone()),
            )
        })
    };
    steps()
        .filter_map(|(id, step)| {
            step.expressions()
                .into_iter()
                .flat_map(Expr::descendants)
                .find_map(|part| check(id, part))
        })
        .collect()
}

fn count(subscripts: usize) -> String {
    if subscripts == 1 { "1 subscript".to_owned() } else { format!("{subscripts} subscripts") }
}
