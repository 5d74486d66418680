//! Follows READ through the DATA, as far as that can be done with no screen and no player.
//!
//! It starts at the top and at each RESTORE. An IF that depends on the player is taken to be false,
//! and the rehearsal is given up wherever that could change how much is read.

use super::{Lint, Subject};
use crate::code::Code;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use zx2rs_language::Machine;
use zx2rs_language::number::{Number, passes_limit};
use zx2rs_language::program::constants::constant;
use zx2rs_language::program::variables::{Variable, written_by};
use zx2rs_language::program::{Program, StatementId};
use zx2rs_language::syntax::*;

/// All the rehearsals together may take so many steps for each statement and item.
const STEPS_FOR_EACH: usize = 40;
/// One that goes so far with no READ has nothing more to show.
const LONGEST_LULL: usize = 400;

#[derive(Clone)]
struct Loop {
    /// The limit and the step, if they and the first value are known.
    bounds: Option<(Number, Number)>,
    body: StatementId,
}

struct Script<'a> {
    program: &'a Program,
    items: Vec<(StatementId, &'a Expression)>,
    skips: BTreeMap<StatementId, StatementId>,
    /// Before each statement, how many READ, RESTORE or jump.
    weighty: Vec<usize>,
}

#[derive(Default)]
struct Rehearsal {
    values: HashMap<String, Number>,
    loops: HashMap<Letter, Loop>,
    callers: Vec<StatementId>,
    next_item: usize,
    /// How many ways have been guessed, and that count when each READ last ran.
    guesses: usize,
    reads: HashMap<StatementId, usize>,
    lull: usize,
}

/// `Err` ends a rehearsal, with what it has found.
type Onward = Result<StatementId, Option<Lint>>;

pub(super) fn find(subject: &Subject<'_>) -> Vec<Lint> {
    let (program, script) = (subject.program, Script::of(subject.program));
    if !program.commands().any(|(_, command)| matches!(command, Command::Read(_))) {
        return Vec::new();
    }
    let restores = program
        .commands()
        .filter(|&(id, command)| subject.reached[id] && matches!(command, Command::Restore(_)));
    let starts = Vec::from_iter(
        program
            .landing(program.image.autostart.unwrap_or(0))
            .into_iter()
            .chain(restores.map(|(id, _)| id)),
    );
    let (mut steps, mut told, mut found) = (
        0..STEPS_FOR_EACH * (program.statements.len() + script.items.len()),
        BTreeSet::new(),
        Vec::new(),
    );
    for start in starts {
        let mut rehearsal = Rehearsal::default();
        let ending = steps.by_ref().try_fold(start, |id, _| rehearsal.step(&script, id));
        found.extend(ending.err().flatten().filter(|lint| told.insert(lint.statement)));
    }
    // A program may read until the error, and trap that.
    let traps =
        program.commands().any(|(_, command)| matches!(command, Command::OnErr(OnErr::GoTo(_))));
    found.into_iter().map(|lint| lint.note_if(traps)).collect()
}

impl<'a> Script<'a> {
    fn of(program: &'a Program) -> Self {
        let (mut items, mut weighty) = (Vec::new(), vec![0]);
        for (id, command) in program.commands() {
            if let Command::Data(own) = command {
                items.extend(own.iter().map(|item| (id, item)));
            }
            let is_weighty = matches!(
                command,
                Command::Read(_)
                    | Command::Restore(_)
                    | Command::GoTo(_)
                    | Command::GoSub(_)
                    | Command::Return
                    | Command::Run(_)
                    | Command::Stop
            );
            weighty.push(weighty[id] + usize::from(is_weighty));
        }
        Self { program, items, skips: program.skip_targets(), weighty }
    }

    fn is_plain(&self, first: StatementId, end: StatementId) -> bool {
        self.weighty[first] == self.weighty[end]
    }
}

impl Rehearsal {
    fn step(&mut self, script: &Script<'_>, id: StatementId) -> Onward {
        let program = script.program;
        self.lull += 1;
        if id >= program.statements.len() || self.lull > LONGEST_LULL {
            return Err(None);
        }
        let landing = |line: Option<Number>| program.landing(line?.to_u16().ok()?);
        match program.command(id) {
            Command::LetNumber(NumberTarget::Variable(name), value) => {
                self.set(name, self.value(program, value))
            }
            Command::Read(targets) => return self.read(script, id, targets).map(|()| id + 1),
            Command::Restore(line) => {
                let line = line
                    .as_ref()
                    .map_or(Some(Number::whole(0)), |line| self.value(program, line))
                    .ok_or(None)?;
                let first = landing(Some(line)).unwrap_or(usize::MAX);
                self.next_item = script.items.partition_point(|&(holder, _)| holder < first);
                self.reads.clear();
            }
            Command::If(condition) => {
                let end = program.line_of(id).statements.end;
                return match self.value(program, condition) {
                    Some(value) => Ok(if value.to_f64() == 0.0 { end } else { id + 1 }),
                    None => self.skip_unknown(script, id + 1, end),
                };
            }
            Command::For(header) => return self.start_loop(script, id, header),
            Command::Next(counter) => return self.next(*counter, id),
            Command::GoTo(line) => return landing(self.value(program, line)).ok_or(None),
            Command::GoSub(line) => {
                self.callers.push(id + 1);
                return landing(self.value(program, line)).ok_or(None);
            }
            Command::Return => return self.callers.pop().ok_or(None),
            Command::Clear(_) if program.machine() != Machine::Ts2068 => self.values.clear(),
            Command::Clear(_) => (self.next_item, self.values) = (0, HashMap::new()),
            Command::Stop
            | Command::Run(_)
            | Command::New
            | Command::Continue
            | Command::Delete(..)
            | Command::Nonsense => return Err(None),
            Command::Tape(TapeCommand {
                action: TapeAction::Load | TapeAction::Merge,
                content: TapeContent::Program { .. },
                ..
            }) => return Err(None),
            command => self.forget(command),
        }
        Ok(id + 1)
    }

