//! CIRCLE, and DRAW with an angle. Both are a run of short chords, each turned from the last.
//!
//! Which pixels are set depends on rounding, so the order of every operation here is the ROM's.

use super::{Spectrum, cost};
use zx2rs_language::Halt;
use zx2rs_language::number::Number;

const HALF: Number = Number::from_bytes([0x80, 0, 0, 0, 0]);
const ONE: Number = Number::whole(1);
const TWO: Number = Number::whole(2);
const MOST_CHORDS: u8 = 252;

#[derive(Clone, Copy)]
struct Vector {
    x: Number,
    y: Number,
}

/// An angle cut into equal steps.
struct Division {
    chords: u8,
    step: Number,
    sin_step: Number,
    cos_step: Number,
    sin_half_step: Number,
}

impl Division {
    /// Larger curves get more chords, always a multiple of four.
    fn new(angle: Number, size: Number) -> Result<Self, Halt> {
        let wanted = (angle / (TWO / size.sqr())).abs().checked()?.to_u8();
        let chords = wanted.map_or(MOST_CHORDS, |count| ((count & !3).saturating_add(4)) & !3);
        let step = angle / Number::whole(chords.into());
        let sin_half_step = (step * HALF).sin().checked()?;
        let square = sin_half_step * sin_half_step;
        let cos_step = -(square + square - ONE);
        Ok(Self { chords, step, sin_step: step.sin(), cos_step, sin_half_step })
    }

    fn turn(&self, chord: Vector) -> Vector {
        Vector {
            x: chord.x * self.cos_step - chord.y * self.sin_step,
            y: chord.x * self.sin_step + chord.y * self.cos_step,
        }
    }
}

impl Spectrum<'_> {
    pub fn circle(&mut self, x: Number, y: Number, radius: Number) -> Result<(), Halt> {
        let radius = radius.abs();
        if radius.to_f64() < 1.0 {
            return self.plot_point(x, y);
        }
        self.spend(cost::CIRCLE);
        let division = Division::new(Number::PI * TWO, radius)?;
        let half_chord = radius * division.sin_half_step;
        if half_chord.to_f64() < 0.5 {
            return self.plot_point(x, y);
        }
        // The first chord goes straight up the right-hand side.
        let start = Vector { x: x + radius, y: y - half_chord };
        self.set_coordinates(start.x.to_u8()?, start.y.to_u8()?);
        let chord = Vector { x: Number::whole(0), y: half_chord * TWO };
        self.draw_chords(&division, chord, start, start)
    }

    pub fn draw_arc(&mut self, x: Number, y: Number, angle: Number) -> Result<(), Halt> {
        self.spend(cost::DEGENERATE_ARC);
        let sin_half_angle = (angle * HALF).sin();
        if !sin_half_angle.is_true()? {
            return self.draw(x, y);
        }
        let size = ((x.abs() + y.abs()) / sin_half_angle).abs().checked()?;
        if size.to_f64() < 1.0 {
            return self.draw(x, y);
        }
        self.spend(cost::ARC);
        let division = Division::new(angle, size)?;
        let scale = division.sin_half_step / sin_half_angle;
        let (across, up) = (x * scale, y * scale);
        let turn = (angle - division.step) * HALF;
        let (sin, cos) = (turn.sin(), turn.cos());
        let chord = Vector { x: up * sin + cos * across, y: up * cos - across * sin };
        if (chord.y.abs() + chord.x.abs()).checked()?.to_f64() < 1.0 {
            return self.draw(x, y);
        }
        let start = self.last_point();
        self.draw_chords(&division, chord, start, Vector { x: x + start.x, y: y + start.y })
    }

    fn draw_chords(
        &mut self,
        division: &Division,
        mut chord: Vector,
        mut reached: Vector,
        end: Vector,
    ) -> Result<(), Halt> {
        for _ in 1..division.chords {
            reached = Vector { x: reached.x + chord.x, y: reached.y + chord.y };
            self.draw_to(reached)?;
            chord = division.turn(chord);
            self.spend(cost::ARC_STEP);
            self.board.keep_pace()?;
        }
        self.draw_to(end)?;
        self.reset_temporary_colours();
        Ok(())
    }

    fn draw_to(&mut self, point: Vector) -> Result<(), Halt> {
        let from = self.last_point();
        self.draw_line(point.x - from.x, point.y - from.y)
    }

    fn last_point(&self) -> Vector {
        let (x, y) = self.coordinates();
        Vector { x: Number::whole(x.into()), y: Number::whole(y.into()) }
    }
}
