//! Which pixels make a straight line.

/// The bits of a coordinate that are a fraction of a pixel.
const FRACTION: u32 = 24;
const PIXEL: i64 = 1 << FRACTION;

/// The points of a line, numbered from 0 at its start.
///
/// The ROM steps along the longer axis, and along the shorter whenever a running sum overflows. So
/// after `k` steps it has gone `(long / 2 + k * short) / long` along the shorter, rounded down. A
/// slope that is rounded up gives just that, for any line of up to 255 steps.
#[derive(Clone, Copy)]
pub struct Line {
    x: Axis,
    y: Axis,
    pub steps: i32,
    is_steep: bool,
}

#[derive(Clone, Copy)]
struct Axis {
    start: i64,
    step: i64,
}

impl Line {
    #[inline]
    pub fn new((x, y): (i32, i32), (across, up): (i32, i32)) -> Self {
        let steps = across.abs().max(up.abs());
        let unit = i64::from((PIXEL as u32 - 1) / steps.max(1) as u32) + 1;
        let axis = |from: i32, distance: i32| {
            let lead = i64::from(steps / 2) * unit;
            let fraction = if distance < 0 { PIXEL - 1 - lead } else { lead };
            Axis { start: i64::from(from) * PIXEL + fraction, step: i64::from(distance) * unit }
        };
        Self { x: axis(x, across), y: axis(y, up), steps, is_steep: up.abs() > across.abs() }
    }

    #[inline]
    pub fn point(&self, index: i32) -> (i32, i32) {
        (self.x.at(index), self.y.at(index))
    }

    /// Every `stride`th point from `first` on. Those that are used must be within 0 to 255.
    #[inline]
    pub fn points(&self, first: i32, stride: i32) -> Points {
        // Both coordinates share a register, and one addition moves them.
        let both = |x: i64, y: i64| (y << 32).wrapping_add(x);
        let step = both(self.x.step, self.y.step);
        let start = both(self.x.start, self.y.start).wrapping_add(step.wrapping_mul(first.into()));
        Points { coming: start, step: step.wrapping_mul(stride.into()) }
    }

    /// The first point, from 1 on, that is the last in its row or column of squares along the longer
    /// axis. Every eighth after it is another.
    #[inline]
    pub fn first_edge(&self) -> i32 {
        let axis = if self.is_steep { self.y } else { self.x };
        let within_square = axis.at(1) & 7;
        1 + if axis.step < 0 { within_square } else { 7 - within_square }
    }
}

pub struct Points {
    coming: i64,
    step: i64,
}

impl Points {
    #[inline(always)]
    pub fn take(&mut self) -> (u8, u8) {
        let point = ((self.coming >> FRACTION) as u8, (self.coming >> (32 + FRACTION)) as u8);
        self.coming = self.coming.wrapping_add(self.step);
        point
    }
}

impl Axis {
    #[inline]
    fn at(self, index: i32) -> i32 {
        ((self.start + i64::from(index) * self.step) >> FRACTION) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_has_the_points_that_a_running_sum_gives() {
        for long in 1..=255 {
            for short in 0..=long {
                let rising = Line::new((0, 0), (long, short));
                let falling = Line::new((255, 255), (-short, -long));
                let (mut sum, mut side) = (long / 2, 0);
                for step in 1..=long {
                    sum += short;
                    if sum >= long {
                        (sum, side) = (sum - long, side + 1);
                    }
                    assert_eq!(rising.point(step), (step, side));
                    assert_eq!(falling.point(step), (255 - side, 255 - step));
                }
                for line in [rising, falling] {
                    let mut points = line.points(1, 1);
                    for step in 1..=long {
                        let (x, y) = points.take();
                        assert_eq!((x.into(), y.into()), line.point(step));
                    }
                }
            }
        }
    }
}
