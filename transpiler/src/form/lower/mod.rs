//! From the syntax tree to the middle form, with no facts yet.

mod expression;
mod operation;

use super::{Expr, Form, Function, Interval, Manner, Op, Question, Step};
use crate::analyse::functions::with_stored_arguments;
use expression::Lowering;
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Command, ForHeader, InputItem, PrintItem, Target, Type};

pub(super) fn lower(program: &Program) -> Form {
    let (stored, mut form) = (with_stored_arguments(program), Form::default());
    for (id, command) in program.commands() {
        let mut lowering = Lowering::of(program, id);
        match command {
            Command::Data(items) => {
                form.data.insert(
                    id,
                    items.iter().map(|item| lowering.expression(item.into())).collect(),
                );
            }
            Command::DefFn(definition) => {
                lowering.parameters = &definition.parameters;
                form.functions.entry(definition.name).or_insert_with(|| Function {
                    statement: id,
                    parameters: definition.parameters.clone(),
                    body: lowering.expression((&definition.body).into()),
                    is_stored: stored.contains(&definition.name),
                });
            }
            _ => {}
        }
        form.statements.push(lowering.steps(command));
    }
    form
}

impl Lowering<'_> {
    fn steps(&mut self, command: &Command) -> Vec<Step> {
        let assign = |place, value| Step::Assign { place, value, manner: Manner::Last };
        let mut steps = match command {
            Command::LetNumber(target, value) => {
                vec![assign(self.number_place(target), self.number(value))]
            }
            Command::LetText(target, value) => {
                vec![assign(self.text_place(target), self.expression(value.into()))]
            }
            Command::Dim(name, sizes) => {
                vec![Step::Dim { array: Variable::array(*name), sizes: self.numbers(sizes) }]
            }
            Command::Read(targets) => {
                let read = |target| {
                    let place = self.place(target);
                    let value = self.made(Op::Ask(Question::Read), place.kind, Vec::new());
                    assign(place, value)
                };
                targets.iter().map(read).collect()
            }
            Command::Input(items) => self.input(items),
            Command::For(ForHeader { variable, first, limit, step }) => {
                let operands = self.numbers([first, limit].into_iter().chain(step));
                vec![Step::For { counter: *variable, operands, turns: Interval::ANY }]
            }
            Command::Next(counter) => vec![Step::Next(*counter)],
            Command::If(condition) => vec![Step::If(self.number(condition))],
            Command::GoTo(line) | Command::GoSub(line) => vec![Step::Jump(self.number(line))],
            _ => Vec::from_iter(self.operation(command)),
        };
        for earlier in steps.iter_mut().rev().skip(1) {
            if let Step::Assign { manner, .. } = earlier {
                *manner = Manner::Earlier;
            }
        }
        steps
    }

    /// A step for each variable, with the prompt before it, and one more for anything after the last.
    fn input(&mut self, items: &[InputItem]) -> Vec<Step> {
        let mut items =
            items.iter().filter(|&item| *item != InputItem::Print(PrintItem::Semicolon)).peekable();
        let (mut steps, mut links) = (Vec::new(), vec![self.link("input", [])]);
        while let Some(item) = items.next() {
            let (place, question) = match item {
                InputItem::Print(item) => {
                    self.add_print_item(&mut links, item);
                    continue;
                }
                InputItem::Variable(target @ Target::Number(_)) => {
                    (self.place(target), self.link("ask_number", [self.variables()]))
                }
                InputItem::Variable(target) => {
                    (self.place(target), self.link("ask_text", [self.variables()]))
                }
                InputItem::Line(target) => (self.text_place(target), self.link("ask_line", [])),
            };
            links.extend(
                items.peek().map(|_| self.link("and_more", [])).into_iter().chain([question]),
            );
            let value = self.made(Op::Chain, place.kind, std::mem::take(&mut links));
            steps.push(Step::Assign { place, value, manner: Manner::Last });
            links.extend(items.peek().map(|_| self.link("resume_input", [])));
        }
        if !links.is_empty() {
            links.push(self.link("end", []));
            steps.push(Step::Operate(self.made(Op::Chain, Type::Number, links)));
        }
        steps
    }

    fn place(&mut self, target: &Target) -> Expr {
        match target {
            Target::Number(place) => self.number_place(place),
            Target::Text(place) => self.text_place(place),
        }
    }
}
