//! Builds the graph: where each statement leads, and where a run can start.

use super::Layout;
use super::graph::{Action, Case, Certainty, Exit, Graph, NodeId, Openness, Test, Vertex};
use super::targets::{Solver, Targets};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use zx2rs_language::program::constants::{constant, constant_word, looks_at_itself, mentions};
use zx2rs_language::program::{Line, Program, StatementId};
use zx2rs_language::syntax::*;
use zx2rs_language::{Machine, Report};

/// NEWPPC and NSPPC on the Spectrum, and NXTLIN on the ZX81: a POKE there is a jump.
const JUMP_ADDRESSES: [i32; 3] = [23_618, 23_620, 16_425];
const RAM_START: u16 = 0x4000;

impl Graph {
    pub fn build(program: &Program, layout: Layout) -> Self {
        let placeholders = (0..program.statements.len())
            .map(|statement| Vertex { statement, action: Action::Return });
        let has_pokes = program
            .commands()
            .any(|(_, command)| matches!(command, Command::Simple(Simple::Poke, _)));
        let is_open = layout == Layout::Open
            || program.nodes().any(|node| calls_own_code(program, node))
            || has_pokes && (mentions(program, &JUMP_ADDRESSES) || looks_at_itself(program));
        let openness = if is_open { Openness::JumpsAnywhere } else { Openness::Closed };
        let graph = Self {
            nodes: placeholders.collect(),
            roots: Vec::new(),
            unreached_roots: BTreeSet::new(),
            openness,
            layout,
        };
        let mut builder = Builder {
            program,
            graph,
            solver: Solver::new(program),
            skips: program.skip_targets(),
            rooted: Vec::new(),
            only_end: None,
        };
        for (id, command) in program.commands() {
            builder.graph.nodes[id].action = builder.action(id, command);
        }
        if layout == Layout::Port {
            let start = program.landing(program.image.autostart.unwrap_or(0));
            return Self {
                roots: Vec::from_iter(start),
                openness: Openness::Closed,
                ..builder.graph
            };
        }
        builder.add_roots();
        if builder.graph.openness == Openness::JumpsAnywhere {
            builder.add_unreached_roots();
        }
        builder.graph.roots.sort_unstable();
        builder.graph.roots.dedup();
        builder.graph
    }
}

/// Whether this is a USR of anything but the ROM. Machine code can make BASIC jump anywhere.
fn calls_own_code(program: &Program, node: Node<'_>) -> bool {
    let Node::Number(NumberExpr::Unary(Unary::Usr, address)) = node else { return false };
    constant_word(program, address).is_none_or(|address| address >= RAM_START)
}

struct Builder<'a> {
    program: &'a Program,
    graph: Graph,
    solver: Solver<'a>,
    skips: BTreeMap<StatementId, StatementId>,
    /// The long lists of lines that are all roots already.
    rooted: Vec<Rc<BTreeSet<u16>>>,
    /// A port's report names no line, so it has one end.
    only_end: Option<NodeId>,
}

