//! The files that a run leaves: pictures, sound and printout.

mod gif;
mod printer;
mod still;
mod wav;

pub use self::gif::Gif;
pub use printer::{PaperPicture, PaperText};
pub use still::png;
pub use wav::Wav;

use super::about;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

/// A file that is written as the run goes on. An error does not stop the run, but ends the
/// writing and is kept for the end.
struct Stream<W> {
    path: PathBuf,
    writer: io::Result<W>,
}

impl<W> Stream<W> {
    fn create(
        path: &Path,
        open: impl FnOnce(BufWriter<File>) -> io::Result<W>,
    ) -> io::Result<Self> {
        let writer = File::create(path).map(BufWriter::new).and_then(open);
        Ok(Self { path: path.to_owned(), writer: Ok(writer.map_err(|error| about(path, &error))?) })
    }

    fn is_open(&self) -> bool {
        self.writer.is_ok()
    }

    fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = write(writer)
        {
            self.writer = Err(error);
        }
    }

    fn close(self, close: impl FnOnce(W) -> io::Result<()>) -> io::Result<()> {
        self.writer.and_then(close).map_err(|error| about(&self.path, &error))
    }
}
