//! A run that goes one frame at a time, inside someone else's loop.
//!
//! Generated code blocks, so it runs on a thread of its own, which takes turns with the caller.

use super::{Ending, Headless};
use crate::host::screen::{self, rgb};
use crate::host::{
    Console, Cycles, Edit, Flash, Key, Keys, SAMPLE_RATE, Session, Sound, Synthesizer, View, Waited,
};
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;
use zx2rs_language::{Halt, Machine};

/// As much as a program's main thread has on Linux.
const STACK_SIZE: usize = 8 << 20;

/// A program that waits to be advanced. Dropping it ends the run.
pub struct Frames {
    keys: Sender<Vec<Key>>,
    frames: Receiver<Frame>,
    latest: Frame,
}

/// What the machine showed and played in one television frame: 1/50 of a second, or 1/60 on the TS2068.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// Red, green and blue for each pixel, in 192 rows of `width`.
    pub pixels: Vec<[u8; 3]>,
    /// 256, or 512 in the TS2068's wide mode.
    pub width: usize,
    /// The colour around the pixels.
    pub border: [u8; 3],
    /// The screen as 24 lines without trailing spaces.
    pub text: String,
    /// One channel, at [`Frame::SAMPLE_RATE`].
    pub sound: Vec<i16>,
    /// How the run ended, once it has. The picture then stays as it is.
    pub ending: Option<Ending>,
}

impl Frame {
    /// Samples in a second.
    pub const SAMPLE_RATE: u32 = SAMPLE_RATE;

    fn of(view: &dyn View, now: Cycles) -> Self {
        let time = Duration::from_secs_f64(now as f64 / view.machine().hertz() as f64);
        let picture = view.picture(Flash::after(view.machine(), time));
        Self {
            pixels: picture.pixels.into_iter().map(rgb).collect(),
            width: picture.width,
            border: rgb(view.border()),
            text: screen::text(view),
            ..Self::default()
        }
    }
}

impl Headless {
    /// Starts the program, to be run by [`Frames::advance`]. Keys come from there, and not from this.
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn frames(self) -> Frames {
        let ((keys, key_receiver), (frame_sender, frames)) = (channel(), channel());
        let play = move || {
            let (program, rom, last_frame) = (self.program, self.rom.clone(), frame_sender.clone());
            let mut stepper = Stepper::new(program.machine(), key_receiver, frame_sender);
            if stepper.start_frame().is_ok() {
                let session =
                    Session { console: Box::new(stepper), script: None, ..self.into_session().0 };
                let finished = program.execute(Box::new(session), rom.as_deref());
                let frame = Frame::of(&*finished.view, finished.view.now());
                _ = last_frame
                    .send(Frame { ending: Some(Ending::from_end(finished.end)), ..frame });
            }
        };
        thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn(play)
            .expect("a thread for the program");
        Frames { keys, frames, latest: Frame::default() }
    }
}

impl Frames {
    /// Runs for one frame with the keys for these characters held down, and takes no more wall time than that needs.
    ///
    /// `\n` is ENTER, and `←`, `→`, `↑`, `↓` and `⌫` are the cursor keys and DELETE. A key that was
    /// not down in the last frame counts as typed, for an INPUT or a PAUSE that comes while it is down.
    pub fn advance(&mut self, keys: &str) -> &Frame {
        let key = |character| match character {
            '←' => Some(Key::Left),
            '→' => Some(Key::Right),
            '↑' => Some(Key::Up),
            '↓' => Some(Key::Down),
            '⌫' => Some(Key::Backspace),
            _ => Key::typing(character),
        };
        _ = self.keys.send(keys.chars().filter_map(key).collect());
        match self.frames.recv() {
            Ok(frame) => self.latest = frame,
            Err(_) => self.latest.sound.fill(0),
        }
        &self.latest
    }
}

/// The console on the program's thread.
struct Stepper {
    machine: Machine,
    keys: Receiver<Vec<Key>>,
    frames: Sender<Frame>,
    synthesizer: Synthesizer,
    frame_ends: Cycles,
    held: Vec<Key>,
    typed: VecDeque<Key>,
}

impl Stepper {
    fn new(machine: Machine, keys: Receiver<Vec<Key>>, frames: Sender<Frame>) -> Self {
        let synthesizer = Synthesizer::new(machine, 1.0);
        Self {
            machine,
            keys,
            frames,
            synthesizer,
            frame_ends: 0,
            held: Vec::new(),
            typed: VecDeque::new(),
        }
    }

    fn start_frame(&mut self) -> Result<(), Halt> {
        let held = self.keys.recv().or(Err(Halt::Closed))?;
        self.typed.retain(|key| held.contains(key));
        self.typed.extend(held.iter().filter(|key| !self.held.contains(key)));
        (self.held, self.frame_ends) = (held, self.frame_ends + self.machine.frame_cycles());
        Ok(())
    }

    fn pass_frame(&mut self, view: &dyn View) -> Result<(), Halt> {
        let sound = self.synthesizer.samples(self.frame_ends).collect();
        _ = self.frames.send(Frame { sound, ..Frame::of(view, self.frame_ends) });
        self.start_frame()
    }
}

impl Console for Stepper {
    fn sync(&mut self, view: &dyn View) -> Result<Cycles, Halt> {
        while self.frame_ends <= view.now() {
            self.pass_frame(view)?;
        }
        Ok(self.frame_ends)
    }

    fn read_keys(&mut self, _: &dyn View) -> Result<Keys, Halt> {
        self.typed.clear();
        Ok(self.held_keys())
    }

    fn held_keys(&mut self) -> Keys {
        self.held.iter().fold(Keys::default(), |all, key| {
            let own = key.alone(self.machine);
            Keys {
                matrix: std::array::from_fn(|row| all.matrix[row] | own.matrix[row]),
                character: own.character,
                joystick: all.joystick | key.joystick(),
            }
        })
    }

    fn has_joystick(&self) -> bool {
        true
    }

    fn take_typed(&mut self) -> Option<char> {
        self.typed.pop_front()?.character()
    }

    fn pause(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Key>>, Halt> {
        while self.typed.is_empty() && self.frame_ends <= until {
            self.pass_frame(view)?;
        }
        let (value, frame_starts) =
            (self.typed.pop_front(), self.frame_ends - self.machine.frame_cycles());
        Ok(Waited { value, until: value.map_or(until, |_| frame_starts.max(view.now())) })
    }

    fn key(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Key>>, Halt> {
        self.pause(view, until)
    }

    fn edit(&mut self, view: &dyn View, until: Cycles) -> Result<Waited<Option<Edit>>, Halt> {
        loop {
            match self.pause(view, until)? {
                Waited { value: Some(key), .. } if key.edit().is_none() => {}
                Waited { value, until } => {
                    return Ok(Waited { value: value.and_then(Key::edit), until });
                }
            }
        }
    }

    fn sound(&mut self, at: Cycles, sound: Sound) {
        self.synthesizer.push(at, sound);
    }

    fn notify(&mut self, _: &str) {}
}
