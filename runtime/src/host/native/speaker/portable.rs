//! The default sound device of Windows, macOS and the rest, through cpal.

use super::Output;
use crate::host::SAMPLE_RATE;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// After running dry, the device waits for this many samples, so that it does not stutter.
const CUSHION: usize = SAMPLE_RATE as usize * 60 / 1000;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A device that takes nothing for this many polls has gone.
const MOST_POLLS: u32 = 400;

type Queue = Arc<Mutex<VecDeque<i16>>>;

pub struct Portable {
    queue: Queue,
    _stream: cpal::Stream,
}

impl Portable {
    pub fn open() -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        let channels = usize::from(config.channels).max(1);
        let step = f64::from(SAMPLE_RATE) / f64::from(config.sample_rate);
        let queue = Queue::default();
        let source = Arc::clone(&queue);
        let (mut playing, mut position) = (false, 0.0);
        let fill = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
            output.fill(0.0);
            let Ok(mut queue) = source.lock() else { return };
            for frame in output.chunks_mut(channels) {
                playing = queue.len() >= if playing { 2 } else { CUSHION };
                if playing {
                    // The device has its own rate, so its samples fall between ours.
                    let level =
                        f64::from(queue[0]) * (1.0 - position) + f64::from(queue[1]) * position;
                    frame.fill(level as f32 / 32_768.0);
                    position += step;
                    let passed = (position as usize).min(queue.len());
                    queue.drain(..passed);
                    position = position.fract();
                }
            }
        };
        let stream = device.build_output_stream(config, fill, |_| {}, None).ok()?;
        stream.play().ok()?;
        Some(Self { queue, _stream: stream })
    }

    fn wait_for_room(&self, most_queued: usize) -> Option<()> {
        for _ in 0..MOST_POLLS {
            if self.queue.lock().ok()?.len() <= most_queued {
                return Some(());
            }
            thread::sleep(POLL_INTERVAL);
        }
        None
    }
}

impl Output for Portable {
    fn write(&mut self, samples: &[i16]) -> Option<()> {
        self.wait_for_room(2 * CUSHION)?;
        self.queue.lock().ok()?.extend(samples);
        Some(())
    }

    fn drain(&mut self) {
        self.write(&[0; 2 * CUSHION]).and_then(|()| self.wait_for_room(CUSHION));
    }
}
