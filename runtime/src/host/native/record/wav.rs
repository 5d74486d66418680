//! The run's sound as a WAV file, from the first sound to the last.

use super::Stream;
use crate::disk::Output;
use crate::host::{Cycles, Recorder, SAMPLE_RATE, Sound, Synthesizer, View};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::fs::File;
use std::io::{self, BufWriter};
use zx2rs_language::Machine;

/// At full speed an endless program would fill a disk within minutes.
const MOST_SAMPLES: u64 = 3 * 3600 * SAMPLE_RATE as u64;

pub struct Wav {
    stream: Stream<WavWriter<BufWriter<File>>>,
    synthesizer: Synthesizer,
    /// The samples of silence that are written if another sound follows.
    gap: u64,
}

impl Wav {
    pub fn create(output: &Output, machine: Machine) -> io::Result<Self> {
        let format = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let stream =
            Stream::create(output, |file| WavWriter::new(file, format).map_err(io::Error::other))?;
        Ok(Self { stream, synthesizer: Synthesizer::new(machine, 1.0), gap: 0 })
    }
}

impl Recorder for Wav {
    fn observe(&mut self, view: &dyn View, until: Cycles) -> Cycles {
        let mut is_full = false;
        self.stream.write(|writer| {
            self.gap += self.synthesizer.skip_silence(until);
            for sample in self.synthesizer.samples(until) {
                if sample == 0 {
                    self.gap += 1;
                    continue;
                }
                let gap = if writer.len() == 0 { 0 } else { self.gap };
                self.gap = 0;
                is_full = u64::from(writer.len()) + gap >= MOST_SAMPLES;
                if is_full {
                    break;
                }
                let mut samples = (0..gap).map(|_| 0).chain([sample]);
                samples
                    .try_for_each(|sample| writer.write_sample(sample))
                    .map_err(io::Error::other)?;
            }
            Ok(())
        });
        if is_full {
            self.stream.cut_short("three hours of sound");
        }
        if self.stream.is_open() { until + view.machine().hertz() } else { Cycles::MAX }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::Still;
    use crate::host::native::record::output_at;

    #[test]
    fn silence_is_kept_only_between_sounds() {
        const SECOND: Cycles = Machine::Spectrum48.hertz();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut wav = Box::new(Wav::create(&output_at(file.path()), Machine::Spectrum48).unwrap());
        for start in [5 * SECOND, 8 * SECOND] {
            wav.observe(&Still::at(0), start);
            wav.sound(start, Sound::Tone { half_period: 6686.0, length: SECOND });
            wav.observe(&Still::at(0), start + 2 * SECOND);
        }
        wav.observe(&Still::at(0), 100_000 * SECOND);
        wav.finish(&Still::at(0)).unwrap();
        let length = hound::WavReader::open(file.path()).unwrap().len();
        assert!(length.abs_diff(4 * SAMPLE_RATE) <= 2, "{length}");
    }
}
