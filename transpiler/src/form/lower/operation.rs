//! Lowers the statements that are a chain of the runtime's operations.

use super::expression::Lowering;
use crate::form::{Expr, Op, Step};
use zx2rs_language::number::Number;
use zx2rs_language::syntax::*;

impl Lowering<'_> {
    /// `None` for a statement that does nothing, or that the graph alone stands for.
    pub fn operation(&mut self, command: &Command) -> Option<Step> {
        let (name, operands) = match command {
            Command::Print(device, items) => {
                return Some(Step::Operate(self.print(*device, items)));
            }
            Command::Draw(shape, colours, operands) => {
                return Some(Step::Operate(self.drawing(*shape, colours, operands)));
            }
            Command::Tape(tape) if tape.action == TapeAction::Merge => {
                return Some(Step::Leave(self.tape(tape)));
            }
            Command::Tape(tape) => return Some(Step::Operate(self.tape(tape))),
            Command::Simple(simple, operands) => self.simple(*simple, operands)?,
            Command::Restore(line) => ("restore", vec![self.number_or(line.as_ref(), 0)]),
            Command::Stop => ("stop", Vec::new()),
            Command::Clear(None) => ("clear", vec![self.variables()]),
            Command::Clear(Some(ramtop)) => {
                ("clear_to", vec![self.variables(), self.number(ramtop)])
            }
            Command::OnErr(OnErr::GoTo(line)) => ("on_error_go_to", vec![self.number(line)]),
            Command::OnErr(OnErr::Reset) => ("on_error_reset", Vec::new()),
            Command::List { stream: Some(stream), from, .. } => {
                ("list_to", vec![self.number(stream), self.number_or(from.as_ref(), 0)])
            }
            Command::List { device, from, .. } => (
                if *device == Device::Screen { "list" } else { "llist" },
                vec![self.number_or(from.as_ref(), 0)],
            ),
            Command::Open(stream, channel) => {
                ("open", vec![self.number(stream), self.expression(channel.into())])
            }
            Command::Play(channels) => {
                let channels =
                    channels.iter().map(|channel| self.expression(channel.into())).collect();
                ("play", vec![self.made(Op::List, Type::Text, channels)])
            }
            Command::ListRamDisk => ("list_ram_disk", Vec::new()),
            Command::EraseFromRamDisk(name) => {
                ("erase_from_ram_disk", vec![self.expression(name.into())])
            }
            _ => return self.exit(command).map(Step::Leave),
        };
        Some(Step::Operate(self.chain(vec![self.link(name, operands)])))
    }

    pub fn link(&self, name: &'static str, operands: impl Into<Vec<Expr>>) -> Expr {
        self.made(Op::Link(name), Type::Number, operands.into())
    }

    pub fn variables(&self) -> Expr {
        self.made(Op::Variables, Type::Number, Vec::new())
    }

    pub fn add_print_item(&mut self, links: &mut Vec<Expr>, item: &PrintItem) {
        let (name, operands) = match item {
            PrintItem::Value(value) => ("item", vec![self.expression(value.into())]),
            PrintItem::At(row, column) => ("at", self.numbers([row, column])),
            PrintItem::Tab(column) => ("tab", self.numbers([column])),
            PrintItem::Colour(colour, value) => (colour_name(*colour), self.numbers([value])),
            PrintItem::Stream(stream) => ("stream", self.numbers([stream])),
            PrintItem::Semicolon => return,
            PrintItem::Comma => return self.add_comma(links),
            // An apostrophe prints this code.
            PrintItem::Apostrophe => {
                ("item", vec![self.made(Op::Text(vec![b'\r']), Type::Text, Vec::new())])
            }
        };
        // Strings in a row print as one, and an empty one as nothing.
        let before = links
            .last_mut()
            .filter(|last| last.op == Op::Link("item"))
            .map(|last| &mut last.operands[0].op);
        match (operands.first().map(|operand| &operand.op), before) {
            (Some(Op::Text(codes)), _) if codes.is_empty() => {}
            (Some(Op::Text(codes)), Some(Op::Text(before))) => before.extend(codes),
            _ => links.push(self.link(name, operands)),
        }
    }

    /// Adds a comma, or counts it with those just before it.
    fn add_comma(&mut self, links: &mut Vec<Expr>) {
        let count = match links
            .pop_if(|last| last.op == Op::Link("comma") || last.op == Op::Link("commas"))
        {
            None => return links.push(self.link("comma", [])),
            Some(last) => match last.operands.first().map(|count| &count.op) {
                Some(Op::Number(count)) => count.value + 1,
                _ => Number::whole(2),
            },
        };
        let count = self.number_or(None, count.to_f64() as i32);
        links.push(self.link("commas", [count]));
    }

    fn chain(&self, links: Vec<Expr>) -> Expr {
        self.made(Op::Chain, Type::Number, links)
    }

    fn exit(&mut self, command: &Command) -> Option<Expr> {
        let (name, operands) = match command {
            Command::Run(line) => ("run", vec![self.number_or(line.as_ref(), 0)]),
            Command::Delete(first, last) => (
                "delete",
                vec![self.number_or(first.as_ref(), 0), self.number_or(last.as_ref(), LAST_LINE)],
            ),
            Command::New => ("new_program", Vec::new()),
            Command::Continue => ("continue_program", Vec::new()),
            Command::OnErr(OnErr::Continue) => ("on_error_continue", Vec::new()),
            Command::Microdrive => ("microdrive", Vec::new()),
            _ => return None,
        };
        Some(self.chain(vec![self.link(name, operands)]))
    }

    fn print(&mut self, device: Device, items: &[PrintItem]) -> Expr {
        let mut links =
            vec![self.link(if device == Device::Screen { "print" } else { "lprint" }, [])];
        items.iter().for_each(|item| self.add_print_item(&mut links, item));
        let ends_line = !items.last().is_some_and(PrintItem::is_separator);
        // A single call works its item out before it prints anything, so the item may not look.
        let short_name = match &links[1..] {
            _ if device != Device::Screen => None,
            [item] if item.op == Op::Link("item") && !item.asks_or_calls() => {
                Some(if ends_line { "print_line" } else { "print_item" })
            }
            [at, item]
                if (&at.op, &item.op) == (&Op::Link("at"), &Op::Link("item"))
                    && !at.asks_or_calls()
                    && !item.asks_or_calls() =>
            {
                Some(if ends_line { "print_line_at" } else { "print_at" })
            }
            _ => None,
        };
        if let Some(name) = short_name {
            return self.chain(vec![
                self.link(name, Vec::from_iter(links.into_iter().flat_map(|link| link.operands))),
            ]);
        }
        links.push(self.link(if ends_line { "end_line" } else { "end" }, []));
        self.chain(links)
    }

    fn simple(
        &mut self,
        simple: Simple,
        operands: &[NumberExpr],
    ) -> Option<(&'static str, Vec<Expr>)> {
        let name = match simple {
            Simple::Reset => return None,
            Simple::Spectrum => "spectrum",
            Simple::Randomize => {
                return Some(("randomize", vec![self.number_or(operands.first(), 0)]));
            }
            Simple::Poke => {
                return Some(("poke", [vec![self.variables()], self.numbers(operands)].concat()));
            }
            Simple::Sound => {
                let pairs = operands.chunks(2).map(|pair| {
                    let pair = self.numbers(pair);
                    self.made(Op::Pair, Type::Number, pair)
                });
                let pairs = pairs.collect();
                return Some(("sound", vec![self.made(Op::List, Type::Number, pairs)]));
            }
            Simple::Colour(colour) => colour_name(colour),
            Simple::Beep => "beep",
            Simple::Border => "border",
            Simple::Close => "close",
            Simple::Cls => "cls",
            Simple::Copy => "copy",
            Simple::Fast => "fast",
            Simple::Out => "out",
            Simple::Pause => "pause",
            Simple::Scroll => "scroll",
            Simple::Slow => "slow",
        };
        Some((name, self.numbers(operands)))
    }

    fn drawing(
        &mut self,
        shape: Shape,
        colours: &[(Colour, NumberExpr)],
        operands: &[NumberExpr],
    ) -> Expr {
        let name = match shape {
            Shape::Plot => "plot",
            Shape::Unplot => "unplot",
            Shape::Line => "draw",
            Shape::Arc => "draw_arc",
            Shape::Circle => "circle",
        };
        let mut links = Vec::from_iter(colours.first().map(|_| self.link("pen", [])));
        for (colour, value) in colours {
            let value = self.number(value);
            links.push(self.link(colour_name(*colour), [value]));
        }
        let operands = self.numbers(operands);
        links.push(self.link(name, operands));
        self.chain(links)
    }

    fn tape(&mut self, TapeCommand { action, medium, name, content }: &TapeCommand) -> Expr {
        let name = self.expression(name.into());
        let content = match content {
            TapeContent::Program { autostart } => {
                autostart.as_ref().map(|line| ("line", vec![self.number(line)]))
            }
            TapeContent::Code { start, length } => Some((
                "code",
                vec![self.number_or(start.as_ref(), 0), self.number_or(length.as_ref(), 0)],
            )),
            TapeContent::Screen => Some(("screen", Vec::new())),
            TapeContent::Array(TypedLetter { letter, kind }) => {
                let method = if *kind == Type::Text { "text_array" } else { "array" };
                Some((method, vec![self.made(Op::Letter(*letter), *kind, Vec::new())]))
            }
        };
        let action = match action {
            TapeAction::Save => "save",
            TapeAction::Load => "load",
            TapeAction::Verify => "verify",
            TapeAction::Merge => "merge",
        };
        let mut links = vec![self.link("file", [name])];
        links.extend((*medium == Medium::RamDisk).then(|| self.link("in_ram", [])));
        links.extend(content.map(|(method, operands)| self.link(method, operands)));
        links.push(self.link(action, [self.variables()]));
        self.chain(links)
    }
}

fn colour_name(colour: Colour) -> &'static str {
    match colour {
        Colour::Ink => "ink",
        Colour::Paper => "paper",
        Colour::Flash => "flash",
        Colour::Bright => "bright",
        Colour::Inverse => "inverse",
        Colour::Over => "over",
    }
}
