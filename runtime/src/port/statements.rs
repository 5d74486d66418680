//! The statements that hand their operands to the machine.

use super::functions::number;
use super::{Micro, Result};
use crate::value::Textual;
use crate::variable::Table;

macro_rules! statements {
    ($($method:ident($($operand:ident),*) $(= $inner:ident)? $keyword:literal;)*) => {
        impl Micro<'_> {$(
            #[doc = $keyword]
            #[inline]
            #[track_caller]
            pub fn $method(&self, $($operand: impl Into<f64>),*) -> Result {
                self.attempt(|zx| statements!(@call zx, $($inner)? $method, ($(number($operand)),*)))
            }
        )*}
    };
    (@call $zx:ident, $method:ident $($other:ident)?, $arguments:tt) => {
        $zx.$method $arguments
    };
}

statements! {
    beep(seconds, pitch) "BEEP.";
    border(colour) "BORDER.";
    bright(value) "BRIGHT, as a statement.";
    circle(x, y, radius) "CIRCLE.";
    close(stream) "CLOSE #.";
    cls() "CLS.";
    copy() "COPY.";
    draw(x, y) "DRAW a straight line.";
    draw_arc(x, y, angle) "DRAW an arc that turns through `angle`.";
    fast() "FAST.";
    flash(value) "FLASH, as a statement.";
    ink(value) "INK, as a statement.";
    inverse(value) "INVERSE, as a statement.";
    list_ram_disk() "`CAT !`";
    out(port, value) "OUT.";
    over(value) "OVER, as a statement.";
    paper(value) "PAPER, as a statement.";
    pause(frames) "PAUSE.";
    plot(x, y) "PLOT.";
    poke(address, value) = poke_plain "POKE.";
    randomize(seed) "RANDOMIZE, or the ZX81's RAND.";
    scroll() "SCROLL.";
    slow() "SLOW.";
    unplot(x, y) "UNPLOT.";
}

impl Micro<'_> {
    /// What CLEAR does apart from the variables: on a Spectrum, it clears the screen.
    #[track_caller]
    pub fn clear(&self) -> Result {
        self.clear_to(0)
    }

    /// Like [`clear`](Self::clear), with a new RAMTOP.
    #[track_caller]
    pub fn clear_to(&self, ramtop: impl Into<f64>) -> Result {
        if self.zx.dialect.clear_restores_data {
            self.restore(0)?;
        }
        self.attempt(|zx| zx.clear_to(&mut Table::default(), number(ramtop)))
    }

    /// What RUN does before it jumps: [`clear`](Self::clear) and [`restore`](Self::restore).
    #[track_caller]
    pub fn start_over(&self) -> Result {
        self.clear().and(self.restore(0))
    }

    /// SPECTRUM, which ends the run.
    pub fn spectrum(&self) -> Result {
        self.end()
    }

    /// NEW.
    #[track_caller]
    pub fn new_program<T>(&self) -> Result<T> {
        self.attempt(|zx| zx.new_program::<()>().map(drop)).and(self.end())
    }

    /// SOUND: registers of the sound chip, each with its value.
    #[track_caller]
    pub fn sound(&self, settings: &[(f64, f64)]) -> Result {
        let settings = settings.iter().map(|&(register, value)| (number(register), number(value)));
        self.attempt(|zx| zx.sound(&Vec::from_iter(settings)))
    }

    /// PLAY, with a string for each channel.
    #[track_caller]
    pub fn play(&self, channels: &[&str]) -> Result {
        self.attempt(|zx| zx.play(&Vec::from_iter(channels.iter().map(Textual::text))))
    }

    /// OPEN #.
    #[track_caller]
    pub fn open(&self, stream: impl Into<f64>, channel: &str) -> Result {
        self.attempt(|zx| zx.open(number(stream), channel))
    }

    /// `ERASE !`
    #[track_caller]
    pub fn erase_from_ram_disk(&self, name: &str) -> Result {
        self.attempt(|zx| zx.erase_from_ram_disk(name))
    }
}
