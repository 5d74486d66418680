//! Says how long a turn of each loop takes, from the same prices as the exact style's markers.

use super::Port;
use crate::analyse::graph::{Action, NodeId, Test};
use crate::analyse::structure::{Item, Jump};
use crate::form::{Expr, Op, Question, Step};
use std::cell::RefCell;
use std::collections::HashMap;
use zx2rs_language::cost::Searches;
use zx2rs_language::program::constants::constant_word;
use zx2rs_language::program::{Prices, Program};
use zx2rs_language::syntax::Command;

/// How often an IF is taken to hold, one that only skips ahead, and a NEXT or an IF to go round again.
const THEN_CHANCE: f64 = 0.2;
const SKIP_CHANCE: f64 = 0.5;
const TURN_CHANCE: f64 = 0.9;

#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// Each turn waits for so many milliseconds.
    Turn(f64),
    /// The loop does nothing else, so one wait takes its place.
    Delay(f64),
    /// It only calculates, and might do so for long.
    Poll,
}

/// The ways that lead to a place: how likely they are, and their cycles weighted by that.
#[derive(Clone, Copy, Default)]
struct Ways {
    chance: f64,
    weighted: f64,
}

/// The ways that have jumped, by where to. `None` is out of the function.
type Jumps = Vec<(Option<Jump>, Ways)>;

struct Timer<'a> {
    program: &'a Program,
    port: &'a Port,
    prices: Prices,
    searches: Searches,
    bodies: HashMap<NodeId, &'a [Item]>,
    /// By head, whether it draws, sounds or reads keys, itself or through others.
    shows: Vec<bool>,
    calls: RefCell<HashMap<NodeId, f64>>,
}

pub(super) fn set(program: &Program, port: &mut Port) {
    let predecessors = port.plan.graph.predecessors();
    let showing = port.nodes().into_iter().filter(|&node| shows(port, node));
    let timer = Timer {
        program,
        port,
        prices: Prices::new(program),
        searches: Searches::new(program.machine(), &program.image.lines),
        bodies: port
            .plan
            .functions
            .iter()
            .map(|function| (function.head, &function.body[..]))
            .collect(),
        shows: port.plan.graph.flood(showing, |node| predecessors[node].clone()),
        calls: RefCell::default(),
    };
    let items = port.plan.functions.iter().flat_map(|function| Item::all(&function.body));
    let paces = items.filter_map(|item| Some((item.loop_header()?, timer.pace(item)?))).collect();
    let states = port.routines.iter().filter(|(_, routine)| routine.is_state).map(|(&head, _)| {
        let body = timer.bodies[&head];
        (
            head,
            if timer.any_shows(body) {
                Some(Pace::Turn(timer.milliseconds(timer.cycles(body, |_| true))))
            } else {
                (!matches!(body, [Item::Loop { .. }, ..])).then_some(Pace::Poll)
            },
        )
    });
    for (head, pace) in Vec::from_iter(states) {
        port.routines.entry(head).or_default().pace = pace;
    }
    port.paces = paces;
}

fn shows(port: &Port, node: NodeId) -> bool {
    fn is_seen(port: &Port, part: &Expr) -> bool {
        use Question::*;
        match part.op {
            Op::Link(name) => !["restore", "randomize"].contains(&name),
            Op::Call(name) => {
                port.form.functions[&name].body.descendants().any(|part| is_seen(port, part))
            }
            Op::Ask(question) => {
                matches!(question, Inkey | InkeyFrom | In | Stick | Peek | PlainPeek | Usr)
            }
            _ => false,
        }
    }
    port.form
        .steps(node)
        .iter()
        .flat_map(Step::expressions)
        .flat_map(Expr::descendants)
        .any(|part| is_seen(port, part))
}

