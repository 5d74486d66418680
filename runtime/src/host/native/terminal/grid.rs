//! What each character of the terminal shows, and how to bring that up to date.

use super::glyph::Glyph;
use crate::host::native::wrap;
use crate::host::screen::COLUMNS;
use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::{Attribute, Color, Colors, Print, SetAttribute, SetColors};
use std::io;

const ROWS: usize = 24;
const BORDER_COLUMNS: usize = 4;
const BORDER_ROWS: usize = 2;
/// A caption needs this many columns beside the screen.
const NARROWEST_CAPTION: usize = 8;

/// Columns and rows.
pub type Size = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pen {
    /// The terminal's own colours.
    Plain,
    Reversed,
    Coloured {
        ink: u8,
        paper: u8,
    },
}

pub struct Grid {
    size: Size,
    characters: Vec<(char, Pen)>,
}

impl Grid {
    pub fn blank(size: Size) -> Self {
        Self { size, characters: vec![(' ', Pen::Plain); size.0 * size.1] }
    }

    /// Adds the screen and as much border as fits, and gives the size of the two.
    pub fn put_screen(&mut self, screen: &[Glyph], border: u8, has_colour: bool) -> Size {
        // Without colour, the commonest paper is the terminal's own, and any other is reversed.
        let count = |&paper: &u8| screen.iter().filter(|glyph| glyph.paper & 7 == paper).count();
        let plain_paper = if has_colour { None } else { (0..8).max_by_key(count) };
        let shown = |Glyph { character, ink, paper }| match plain_paper {
            None => (character, Pen::Coloured { ink, paper }),
            Some(plain) => (
                if ink == paper { ' ' } else { character },
                if paper & 7 == plain { Pen::Plain } else { Pen::Reversed },
            ),
        };
        let left = (self.size.0.saturating_sub(COLUMNS) / 2).min(BORDER_COLUMNS);
        let top = (self.size.1.saturating_sub(ROWS + 1) / 2).min(BORDER_ROWS);
        let (width, height) = (COLUMNS + 2 * left, ROWS + 2 * top);
        for index in 0..width * height {
            self.put(
                (index % width, index / width),
                shown(Glyph { character: ' ', ink: border, paper: border }),
            );
        }
        for (index, &glyph) in screen.iter().enumerate() {
            self.put((left + index % COLUMNS, top + index / COLUMNS), shown(glyph));
        }
        (width, height)
    }

    /// Adds as much of a caption as fits below a picture of this size, or else beside it.
    pub fn put_caption(&mut self, caption: &str, (width, height): Size) {
        let (columns, rows) = self.size;
        let (below, margin) = (wrap(caption, columns), columns.saturating_sub(width + 1));
        let (left, top, lines) = if height + below.len() <= rows || margin < NARROWEST_CAPTION {
            (0, height, below)
        } else {
            let beside = wrap(caption, margin);
            (width + 1, rows.min(height).saturating_sub(beside.len()), beside)
        };
        for (row, line) in (top..).zip(lines) {
            // Another character may be two columns wide.
            let narrow =
                line.into_iter().map(|letter| if letter < '\u{250}' { letter } else { '?' });
            (left..)
                .zip(narrow)
                .for_each(|(column, letter)| self.put((column, row), (letter, Pen::Plain)));
        }
    }

    /// Writes what turns `shown` into this, and leaves the terminal's own colours set.
    pub fn write_changes(&self, shown: &Self, output: &mut Vec<u8>) -> io::Result<()> {
        let (mut cursor, mut pen) = (None, Pen::Plain);
        let changes = self
            .characters
            .iter()
            .enumerate()
            .filter(|&(index, wanted)| shown.characters.get(index) != Some(wanted));
        for (index, &(character, wanted)) in changes {
            let (column, row) = (index % self.size.0, index / self.size.0);
            if cursor.replace((column + 1, row)) != Some((column, row)) {
                queue!(output, MoveTo(column as u16, row as u16))?;
            }
            change_pen(output, &mut pen, wanted)?;
            queue!(output, Print(character))?;
        }
        change_pen(output, &mut pen, Pen::Plain)
    }

    fn put(&mut self, (column, row): Size, shown: (char, Pen)) {
        if column < self.size.0 && row < self.size.1 {
            self.characters[row * self.size.0 + column] = shown;
        }
    }
}

fn change_pen(output: &mut Vec<u8>, pen: &mut Pen, wanted: Pen) -> io::Result<()> {
    match wanted {
        _ if std::mem::replace(pen, wanted) == wanted => Ok(()),
        Pen::Plain => queue!(output, SetAttribute(Attribute::Reset)),
        Pen::Reversed => queue!(output, SetAttribute(Attribute::Reverse)),
        Pen::Coloured { ink, paper } => {
            queue!(output, SetColors(Colors::new(cube(ink), cube(paper))))
        }
    }
}

/// A colour from the fixed cube of 216, which no theme changes and which has the machine's levels.
fn cube(colour: u8) -> Color {
    let level = if colour & 8 == 0 { 4 } else { 5 };
    Color::AnsiValue(16 + level * (36 * (colour >> 1 & 1) + 6 * (colour >> 2 & 1) + (colour & 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: [Glyph; COLUMNS * ROWS] =
        [Glyph { character: '#', ink: 0, paper: 7 }; COLUMNS * ROWS];

    fn lines(size: Size) -> Vec<String> {
        let mut grid = Grid::blank(size);
        let picture = grid.put_screen(&SCREEN, 1, true);
        grid.put_caption("Press a key", picture);
        let line = |row: &[(char, Pen)]| {
            String::from_iter(row.iter().map(|shown| shown.0)).trim().to_owned()
        };
        grid.characters.chunks(size.0).map(line).collect()
    }

    #[test]
    fn the_caption_never_hides_the_screen() {
        let screen = "#".repeat(COLUMNS);
        assert_eq!(lines((32, 25))[23..], [&screen, "Press a key"]);
        assert_eq!(
            lines((50, 24))[22..],
            ["Press a", "key"].map(|words| format!("{screen}     {words}"))
        );
        assert_eq!(lines((32, 24)), vec![screen; 24]);
    }

    #[test]
    fn without_colour_another_paper_is_reversed_and_hidden_text_stays_hidden() {
        let (mut grid, mut screen) = (Grid::blank((32, 24)), SCREEN);
        (screen[1].paper, screen[2].ink) = (2, 7);
        grid.put_screen(&screen, 7, false);
        assert_eq!(
            grid.characters[..3],
            [('#', Pen::Plain), ('#', Pen::Reversed), (' ', Pen::Plain)]
        );
    }
}
