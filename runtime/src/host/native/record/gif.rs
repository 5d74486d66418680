//! The run as an animation.

use super::Stream;
use super::still::{Framed, palette};
use crate::disk::Output;
use crate::host::{Cycles, Flash, Recorder, View};
use gif::{Encoder, Frame, Repeat};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

/// A GIF counts time in hundredths of a second.
type Ticks = u64;

const TICKS_PER_SECOND: Ticks = 100;
/// From one look at the screen to the next.
const STEP: Ticks = 4;
/// How long to show a screen at which a script answered, and the last screen.
const LINGER: Ticks = 100;

pub struct Gif {
    stream: Stream<Encoder<BufWriter<File>>>,
    /// The machine time that has been recorded.
    recorded: Ticks,
    /// The length of the animation so far.
    length: Ticks,
    /// The latest picture, which is written once it is known how long it lasts.
    latest: Option<(Framed, Ticks)>,
    written: Option<Framed>,
}

impl Gif {
    pub fn create(output: &Output) -> io::Result<Self> {
        let (width, height) = Framed::size(1);
        let stream = Stream::create(output, |file| {
            let encoder = Encoder::new(file, width as u16, height as u16, &palette());
            let mut encoder = encoder.map_err(io::Error::other)?;
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
            Ok(encoder)
        })?;
        Ok(Self { stream, recorded: 0, length: 0, latest: None, written: None })
    }

    /// Adds a screen that changes only by FLASH.
    fn show(&mut self, view: &dyn View, ticks: Ticks) {
        let mut halves = [None, None];
        for _ in 0..ticks / STEP {
            let flash = Flash::after(view.machine(), Duration::from_millis(self.length * 10));
            let picture = halves[flash as usize].get_or_insert_with(|| Framed::new(view, flash, 1));
            match &mut self.latest {
                Some((latest, delay)) if latest == picture && *delay + STEP <= u16::MAX.into() => {
                    *delay += STEP;
                }
                _ => {
                    self.write_latest();
                    self.latest = Some((picture.clone(), STEP));
                }
            }
            self.length += STEP;
        }
    }

    /// Writes the rows of the latest picture that differ from the one before.
    fn write_latest(&mut self) {
        let Some((picture, delay)) = self.latest.take() else { return };
        let rows = |from: usize, to: usize| from * picture.width..to * picture.width;
        let changed = |&y: &usize| {
            let row = rows(y, y + 1);
            self.written.as_ref().is_none_or(|old| old.pixels[row.clone()] != picture.pixels[row])
        };
        let top = (0..picture.height).find(changed).unwrap_or(0);
        let bottom = (0..picture.height).rfind(changed).unwrap_or(0) + 1;
        let frame = Frame {
            top: top as u16,
            width: picture.width as u16,
            height: (bottom - top) as u16,
            delay: delay as u16,
            buffer: picture.pixels[rows(top, bottom)].into(),
            ..Frame::default()
        };
        self.stream.write(|encoder| encoder.write_frame(&frame).map_err(io::Error::other));
        self.written = Some(picture);
    }
}

impl Recorder for Gif {
    fn observe(&mut self, view: &dyn View, until: Cycles) -> Cycles {
        if !self.stream.is_open() {
            return Cycles::MAX;
        }
        let cycles_per_tick = view.machine().hertz() / TICKS_PER_SECOND;
        let ticks = (until / cycles_per_tick).saturating_sub(self.recorded) / STEP * STEP;
        self.show(view, ticks);
        self.recorded += ticks;
        (self.recorded + STEP) * cycles_per_tick
    }

    fn linger(&mut self, view: &dyn View) {
        self.show(view, LINGER);
    }

    fn finish(mut self: Box<Self>, view: &dyn View) -> io::Result<()> {
        self.linger(view);
        self.write_latest();
        self.stream.close(|encoder| encoder.into_inner().map_err(io::Error::other)?.flush())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;
    use crate::host::native::record::output_at;

    #[test]
    fn each_picture_is_written_once_with_the_time_it_lasted() {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("run.gif");
        let mut gif = Box::new(Gif::create(&output_at(&path)).unwrap());
        gif.observe(&Still::at(0), 3_500_000);
        assert_eq!(gif.observe(&Still::at(0), 7_000_000), 7_140_000);
        gif.finish(&Still { now: 7_000_000, paper: 2 }).unwrap();

        let decoder = gif::Decoder::new(File::open(path).unwrap()).unwrap();
        let frames = decoder.into_iter().map(Result::unwrap);
        let frames = Vec::from_iter(frames.map(|f| (f.top, f.height, f.delay, f.buffer[32])));
        assert_eq!(frames, [(0, 240, 200, 1), (24, 192, 100, 2)]);
    }
}
