//! Whether compiled code can take over at a place.

use super::Compiled;
use crate::variable::{Kind, Slot, Variables, find};
use crate::zx::{Routine, Zx};
use zx2rs_language::program::Position;
use zx2rs_language::syntax::Letter;

/// The function that starts at a place.
#[inline]
pub(super) fn routine_at<V: Compiled>(
    Position { line, statement }: Position,
) -> Option<Routine<V>> {
    let is_here = |entry: &&(u16, u8, _)| (entry.0, entry.1) == (line, statement);
    let likely = V::ENTRIES.partition_point(|entry| (entry.0, entry.1) < (line, statement));
    // An edited table may be out of order.
    let entry = V::ENTRIES.get(likely).filter(is_here).or_else(|| V::ENTRIES.iter().find(is_here));
    entry.map(|entry| entry.2)
}

/// The function that starts at a place, if all that it assumes is so.
pub(super) fn entry<V: Compiled>(
    zx: &Zx,
    variables: &dyn Variables,
    position: Position,
) -> Option<Routine<V>> {
    let (routine, here) = (routine_at::<V>(position)?, (position.line, position.statement));
    let first = V::OPEN_LOOPS.partition_point(|&(entry, ..)| entry < here);
    let mut loops = V::OPEN_LOOPS[first..].iter().take_while(|&&(entry, ..)| entry == here);
    let is_sound = is_trusted(zx, position)
        && loops
            .all(|&(_, variable, fors)| is_foreseen_loop(zx, variables, Letter(variable), fors));
    is_sound.then_some(routine)
}

fn is_trusted(zx: &Zx, position: Position) -> bool {
    !zx.listing.borrow().drift.stale.contains(&position.line)
}

fn is_foreseen_loop(
    zx: &Zx,
    variables: &dyn Variables,
    variable: Letter,
    fors: &[(u16, u8)],
) -> bool {
    let Some(Slot::Number(variable)) = find(variables, variable.name(), Kind::Number) else {
        return true;
    };
    variable.loop_origin().is_none_or(|origin| {
        fors.contains(&(origin.line, origin.statement)) && is_trusted(zx, origin)
    })
}
