//! The run's sound as a WAV file, silences included.

use super::Stream;
use crate::host::{Cycles, Recorder, SAMPLE_RATE, Sound, Synthesizer, View};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use zx2rs_language::Machine;

/// At full speed an endless program would fill a disk within minutes.
const LONGEST_SECONDS: u64 = 3 * 3600;

pub struct Wav {
    stream: Stream<WavWriter<BufWriter<File>>>,
    synthesizer: Synthesizer,
}

impl Wav {
    pub fn create(path: &Path, machine: Machine) -> io::Result<Self> {
        let format = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let stream =
            Stream::create(path, |file| WavWriter::new(file, format).map_err(io::Error::other))?;
        Ok(Self { stream, synthesizer: Synthesizer::new(machine, 1.0) })
    }
}

impl Recorder for Wav {
    fn observe(&mut self, view: &dyn View, until: Cycles) -> Cycles {
        let second = view.machine().hertz();
        let longest = LONGEST_SECONDS * second;
        self.stream.write(|writer| {
            let mut samples = self.synthesizer.samples(until.min(longest));
            samples.try_for_each(|sample| writer.write_sample(sample)).map_err(io::Error::other)?;
            if until > longest {
                return Err(io::Error::other("it holds only the first three hours of the run"));
            }
            Ok(())
        });
        if self.stream.is_open() { until + second } else { Cycles::MAX }
    }

    fn sound(&mut self, at: Cycles, sound: Sound) {
        if self.stream.is_open() {
            self.synthesizer.push(at, sound);
        }
    }

    fn finish(self: Box<Self>, _: &dyn View) -> io::Result<()> {
        self.stream.close(|writer| writer.finalize().map_err(io::Error::other))
    }
}
