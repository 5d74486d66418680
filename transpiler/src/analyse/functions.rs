//! Finds the DEF FNs that must keep their arguments where the ROM does. The others take them as Rust's own.

use std::collections::BTreeSet;
use zx2rs_language::program::Program;
use zx2rs_language::program::constants::exposed_definitions;
use zx2rs_language::program::variables::{self, Variable};
use zx2rs_language::syntax::*;

pub(crate) fn with_stored_arguments(program: &Program) -> BTreeSet<TypedLetter> {
    // The text of a VAL can call any function, and name any parameter.
    let may_call = |node: Node<'_>, name: TypedLetter| {
        program.involves(node, |inner| inner.callee() == Some(name) || program.is_open_val(inner))
    };
    let is_overwritten = |call: Node<'_>| {
        call.callee()
            .filter(|&name| call.operands().into_iter().skip(1).any(|later| may_call(later, name)))
    };
    let traps_errors =
        program.commands().any(|(_, command)| matches!(command, Command::OnErr(OnErr::GoTo(_))));
    let hidden_by_errors = if traps_errors { variables::all(program) } else { BTreeSet::new() };
    let exposed = exposed_definitions(program);
    let is_seen = program.commands().filter_map(|(id, command)| {
        let Command::DefFn(Definition { name, parameters, body }) = command else { return None };
        let can_hide = |&parameter| hidden_by_errors.contains(&Variable::parameter(parameter));
        (exposed.contains(&id) || may_call(body.into(), *name) || parameters.iter().any(can_hide))
            .then_some(*name)
    });
    is_seen.chain(program.nodes().filter_map(is_overwritten)).collect()
}
