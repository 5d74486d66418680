//! The screen as coloured text in a terminal.

mod glyph;
mod input;
mod mode;

use super::{complain, screenshot};
use crate::host::live::{Device, Event};
use crate::host::screen::COLUMNS;
use crate::host::{Cell, Flash, View};
use crossterm::cursor::MoveTo;
use crossterm::style::{Color, Colors, Print, SetColors};
use crossterm::{event, queue, terminal};
use glyph::Glyph;
use input::Input;
use mode::FullScreen;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};
use zx2rs_language::printable;

const ROWS: usize = 24;
const BORDER_COLUMNS: usize = 4;
const BORDER_ROWS: usize = 2;
/// Assumed of a terminal that does not know its size.
const USUAL_SIZE: (usize, usize) = (80, 24);
const CAPTION_ROWS: usize = 6;
const MOST_MESSAGES: usize = 100;

pub struct Terminal {
    mode: Option<FullScreen>,
    input: Input,
    name: String,
    opened: Instant,
    size: (usize, usize),
    /// What each character of the terminal shows, row by row, as far as it is known.
    shown: Vec<Option<Glyph>>,
    /// The display file, and the cells that were worked out from it.
    cells: Option<(Box<[u8; 6912]>, Vec<Cell>)>,
    /// Kept until the terminal is itself again.
    messages: Vec<String>,
    broken: bool,
}

impl Terminal {
    /// Whether a person at a terminal that can move its cursor is on both ends.
    pub fn is_present() -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    }

    pub fn open(name: &str) -> io::Result<Self> {
        if !io::stdout().is_terminal() {
            return Err(io::Error::other("standard output is not a terminal"));
        }
        Ok(Self {
            mode: Some(FullScreen::enter()?),
            input: Input::default(),
            name: name.to_owned(),
            opened: Instant::now(),
            size: size(),
            shown: Vec::new(),
            cells: None,
            messages: Vec::new(),
            broken: false,
        })
    }

    /// Sends the characters that differ from those shown.
    fn send(&mut self, wanted: Vec<Option<Glyph>>) -> io::Result<()> {
        let mut output = Vec::new();
        if self.shown.len() != wanted.len() {
            queue!(output, SetColors(colours(None)), terminal::Clear(terminal::ClearType::All))?;
            self.shown = vec![None; wanted.len()];
        }
        let (mut cursor, mut pen) = (None, None);
        for (index, &glyph) in
            wanted.iter().enumerate().filter(|&(index, glyph)| self.shown[index] != *glyph)
        {
            let (column, row) = (index % self.size.0, index / self.size.0);
            if cursor.replace((column + 1, row)) != Some((column, row)) {
                queue!(output, MoveTo(column as u16, row as u16))?;
            }
            if pen.replace(colours(glyph)) != Some(colours(glyph)) {
                queue!(output, SetColors(colours(glyph)))?;
            }
            queue!(output, Print(glyph.map_or(' ', |glyph| glyph.character)))?;
        }
        self.shown = wanted;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&output)?;
        stdout.flush()
    }
}

impl Device for Terminal {
    fn clock(&self) -> Duration {
        self.opened.elapsed()
    }

    fn show(&mut self, view: &dyn View, flash: Flash, caption: &str) {
        let screen = view.screen();
        self.cells.take_if(|(old, _)| *old != screen);
        let (_, cells) = self.cells.get_or_insert_with(|| (screen, view.cells()));
        let glyphs = Vec::from_iter(cells.iter().map(|cell| Glyph::of(cell, flash)));
        let wanted = arrange(self.size, &glyphs, view.border(), &printable(caption));
        self.broken |= self.send(wanted).is_err();
    }

    fn wait(&mut self, timeout: Duration) -> Vec<Event> {
        let mut events = Vec::new();
        let mut timeout = timeout;
        while !self.broken {
            match event::poll(timeout).and_then(|ready| ready.then(event::read).transpose()) {
                Ok(Some(event::Event::Resize(..))) => {
                    (self.size, self.shown) = (size(), Vec::new())
                }
                Ok(Some(event)) => events.extend(self.input.translate(event, self.clock())),
                Ok(None) => break,
                Err(_) => self.broken = true,
            }
            timeout = Duration::ZERO;
        }
        events.extend(self.input.release(self.clock()));
        events.extend(self.broken.then_some(Event::Close));
        events
    }

