//! The computer's loudspeaker, fed from a thread of its own. With no device it is silent.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod pulse;

use crate::host::SAMPLE_RATE;
use crate::host::live::Loudspeaker;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// A device that is behind by this many samples catches up by leaving out silence.
const LATE: usize = SAMPLE_RATE as usize / 8;
/// And by this many, by leaving out anything.
const HOPELESS: usize = 3 * SAMPLE_RATE as usize;
/// How long the last sound may hold up the end of the run.
const LONGEST_FAREWELL: Duration = Duration::from_secs(1);

/// An open sound device, which takes one channel at [`SAMPLE_RATE`].
trait Output {
    /// Waits until the device has room for the samples. Gives `None` if the device has gone.
    fn write(&mut self, samples: &[i16]) -> Option<()>;

    /// Waits until all has been played.
    fn drain(&mut self);
}

pub struct Speaker {
    batches: Option<Sender<Vec<i16>>>,
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
    is_sounding: bool,
}

impl Speaker {
    pub fn open(name: String) -> Self {
        let (batches, incoming) = mpsc::channel();
        let (running, ended) = mpsc::channel();
        let _ = thread::Builder::new().name("sound".into()).spawn(move || {
            let _running = running;
            feed(&mut *open_output(&name)?, &incoming)
        });
        Self { batches: Some(batches), ended, is_sounding: false }
    }
}

impl Loudspeaker for Speaker {
    fn play(&mut self, samples: Vec<i16>) {
        self.is_sounding = true;
        if let Some(batches) = &self.batches {
            let _ = batches.send(samples);
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.batches = None;
        if self.is_sounding {
            let _ = self.ended.recv_timeout(LONGEST_FAREWELL);
        }
    }
}

#[cfg(target_os = "linux")]
fn open_output(name: &str) -> Option<Box<dyn Output>> {
    match pulse::Pulse::open(name) {
        Some(pulse) => Some(Box::new(pulse)),
        None => Some(Box::new(alsa::Alsa::open()?)),
    }
}

#[cfg(not(target_os = "linux"))]
fn open_output(_: &str) -> Option<Box<dyn Output>> {
    Some(Box::new(portable::Portable::open()?))
}

fn feed(output: &mut dyn Output, incoming: &Receiver<Vec<i16>>) -> Option<()> {
    let mut backlog = VecDeque::new();
    while let Some(batch) = backlog.pop_front().or_else(|| incoming.recv().ok()) {
        backlog.extend(incoming.try_iter());
        let behind: usize = backlog.iter().map(Vec::len).sum();
        if behind < LATE || behind < HOPELESS && batch.iter().any(|&sample| sample != 0) {
            output.write(&batch)?;
        }
    }
    output.drain();
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Output for Vec<i16> {
        fn write(&mut self, samples: &[i16]) -> Option<()> {
            self.extend(samples);
            Some(())
        }

        fn drain(&mut self) {}
    }

    #[test]
    fn a_late_device_skips_silence_and_keeps_sound() {
        let (batches, incoming) = mpsc::channel();
        for batch in [vec![1], vec![0], vec![2; LATE], vec![0], vec![3]] {
            batches.send(batch).unwrap();
        }
        drop(batches);
        let mut heard = Vec::new();
        feed(&mut heard, &incoming).unwrap();
        heard.dedup();
        assert_eq!(heard, [1, 2, 0, 3]);
    }
}
