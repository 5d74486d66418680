//! The link between machine time and wall time.

use crate::host::Cycles;
use std::time::Duration;
use zx2rs_language::Machine;

/// How fast a program runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// A multiple of the original machine's speed.
    Times(f64),
    Max,
}

impl Speed {
    pub const ORIGINAL: Self = Self::Times(1.0);

    /// How fast the machine's clock runs when the program is not running flat out.
    pub fn multiple(self) -> f64 {
        match self {
            Self::Times(multiple) => multiple,
            Self::Max => 1.0,
        }
    }
}

/// A run that falls further behind than this carries on from there, and does not hurry.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(200);

pub struct Pace {
    cycles_per_second: f64,
    /// A wall time, and the machine time that is due then.
    anchor: (Duration, Cycles),
}

impl Pace {
    pub fn new(machine: Machine, speed: Speed, wall: Duration) -> Self {
        Self { cycles_per_second: machine.hertz() as f64 * speed.multiple(), anchor: (wall, 0) }
    }

    pub fn cycles_in(&self, time: Duration) -> Cycles {
        (time.as_secs_f64() * self.cycles_per_second).ceil() as Cycles
    }

    /// The machine time that is due at `wall`.
    pub fn due(&self, wall: Duration) -> Cycles {
        self.anchor.1.saturating_add(self.cycles_in(wall.saturating_sub(self.anchor.0)))
    }

    /// How long it is from `wall` until machine time `target` is due.
    pub fn time_until(&self, target: Cycles, wall: Duration) -> Duration {
        let seconds = target.saturating_sub(self.due(wall)) as f64 / self.cycles_per_second;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    pub fn restart(&mut self, now: Cycles, wall: Duration) {
        self.anchor = (wall, now);
    }

    /// Leaves out a stretch of wall time, in which the machine stood still.
    pub fn skip(&mut self, time: Duration) {
        self.anchor.0 += time;
    }

    pub fn forgive_lag(&mut self, now: Cycles, wall: Duration) {
        if self.due(wall).saturating_sub(now) > self.cycles_in(LONGEST_CATCH_UP) {
            self.restart(now, wall);
        }
    }
}