impl Timer<'_> {
    fn pace(&self, item: &Item) -> Option<Pace> {
        let (header, whole) = (item.loop_header()?, std::slice::from_ref(item));
        let turn = || self.milliseconds(self.turn(item));
        let inner = || Item::all(whole).skip(1);
        let is_idle = |item: &Item| matches!(item, Item::Do(node) if self.port.plan.graph.callee(*node).is_none() && self.port.form.steps(*node).is_empty());
        let is_counting = |item: &Item| matches!(item, Item::Do(node) if matches!(self.command(*node), Command::Next(_)));
        if matches!(item, Item::While { .. })
            && inner().all(|item| is_idle(item) || is_counting(item))
        {
            Some(
                self.turns(header)
                    .map_or_else(|| Pace::Turn(turn()), |turns| Pace::Delay(turns * turn())),
            )
        } else if self.any_shows(whole) {
            Some(Pace::Turn(turn()))
        } else {
            let may_be_long = |item: &Item| {
                item.loop_header()
                    .or(item.node().and_then(|node| self.port.plan.graph.callee(node)))
                    .is_some()
            };
            (!self.port.form.counted.contains(&header) || inner().any(may_be_long))
                .then_some(Pace::Poll)
        }
    }

    fn any_shows(&self, items: &[Item]) -> bool {
        let mut nodes = Item::all(items).filter_map(Item::node);
        nodes.any(|node| {
            shows(self.port, node)
                || self.port.plan.graph.callee(node).is_some_and(|callee| self.shows[callee])
        })
    }

    fn milliseconds(&self, cycles: f64) -> f64 {
        1000.0 * cycles / self.program.machine().basic_hertz() as f64
    }

    fn command(&self, node: NodeId) -> &Command {
        self.program.command(self.port.plan.graph.nodes[node].statement)
    }

    /// How many turns a range has, if that is known.
    fn turns(&self, header: NodeId) -> Option<f64> {
        let [Step::For { operands, .. }] =
            self.port.form.steps(self.port.plan.graph.nodes[header].statement)
        else {
            return None;
        };
        let value = |operand: &Expr| {
            (operand.is_constant() && operand.range.low == operand.range.high)
                .then_some(operand.range.low)
        };
        let turns =
            ((value(&operands[2])? - value(&operands[1])?) / value(&operands[3])?).floor() + 1.0;
        self.port.form.counted.contains(&header).then_some(turns.max(0.0))
    }

    /// The mean cycles of a turn that comes round again.
    fn turn(&self, item: &Item) -> f64 {
        let again = item.loop_header().map(Jump::Continue);
        self.cycles(item.parts()[0], |jump| jump == again)
    }

    /// The mean cycles of the ways that run off the end, or leave by a jump that counts.
    fn cycles(&self, items: &[Item], counts: impl Fn(Option<Jump>) -> bool) -> f64 {
        let mut jumps = Jumps::new();
        let ending = self.follow(items, Ways { chance: 1.0, weighted: 0.0 }, &mut jumps);
        let all = jumps
            .into_iter()
            .filter(|&(jump, _)| counts(jump))
            .fold(ending, |all, (_, ways)| all + ways);
        if all.chance > 0.0 { all.weighted / all.chance } else { 0.0 }
    }

    fn follow(&self, items: &[Item], mut ways: Ways, jumps: &mut Jumps) -> Ways {
        for item in items {
            ways = ways.taking(item.node().map_or(0.0, |node| self.price(node)));
            ways = match item {
                Item::Do(_) => ways,
                Item::Exit(_) | Item::Jump(_) => {
                    let jump = if let Item::Jump(jump) = item { Some(*jump) } else { None };
                    let onward =
                        if let Some(Jump::Function(head)) = jump { self.call(head) } else { 0.0 };
                    jumps.push((jump, ways.taking(onward)));
                    Ways::default()
                }
                Item::If { node, is_negated, then, otherwise } => {
                    let holds = self.chance(*node);
                    let chance = if *is_negated { 1.0 - holds } else { holds };
                    self.follow(then, ways.share(chance), jumps)
                        + self.follow(otherwise, ways.share(1.0 - chance), jumps)
                }
                Item::Match { arms, .. } => {
                    let each = ways.share(1.0 / arms.len().max(1) as f64);
                    arms.iter()
                        .fold(Ways::default(), |all, arm| all + self.follow(arm, each, jumps))
                }
                Item::Block { follower, body } => {
                    let ending = self.follow(body, ways, jumps);
                    jumps
                        .extract_if(.., |(jump, _)| *jump == Some(Jump::Forward(*follower)))
                        .fold(ending, |all, (_, ways)| all + ways)
                }
                Item::Loop { header, .. } | Item::While { header, .. } => {
                    let is_pure =
                        !self.any_shows(std::slice::from_ref(item)) && item.parts()[0].len() > 1;
                    ways.taking(
                        self.turns(*header)
                            .filter(|_| is_pure)
                            .map_or(0.0, |turns| turns * self.turn(item)),
                    )
                }
            };
        }
        ways
    }

    fn chance(&self, test: NodeId) -> f64 {
        let graph = &self.port.plan.graph;
        let Action::Branch { test: Test::If, yes, .. } = graph.nodes[test].action else {
            return TURN_CHANCE;
        };
        match (self.command(yes), &graph.nodes[yes].action) {
            (Command::GoTo(_), &Action::Run { next }) if graph.order(next) <= graph.order(test) => {
                TURN_CHANCE
            }
            (Command::GoTo(_), _) => SKIP_CHANCE,
            _ => THEN_CHANCE,
        }
    }

    /// A state waits for itself, and a call within a call of the same function counts for nothing.
    fn call(&self, head: NodeId) -> f64 {
        if self.port.routines[&head].is_state {
            return 0.0;
        } else if let Some(&known) = self.calls.borrow().get(&head) {
            return known;
        }
        self.calls.borrow_mut().insert(head, 0.0);
        let cycles = self.cycles(self.bodies[&head], |_| true);
        self.calls.borrow_mut().insert(head, cycles);
        cycles
    }

    fn price(&self, node: NodeId) -> f64 {
        let vertex = &self.port.plan.graph.nodes[node];
        let search = |id| {
            let position = self.program.position(id);
            self.searches.statement(position.line, position.statement).resume
        };
        if let Action::Call { callee, .. } = vertex.action {
            return f64::from(search(vertex.statement)) + self.call(callee);
        } else if node != vertex.statement {
            return 0.0;
        }
        let search = match (self.command(node), &vertex.action) {
            (Command::GoTo(line) | Command::GoSub(line), _) => self.searches.line(
                constant_word(self.program, line).unwrap_or(self.program.position(node).line),
            ),
            (Command::Next(_), &Action::Run { next }) => {
                search(self.port.plan.graph.nodes[next].statement)
            }
            (Command::Next(_), _) => {
                search(self.port.plan.origins(node).first().copied().unwrap_or(node))
            }
            _ => 0,
        };
        f64::from(self.prices.statement(self.program, node)) + f64::from(search)
    }
}

impl Ways {
    fn taking(self, cycles: f64) -> Self {
        Self { weighted: self.weighted + self.chance * cycles, ..self }
    }

    fn share(self, share: f64) -> Self {
        Self { chance: self.chance * share, weighted: self.weighted * share }
    }
}

impl std::ops::Add for Ways {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { chance: self.chance + other.chance, weighted: self.weighted + other.weighted }
    }
}
