//! A run that a person watches: pace, keys and sound, on any device.

mod audio;
mod device;
mod keyboard;
mod pace;
mod stopped;
#[cfg(test)]
mod tests;

pub use device::{Button, Device, Event, Loudspeaker};
pub use pace::Speed;

use super::{
    AfterReport, Console, Cycles, Edit, Explanation, Flash, Key, Keys, Offer, Sound, Synthesizer,
    View, Waited,
};
use audio::Audio;
use keyboard::Keyboard;
use pace::Pace;
use std::time::Duration;
use zx2rs_language::{Halt, Machine, Report};

/// How often the keys are read and the picture is drawn.
const FRAME: Duration = Duration::from_millis(20);
/// How far ahead sound is sent to the loudspeaker when it is known, as in a long BEEP.
const SOUND_LEAD: Duration = Duration::from_millis(120);
/// At full speed, the machine frames between looks at the wall clock.
const FULL_SPEED_STRIDE: u64 = 64;
const CAPTION_TIME: Duration = Duration::from_secs(4);
const HELP: &str = "F2 speed  F3 mute  F4 screenshot";

/// A console on a device.
pub struct Live<D> {
    device: D,
    machine: Machine,
    keyboard: Keyboard,
    pace: Pace,
    audio: Option<Audio>,
    full_speed: bool,
    muted: bool,
    closed: bool,
    /// BREAK has cut a wait short, so machine time goes on from wherever the machine has it.
    interrupted: bool,
    /// The machine time up to which the sound is known, because a note lasts until then.
    note_ends: Cycles,
    /// The wall time at the last look.
    wall: Duration,
    next_picture: Duration,
    /// A caption, and the wall time at which it goes.
    passing_caption: Option<(String, Duration)>,
    /// The caption while the program is stopped.
    choices: Option<String>,
}

impl<D: Device> Live<D> {
    pub fn new(
        device: D,
        machine: Machine,
        speed: Speed,
        loudspeaker: Option<Box<dyn Loudspeaker>>,
    ) -> Self {
        let synthesizer = Synthesizer::new(machine, speed.multiple());
        let wall = device.clock();
        Self {
            device,
            machine,
            keyboard: Keyboard::new(machine),
            pace: Pace::new(machine, speed, wall),
            audio: loudspeaker.map(|loudspeaker| Audio::new(synthesizer, loudspeaker)),
            full_speed: speed == Speed::Max,
            muted: false,
            closed: false,
            interrupted: false,
            note_ends: 0,
            wall,
            next_picture: wall,
            passing_caption: None,
            choices: None,
        }
    }

    /// Lets the wall clock run until `take` finds something or machine time `until` is due.
    fn wait<T>(
        &mut self,
        view: &dyn View,
        until: Cycles,
        mut take: impl FnMut(&mut Keyboard, Cycles, Duration) -> Option<T>,
    ) -> Result<Waited<Option<T>>, Halt> {
        self.wall = self.device.clock();
        if std::mem::take(&mut self.interrupted) || self.full_speed {
            self.restart(view.now());
        }
        self.pace.forgive_lag(view.now(), self.wall);
        let mut has_looked = false;
        loop {
            let now = self.pace.due(self.wall).min(until).max(view.now());
            let value = take(&mut self.keyboard, now, self.wall);
            if value.is_some() || has_looked && self.pace.due(self.wall) >= until {
                return Ok(Waited { value, until: now });
            }
            let known = view.now().max(self.note_ends).min(self.pace.due(self.wall + SOUND_LEAD));
            self.play_to(known.max(self.pace.due(self.wall + FRAME).min(until)));
            self.attend(view, self.pace.time_until(until, self.wall).min(FRAME))?;
            has_looked = true;
        }
    }

    /// Keeps the device alive at full speed, in as little time as possible.
    fn glance(&mut self, view: &dyn View) -> Result<(), Halt> {
        self.wall = self.device.clock();
        let attended =
            if self.wall >= self.next_picture { self.attend(view, Duration::ZERO) } else { Ok(()) };
        self.restart(view.now());
        attended
    }

    /// Draws the picture if it is due, and waits up to `timeout` for events.
    fn attend(&mut self, view: &dyn View, timeout: Duration) -> Result<(), Halt> {
        if self.closed {
            return Err(Halt::Closed);
        }
        let deadline = self.wall + timeout;
        if self.wall >= self.next_picture {
            self.draw(view);
        }
        let events = self.device.wait(deadline.saturating_sub(self.device.clock()));
        self.wall = self.device.clock();
        let has_break = events.contains(&Event::Break);
        self.interrupted |= has_break;
        events.into_iter().for_each(|event| self.handle(view, event));
        if self.closed {
            Err(Halt::Closed)
        } else if has_break {
            Err(Report::Break.into())
        } else {
            Ok(())
        }
    }

