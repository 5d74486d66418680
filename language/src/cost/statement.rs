//! Adds up the work in a statement. Searches for lines are left to the caller, who knows the program.

use super::{Name, Work, WorkCount};
use crate::syntax::*;

impl WorkCount<'_> {
    pub fn statement(&mut self, statement: &Statement) {
        let work = match &statement.command {
            Command::Empty | Command::Rem => Work::Remark,
            Command::Data(_) | Command::DefFn(_) => {
                // The ROM hops over the stored form of each number.
                let is_number =
                    |node: &Node<'_>| matches!(node, Node::Number(NumberExpr::Literal(_)));
                let numbers = statement
                    .command
                    .operands()
                    .into_iter()
                    .flat_map(Node::descendants)
                    .filter(is_number)
                    .count();
                self.add(Work::PassByte, statement.span.len().saturating_sub(5 * numbers) as f32);
                Work::Remark
            }
            Command::LetNumber(target, value) => {
                self.number_place(target);
                self.number(value);
                Work::Let
            }
            Command::LetText(target, value) => {
                self.text_place(target);
                self.text(value);
                if target.selectors.is_empty() { Work::LetText } else { Work::LetPart }
            }
            Command::Dim(TypedLetter { letter, kind }, sizes) => {
                self.search(if *kind == Type::Text {
                    Name::Text(*letter)
                } else {
                    Name::Array(*letter)
                });
                self.subscripts(sizes);
                Work::Dim
            }
            Command::Read(targets) => {
                targets.iter().for_each(|target| self.target(target));
                self.add(Work::Read, targets.len() as f32);
                Work::Remark
            }
            Command::If(condition) => {
                self.number(condition);
                Work::If
            }
            Command::For(ForHeader { variable, first, limit, step }) => {
                self.search(Name::Number(&variable.to_string()));
                for operand in [first, limit].into_iter().chain(step) {
                    self.number(operand);
                }
                Work::For
            }
            Command::Next(variable) => {
                let place = NumberTarget::Variable(variable.to_string());
                self.search(place.name());
                self.add(Work::NextFloat, self.estimates.float_chance(&place));
                Work::Next
            }
            Command::Print(_, items) => {
                items.iter().for_each(|item| self.print_item(item));
                Work::Print
            }
            Command::Input(items) => {
                for item in items {
                    match item {
                        InputItem::Print(item) => self.print_item(item),
                        InputItem::Variable(target) => self.target(target),
                        InputItem::Line(target) => self.text_place(target),
                    }
                }
                Work::Print
            }
            Command::Draw(shape, colours, operands) => {
                self.add(Work::ColourItem, colours.len() as f32);
                self.rounded(colours.iter().map(|(_, value)| value).chain(operands));
                if matches!(shape, Shape::Plot | Shape::Unplot) { Work::Plot } else { Work::Draw }
            }
            Command::Simple(Simple::Beep, operands) => {
                for operand in operands {
                    self.number(operand);
                }
                Work::Beep
            }
            Command::Simple(Simple::Colour(_), operands) => {
                self.with_operands(Work::Colour, operands)
            }
            Command::Simple(Simple::Poke | Simple::Out, operands) => {
                self.with_operands(Work::Poke, operands)
            }
            Command::Simple(_, operands) => self.with_operands(Work::Other, operands),
            Command::GoTo(line) | Command::OnErr(OnErr::GoTo(line)) => {
                self.with_operands(Work::GoTo, [line])
            }
            Command::GoSub(line) => self.with_operands(Work::GoSub, [line]),
            Command::Restore(line) => self.with_operands(Work::Restore, line),
            Command::Return => Work::Return,
            _ => Work::Other,
        };
        self.once(work);
    }

    fn with_operands<'e>(
        &mut self,
        work: Work,
        operands: impl IntoIterator<Item = &'e NumberExpr>,
    ) -> Work {
        self.rounded(operands);
        work
    }

    fn target(&mut self, target: &Target) {
        match target {
            Target::Number(place) => self.number_place(place),
            Target::Text(place) => {
                self.text_place(place);
                self.once(Work::LetPart);
            }
        }
    }

    fn print_item(&mut self, item: &PrintItem) {
        let work = match item {
            PrintItem::Value(value) => {
                self.expression(value);
                Work::PrintItem
            }
            PrintItem::At(row, column) => self.with_operands(Work::PrintAt, [row, column]),
            PrintItem::Tab(column) => self.with_operands(Work::PrintTab, [column]),
            PrintItem::Colour(_, value) | PrintItem::Stream(value) => {
                self.with_operands(Work::ColourItem, [value])
            }
            PrintItem::Semicolon | PrintItem::Comma | PrintItem::Apostrophe => Work::Separator,
        };
        self.once(work);
    }
}
