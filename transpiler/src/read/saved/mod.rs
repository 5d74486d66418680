//! Programs as a machine saved them: on tape, in a `.p` file or in a snapshot.

mod machine;
mod snapshot;
mod tape;
pub(crate) mod tzx;

pub(crate) use machine::evident_machine;
pub(super) use snapshot::Snapshot;
pub(super) use tape::Tape;
pub(crate) use tape::whole_program;

use super::program::{Overhang, check_count, file_stem, tape_name_for};
use super::show::{Style, write_line};
use super::{Form, Listed, Reading};
use crate::diagnostic::Diagnostic;
use zx2rs_language::Machine;
use zx2rs_language::image::Image;
use zx2rs_language::tape::{Block, SYSTEM_VARIABLES, read_p};

#[derive(Clone, Copy)]
pub(super) enum Container {
    Tape(Tape),
    PFile,
    /// A `.p` file after its name, as on a cassette.
    NamedPFile,
    Snapshot(Snapshot),
}

/// What a container holds, before the machine is settled.
#[derive(Default)]
struct Contents {
    programs: Vec<Listed>,
    leading_blocks: Vec<Block>,
    blocks: Vec<Block>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn read(
    container: Container,
    file_name: &str,
    bytes: &[u8],
    machine: Option<Machine>,
) -> Result<Reading, Diagnostic> {
    let contents = match container {
        Container::Tape(tape) => tape.play(bytes)?.into_contents(file_name)?,
        Container::PFile => p_file(file_name, bytes)?,
        Container::NamedPFile => named_p_file(file_name, bytes)?,
        Container::Snapshot(snapshot) => snapshot.contents(file_name, bytes)?,
    };
    let Contents { mut programs, leading_blocks, blocks, warnings } = contents;
    check_count(programs.len())?;
    let machine = machine::settle(&programs, machine)?;
    let mut text = String::new();
    for program in &mut programs {
        program.image.machine = machine;
        for line in &program.image.lines {
            text.push_str(&format!("{} ", line.number));
            program.origins.push(write_line(&mut text, machine, &line.bytes, Style::Readable));
            text.push('\n');
        }
    }
    Ok(Reading { text, programs, leading_blocks, blocks, form: Form::Saved, warnings })
}

fn p_file(file_name: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
    let image = read_p(bytes).map_err(|error| Diagnostic::error(error.to_string()))?;
    let display = image.memory.last().map_or(SYSTEM_VARIABLES.end, |segment| segment.address);
    let area = &bytes[SYSTEM_VARIABLES.len()..(SYSTEM_VARIABLES.start..display).len()];
    Ok(Contents { programs: vec![unnamed(file_name, area, image)], ..Contents::default() })
}

fn named_p_file(file_name: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
    let last_of_name = bytes.iter().take(128).position(|code| code & super::codes::INVERSE != 0);
    p_file(file_name, &bytes[last_of_name.map_or(0, |last| last + 1)..])
}

fn unnamed(file_name: &str, area: &[u8], image: Image) -> Listed {
    Listed {
        name: file_stem(file_name),
        tape_name: tape_name_for(file_name),
        overhang: Overhang::of(area, &image),
        origins: Vec::new(),
        image,
    }
}
