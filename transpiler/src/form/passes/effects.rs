//! Notes what each expression reads and changes.

use super::Subject;
use crate::bundle::may_call_machine_code;
use crate::form::{Effects, Expr, Form, Function, Op, Question};
use std::collections::BTreeMap;
use zx2rs_language::Machine;
use zx2rs_language::syntax::TypedLetter;

/// Those of each DEF FN, and those of any item that READ takes.
#[derive(Default, PartialEq)]
struct Indirect {
    functions: BTreeMap<TypedLetter, Effects>,
    data: Effects,
}

pub(super) fn run(subject: Subject<'_>, form: &mut Form) {
    let (machine, has_z80) = (subject.program.machine(), may_call_machine_code(subject.program));
    let mut indirect = Indirect::default();
    loop {
        form.rewrite(|expression| {
            let own = own(machine, has_z80, expression, &indirect);
            expression.effects =
                expression.operands.iter().fold(own, |all, operand| all | operand.effects);
        });
        let of_call = |(&name, function): (&TypedLetter, &Function)| {
            // The runtime hands the variables on to a function that keeps its arguments there.
            let is_stored = function.is_stored;
            let sees_all_variables = is_stored || function.body.effects.reads_variables;
            let call = Effects {
                uses_machine: is_stored,
                changes_machine: is_stored,
                reads_variables: sees_all_variables,
                sees_all_variables,
                ..Effects::default()
            };
            (name, function.body.effects | call)
        };
        let found = Indirect {
            functions: form.functions.iter().map(of_call).collect(),
            data: form
                .data
                .values()
                .flatten()
                .fold(Effects::default(), |all, item| all | item.effects),
        };
        if found == indirect {
            return;
        }
        indirect = found;
    }
}

fn own(machine: Machine, has_z80: bool, expression: &Expr, indirect: &Indirect) -> Effects {
    let none = Effects::default();
    let looks = Effects { uses_machine: true, ..none };
    let acts = Effects { changes_machine: true, ..looks };
    let sees = Effects { reads_variables: true, sees_all_variables: true, ..looks };
    let changes = Effects { changes_variables: true, ..acts | sees };
    let runs_code = Effects { runs_machine_code: true, ..changes };
    let displaces = matches!(machine, Machine::Spectrum48 | Machine::Spectrum128);
    match expression.op {
        Op::Variable(_) | Op::Element(_) => Effects { reads_variables: true, ..none },
        Op::Variables | Op::Ask(Question::Peek | Question::Free) => sees,
        Op::Ask(Question::Usr) => runs_code,
        // The text of a VAL, or an answer, may hold a USR.
        Op::Ask(Question::Val) | Op::Link("ask_number" | "ask_text") => {
            if has_z80 {
                runs_code
            } else {
                acts | sees
            }
        }
        Op::Link("poke" | "load") => changes,
        Op::Ask(Question::Read) => acts | sees | indirect.data,
        Op::Ask(Question::Str | Question::Screen) => Effects { displaces, ..acts },
        Op::Ask(Question::PlainPeek | Question::Udg) => looks,
        Op::Ask(_) | Op::Chain => acts,
        Op::Call(name) => indirect.functions.get(&name).copied().unwrap_or(none),
        _ if expression.is_displaced() => looks,
        _ => none,
    }
}
