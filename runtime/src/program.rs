//! A compiled program as a value, and the run of it and of any that it loads.

use crate::control::{self, Code, Position, Transfer};
use crate::host::{Host, View};
use crate::machine::Computer;
use crate::tape::Deck;
use crate::zx::Zx;
use zx2rs_language::image::Segment;
use zx2rs_language::tape::StoredVariable;
use zx2rs_language::{Halt, Machine, Report};

/// A compiled BASIC program, ready to run in any host.
#[derive(Clone, Copy)]
#[must_use]
pub struct Program {
    name: &'static str,
    machine: Machine,
    run: Run,
    pub(crate) lines: &'static [u8],
    variables: &'static [u8],
    autostart: Option<u16>,
    memory: &'static [(u16, &'static [u8])],
    tape: &'static [u8],
    sequels: &'static [&'static Program],
    /// Reached only from here, so that the linker leaves the Z80 out of a program without USR.
    pub(crate) machine_code: Option<MachineCode>,
}

type Run = fn(&Zx, &[u8], Transfer) -> (Outcome, Vec<StoredVariable>);
/// Runs the code at an address, and gives BC.
type MachineCode = fn(&Zx, u16) -> Result<u16, Halt>;

/// How a run came to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Report { report: Report, text: String, line: u16, statement: u8 },
    Halted(Halt),
}

/// What is left after a run.
pub(crate) struct Finished {
    pub host: Box<dyn Host>,
    pub view: Box<dyn View>,
    pub end: End,
    pub variables: Vec<StoredVariable>,
}

pub(crate) enum Outcome {
    End(End),
    Chain(Box<Launch>),
}

/// A program that is about to be put in memory and started.
pub(crate) struct Launch {
    pub program: Program,
    /// The lines as they were saved, whose remarks may differ from the compiled program's.
    pub lines: Vec<u8>,
    pub variables: Vec<u8>,
    pub memory: Vec<Segment>,
    pub start: Transfer,
    /// The statement that loaded it.
    pub position: Position,
}

impl Program {
    /// `lines` is the tokenised program, which LIST, PEEK and SAVE see.
    pub const fn new<V: Code>(name: &'static str, machine: Machine, lines: &'static [u8]) -> Self {
        let run = control::run::<V>;
        Self {
            name,
            machine,
            run,
            lines,
            variables: &[],
            autostart: None,
            memory: &[],
            tape: &[],
            sequels: &[],
            machine_code: None,
        }
    }

    /// The variables that were saved with the program, in the ROM's layout.
    pub const fn with_variables(self, variables: &'static [u8]) -> Self {
        Self { variables, ..self }
    }

    /// Starts with GO TO this line instead of RUN.
    pub const fn with_autostart(self, line: u16) -> Self {
        Self { autostart: Some(line), ..self }
    }

    /// The rest of a snapshot's or a `.p` file's memory, by address.
    pub const fn with_memory(self, memory: &'static [(u16, &'static [u8])]) -> Self {
        Self { memory, ..self }
    }

    /// The tape that LOAD reads, as a `.tap` file.
    pub const fn with_tape(self, tape: &'static [u8]) -> Self {
        Self { tape, ..self }
    }

    /// The programs that LOAD and MERGE can lead to.
    pub const fn with_sequels(self, sequels: &'static [&'static Self]) -> Self {
        Self { sequels, ..self }
    }

    /// Links the Z80 that USR needs.
    pub const fn with_machine_code(self) -> Self {
        Self { machine_code: Some(crate::machine_code::call), ..self }
    }

    /// The name of the file or of the program on the tape.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The machine that the program was compiled for.
    #[inline]
    pub const fn machine(&self) -> Machine {
        self.machine
    }

    pub(crate) fn execute(&self, host: Box<dyn Host>, rom: Option<&[u8]>) -> Finished {
        self.machine.scope(|| {
            let mut computer = Computer::new(self.machine, host, rom);
            let programs =
                [self].into_iter().chain(self.sequels.iter().copied()).copied().collect();
            let mut deck = Deck::new(self.tape, programs);
            let mut launch = self.first_launch();
            let mut callers = Vec::new();
            let mut command = Some(self.autostart);
            loop {
                let memory: Vec<_> = launch
                    .memory
                    .iter()
                    .map(|segment| (segment.address, &segment.bytes[..]))
                    .collect();
                computer.load_program(&launch.lines, &memory);
                if let Some(line) = command.take() {
                    computer.set_command(line);
                }
                computer.write_variables(&launch.variables);
                let zx = Zx::new(computer, deck, launch.program, callers);
                zx.set_position(launch.position);
                let start = zx.prepare(launch.start);
                let (outcome, variables) = (launch.program.run)(&zx, &launch.variables, start);
                (computer, deck, callers) = zx.into_parts();
                match outcome {
                    Outcome::Chain(next) => launch = *next,
                    Outcome::End(end) => {
                        let (host, view) = computer.into_parts();
                        return Finished { host, view, end, variables };
                    }
                }
            }
        })
    }

    fn first_launch(&self) -> Launch {
        Launch {
            program: *self,
            lines: self.lines.to_vec(),
            variables: if self.autostart.is_some() { self.variables.to_vec() } else { Vec::new() },
            memory: self
                .memory
                .iter()
                .map(|&(address, bytes)| Segment { address, bytes: bytes.to_vec() })
                .collect(),
            start: self
                .autostart
                .map_or(Transfer::Run(0), |line| Transfer::Enter(Position::start_of(line))),
            position: Position::start_of(0),
        }
    }
}
