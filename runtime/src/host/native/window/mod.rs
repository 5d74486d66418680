//! A window on the desktop.

mod canvas;
mod clipboard;
mod input;

use super::{complain, screenshot};
use crate::host::live::{Device, Event};
use crate::host::{Flash, View};
use canvas::Scene;
use input::Input;
use minifb::{ScaleMode, WindowOptions};
use std::time::{Duration, Instant};
use std::{io, thread};
use zx2rs_language::printable;

const FIRST_SIZE: (usize, usize) = (960, 720);
/// The window is not told when it has been uncovered, so it repaints now and then regardless.
const REPAINT_INTERVAL: Duration = Duration::from_millis(500);

pub struct Window {
    window: minifb::Window,
    input: Input,
    name: String,
    opened: Instant,
    scene: Option<Scene>,
    pixels: Vec<u32>,
    painted: Instant,
    focused: bool,
}

impl Window {
    pub fn open(name: &str) -> io::Result<Self> {
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut window = minifb::Window::new(&printable(name), FIRST_SIZE.0, FIRST_SIZE.1, options)
            .map_err(|error| match error {
                minifb::Error::WindowCreate(cause) => io::Error::other(cause),
                other => io::Error::other(other.to_string()),
            })?;
        window.set_target_fps(0);
        let input = Input::attach(&mut window);
        let now = Instant::now();
        Ok(Self {
            window,
            input,
            name: name.to_owned(),
            opened: now,
            scene: None,
            pixels: Vec::new(),
            painted: now,
            focused: false,
        })
    }
}

impl Device for Window {
    fn clock(&self) -> Duration {
        self.opened.elapsed()
    }

    fn show(&mut self, view: &dyn View, flash: Flash, caption: &str) {
        let (width, height) = self.window.get_size();
        if width == 0 || height == 0 {
            return;
        }
        let (picture, border) = (view.picture(flash), view.border());
        let scene = Scene { width, height, picture, border, caption: caption.to_owned() };
        if self.scene.as_ref() != Some(&scene) {
            scene.paint(&mut self.pixels);
            self.scene = Some(scene);
        } else if self.painted.elapsed() < REPAINT_INTERVAL {
            return;
        }
        // It fails only for a buffer of the wrong size.
        let _ = self.window.update_with_buffer(&self.pixels, width, height);
        self.painted = Instant::now();
    }

    fn wait(&mut self, timeout: Duration) -> Vec<Event> {
        thread::sleep(timeout);
        self.window.update();
        let mut events = self.input.events();
        if std::mem::replace(&mut self.focused, self.window.is_active()) && !self.focused {
            events.push(self.input.lose_focus());
        }
        if !self.window.is_open() {
            events.push(Event::Close);
        }
        events
    }

    fn screenshot(&mut self, view: &dyn View) -> Option<String> {
        Some(screenshot(&self.name, view))
    }

    fn notify(&mut self, message: &str) {
        complain(message);
    }
}
