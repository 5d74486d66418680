//! The cycles that each statement takes on the machine, as far as they can be told before the run.

use super::constants::constant_word;
use super::variables::{Variable, saved, written_by};
use super::{Program, StatementId};
use crate::cost::{Estimates, Name, Searches, Work, WorkCount};
use crate::syntax::*;
use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What the prices of one program depend on. Searches for lines are not included.
pub struct Prices {
    /// How many variables the ROM is likely to pass before it finds each.
    depths: HashMap<Variable, f32>,
    float_chances: HashMap<Variable, f32>,
    functions: BTreeMap<TypedLetter, (u32, f32)>,
}

/// Rounds of passing floats from one assignment or function to the next.
const ROUNDS: usize = 3;
const LIKELY: f32 = 0.6;

impl Prices {
    pub fn new(program: &Program) -> Self {
        let (depths, float_chances, functions) = (depths(program), HashMap::new(), BTreeMap::new());
        let mut prices = Self { depths, float_chances, functions };
        let searches = LazyCell::new(|| Searches::new(program.machine(), &program.image.lines));
        for _ in 0..ROUNDS {
            prices.functions = prices.price_functions(program, &|line| searches.reading(0, line));
            prices.float_chances = prices.follow_floats(program);
        }
        prices
    }

    pub fn statement(&self, program: &Program, id: StatementId) -> u32 {
        self.work(program, id).cycles(program.machine())
    }

    pub fn work(&self, program: &Program, id: StatementId) -> WorkCount<'_> {
        let mut work = WorkCount::new(self);
        work.add(Work::Line, f32::from(program.position(id).statement == 1));
        work.statement(&program.statements[id].statement);
        if !matches!(program.command(id), Command::Data(_) | Command::DefFn(_)) {
            add_val_literals(program, &mut work, program.nodes_of(id));
        }
        work
    }

    /// What an item of DATA takes beyond the plain number that the price of READ allows for.
    pub fn datum(&self, program: &Program, item: &Expression) -> u32 {
        let (mut work, machine) = (WorkCount::new(self), program.machine());
        match item {
            Expression::Number(NumberExpr::Literal(_)) => {}
            Expression::Number(NumberExpr::Unary(Unary::Negate, operand))
                if matches!(**operand, NumberExpr::Literal(_)) =>
            {
                work.add(Work::Light, 1.0)
            }
            Expression::Text(TextExpr::Literal(codes)) => {
                work.add(Work::StringCharacter, codes.len() as f32)
            }
            _ => {
                work.add(Work::Literal, -1.0);
                work.expression(item);
                add_val_literals(program, &mut work, program.descendants(item.into()));
            }
        }
        work.cycles(machine)
    }

    /// The numeric variables that mostly hold floats, apart from those that FOR counts with.
    pub fn float_variables(&self, program: &Program) -> HashSet<String> {
        let likely = self.float_chances.iter().filter_map(|(variable, &chance)| match variable {
            Variable::Number(name) if chance >= LIKELY => Some(name.clone()),
            _ => None,
        });
        let mut floats: HashSet<_> = likely.collect();
        for (_, command) in program.commands() {
            if let Command::For(ForHeader { variable, .. }) | Command::Next(variable) = command {
                floats.remove(&variable.to_string());
            }
        }
        floats
    }

    fn price_functions(
        &self,
        program: &Program,
        search: &dyn Fn(usize) -> u32,
    ) -> BTreeMap<TypedLetter, (u32, f32)> {
        let mut prices = BTreeMap::new();
        for (id, command) in program.commands() {
            if let Command::DefFn(definition) = command {
                let mut work = WorkCount::new(self);
                let placed = &program.statements[id];
                work.add(Work::PassByte, placed.statement.span.start as f32);
                add_val_literals(program, &mut work, program.nodes_of(id));
                let float_chance = work.expression(&definition.body);
                prices.entry(definition.name).or_insert((
                    work.cycles(program.machine()).saturating_add(search(placed.line_index)),
                    float_chance,
                ));
            }
        }
        prices
    }

    /// A variable that is set to a float anywhere is most often one: the other places tend to clear it.
    fn follow_floats(&self, program: &Program) -> HashMap<Variable, f32> {
        let chance = |value: &NumberExpr| WorkCount::new(self).number(value);
        let mut assigned: HashMap<Variable, Vec<f32>> = HashMap::new();
        for (_, command) in program.commands() {
            let float_chance = match command {
                Command::LetNumber(_, value) => chance(value),
                Command::For(header) => {
                    header.step.iter().map(chance).fold(chance(&header.first), f32::max)
                }
                _ => continue,
            };
            written_by(command)
                .into_iter()
                .for_each(|variable| assigned.entry(variable).or_default().push(float_chance));
        }
        let blend = |chances: Vec<f32>| {
            let mean = chances.iter().sum::<f32>() / chances.len() as f32;
            mean.sqrt().min(chances.into_iter().fold(0.0, f32::max))
        };
        assigned.into_iter().map(|(variable, chances)| (variable, blend(chances))).collect()
    }
}

