//! Which compiled lines can still be trusted once the program has changed.
//!
//! A line is stale if its own text has changed, or if its Rust has built in something that no longer
//! holds: where a jump lands, which line follows, what an FN does. Compiled code notices a stale line
//! at that line's marker. So a way into a changed line is sound if the line has a marker, and a way
//! through one that has none, such as a REM, is not.

use super::lines::does_same;
use std::collections::{BTreeSet, HashMap};
use zx2rs_language::program::constants::constant_word;
use zx2rs_language::program::{Line, Program, StatementId};
use zx2rs_language::syntax::{Command, Letter};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Drift {
    /// The numbers of the compiled lines that must be interpreted.
    pub stale: BTreeSet<u16>,
    /// Those of them whose own text has changed or gone.
    pub altered: BTreeSet<u16>,
    pub has_other_data: bool,
}

struct Comparison<'a> {
    compiled: &'a Program,
    now: &'a Program,
    /// For each compiled line that is still trusted, its place in the program now.
    trusted: Vec<Option<usize>>,
    has_other_functions: bool,
    /// The variables of the NEXTs that have come or gone.
    other_nexts: BTreeSet<Letter>,
}

impl Drift {
    pub(super) fn between(compiled: &Program, now: &Program) -> Self {
        let namesakes = namesakes(compiled, now);
        let is_same = |old: usize, new: usize| {
            does_same(now.machine(), &compiled.image.lines[old].bytes, &now.image.lines[new].bytes)
        };
        let (mut gone, mut added) = (vec![true; compiled.lines.len()], vec![true; now.lines.len()]);
        for (old, &new) in namesakes.iter().enumerate() {
            if let Some(new) = new.filter(|&new| is_same(old, new)) {
                (gone[old], added[new]) = (false, false);
            }
        }
        let changes =
            [(compiled, &gone), (now, &added)].into_iter().flat_map(|(program, has_changed)| {
                let changed =
                    program.statements.iter().filter(|placed| has_changed[placed.line_index]);
                changed.map(|placed| &placed.statement.command)
            });
        let is_intact = |old: usize, new: usize| {
            !gone[old] || compiled.is_idle(&compiled.lines[old]) && now.is_idle(&now.lines[new])
        };
        let trusted =
            namesakes.iter().enumerate().map(|(old, new)| new.filter(|&new| is_intact(old, new)));
        let mut comparison = Comparison {
            compiled,
            now,
            trusted: trusted.collect(),
            has_other_functions: changes
                .clone()
                .any(|command| matches!(command, Command::DefFn(_))),
            other_nexts: changes
                .clone()
                .filter_map(|command| match command {
                    Command::Next(variable) => Some(*variable),
                    _ => None,
                })
                .collect(),
        };
        let altered = comparison.distrusted();
        comparison.spread_distrust();
        let mut stale = comparison.distrusted();
        // A marker names its line by number, which cannot tell twins apart.
        let stale_lines = compiled.lines.iter().filter(|line| stale.contains(&line.number));
        if stale_lines.count() > stale.len() {
            stale.extend(compiled.lines.iter().map(|line| line.number));
        }
        let has_other_data = changes.into_iter().any(|command| matches!(command, Command::Data(_)))
            || comparison.has_other_functions;
        Self { stale, altered, has_other_data }
    }
}

impl Comparison<'_> {
    fn distrusted(&self) -> BTreeSet<u16> {
        let lines = self.compiled.lines.iter().zip(&self.trusted);
        lines.filter(|(_, new)| new.is_none()).map(|(line, _)| line.number).collect()
    }

    fn spread_distrust(&mut self) {
        let skips = self.compiled.skip_targets();
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            let count = self.compiled.lines.len();
            let is_every_way_sound = (0..=count).all(|index| self.is_sound_way(index, index));
            // Distrust mostly spreads from a line to the one before.
            for old in (0..count).rev() {
                let (Some(new), line) = (self.trusted[old], &self.compiled.lines[old]) else {
                    continue;
                };
                let holds = |id| self.holds(id, skips.get(&id).copied(), is_every_way_sound);
                if !line.statements.clone().all(holds)
                    || falls_through(self.compiled, line) && !self.is_sound_way(old + 1, new + 1)
                {
                    (self.trusted[old], has_spread) = (None, true);
                }
            }
        }
    }

    /// Whether what the Rust of an unchanged statement assumes of other lines is still so.
    fn holds(&self, id: StatementId, skip: Option<StatementId>, is_every_way_sound: bool) -> bool {
        let compiled = self.compiled;
        let calls_other_function = || {
            self.has_other_functions && compiled.nodes_of(id).any(|node| node.callee().is_some())
        };
        match compiled.command(id) {
            Command::Data(_) | Command::DefFn(_) => true,
            _ if calls_other_function() => false,
            Command::GoTo(line) | Command::GoSub(line) => {
                constant_word(compiled, line).map_or(is_every_way_sound, |line| {
                    self.is_sound_way(
                        compiled.line_index_from(line),
                        self.now.line_index_from(line),
                    )
                })
            }
            Command::For(header) => {
                !self.other_nexts.contains(&header.variable)
                    && skip.is_none_or(|next| {
                        self.trusted[compiled.statements[next].line_index].is_some()
                    })
            }
            _ => true,
        }
    }

    /// Whether compiled code may go to its line at `old`, where the machine would go to that at `new`.
    fn is_sound_way(&self, old: usize, new: usize) -> bool {
        match (self.compiled.lines.get(old), self.now.lines.get(new)) {
            (Some(line), Some(namesake)) if line.number == namesake.number => {
                let has_marker = !self.compiled.command(line.statements.start).does_nothing();
                self.trusted[old].map_or(has_marker, |place| place == new)
            }
            (line, namesake) => line.is_none() && namesake.is_none(),
        }
    }
}

/// For each compiled line, the place of the line that now has its number.
fn namesakes(compiled: &Program, now: &Program) -> Vec<Option<usize>> {
    let mut places: HashMap<u16, Vec<usize>> = HashMap::new();
    for (index, line) in now.lines.iter().enumerate().rev() {
        places.entry(line.number).or_default().push(index);
    }
    compiled.lines.iter().map(|line| places.get_mut(&line.number)?.pop()).collect()
}

fn falls_through(program: &Program, line: &Line) -> bool {
    let mut commands = line.statements.clone().map(|id| program.command(id));
    let ends_in_jump = matches!(commands.next_back(), Some(Command::GoTo(_) | Command::Return));
    !ends_in_jump || commands.any(|command| matches!(command, Command::If(_)))
}
