//! `.zip` files, as archives serve programs.

use super::format::{MAX_FILE_MEGABYTES, is_saved_extension};
use crate::diagnostic::Diagnostic;
use std::io::{Cursor, Read};
use std::path::Path;
use zip::ZipArchive;

pub(super) const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const MOST_MEMBERS: usize = 256;

/// How surely a name is that of a program. A `.txt` beside a tape holds its instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    Text,
    Program,
}

/// The name and the contents of each member that may be a program. Together they must fit the limit on a file.
pub(super) fn members(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Diagnostic::error(format!("the zip cannot be unpacked: {cause}"))
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let names = archive.file_names().map(|name| name.map(String::from).unwrap_or_default());
    let mut wanted = Vec::from_iter(
        names.enumerate().filter_map(|(index, name)| Some((likelihood(&name)?, index, name))),
    );
    let best = wanted.iter().map(|&(likelihood, ..)| likelihood).max();
    wanted.retain(|&(likelihood, ..)| Some(likelihood) == best);
    if wanted.len() > MOST_MEMBERS {
        return Err(Diagnostic::error(format!(
            "the zip has more than the limit of {MOST_MEMBERS} programs"
        )));
    }
    let (mut members, mut room) = (Vec::new(), MAX_FILE_MEGABYTES << 20);
    let too_large = || {
        Diagnostic::error(format!(
            "unpacked, the zip is larger than the limit of {MAX_FILE_MEGABYTES} MB"
        ))
    };
    for (_, index, name) in wanted {
        let (member, mut contents) =
            (archive.by_index(index).map_err(|error| damaged(&error))?, Vec::new());
        // The stated size can be a lie, so the reading has its own limit.
        if member.size() > room as u64 {
            return Err(too_large());
        }
        member
            .take(room as u64 + 1)
            .read_to_end(&mut contents)
            .map_err(|error| damaged(&format_args!("{name}: {error}")))?;
        room = room.checked_sub(contents.len()).ok_or_else(too_large)?;
        members.push((name, contents));
    }
    if members.is_empty() {
        return Err(Diagnostic::error("there is no listing, tape or snapshot in this zip")
            .with_help("if it is a document, save or copy the listing as plain text"));
    }
    Ok(members)
}

fn likelihood(name: &str) -> Option<Likelihood> {
    let extension = Path::new(name).extension()?.to_str()?.to_ascii_lowercase();
    match extension.as_str() {
        // macOS adds a namesake of each file.
        _ if name.starts_with("__MACOSX/") => None,
        "txt" => Some(Likelihood::Text),
        other => (matches!(other, "bas" | "b81") || is_saved_extension(other))
            .then_some(Likelihood::Program),
    }
}
