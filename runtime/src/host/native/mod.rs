//! The hosts that need an operating system.

pub mod record;
#[cfg(feature = "terminal")]
pub mod terminal;
#[cfg(feature = "window")]
pub mod window;

mod filter;
mod folder;
#[cfg(feature = "sound")]
mod speaker;

pub use filter::Filter;
pub use folder::{Folder, about, is_same_file, read_limited};

use super::View;
use super::live::Loudspeaker;
use std::fs::File;
use std::io::{self, ErrorKind, Write};

/// The computer's loudspeaker, if this build can play sound.
pub fn loudspeaker(program_name: &str) -> Option<Box<dyn Loudspeaker>> {
    cfg_select! {
        feature = "sound" => Some(Box::new(speaker::Speaker::open(printable(program_name)))),
        _ => {
            let _ = program_name;
            None
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it cannot panic.
pub fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// The text with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// Writes the screen to a new file in the current folder, and returns a caption about it.
fn screenshot(program_name: &str, view: &dyn View) -> String {
    let stem = folder::plain_name(program_name);
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{stem}-{number}.png");
        match File::create_new(&name).and_then(|mut file| file.write_all(&record::png(view)?)) {
            Ok(()) => return format!("Saved {name}"),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return format!("Not saved: {}", error.kind()),
        }
    }
}
