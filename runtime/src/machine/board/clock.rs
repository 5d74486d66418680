//! Machine time.

use crate::host::Cycles;

/// Far from overflow, however much is spent at once.
const LARGEST_BUDGET: u64 = 1 << 60;

pub struct Clock {
    now: Cycles,
    /// When the host next wants to hear from the machine.
    sync_due: Cycles,
    /// Machine cycles that pass for each one that the program gets, as a power of two.
    slowdown: u32,
    frame_length: Cycles,
    /// The frame up to which the machine's own count of frames is right.
    counted_frame: u64,
}

impl Clock {
    pub fn new(frame_length: Cycles) -> Self {
        Self { now: 0, sync_due: 0, slowdown: 0, frame_length, counted_frame: 0 }
    }

    #[inline]
    pub fn now(&self) -> Cycles {
        self.now
    }

    /// Lets the processor work for so many of its cycles.
    #[inline]
    pub fn spend(&mut self, cycles: u64) {
        self.now = self.now.wrapping_add(cycles << self.slowdown);
    }

    /// The processor cycles that may be spent without the host falling due, or -1 if it is.
    #[inline]
    pub fn budget(&self) -> i64 {
        (self.sync_due.saturating_sub(self.now).min(LARGEST_BUDGET) as i64 - 1) >> self.slowdown
    }

    #[inline]
    pub fn is_sync_due(&self) -> bool {
        self.now >= self.sync_due
    }

    pub fn sync_due(&self) -> Cycles {
        self.sync_due
    }

    pub fn set_sync_due(&mut self, time: Cycles) {
        self.sync_due = time;
    }

    pub fn advance_to(&mut self, time: Cycles) {
        self.now = self.now.max(time);
    }

    /// Takes back the time spent since `time`, of which the host must not have heard.
    pub fn rewind_to(&mut self, time: Cycles) {
        self.now = time;
    }

    /// Sets whether making the picture takes three cycles in four, as it does on a ZX81 in SLOW.
    pub fn set_slowed(&mut self, slowed: bool) {
        self.slowdown = if slowed { 2 } else { 0 };
    }

    pub fn is_slowed(&self) -> bool {
        self.slowdown > 0
    }

    /// The time at which `count` more frames will have begun.
    pub fn after_frames(&self, count: u16) -> Cycles {
        (self.now / self.frame_length + u64::from(count)) * self.frame_length
    }

    /// The frames that have begun since the last call.
    pub fn take_frames(&mut self) -> u64 {
        let frame = self.now / self.frame_length;
        frame.saturating_sub(std::mem::replace(&mut self.counted_frame, frame))
    }
}
