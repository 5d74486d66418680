//! Where the ROMs come from.

use std::path::Path;
use std::{env, fs};

use rustzx_core::host::{
    BufferCursor, Duration, FrameBuffer, FrameBufferSource, Host, HostContext, Stopwatch,
    StubDebugInterface, StubIoExtender,
};
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};
use zx2rs_language::Machine;

pub fn available() -> Vec<(Machine, Vec<u8>)> {
    let mut roms = vec![(Machine::Spectrum48, spectrum())];
    roms.extend(supplied(&["ts2068-0.rom", "ts2068-1.rom"]).map(|image| (Machine::Ts2068, image)));
    roms.extend(supplied(&["zx81.rom"]).map(|image| (Machine::Zx81, image)));
    roms
}

/// These files joined, if `ZX2RS_ROMS` names a folder to find them in.
pub fn supplied(names: &[&str]) -> Option<Vec<u8>> {
    let folder = env::var_os("ZX2RS_ROMS")?;
    let read = |name| {
        let path = Path::new(&folder).join(name);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    Some(names.iter().flat_map(read).collect())
}

/// RustZX gives up its ROM only through a whole emulator.
pub fn spectrum() -> Vec<u8> {
    let settings = RustzxSettings {
        machine: ZXMachine::Sinclair48K,
        emulation_mode: EmulationMode::Max,
        tape_fastload_enabled: false,
        kempston_enabled: false,
        mouse_enabled: false,
        load_default_rom: true,
    };
    let emulator = Emulator::<Absent>::new(settings, Absent).expect("the settings are valid");
    (0..0x4000).map(|address| emulator.peek(address)).collect()
}

/// Every part of a host for an emulator that never runs.
struct Absent;

impl Host for Absent {
    type Context = Self;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Self;
    type EmulationStopwatch = Self;
    type IoExtender = StubIoExtender;
    type DebugInterface = StubDebugInterface;
}

impl HostContext<Self> for Absent {
    fn frame_buffer_context(&self) {}
}

impl FrameBuffer for Absent {
    type Context = ();

    fn new(_: usize, _: usize, _: FrameBufferSource, (): ()) -> Self {
        Self
    }

    fn set_color(&mut self, _: usize, _: usize, _: ZXColor, _: ZXBrightness) {}
}

impl Stopwatch for Absent {
    fn new() -> Self {
        Self
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}