    fn draw(&mut self, view: &dyn View) {
        self.passing_caption.take_if(|(_, until)| self.wall >= *until);
        let passing = self.passing_caption.as_ref().map(|(caption, _)| caption);
        let caption = passing.or(self.choices.as_ref()).map_or("", String::as_str);
        self.device.show(view, Flash::after(self.machine, self.wall), caption);
        // A little under a frame, so that a wake-up that comes early does not miss its picture.
        self.next_picture = (self.wall + FRAME * 3 / 4).max(self.device.clock() + FRAME / 2);
    }

    fn handle(&mut self, view: &dyn View, event: Event) {
        match event {
            Event::Press(button, key) => self.keyboard.press(button, key, self.wall),
            Event::Release(button) => self.keyboard.release(button),
            Event::ReleaseAll => self.keyboard.release_all(),
            Event::Paste(text) => self.keyboard.paste(&text, self.wall),
            Event::Break => self.keyboard.forget(),
            Event::Close => self.closed = true,
            Event::Help => self.announce(HELP),
            Event::ToggleFullSpeed => {
                self.full_speed = !self.full_speed;
                self.announce(if self.full_speed { "Full speed" } else { "Normal speed" });
            }
            Event::ToggleMute => {
                self.muted = !self.muted;
                self.announce(if self.muted { "Sound off" } else { "Sound on" });
            }
            Event::Screenshot => {
                if let Some(caption) = self.device.screenshot(view) {
                    self.announce(&caption);
                }
            }
        }
    }

    fn announce(&mut self, caption: &str) {
        self.passing_caption = Some((caption.to_owned(), self.wall + CAPTION_TIME));
    }

    fn play_to(&mut self, until: Cycles) {
        match &mut self.audio {
            Some(audio) if self.muted || self.full_speed => audio.skip_to(until),
            Some(audio) => audio.play_to(until),
            None => {}
        }
    }

    /// Makes machine time `now` the present.
    fn restart(&mut self, now: Cycles) {
        self.pace.restart(now, self.wall);
        if let Some(audio) = &mut self.audio {
            audio.skip_to(now);
        }
    }
}

impl<D: Device> Console for Live<D> {
    fn sync(&mut self, view: &dyn View) -> Result<Cycles, Halt> {
        let stride = if self.full_speed {
            self.glance(view)?;
            FULL_SPEED_STRIDE * self.machine.frame_cycles()
        } else {
            self.wait(view, view.now(), |_, _, _| None::<()>)?;
            self.pace.cycles_in(FRAME)
        };
        Ok(view.now().saturating_add(stride))
    }

    fn read_keys(&mut self, view: &dyn View) -> Result<Keys, Halt> {
        Ok(self.keyboard.read(view.now(), self.wall))
    }

    fn held_keys(&mut self) -> Keys {
        self.keyboard.held(self.wall)
    }

    fn has_joystick(&self) -> bool {
        true
    }

    fn take_typed(&mut self) -> Option<char> {
        self.keyboard.take_typed()
    }

    fn pause(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Key>>, Halt> {
        if !self.full_speed {
            return self.wait(view, until, Keyboard::take_key);
        }
        self.glance(view)?;
        Ok(Waited { value: self.keyboard.take_key(until, self.wall), until })
    }

    fn key(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Key>>, Halt> {
        self.wait(view, until, Keyboard::take_key)
    }

    fn edit(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Edit>>, Halt> {
        let waited = self.wait(view, until, |keyboard, _, wall| keyboard.take_edit(wall))?;
        if waited.value == Some(Edit::Enter) {
            self.choices = None;
        }
        Ok(waited)
    }

    fn sound(&mut self, at: Cycles, sound: Sound) {
        if let Sound::Tone { length, .. } = sound {
            self.note_ends = at + length;
        }
        if let Some(audio) = &mut self.audio {
            audio.push(at, sound);
        }
    }

    fn after_report(
        &mut self,
        view: &dyn View,
        offer: Offer,
        until: Cycles,
    ) -> Waited<AfterReport> {
        self.ask_what_next(view, offer, until)
    }

    fn explain(&mut self, explanation: &Explanation) {
        self.announce(&explanation.cause);
        self.device.explain(&explanation.rows);
    }

    fn notify(&mut self, message: &str) {
        self.device.notify(message);
    }
}
