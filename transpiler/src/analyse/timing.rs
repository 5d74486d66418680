//! The cycles that each statement takes on the machine, as far as they can be told before the run.

use super::constants::constant_word;
use super::graph::{Action, Graph};
use super::variables::{Variable, saved, written_by};
use crate::program::{Position, Program, StatementId};
use std::collections::{BTreeMap, HashMap, HashSet};
use zx2rs_language::cost::{Bill, Estimates, Name, Searches, Work};
use zx2rs_language::syntax::*;

pub(crate) struct Timing<'a> {
    program: &'a Program,
    searches: Searches,
    /// How many variables the ROM is likely to pass before it finds each.
    depths: HashMap<Variable, f32>,
    float_chances: HashMap<Variable, f32>,
    functions: BTreeMap<TypedLetter, (u32, f32)>,
    statements: Vec<u32>,
}

/// Rounds of passing floats from one assignment or function to the next.
const ROUNDS: usize = 3;
const LIKELY: f32 = 0.6;

impl<'a> Timing<'a> {
    pub fn new(program: &'a Program, graph: &Graph) -> Self {
        let depths = depths(program, graph);
        let mut timing = Self {
            program,
            searches: Searches::new(program.machine(), &program.image.lines),
            depths,
            float_chances: HashMap::new(),
            functions: BTreeMap::new(),
            statements: Vec::new(),
        };
        for _ in 0..ROUNDS {
            timing.functions = timing.price_functions();
            timing.float_chances = timing.follow_floats();
        }
        timing.statements = (0..program.statements.len()).map(|id| timing.price(id)).collect();
        timing
    }

    /// A statement, without any search for a line.
    pub fn statement(&self, id: StatementId) -> u32 {
        self.statements[id]
    }

    /// What an item of DATA takes beyond the plain number that the price of READ allows for.
    pub fn datum(&self, item: &Expression) -> u32 {
        let mut bill = Bill::new(self);
        bill.expression(item);
        self.add_val_literals(&mut bill, self.program.descendants(item.into()));
        let machine = self.program.machine();
        bill.cycles(machine).saturating_sub(Work::Literal.cycles(machine))
    }

    /// The search that RETURN makes for what follows a GO SUB.
    pub fn way_back(&self, Position { line, statement }: Position) -> u32 {
        self.searches.statement(line, statement).resume
    }

    /// The search that a GO TO or GO SUB with a fixed line makes.
    pub fn jump(&self, id: StatementId) -> u32 {
        match self.program.command(id) {
            Command::GoTo(line) | Command::GoSub(line) => {
                constant_word(self.program, line).map_or(0, |line| self.searches.line(line))
            }
            _ => 0,
        }
    }

    /// The numeric variables that mostly hold floats, apart from those that FOR counts with.
    pub fn float_variables(&self) -> HashSet<String> {
        let likely = self.float_chances.iter().filter_map(|(variable, &chance)| match variable {
            Variable::Number(name) if chance >= LIKELY => Some(name.clone()),
            _ => None,
        });
        let mut floats: HashSet<_> = likely.collect();
        for (_, command) in self.program.commands() {
            if let Command::For(ForHeader { variable, .. }) | Command::Next(variable) = command {
                floats.remove(&variable.to_string());
            }
        }
        floats
    }

    fn price(&self, id: StatementId) -> u32 {
        let mut bill = Bill::new(self);
        bill.add(Work::Line, f32::from(self.program.position(id).statement == 1));
        bill.statement(&self.program.statements[id].statement);
        if !matches!(self.program.command(id), Command::Data(_) | Command::DefFn(_)) {
            self.add_val_literals(&mut bill, self.program.nodes_of(id));
        }
        bill.cycles(self.program.machine())
    }

    /// The compiler reads these once, and the ROM each time.
    fn add_val_literals<'n>(&self, bill: &mut Bill<'_>, nodes: impl Iterator<Item = Node<'n>>) {
        for expression in nodes.filter_map(|node| self.program.val_literal(node)) {
            bill.reading(expression);
            bill.expression(expression);
        }
    }

    fn price_functions(&self) -> BTreeMap<TypedLetter, (u32, f32)> {
        let mut prices = BTreeMap::new();
        for (id, command) in self.program.commands() {
            if let Command::DefFn(definition) = command {
                let mut bill = Bill::new(self);
                let offset = self.program.line_of(id).offset
                    + self.program.statements[id].statement.span.start;
                bill.add(Work::SearchByte, offset as f32);
                self.add_val_literals(&mut bill, self.program.nodes_of(id));
                let float_chance = bill.expression(&definition.body);
                prices
                    .entry(definition.name)
                    .or_insert((bill.cycles(self.program.machine()), float_chance));
            }
        }
        prices
    }

    /// A variable that is set to a float anywhere is most often one: the other places tend to clear it.
    fn follow_floats(&self) -> HashMap<Variable, f32> {
        let chance = |value: &NumberExpr| Bill::new(self).number(value);
        let mut assigned: HashMap<Variable, Vec<f32>> = HashMap::new();
        for (_, command) in self.program.commands() {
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

impl Estimates for Timing<'_> {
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

/// The machine keeps variables in the order of their making, which a walk of the program imitates.
fn depths(program: &Program, graph: &Graph) -> HashMap<Variable, f32> {
    let start = program.landing(program.image.autostart.unwrap_or(0));
    let mut made = if program.image.autostart.is_some() { saved(program) } else { Vec::new() };
    let mut pending: Vec<_> = (0..program.statements.len()).rev().chain(start).collect();
    let mut seen = vec![false; graph.nodes.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut seen[id], true) {
            continue;
        }
        if id < program.statements.len() {
            made.extend(written_by(program.command(id)));
        }
        if !matches!(graph.nodes[id].action, Action::Repeat { .. }) {
            pending.extend(graph.successors(id).rev().chain(graph.callee(id)));
        }
    }
    let (mut depths, mut depth) = (HashMap::new(), 0.0);
    for variable in made {
        let length = if let Variable::Number(name) = &variable { name.len() } else { 1 };
        depths.entry(variable).or_insert_with(|| {
            let before = depth;
            depth += 1.0 + LETTER_WEIGHT * (length - 1) as f32;
            before
        });
    }
    depths
}

/// Passing a long name takes this much more of a variable for each further letter.
const LETTER_WEIGHT: f32 = 0.2;
