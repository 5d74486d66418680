//! Builds statements from the grammar's pairs.

use super::expression::{Pair, Parsed, children, letter, typed_letter};
use super::scan::Scanned;
use super::tree::*;
use super::{MAX_ITEMS, Problem, Rule, SyntaxError};
use crate::{Keyword, Machine};

const END: &str = "the end of the statement";

impl Scanned<'_> {
    pub fn command(&self, pair: Pair<'_>) -> Parsed<Command> {
        if self.machine == Machine::Zx81 {
            self.check_zx81_form(&pair)?;
        }
        let keyword = self.keyword(&pair);
        let device = match keyword {
            Some(Keyword::Lprint | Keyword::Llist) => Device::Printer,
            _ => Device::Screen,
        };
        Ok(match pair.as_rule() {
            Rule::assignment => {
                let value = self.child(&pair, Rule::expression)?;
                match self.target(self.child(&pair, Rule::variable)?)? {
                    Target::Number(target) => {
                        Command::LetNumber(target, self.number_expression(value)?)
                    }
                    Target::Text(target) => Command::LetText(target, self.text_expression(value)?),
                }
            }
            Rule::condition => Command::If(self.one_number(&pair)?),
            Rule::for_loop => {
                let variable = letter(&self.child(&pair, Rule::letter)?);
                let (first, limit, step) = match self.child(&pair, Rule::step) {
                    Ok(_) => {
                        self.exactly(pair).map(|[first, limit, step]| (first, limit, Some(step)))?
                    }
                    Err(_) => self.exactly(pair).map(|[first, limit]| (first, limit, None))?,
                };
                Command::For(ForHeader { variable, first, limit, step })
            }
            Rule::next => Command::Next(letter(&self.child(&pair, Rule::letter)?)),
            Rule::dim => {
                let kind =
                    if self.child(&pair, Rule::dollar).is_ok() { Type::Text } else { Type::Number };
                Command::Dim(
                    TypedLetter { letter: letter(&self.child(&pair, Rule::letter)?), kind },
                    self.numbers(pair)?,
                )
            }
            Rule::read => Command::Read(
                children(pair, Rule::variable)
                    .map(|child| self.target(child))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::data => Command::Data(self.expressions(pair)?),
            Rule::def_fn => self.definition(pair)?,
            Rule::print => Command::Print(
                device,
                self.within_limit(self.offset(&pair), self.print_items(pair)?)?,
            ),
            Rule::input => {
                Command::Input(self.within_limit(self.offset(&pair), self.input_items(pair)?)?)
            }
            Rule::drawing => self.drawing(pair)?,
            Rule::colour => {
                Command::Simple(Simple::Colour(self.colour(&pair)), self.numbers(pair)?)
            }
            Rule::list => {
                let stream =
                    self.child(&pair, Rule::stream).ok().map(|stream| self.one_number(&stream));
                Command::List {
                    device,
                    stream: stream.transpose()?,
                    from: self.numbers(pair)?.pop(),
                }
            }
            Rule::tape => Command::Tape(self.tape(&pair)?),
            Rule::open => {
                let channel =
                    children(pair.clone(), Rule::expression).last().unwrap_or_else(|| pair.clone());
                Command::Open(self.one_number(&pair)?, self.text_expression(channel)?)
            }
            Rule::on_err => Command::OnErr(match self.child(&pair, Rule::on_err_go_to) {
                Ok(jump) => OnErr::GoTo(self.one_number(&jump)?),
                Err(_) if self.child(&pair, Rule::on_err_reset).is_ok() => OnErr::Reset,
                Err(_) => OnErr::Continue,
            }),
            Rule::delete => {
                let comma = self.child(&pair, Rule::comma)?.as_span().start();
                let mut ends = [None, None];
                for end in children(pair, Rule::expression) {
                    let side = usize::from(end.as_span().start() > comma);
                    ends[side] = Some(self.number_expression(end)?);
                }
                let [first, last] = ends;
                Command::Delete(first, last)
            }
            Rule::play => Command::Play(
                children(pair, Rule::expression)
                    .map(|child| self.text_expression(child))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::ram_disk if self.machine != Machine::Spectrum128 => Command::Nonsense,
            Rule::ram_disk if keyword == Some(Keyword::Cat) => Command::ListRamDisk,
            Rule::ram_disk => Command::EraseFromRamDisk(
                self.text_expression(self.child(&pair, Rule::expression)?)?,
            ),
            Rule::microdrive => Command::Microdrive,
            Rule::interface_one => Command::Nonsense,
            _ => self.command_of_numbers(keyword, pair)?,
        })
    }

    /// A statement whose operands are nothing but numbers.
    fn command_of_numbers(&self, keyword: Option<Keyword>, pair: Pair<'_>) -> Parsed<Command> {
        let optional = || Ok(self.numbers(pair.clone())?.pop());
        let simple = match keyword {
            Some(Keyword::GoTo) => return Ok(Command::GoTo(self.one_number(&pair)?)),
            Some(Keyword::GoSub) => return Ok(Command::GoSub(self.one_number(&pair)?)),
            Some(Keyword::Run) => return Ok(Command::Run(optional()?)),
            Some(Keyword::Restore) => return Ok(Command::Restore(optional()?)),
            Some(Keyword::Clear) => return Ok(Command::Clear(optional()?)),
            Some(Keyword::Unplot) => {
                return Ok(Command::Draw(Shape::Unplot, Vec::new(), self.numbers(pair)?));
            }
            Some(Keyword::Rem) => return Ok(Command::Rem),
            Some(Keyword::Return) => return Ok(Command::Return),
            Some(Keyword::Stop) => return Ok(Command::Stop),
            Some(Keyword::Continue) => return Ok(Command::Continue),
            Some(Keyword::New) => return Ok(Command::New),
            Some(Keyword::Beep) => Simple::Beep,
            Some(Keyword::Border) => Simple::Border,
            Some(Keyword::Close) => Simple::Close,
            Some(Keyword::Cls) => Simple::Cls,
            Some(Keyword::Copy) => Simple::Copy,
            Some(Keyword::Fast) => Simple::Fast,
            Some(Keyword::Out) => Simple::Out,
            Some(Keyword::Pause) => Simple::Pause,
            Some(Keyword::Poke) => Simple::Poke,
            Some(Keyword::Randomize) => Simple::Randomize,
            Some(Keyword::Reset) => Simple::Reset,
            Some(Keyword::Scroll) => Simple::Scroll,
            Some(Keyword::Slow) => Simple::Slow,
            Some(Keyword::Sound) => Simple::Sound,
            Some(Keyword::Spectrum) => Simple::Spectrum,
            _ => return Err(self.expected(0, "a statement")),
        };
        Ok(Command::Simple(simple, self.numbers(pair)?))
    }

    /// The ZX81 shares keywords with the Spectrum, but not all that may follow them.
    fn check_zx81_form(&self, pair: &Pair<'_>) -> Parsed<()> {
        let mut parts = pair.clone().into_inner();
        let surplus = match (pair.as_rule(), self.keyword(pair)) {
            (Rule::input, _) => match parts.next() {
                Some(first) if first.as_rule() == Rule::variable => parts.next(),
                first => {
                    let position =
                        first.map_or(pair.as_span().end(), |first| first.as_span().start());
                    return Err(self.expected(position, "a variable"));
                }
            },
            (Rule::tape, _) => parts.nth(1),
            (Rule::interface_one, _) => return Err(self.expected(1, "a string")),
            (_, Some(Keyword::Clear)) => parts.next(),
            _ => None,
        };
        surplus.map_or(Ok(()), |part| Err(self.expected(part.as_span().start(), END)))
    }

    fn one_number(&self, pair: &Pair<'_>) -> Parsed<NumberExpr> {
        self.number_expression(self.child(pair, Rule::expression)?)
    }

    fn definition(&self, pair: Pair<'_>) -> Parsed<Command> {
        let name = typed_letter(&self.child(&pair, Rule::parameter)?);
        let body = self.child(&pair, Rule::expression)?;
        let body = match name.kind {
            Type::Number => Expression::Number(self.number_expression(body)?),
            Type::Text => Expression::Text(self.text_expression(body)?),
        };
        let parameters = children(pair, Rule::parameter)
            .skip(1)
            .map(|parameter| typed_letter(&parameter))
            .collect();
        Ok(Command::DefFn(Definition { name, parameters, body }))
    }

    fn colour(&self, pair: &Pair<'_>) -> Colour {
        match self.keyword(pair) {
            Some(Keyword::Ink) => Colour::Ink,
            Some(Keyword::Paper) => Colour::Paper,
            Some(Keyword::Flash) => Colour::Flash,
            Some(Keyword::Bright) => Colour::Bright,
            Some(Keyword::Inverse) => Colour::Inverse,
            _ => Colour::Over,
        }
    }

    fn within_limit<Item>(&self, offset: usize, items: Vec<Item>) -> Parsed<Vec<Item>> {
        if items.len() > MAX_ITEMS {
            return Err(SyntaxError { offset, problem: Problem::TooManyItems });
        }
        Ok(items)
    }

    fn print_items(&self, pair: Pair<'_>) -> Parsed<Vec<PrintItem>> {
        pair.into_inner()
            .filter(|item| item.as_rule() != Rule::close_bracket)
            .map(|item| self.print_item(item))
            .collect()
    }

    fn print_item(&self, pair: Pair<'_>) -> Parsed<PrintItem> {
        Ok(match pair.as_rule() {
            Rule::semicolon => PrintItem::Semicolon,
            Rule::comma => PrintItem::Comma,
            Rule::apostrophe => PrintItem::Apostrophe,
            Rule::at => self.exactly(pair).map(|[row, column]| PrintItem::At(row, column))?,
            Rule::tab => PrintItem::Tab(self.one_number(&pair)?),
            Rule::stream => PrintItem::Stream(self.one_number(&pair)?),
            Rule::colour => PrintItem::Colour(self.colour(&pair), self.one_number(&pair)?),
            _ => PrintItem::Value(self.expression(pair)?),
        })
    }

    fn input_items(&self, pair: Pair<'_>) -> Parsed<Vec<InputItem>> {
        let mut items = Vec::new();
        for item in pair.into_inner() {
            match item.as_rule() {
                Rule::prompt => {
                    items.extend(self.print_items(item)?.into_iter().map(InputItem::Print))
                }
                Rule::variable => items.push(InputItem::Variable(self.target(item)?)),
                Rule::input_line => {
                    let variable = self.child(&item, Rule::variable)?;
                    let offset = self.offset(&variable);
                    let Target::Text(target) = self.target(variable)? else {
                        return Err(SyntaxError {
                            offset,
                            problem: Problem::WrongType(Type::Text),
                        });
                    };
                    items.push(InputItem::Line(target));
                }
                _ => items.push(InputItem::Print(self.print_item(item)?)),
            }
        }
        Ok(items)
    }

    fn drawing(&self, pair: Pair<'_>) -> Parsed<Command> {
        let colours = children(pair.clone(), Rule::colour)
            .map(|item| Ok((self.colour(&item), self.one_number(&item)?)));
        let (colours, operands) = (colours.collect::<Parsed<_>>()?, self.numbers(pair.clone())?);
        let shape = match (self.keyword(&pair), operands.len()) {
            (Some(Keyword::Plot), 2) => Shape::Plot,
            (Some(Keyword::Draw), 2) => Shape::Line,
            (Some(Keyword::Draw), 3) => Shape::Arc,
            (Some(Keyword::Circle), 3) => Shape::Circle,
            (_, ..=2) => return Err(self.expected(pair.as_span().end(), "`,`")),
            (keyword, _) => {
                let allowed = if keyword == Some(Keyword::Plot) { 2 } else { 3 };
                let last =
                    children(pair.clone(), Rule::expression).nth(allowed - 1).unwrap_or(pair);
                return Err(self.expected(last.as_span().end(), END));
            }
        };
        Ok(Command::Draw(shape, colours, operands))
    }

    fn tape(&self, pair: &Pair<'_>) -> Parsed<TapeCommand> {
        let action = match self.keyword(pair) {
            Some(Keyword::Save) => TapeAction::Save,
            Some(Keyword::Load) => TapeAction::Load,
            Some(Keyword::Verify) => TapeAction::Verify,
            _ => TapeAction::Merge,
        };
        let medium = match self.child(pair, Rule::in_ram) {
            Ok(_) if self.machine == Machine::Spectrum128 => Medium::RamDisk,
            Ok(mark) => return Err(self.expected(mark.as_span().start(), "a string")),
            Err(_) => Medium::Tape,
        };
        let name = self.text_expression(self.child(pair, Rule::expression)?)?;
        let last = pair.clone().into_inner().last().unwrap_or_else(|| pair.clone());
        let (start, end) = (last.as_span().start(), last.as_span().end());
        let content = match (last.as_rule(), action) {
            (Rule::expression, _) => TapeContent::Program { autostart: None },
            (Rule::tape_line, TapeAction::Save) => {
                TapeContent::Program { autostart: Some(self.one_number(&last)?) }
            }
            (Rule::tape_line, _) | (_, TapeAction::Merge) => return Err(self.expected(start, END)),
            (Rule::tape_screen, _) => TapeContent::Screen,
            (Rule::tape_data, _) => {
                TapeContent::Array(typed_letter(&self.child(&last, Rule::parameter)?))
            }
            _ => {
                let mut operands = self.numbers(last)?.into_iter();
                let (start, length) = (operands.next(), operands.next());
                if action == TapeAction::Save && length.is_none() {
                    return Err(self.expected(end, "an address and a length"));
                }
                TapeContent::Code { start, length }
            }
        };
        Ok(TapeCommand { action, medium, name, content })
    }
}
