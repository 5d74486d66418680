//! Finds the BASIC programs among the blocks of a tape.

use super::{Contents, named_p_file, tzx};
use crate::diagnostic::Diagnostic;
use crate::read::Listed;
use crate::read::program::{Overhang, file_stem};
use zx2rs_language::Machine;
use zx2rs_language::tape::{Block, Damage, Header, Kind, program_image, scan_tap};

/// A file that holds tape blocks.
#[derive(Clone, Copy)]
pub(in crate::read) enum Tape {
    Tap,
    Tzx,
    /// One file from a +3 disk, which has a tape header inside its own.
    Plus3File,
}

/// What is heard when a tape is played.
#[derive(Default)]
pub(in crate::read) struct Playback {
    pub blocks: Vec<Block>,
    /// A ZX81's recordings, each a name and then a `.p` file.
    pub zx81_programs: Vec<Vec<u8>>,
    /// How many recordings are sound that only a custom loader can make sense of.
    pub unreadable: usize,
    /// The machine that the file says it is for.
    pub machine: Option<Machine>,
}

impl Tape {
    pub const TZX_SIGNATURE: &[u8] = tzx::SIGNATURE;

    pub fn play(self, bytes: &[u8]) -> Result<Playback, Diagnostic> {
        let blocks = match self {
            Self::Tzx => return tzx::read(bytes),
            Self::Tap => tap_blocks(bytes)?,
            Self::Plus3File => plus3_blocks(bytes)
                .ok_or_else(|| Diagnostic::error("the +3 file is cut short or damaged"))?,
        };
        Ok(Playback { blocks, ..Playback::default() })
    }
}

fn tap_blocks(bytes: &[u8]) -> Result<Vec<Block>, Diagnostic> {
    /// A file that went through XMODEM or CP/M is padded with this, which reads as a long block.
    const PADDING: u8 = 0x1A;
    let mut blocks: Vec<Block> = Vec::new();
    for block in scan_tap(bytes) {
        match block {
            Ok(block) => blocks.push(block),
            Err(damage) => {
                let read: usize = blocks.iter().map(|block| block.payload.len() + 4).sum();
                if bytes[read..].iter().any(|&byte| byte != PADDING) {
                    return Err(damaged(&damage));
                }
                break;
            }
        }
    }
    Ok(blocks)
}

pub(super) fn damaged(damage: &Damage) -> Diagnostic {
    Diagnostic::error(damage.to_string())
        .with_help("a machine could not load it either; look for another copy")
}

fn plus3_blocks(bytes: &[u8]) -> Option<Vec<Block>> {
    let (disk_header, body) = bytes.split_at_checked(128)?;
    let payload = [&disk_header[15..16], &Header::pad(b""), &disk_header[16..22]].concat();
    let block = Block { flag: Block::HEADER_FLAG, payload };
    let data = body.get(..block.header()?.length.into())?;
    Some(vec![block, Block::data(data.to_vec())])
}

impl Playback {
    pub(super) fn into_contents(self, file_name: &str) -> Result<Contents, Diagnostic> {
        let mut contents = match self.zx81_programs.as_slice() {
            [first, others @ ..] if self.blocks.is_empty() => {
                let mut contents = named_p_file(file_name, first)?;
                let warning =
                    Diagnostic::warning("only the first ZX81 program on the tape is read");
                contents.warnings.extend((!others.is_empty()).then_some(warning));
                contents
            }
            _ => programs_among(self.blocks, file_name)?,
        };
        if let Some(machine) = self.machine.filter(|_| self.zx81_programs.is_empty()) {
            contents.programs[0].image.machine = machine;
        }
        if self.unreadable > 0 {
            let message =
                "the tape has recordings that only a custom loader reads; they are left out";
            contents.warnings.push(Diagnostic::warning(message));
        }
        Ok(contents)
    }
}

fn programs_among(mut blocks: Vec<Block>, file_name: &str) -> Result<Contents, Diagnostic> {
    let program_header =
        |block: &Block| block.header().filter(|header| header.kind == Kind::Program);
    let found =
        blocks.iter().enumerate().find_map(|(index, block)| Some((index, program_header(block)?)));
    let (first, header) = found.ok_or_else(|| no_program(&blocks))?;
    let (title, length) = (header.title(), header.length);
    let data =
        blocks.get(first + 1).filter(|data| data.flag == Block::DATA_FLAG).ok_or_else(|| {
            Diagnostic::error(format!(
                "the tape is cut short: the program {title:?} has only its header"
            ))
        })?;
    let payload = data.payload.get(..length.into()).ok_or_else(|| {
        let found = data.payload.len();
        Diagnostic::error(format!(
            "the tape is damaged: the program {title:?} has {found} of its {length} bytes"
        ))
    })?;
    let mut programs = vec![listed(&header, payload)];
    if title.is_empty() {
        programs[0].name = file_stem(file_name);
    }
    let following = blocks.split_off(first + 2);
    blocks.truncate(first);
    let further = following.windows(2).filter_map(whole_program);
    programs.extend(further.map(|(header, payload)| listed(&header, payload)));
    Ok(Contents { programs, leading_blocks: blocks, blocks: following, warnings: Vec::new() })
}

/// The header and payload of the program that these blocks start with, if the ROM would load it.
pub(crate) fn whole_program(blocks: &[Block]) -> Option<(Header, &[u8])> {
    let [header, data, ..] = blocks else { return None };
    let header = header.header().filter(|header| header.kind == Kind::Program)?;
    let is_whole = data.flag == Block::DATA_FLAG
        && data.payload.len() == usize::from(header.length)
        && header.parameters[1] <= header.length;
    is_whole.then_some((header, &data.payload))
}

fn listed(header: &Header, payload: &[u8]) -> Listed {
    let image = program_image(Machine::Spectrum48, header, payload);
    let padding = header.name.iter().rev().take_while(|&&code| code == b' ').count();
    Listed {
        name: header.title(),
        tape_name: header.name[..header.name.len() - padding].to_vec(),
        overhang: Overhang::of(&payload[..payload.len() - image.variables.len()], &image),
        origins: Vec::new(),
        image,
    }
}

fn no_program(blocks: &[Block]) -> Diagnostic {
    let error = Diagnostic::error("there is no BASIC program on this tape");
    match blocks.iter().find_map(Block::header) {
        Some(header) => error.with_help(format!(
            "it holds code or data, such as {:?}; give it to the program that loads it with --tape",
            header.title()
        )),
        None => error,
    }
}
