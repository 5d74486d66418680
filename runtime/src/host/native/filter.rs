//! The program as a text filter: printing goes to one stream, and keys and answers come from another.

use super::complain;
use crate::disk::print_failure;
use crate::host::{Console, Cycles, Edit, Key, Keys, Printed, View, Waited};
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::time::{Duration, Instant};
use zx2rs_language::Halt;

/// How long printed text may wait in the buffer.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);
/// No answer longer than the machine's memory could be taken.
const LONGEST_ANSWER: u64 = 1 << 16;

pub struct Filter<R, W: Write> {
    input: R,
    output: BufWriter<W>,
    flushed: Instant,
    /// Why nothing more can be written.
    failure: Option<io::Error>,
    /// The screen row that the current line of output stands for, if it is known.
    row: Option<u8>,
    column: usize,
    /// Where AT has moved to. It shows only once something is printed there.
    target: Option<(u8, u8)>,
}

impl<R: BufRead, W: Write> Filter<R, W> {
    pub fn new(input: R, output: W) -> Self {
        let (output, flushed) = (BufWriter::new(output), Instant::now());
        Self { input, output, flushed, failure: None, row: None, column: 0, target: None }
    }

    fn flush(&mut self) -> Result<(), Halt> {
        self.failure = self.failure.take().or_else(|| self.output.flush().err());
        self.flushed = Instant::now();
        if self.failure.is_some() { Err(Halt::Closed) } else { Ok(()) }
    }

    fn byte(&mut self) -> Result<u8, Halt> {
        self.input.by_ref().bytes().next().and_then(Result::ok).ok_or(Halt::EndOfScript)
    }

    /// One character as a key. A control character other than the end of a line is no key.
    fn read_key(&mut self) -> Result<Option<Key>, Halt> {
        self.flush()?;
        let mut bytes = vec![self.byte()?];
        while bytes == b"\r" {
            bytes[0] = self.byte()?;
        }
        for _ in 1..bytes[0].leading_ones().min(4) {
            bytes.push(self.byte()?);
        }
        Ok(str::from_utf8(&bytes).ok().and_then(|text| text.parse().ok()).and_then(Key::typing))
    }

    /// A stream cannot go back, so a move up or to the left starts a new line.
    fn reach_target(&mut self) {
        let Some((row, column)) = self.target.take() else { return };
        if self.row != Some(row) || self.column > usize::from(column) {
            self.end_line();
        }
        self.row = Some(row);
        while self.column < usize::from(column) {
            self.put(' ');
        }
    }

    fn put(&mut self, character: char) {
        if let Err(error) = self.output.write_all(character.encode_utf8(&mut [0; 4]).as_bytes()) {
            self.failure = Some(error);
        }
        self.column = if character == '\n' { 0 } else { self.column + 1 };
    }

    fn end_line(&mut self) {
        if self.column > 0 {
            self.put('\n');
        }
    }
}

impl<R: BufRead, W: Write> Console for Filter<R, W> {
    fn sync(&mut self, view: &dyn View) -> Result<Cycles, Halt> {
        if self.failure.is_some() || self.flushed.elapsed() >= FLUSH_INTERVAL {
            self.flush()?;
        }
        Ok(view.now().saturating_add(10 * view.machine().hertz()))
    }

    fn read_keys(&mut self, view: &dyn View) -> Result<Keys, Halt> {
        Ok(self.read_key()?.map(|key| key.alone(view.machine())).unwrap_or_default())
    }

    fn key(&mut self, view: &dyn View, _: Cycles) -> Result<Waited<Option<Key>>, Halt> {
        loop {
            if let value @ Some(_) = self.read_key()? {
                return Ok(Waited { value, until: view.now() });
            }
        }
    }

    fn edit(&mut self, view: &dyn View, _: Cycles) -> Result<Waited<Option<Edit>>, Halt> {
        self.flush()?;
        let mut line = Vec::new();
        let read = self.input.by_ref().take(LONGEST_ANSWER).read_until(b'\n', &mut line);
        match read {
            Ok(0) | Err(_) => return Err(Halt::EndOfScript),
            Ok(length) if length as u64 == LONGEST_ANSWER && !line.ends_with(b"\n") => {
                self.input.skip_until(b'\n').map_err(|_| Halt::EndOfScript)?;
            }
            Ok(_) => {}
        }
        let answer = String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned();
        Ok(Waited { value: Some(Edit::Answer(answer)), until: view.now() })
    }

    fn is_filter(&self) -> bool {
        true
    }

    fn transcribe(&mut self, printed: Printed) {
        match printed {
            Printed::Character(character) => {
                self.reach_target();
                self.put(character);
            }
            Printed::Newline => {
                self.row = self.target.take().map(|(row, _)| row).or(self.row);
                self.row = self.row.map(|row| row.saturating_add(1));
                self.put('\n');
            }
            Printed::Moved { row, column } => self.target = Some((row, column)),
        }
    }

    fn notify(&mut self, message: &str) {
        let _ = self.flush();
        complain(message);
    }

    fn finish(&mut self) -> io::Result<()> {
        self.end_line();
        let _ = self.flush();
        self.failure.take().map_or(Ok(()), print_failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;

    #[test]
    fn a_key_is_a_character_and_an_answer_is_a_line() {
        let mut filter = Filter::new("£\t\r\nAnn Lee\r\n\ty7".as_bytes(), Vec::new());
        let view = Still::at(0);
        let read = [(); 3].map(|()| filter.read_keys(&view).unwrap().character);
        assert_eq!(read, [Some('£'), None, Some('\r')]);
        assert_eq!(filter.edit(&view, 0).unwrap().value, Some(Edit::Answer("Ann Lee".into())));
        assert_eq!(filter.key(&view, 0).unwrap().value, Some(Key::Character('y')));
        assert_eq!(filter.edit(&view, 0).unwrap().value, Some(Edit::Answer("7".into())));
        assert_eq!(filter.edit(&view, 0), Err(Halt::EndOfScript));
        assert_eq!(filter.read_keys(&view), Err(Halt::EndOfScript));
    }

    #[test]
    fn at_becomes_spaces_along_a_row_and_a_new_line_elsewhere() {
        let mut output = Vec::new();
        let mut filter = Filter::new(&[][..], &mut output);
        for (row, column, character) in [(3, 2, 'a'), (3, 5, 'b'), (3, 1, 'c'), (9, 4, 'd')] {
            filter.transcribe(Printed::Moved { row: 0, column: 20 });
            filter.transcribe(Printed::Moved { row, column });
            filter.transcribe(Printed::Character(character));
        }
        filter.finish().unwrap();
        drop(filter);
        assert_eq!(output, b"  a  b\n c\n    d\n");
    }

    #[test]
    fn the_run_ends_when_nothing_more_can_be_written() {
        let mut room = [0; 4];
        let mut filter = Filter::new(&[][..], &mut room[..]);
        (0..10_000).for_each(|_| filter.transcribe(Printed::Newline));
        assert_eq!(filter.sync(&Still::at(0)), Err(Halt::Closed));
    }
}
