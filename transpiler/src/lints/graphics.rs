//! User-defined graphics that are printed but have no shape.

use super::{Lint, Subject};
use crate::code::Code;
use zx2rs_language::program::constants::mentions;
use zx2rs_language::syntax::*;
use zx2rs_language::{Machine, charset};

const GRAPHICS: std::ops::RangeInclusive<u8> = 144..=164;
/// The UDG system variable, and where the graphics start on a 48K and on a 16K machine.
const GRAPHICS_ADDRESSES: [i32; 5] = [23_675, 23_676, 65_368, 65_367, 32_600];

pub(super) fn find(&Subject { program, plan, .. }: &Subject<'_>) -> Option<Lint> {
    let loads_code = |(_, command): (_, &Command)| {
        matches!(
            command,
            Command::Tape(TapeCommand {
                action: TapeAction::Load,
                content: TapeContent::Code { .. },
                ..
            })
        )
    };
    let pokes =
        program.commands().any(|(_, command)| matches!(command, Command::Simple(Simple::Poke, _)));
    let finds_graphics = program
        .nodes()
        .any(|node| matches!(node, Node::Number(NumberExpr::OfText(OfText::Usr, _))));
    let may_define = pokes && (finds_graphics || mentions(program, &GRAPHICS_ADDRESSES))
        || !program.image.memory.is_empty();
    if program.machine() == Machine::Zx81 || may_define {
        return None;
    }
    let from_start = plan
        .graph
        .flood(program.landing(program.image.autostart.unwrap_or(0)), |id| plan.graph.onward(id));
    if program.commands().filter(|&(id, _)| from_start[id]).any(loads_code) {
        return None;
    }
    let graphic = |node: Node<'_>| match node {
        Node::Text(TextExpr::Literal(codes)) => {
            codes.iter().copied().find(|code| GRAPHICS.contains(code))
        }
        _ => None,
    };
    let (id, node, code) = (0..program.statements.len())
        .find_map(|id| program.nodes_of(id).find_map(|node| Some((id, node, graphic(node)?))))?;
    let message = format!(
        "the graphic {} is used but no graphic is ever defined, so it shows as a letter",
        charset::to_char(program.machine(), code)
    );
    let help = "the shapes may be a CODE block on the program's tape; transpile the tape instead of the listing";
    Some(Lint::warning(Code::UndefinedGraphic, id, message, help).at(program.span_of(id, node)))
}
