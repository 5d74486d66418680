//! PulseAudio, or PipeWire in its place. The library is loaded at run time, so that neither
//! building nor running needs it.

#![allow(unsafe_code)]

use super::Output;
use crate::host::SAMPLE_RATE;
use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

const PLAYBACK: c_int = 1;
const SIGNED_16_BITS: c_int = if cfg!(target_endian = "little") { 3 } else { 4 };
const SERVER_DECIDES: u32 = u32::MAX;

#[repr(C)]
struct SampleSpec {
    format: c_int,
    rate: u32,
    channels: u8,
}

/// In bytes.
#[repr(C)]
struct Buffering {
    most: u32,
    target: u32,
    before_starting: u32,
    least_request: u32,
    fragment: u32,
}

type New = unsafe extern "C" fn(
    server: *const c_char,
    application: *const c_char,
    direction: c_int,
    device: *const c_char,
    stream: *const c_char,
    spec: *const SampleSpec,
    channel_map: *const c_void,
    buffering: *const Buffering,
    error: *mut c_int,
) -> *mut c_void;

pub struct Pulse {
    stream: *mut c_void,
    write: unsafe extern "C" fn(*mut c_void, *const i16, usize, *mut c_int) -> c_int,
    drain: unsafe extern "C" fn(*mut c_void, *mut c_int) -> c_int,
    free: unsafe extern "C" fn(*mut c_void),
    _library: Library,
}

impl Pulse {
    pub fn open(name: &str) -> Option<Self> {
        let name = CString::new(format!("{name} (zx2rs)")).ok()?;
        let spec = SampleSpec { format: SIGNED_16_BITS, rate: SAMPLE_RATE, channels: 1 };
        let bytes = |milliseconds| SAMPLE_RATE * milliseconds / 1000 * 2;
        let buffering = Buffering {
            most: SERVER_DECIDES,
            target: bytes(120),
            before_starting: bytes(60),
            least_request: bytes(10),
            fragment: SERVER_DECIDES,
        };
        // SAFETY: the types are those of <pulse/simple.h>, the functions are kept with their
        // library, and every pointer is null where that is allowed or else outlives the call.
        unsafe {
            let library = Library::new("libpulse-simple.so.0").ok()?;
            let new: New = *library.get(c"pa_simple_new").ok()?;
            let write = *library.get(c"pa_simple_write").ok()?;
            let drain = *library.get(c"pa_simple_drain").ok()?;
            let free = *library.get(c"pa_simple_free").ok()?;
            let name = name.as_ptr();
            let stream =
                new(null(), name, PLAYBACK, null(), name, &spec, null(), &buffering, null_mut());
            (!stream.is_null()).then(|| Self { stream, write, drain, free, _library: library })
        }
    }
}

impl Output for Pulse {
    fn write(&mut self, samples: &[i16]) -> Option<()> {
        // SAFETY: the stream is open, and the length is that of the samples in bytes.
        let status = unsafe {
            (self.write)(self.stream, samples.as_ptr(), size_of_val(samples), null_mut())
        };
        (status >= 0).then_some(())
    }

    fn drain(&mut self) {
        // SAFETY: the stream is open.
        unsafe { (self.drain)(self.stream, null_mut()) };
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and is not used again.
        unsafe { (self.free)(self.stream) };
    }
}