    fn screenshot(&mut self, view: &dyn View) -> Option<String> {
        Some(screenshot(&self.name, view))
    }

    fn notify(&mut self, message: &str) {
        if !std::io::IsTerminal::is_terminal(&io::stderr()) {
            complain(message);
        } else if self.messages.len() < MOST_MESSAGES {
            self.messages.push(message.to_owned());
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        drop(self.mode.take());
        self.messages.iter().for_each(|message| complain(message));
    }
}

/// The part of the terminal that is used. More would only be more to compare.
fn size() -> (usize, usize) {
    match terminal::size() {
        Ok((columns @ 1.., rows @ 1..)) => {
            (usize::from(columns).min(80), usize::from(rows).min(30))
        }
        _ => USUAL_SIZE,
    }
}

/// Lays out the screen, as much border as fits, and the caption: below, or failing that beside.
fn arrange(
    (columns, rows): (usize, usize),
    screen: &[Glyph],
    border: u8,
    caption: &str,
) -> Vec<Option<Glyph>> {
    let left = (columns.saturating_sub(COLUMNS) / 2).min(BORDER_COLUMNS);
    let top = (rows.saturating_sub(ROWS + 1) / 2).min(BORDER_ROWS);
    let (width, height) = (COLUMNS + 2 * left, ROWS + 2 * top);
    let mut grid = vec![None; columns * rows];
    let mut put = |column: usize, row: usize, glyph| {
        if column < columns && row < rows {
            grid[row * columns + column] = Some(glyph);
        }
    };
    for index in 0..width * height {
        put(index % width, index / width, Glyph { character: ' ', ink: border, paper: border });
    }
    for (index, &glyph) in screen.iter().enumerate() {
        put(left + index % COLUMNS, top + index / COLUMNS, glyph);
    }
    let (length, margin) = (caption.chars().count(), columns.saturating_sub(width + 1));
    // It goes below the screen, or else beside it, and covers it only if there is no room.
    let (column, row, room) = if rows > height {
        (0, height, columns)
    } else if margin > 0 && length <= margin * CAPTION_ROWS {
        (width + 1, rows.saturating_sub(length.div_ceil(margin)), margin)
    } else {
        (0, 0, usize::MAX)
    };
    for (index, character) in caption.chars().enumerate() {
        put(
            column + index % room.max(1),
            row + index / room.max(1),
            Glyph { character, ink: 15, paper: 0 },
        );
    }
    grid
}

/// Colours from the fixed cube of 216, which no theme changes and which has the machine's levels.
fn colours(glyph: Option<Glyph>) -> Colors {
    let cube = |colour: u8| {
        let level = if colour & 8 == 0 { 4 } else { 5 };
        Color::AnsiValue(
            16 + level * (36 * (colour >> 1 & 1) + 6 * (colour >> 2 & 1) + (colour & 1)),
        )
    };
    match glyph {
        Some(glyph) => Colors::new(cube(glyph.ink), cube(glyph.paper)),
        None => Colors::new(Color::Reset, Color::Reset),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(columns: usize, rows: usize) -> Vec<String> {
        let screen = [Glyph { character: '#', ink: 0, paper: 7 }; COLUMNS * ROWS];
        let grid = arrange((columns, rows), &screen, 1, "Hi");
        let line = |row: &[Option<Glyph>]| {
            row.iter().map(|glyph| glyph.map_or('.', |g| g.character)).collect()
        };
        grid.chunks(columns).map(line).collect()
    }

    #[test]
    fn the_caption_never_hides_the_report() {
        let screen = "#".repeat(COLUMNS);
        assert_eq!(lines(44, 24)[23], format!("    {screen}    .Hi."));
        assert_eq!(lines(32, 25)[23..], [screen.clone(), format!("Hi{}", ".".repeat(30))]);
        assert_eq!(
            lines(42, 24)[22..],
            ["H", "i"].map(|letter| format!("    {screen}    .{letter}"))
        );
        assert_eq!(lines(3, 2), ["Hi#", "###"]);
    }
}
