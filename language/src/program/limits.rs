//! The values that each operand can take, for finding a wrong one before a run or after it.

use crate::Machine;
use crate::syntax::*;
use std::fmt;

/// What an operand must round to.
#[derive(Clone, Copy, PartialEq)]
pub struct Limit {
    what: &'static str,
    low: i32,
    high: i32,
    /// One more value, beyond those.
    extra: Option<i32>,
    /// The ROM takes no notice of the sign of a coordinate.
    ignores_sign: bool,
}

impl Limit {
    const fn new(what: &'static str, low: i32, high: i32) -> Self {
        Self { what, low, high, extra: None, ignores_sign: false }
    }

    const fn coordinate(what: &'static str, high: i32) -> Self {
        Self { ignores_sign: true, ..Self::new(what, 0, high) }
    }

    const fn word(what: &'static str) -> Self {
        Self::new(what, 0, 65_535)
    }

    /// Whether no value from `low` to `high` will do.
    pub fn excludes(self, low: f64, high: f64) -> bool {
        let (low, high) = ((low + 0.5).floor(), (high + 0.5).floor());
        let least = if self.ignores_sign { -self.high } else { self.low };
        (high < least.into() || low > self.high.into())
            && self.extra.is_none_or(|extra| !(low..=high).contains(&extra.into()))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} must be from {} to {}", self.what, self.low, self.high)?;
        self.extra.map_or(Ok(()), |extra| write!(formatter, ", or {extra}"))
    }
}

/// The operands of a statement that have limits, at any depth.
pub fn limits(machine: Machine, command: &Command) -> Vec<(&NumberExpr, Limit)> {
    let mut found = match command {
        Command::Simple(simple, operands) => operands.iter().zip(of_simple(*simple)).collect(),
        Command::Draw(shape, colours, operands) => {
            let colours = colours.iter().map(|(colour, value)| (value, of_colour(*colour)));
            colours.chain(operands.iter().zip(of_shape(machine, *shape))).collect()
        }
        Command::Print(device, items) => of_items(items.iter(), *device == Device::Screen),
        Command::Input(items) => {
            let prompts = items.iter().filter_map(|item| match item {
                InputItem::Print(item) => Some(item),
                _ => None,
            });
            of_items(prompts, false)
        }
        Command::Dim(_, sizes) => {
            sizes.iter().map(|size| (size, Limit::new("a size", 1, 65_535))).collect()
        }
        Command::GoTo(line) | Command::GoSub(line) | Command::Run(Some(line)) => {
            vec![(line, Limit::new("a line number", 0, 61_439))]
        }
        _ => Vec::new(),
    };
    for node in command.descendants() {
        match node {
            Node::Text(TextExpr::Chr(code)) => {
                found.push((code, Limit::new("a character's code", 0, 255)))
            }
            Node::Number(NumberExpr::Unary(Unary::Peek | Unary::Usr, address)) => {
                found.push((address, ADDRESS))
            }
            Node::Number(NumberExpr::Probe(Probe::Point, x, y)) => {
                found.extend([&**x, y].into_iter().zip(of_shape(machine, Shape::Plot)));
            }
            _ => {}
        }
    }
    found
}

const ADDRESS: Limit = Limit::word("an address");
const BYTE: Limit = Limit::new("a byte", -255, 255);

fn of_simple(simple: Simple) -> Vec<Limit> {
    match simple {
        Simple::Beep => {
            vec![Limit::new("a note's seconds", 0, 11), Limit::new("a note's pitch", -60, 70)]
        }
        Simple::Border => vec![Limit::new("BORDER's colour", 0, 7)],
        Simple::Colour(colour) => vec![of_colour(colour)],
        Simple::Out => vec![Limit::word("a port"), BYTE],
        Simple::Pause => vec![Limit::word("PAUSE's frames")],
        Simple::Poke => vec![ADDRESS, BYTE],
        Simple::Randomize => vec![Limit::word("a seed")],
        _ => Vec::new(),
    }
}

fn of_colour(colour: Colour) -> Limit {
    match colour {
        Colour::Ink => Limit::new("INK", 0, 9),
        Colour::Paper => Limit::new("PAPER", 0, 9),
        Colour::Flash => Limit { extra: Some(8), ..Limit::new("FLASH", 0, 1) },
        Colour::Bright => Limit { extra: Some(8), ..Limit::new("BRIGHT", 0, 1) },
        Colour::Inverse => Limit::new("INVERSE", 0, 1),
        Colour::Over => Limit::new("OVER", 0, 1),
    }
}

fn of_shape(machine: Machine, shape: Shape) -> [Limit; 2] {
    let (width, height) = if machine == Machine::Zx81 { (63, 43) } else { (255, 175) };
    match shape {
        Shape::Line | Shape::Arc => {
            [Limit::new("a step across", -255, 255), Limit::new("a step up", -175, 175)]
        }
        _ => [Limit::coordinate("x", width), Limit::coordinate("y", height)],
    }
}

/// Rows count otherwise on the printer and in the lower screen, where a stream may lead.
fn of_items<'a>(
    items: impl Iterator<Item = &'a PrintItem>,
    mut is_upper_screen: bool,
) -> Vec<(&'a NumberExpr, Limit)> {
    let mut found = Vec::new();
    for item in items {
        match item {
            PrintItem::At(row, column) => {
                found.extend(is_upper_screen.then_some((row, LAST_ROW)));
                found.push((column, Limit::coordinate("AT's column", 31)));
            }
            PrintItem::Tab(column) => found.push((column, Limit::word("TAB's column"))),
            PrintItem::Colour(colour, value) => found.push((value, of_colour(*colour))),
            PrintItem::Stream(_) => is_upper_screen = false,
            _ => {}
        }
    }
    found
}

/// A program can raise this by a POKE of DF SZ.
pub const LAST_ROW: Limit = Limit::coordinate("AT's row", 21);
