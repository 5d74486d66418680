//! A gamepad, as the arrows and fire. It may be plugged in at any time.

use crate::host::live::{Button, Device, Event};
use crate::host::{Flash, Key, View};
use std::time::Duration;

/// How far a stick must lean, out of 1.
const LEAN: f32 = 0.5;
const KEYS: [Key; 6] = [Key::Left, Key::Right, Key::Up, Key::Down, Key::Fire, Key::Enter];
/// Clear of any keyboard's.
const FIRST_BUTTON: u32 = 1 << 24;

/// Whether each of `KEYS` is down.
type Controls = [bool; KEYS.len()];

/// Adds a gamepad's events to those of a device.
pub struct WithGamepad<D> {
    device: D,
    gamepad: Gamepad,
    held: Controls,
}

impl<D> WithGamepad<D> {
    pub fn new(device: D) -> Self {
        Self { device, gamepad: Gamepad::open(), held: Controls::default() }
    }
}

impl<D: Device> Device for WithGamepad<D> {
    fn clock(&self) -> Duration {
        self.device.clock()
    }

    fn show(&mut self, view: &dyn View, flash: Flash, caption: &str) {
        self.device.show(view, flash, caption);
    }

    fn wait(&mut self, timeout: Duration) -> Vec<Event> {
        let mut events = self.device.wait(timeout);
        while let Some(now) = self.gamepad.next_change() {
            let before = std::mem::replace(&mut self.held, now);
            for index in (0..KEYS.len()).filter(|&index| now[index] != before[index]) {
                let button = Button(FIRST_BUTTON + index as u32);
                events.push(if now[index] {
                    Event::Press(button, KEYS[index])
                } else {
                    Event::Release(button)
                });
            }
        }
        events
    }

    fn screenshot(&mut self, view: &dyn View) -> Option<String> {
        self.device.screenshot(view)
    }

    fn notify(&mut self, message: &str) {
        self.device.notify(message);
    }
}

cfg_select! {
    any(windows, target_os = "macos") => {
        struct Gamepad(Option<gilrs::Gilrs>);

        impl Gamepad {
            fn open() -> Self {
                Self(gilrs::Gilrs::new().ok())
            }

            fn next_change(&mut self) -> Option<Controls> {
                use gilrs::{Axis, Button::*};

                let gamepads = self.0.as_mut()?;
                let id = gamepads.next_event()?.id;
                let Some(gamepad) = gamepads.connected_gamepad(id) else { return Some(Controls::default()) };
                let [x, y] = [Axis::LeftStickX, Axis::LeftStickY].map(|axis| gamepad.value(axis));
                let is_down = |button| gamepad.is_pressed(button);
                Some([
                    x < -LEAN || is_down(DPadLeft),
                    x > LEAN || is_down(DPadRight),
                    y > LEAN || is_down(DPadUp),
                    y < -LEAN || is_down(DPadDown),
                    [South, East, North, West].into_iter().any(is_down),
                    is_down(Start),
                ])
            }
        }
    }
    _ => {
        use std::io::Read;
        use std::sync::mpsc::{self, Receiver, SendError, Sender};
        use std::{env, fs, thread};

        const RETRY_INTERVAL: Duration = Duration::from_secs(2);
        /// The kinds of event, and the flag on those that only give the state at opening.
        const BUTTON: u8 = 1;
        const AXIS: u8 = 2;
        const INITIAL: u8 = 0x80;
        /// The left stick, and where most drivers put the direction pad.
        const AXES: [[usize; 2]; 2] = [[0, 1], [6, 7]];
        const START_BUTTONS: [usize; 2] = [7, 9];

        /// Linux's joystick device, which is read on a thread because that blocks.
        struct Gamepad(Receiver<Controls>);

        impl Gamepad {
            fn open() -> Self {
                let (sender, changes) = mpsc::channel();
                let path = env::var_os("ZX2RS_GAMEPAD").unwrap_or_else(|| "/dev/input/js0".into());
                _ = thread::Builder::new().spawn(move || {
                    while fs::File::open(&path).map_or(Ok(()), |file| follow(file, &sender)).is_ok()
                        && sender.send(Controls::default()).is_ok()
                    {
                        thread::sleep(RETRY_INTERVAL);
                    }
                });
                Self(changes)
            }

            fn next_change(&mut self) -> Option<Controls> {
                self.0.try_recv().ok()
            }
        }

        /// Each event is a time, a value, a kind and a number.
        fn follow(mut device: impl Read, sender: &Sender<Controls>) -> Result<(), SendError<Controls>> {
            let (mut axes, mut buttons, mut event) = ([0.0; 256], [false; 256], [0; 8]);
            while device.read_exact(&mut event).is_ok() {
                let [_, _, _, _, low, high, kind, number] = event;
                let (value, number) = (i16::from_ne_bytes([low, high]), usize::from(number));
                match kind {
                    // A trigger rests at the end of its range, and must not count as leaning.
                    INITIAL.. => continue,
                    AXIS => axes[number] = f32::from(value) / f32::from(i16::MAX),
                    BUTTON => buttons[number] = value != 0,
                    _ => {}
                }
                let leans = |axis: usize, sign: f32| AXES.iter().any(|pair| axes[pair[axis]] * sign > LEAN);
                let starts = START_BUTTONS.iter().any(|&button| buttons[button]);
                sender.send([leans(0, -1.0), leans(0, 1.0), leans(1, -1.0), leans(1, 1.0), buttons[..4].contains(&true), starts])?;
            }
            Ok(())
        }
    }
}