    fn read(
        &mut self,
        script: &Script<'_>,
        id: StatementId,
        targets: &[Target],
    ) -> Result<(), Option<Lint>> {
        let (program, earlier) = (script.program, self.reads.insert(id, self.guesses));
        if earlier.is_some_and(|guesses| guesses != self.guesses)
            || self.loops.values().any(|open| open.bounds.is_none())
        {
            return Err(None);
        }
        self.lull = 0;
        for target in targets {
            let Some(&(holder, item)) = script.items.get(self.next_item) else {
                let help = script.items.last().map_or(
                    "the program has no DATA".to_owned(),
                    |&(last, _)| {
                        format!(
                            "the DATA ends at line {}; an item or a comma may have been left out",
                            program.position(last).line
                        )
                    },
                );
                return Err(Some(Lint::warning(
                    Code::OutOfData,
                    id,
                    "this READ runs out of DATA",
                    help,
                )));
            };
            self.next_item += 1;
            match (target, item) {
                (Target::Number(NumberTarget::Variable(name)), Expression::Number(value)) => {
                    self.set(name, self.value(program, value))
                }
                (Target::Number(_), Expression::Number(_))
                | (Target::Text(_), Expression::Text(_)) => {}
                _ => {
                    let (wanted, other) = if item.kind() == Type::Text {
                        ("number", "string")
                    } else {
                        ("string", "number")
                    };
                    let message = format!(
                        "the READ at line {} wants a {wanted}, and gets this {other}",
                        program.position(id).line
                    );
                    let lint = Lint::warning(
                        Code::DataType,
                        holder,
                        message,
                        "an item before this may have been left out",
                    );
                    return Err(Some(lint.at(program.span_of(holder, item.into()))));
                }
            }
        }
        Ok(())
    }

    /// Passes over statements that may or may not run.
    fn skip_unknown(
        &mut self,
        script: &Script<'_>,
        first: StatementId,
        end: StatementId,
    ) -> Onward {
        for command in (first..end).map(|id| script.program.command(id)) {
            if matches!(command, Command::Read(_) | Command::Restore(_)) {
                return Err(None);
            }
            self.guesses += usize::from(matches!(command, Command::Next(_)));
            self.forget(command);
        }
        self.guesses += usize::from(!script.is_plain(first, end));
        Ok(end)
    }

    fn start_loop(&mut self, script: &Script<'_>, id: StatementId, header: &ForHeader) -> Onward {
        let (program, next) = (script.program, *script.skips.get(&id).ok_or(None)?);
        if script.is_plain(id, next) {
            (id..=next).for_each(|inner| self.forget(program.command(inner)));
            return Ok(next + 1);
        }
        let step =
            header.step.as_ref().map_or(Some(Number::whole(1)), |step| self.value(program, step));
        let first = self.value(program, &header.first);
        let bounds = first.and(self.value(program, &header.limit).zip(step));
        self.set(header.variable.name(), first.filter(|_| bounds.is_some()));
        if first
            .zip(bounds)
            .is_some_and(|(first, (limit, step))| passes_limit(first, limit, step) == Ok(true))
        {
            return Ok(next + 1);
        }
        self.loops.insert(header.variable, Loop { bounds, body: id + 1 });
        Ok(id + 1)
    }

    fn next(&mut self, counter: Letter, id: StatementId) -> Onward {
        let Loop { bounds, body } = self.loops.get(&counter).cloned().ok_or(None)?;
        if let Some((limit, step)) = bounds {
            let value = *self.values.get(counter.name()).ok_or(None)? + step;
            self.set(counter.name(), Some(value));
            if !passes_limit(value, limit, step).or(Err(None))? {
                return Ok(body);
            }
        }
        self.loops.remove(&counter);
        Ok(id + 1)
    }

    fn value(&self, program: &Program, expression: &NumberExpr) -> Option<Number> {
        let value = match expression {
            NumberExpr::Place(NumberTarget::Variable(name)) => *self.values.get(name)?,
            NumberExpr::Unary(function, operand) => {
                function.apply(self.value(program, operand)?)?
            }
            NumberExpr::Binary(operator, left, right) => {
                operator.apply(self.value(program, left)?, self.value(program, right)?)
            }
            // Only the distance between two graphics matters to a loop.
            NumberExpr::OfText(OfText::Usr, name) if let TextExpr::Literal(codes) = &**name => {
                let code = *codes.first()?;
                Number::whole(
                    65_368
                        + 8 * i32::from(if code >= 144 {
                            code - 144
                        } else {
                            (code & 31).checked_sub(1)?
                        }),
                )
            }
            _ => constant(program, expression)?,
        };
        value.checked().ok()
    }

    fn set(&mut self, name: &str, value: Option<Number>) {
        match value {
            Some(value) => self.values.insert(name.to_owned(), value),
            None => self.values.remove(name),
        };
    }

    fn forget(&mut self, command: &Command) {
        for name in written_by(command) {
            if let Variable::Number(name) = name {
                self.values.remove(&name);
            }
        }
    }
}