impl Builder<'_> {
    /// What a port does instead, since it cannot resume and has no runtime to find a line.
    fn action_in_port(&mut self, id: StatementId, command: &Command) -> Option<Action> {
        use TapeAction::{Load, Merge};
        Some(match command {
            Command::Stop
            | Command::Tape(TapeCommand {
                action: Load | Merge,
                content: TapeContent::Program { .. },
                ..
            }) => Action::Exit(Exit::Own),
            Command::OnErr(_) | Command::Delete(..) => Action::Run { next: self.after(id) },
            Command::Run(Some(line)) => self.jump(id, line, |_, target| target),
            Command::Run(None) => Action::Run { next: 0 },
            _ => return None,
        })
    }

    fn action(&mut self, id: StatementId, command: &Command) -> Action {
        match command {
            _ if self.graph.layout == Layout::Port
                && let Some(action) = self.action_in_port(id, command) =>
            {
                action
            }
            Command::If(_) => {
                let no = self.statement_or_end(id, self.program.line_of(id).statements.end);
                Action::Branch { test: Test::If, yes: self.after(id), no }
            }
            Command::For(header) => {
                let first_turn = self.first_turn(id, header);
                Action::Run { next: self.graph.add(id, first_turn) }
            }
            Command::Next(variable) => {
                let yes =
                    self.graph.add(id, Action::Repeat { variable: *variable, bodies: Vec::new() });
                Action::Branch { test: Test::Turn(*variable), yes, no: self.after(id) }
            }
            Command::GoTo(line) => self.jump(id, line, |_, target| target),
            Command::GoSub(line) => {
                let next = self.after(id);
                self.jump(id, line, |graph, callee| graph.add(id, Action::Call { callee, next }))
            }
            Command::Return => Action::Return,
            Command::Stop => Action::Stop { next: self.after(id) },
            Command::OnErr(OnErr::Continue) => {
                self.open(Openness::Resumes);
                Action::Branch {
                    test: Test::Trapping,
                    yes: self.graph.add(id, Action::Exit(Exit::Own)),
                    no: self.after(id),
                }
            }
            Command::Continue | Command::Delete(..) => {
                self.open(Openness::JumpsAnywhere);
                Action::Exit(Exit::Own)
            }
            Command::Run(_) | Command::New | Command::Microdrive => Action::Exit(Exit::Own),
            Command::Tape(TapeCommand { action: TapeAction::Merge, .. }) => Action::Exit(Exit::Own),
            Command::Nonsense => Action::Exit(Exit::Fail(Report::Nonsense)),
            _ => Action::Run { next: self.after(id) },
        }
    }

    fn first_turn(&mut self, id: StatementId, header: &ForHeader) -> Action {
        let no = match self.skips.get(&id) {
            Some(&next) => self.after(next),
            None if self.program.machine() == Machine::Zx81 => {
                self.graph.add(id, Action::Exit(Exit::End))
            }
            None => self.graph.add(id, Action::Exit(Exit::Fail(Report::ForWithoutNext))),
        };
        Action::Branch { test: Test::Turn(header.variable), yes: self.after(id), no }
    }

    /// `arrive` gives the node that goes to a target, or calls it.
    fn jump(
        &mut self,
        id: StatementId,
        line: &NumberExpr,
        arrive: impl Fn(&mut Graph, NodeId) -> NodeId,
    ) -> Action {
        let (Targets { mut lines, mut certainty }, most_cases) =
            (self.targets(line), self.graph.most_cases());
        let is_last_chance = self.graph.layout == Layout::Port
            && certainty == Certainty::Guessed
            && constant(self.program, line).is_none();
        if is_last_chance && lines.len() < 2 {
            lines = Rc::new(
                lines.iter().copied().chain(self.likely_lines().take(most_cases - 1)).collect(),
            );
        }
        let mut landings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &line in lines.iter().take(4 * most_cases) {
            landings
                .entry(self.program.landing(line).unwrap_or(self.program.statements.len()))
                .or_default()
                .push(line);
        }
        if landings.len() > most_cases || lines.len() > 4 * most_cases {
            self.add_roots_for(&lines);
            (landings, certainty) = (BTreeMap::new(), Certainty::Guessed);
        }
        let mut cases = Vec::new();
        for (landing, mut lines) in landings {
            if is_last_chance && landing < self.program.statements.len() {
                let before = landing
                    .checked_sub(1)
                    .map_or(0, |before| self.program.position(before).line.saturating_add(1));
                lines = (before.min(lines[0])..=self.program.position(landing).line).collect();
            }
            let target = self.statement_or_end(id, landing);
            cases.push(Case { lines, node: arrive(&mut self.graph, target) });
        }
        match cases.as_slice() {
            [only] if certainty == Certainty::Certain && constant(self.program, line).is_some() => {
                Action::Run { next: only.node }
            }
            _ => {
                // With no good guess, most subroutines will come back by way of the stack.
                if certainty == Certainty::Guessed
                    && cases.len() < 2
                    && matches!(self.program.command(id), Command::GoSub(_))
                {
                    self.add_root_at(id + 1);
                }
                Action::Switch { cases, certainty }
            }
        }
    }

    /// The lines that no line before leads into, which are where a computed jump most often goes.
    fn likely_lines(&self) -> impl Iterator<Item = u16> + use<'_> {
        let commands = |line: &Line| line.statements.clone().map(|id| self.program.command(id));
        let ends = move |line: &Line| {
            commands(line).any(|command| {
                matches!(
                    command,
                    Command::GoTo(_) | Command::Return | Command::Stop | Command::Run(_)
                )
            }) && !commands(line).any(|command| matches!(command, Command::If(_)))
        };
        self.program.lines.windows(2).filter(move |pair| ends(&pair[0])).map(|pair| pair[1].number)
    }

    fn targets(&mut self, line: &NumberExpr) -> Targets {
        let targets = self.solver.targets(line);
        // A constant that is no line number is only an error.
        if targets.certainty == Certainty::Guessed && constant(self.program, line).is_none() {
            self.open(Openness::JumpsAnywhere);
        }
        targets
    }

    fn open(&mut self, openness: Openness) {
        self.graph.openness = openness.max(self.graph.openness);
    }

    fn after(&mut self, id: StatementId) -> NodeId {
        self.statement_or_end(id, id + 1)
    }

    /// The end of the program gets a node for each way of reaching it, as its report names that way.
    fn statement_or_end(&mut self, from: StatementId, to: StatementId) -> NodeId {
        if to < self.program.statements.len() {
            to
        } else if self.graph.layout == Layout::Port {
            *self.only_end.get_or_insert_with(|| self.graph.add(to - 1, Action::Exit(Exit::End)))
        } else {
            self.graph.add(from, Action::Exit(Exit::End))
        }
    }

    fn add_roots(&mut self) {
        let program = self.program;
        self.add_root(0);
        program.image.autostart.into_iter().for_each(|line| self.add_root(line));
        for (id, command) in program.commands() {
            match command {
                Command::Run(Some(line)) => self.add_computed_roots(line),
                Command::OnErr(OnErr::GoTo(line)) => {
                    self.open(Openness::Resumes);
                    self.add_computed_roots(line);
                }
                Command::Delete(..)
                | Command::Tape(TapeCommand { action: TapeAction::Merge, .. }) => {
                    self.add_root_at(id + 1)
                }
                Command::Tape(TapeCommand { action: TapeAction::Save, content, .. }) => {
                    match content {
                        TapeContent::Program { autostart: Some(line) } => {
                            self.add_computed_roots(line)
                        }
                        _ if program.machine() == Machine::Zx81 => {
                            self.add_root(program.position(id).line + 1)
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    /// Makes a root of the first line of each part that nothing is known to lead to.
    fn add_unreached_roots(&mut self) {
        let (program, mut is_reached) = (self.program, vec![false; self.graph.nodes.len()]);
        let mut reach = |graph: &Graph, start: NodeId| {
            let (is_new, mut pending) = (!is_reached[start], vec![start]);
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut is_reached[id], true) {
                    pending.extend(graph.onward(id));
                }
            }
            is_new
        };
        for &root in &self.graph.roots {
            reach(&self.graph, root);
        }
        for line in program.lines.iter().filter(|line| !program.is_idle(line)) {
            if reach(&self.graph, line.statements.start) {
                self.add_root_at(line.statements.start);
                self.graph.unreached_roots.insert(line.statements.start);
            }
        }
    }

    fn add_computed_roots(&mut self, line: &NumberExpr) {
        let lines = self.targets(line).lines;
        self.add_roots_for(&lines);
    }

    fn add_roots_for(&mut self, lines: &Rc<BTreeSet<u16>>) {
        // Many jumps in a row can share one long guess.
        if !self
            .rooted
            .iter()
            .rev()
            .take(self.graph.most_cases())
            .any(|earlier| Rc::ptr_eq(earlier, lines))
        {
            lines.iter().for_each(|&line| self.add_root(line));
            self.rooted.extend((lines.len() > self.graph.most_cases()).then(|| Rc::clone(lines)));
        }
    }

    fn add_root(&mut self, line: u16) {
        self.graph.roots.extend(self.program.landing(line));
    }

    fn add_root_at(&mut self, id: StatementId) {
        self.graph.roots.extend((id < self.program.statements.len()).then_some(id));
    }
}