impl Estimates for Prices {
    fn variables_before(&self, name: Name<'_>) -> f32 {
        self.depths.get(&name.into()).copied().unwrap_or(0.0)
    }

    fn float_chance(&self, place: &NumberTarget) -> f32 {
        self.float_chances.get(&place.name().into()).copied().unwrap_or(0.0)
    }

    fn function(&self, name: TypedLetter) -> (u32, f32) {
        self.functions.get(&name).copied().unwrap_or_default()
    }
}

/// The compiler reads these once, and the ROM each time.
fn add_val_literals<'n>(
    program: &Program,
    work: &mut WorkCount<'_>,
    nodes: impl Iterator<Item = Node<'n>>,
) {
    for expression in nodes.filter_map(|node| program.val_literal(node)) {
        work.reading(expression);
        work.expression(expression);
    }
}
/// The machine keeps variables in the order of their making, which a walk of the program imitates.
fn depths(program: &Program) -> HashMap<Variable, f32> {
    let start = program.landing(program.image.autostart.unwrap_or(0));
    let mut made = if program.image.autostart.is_some() { saved(program) } else { Vec::new() };
    let mut pending: Vec<_> = (0..program.statements.len()).rev().chain(start).collect();
    let mut seen = vec![false; program.statements.len()];
    while let Some(id) = pending.pop() {
        if seen.get_mut(id).is_none_or(|seen| std::mem::replace(seen, true)) {
            continue;
        }
        made.extend(written_by(program.command(id)));
        let landing = |line| program.landing(constant_word(program, line)?);
        let onward = match program.command(id) {
            Command::If(_) => [Some(program.line_of(id).statements.end), Some(id + 1)],
            Command::GoTo(line) => [None, landing(line)],
            Command::GoSub(line) => [Some(id + 1), landing(line)],
            Command::Return | Command::Run(_) | Command::New => [None, None],
            _ => [None, Some(id + 1)],
        };
        pending.extend(onward.into_iter().flatten());
    }
    let (mut depths, mut depth) = (HashMap::new(), 0.0);
    for variable in made {
        let weight = match &variable {
            Variable::Number(name) => 1.0 + LETTER_WEIGHT * (name.len() - 1) as f32,
            Variable::Array(_) => 1.0,
            Variable::Text(_) => STRING_WEIGHT,
        };
        depths.entry(variable).or_insert_with(|| {
            let before = depth;
            depth += weight;
            before
        });
    }
    depths
}

/// Passing a long name takes this much more of a variable for each further letter.
const LETTER_WEIGHT: f32 = 0.2;
/// A string that is set again moves to the end, out of the way.
const STRING_WEIGHT: f32 = 0.75;
