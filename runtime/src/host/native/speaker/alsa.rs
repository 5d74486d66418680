//! ALSA, for a Linux with no sound server. The library is loaded at run time.

#![allow(unsafe_code)]

use super::Output;
use crate::host::SAMPLE_RATE;
use libloading::Library;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr::null_mut;

const PLAYBACK: c_int = 0;
const SIGNED_16_BITS: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 80_000;

type Pcm = *mut c_void;
/// The last argument is a `va_list`.
type ErrorHandler =
    extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetLocalHandler = unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParameters =
    unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;

pub struct Alsa {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    drain: unsafe extern "C" fn(Pcm) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    _library: Library,
}

/// Left to itself, ALSA prints a page to standard error when there is no device.
extern "C" fn say_nothing(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

impl Alsa {
    pub fn open() -> Option<Self> {
        // SAFETY: the types are those of <alsa/pcm.h> and <alsa/error.h>, the functions are kept
        // with their library, and the handle is used only if it was opened.
        unsafe {
            let library = Library::new("libasound.so.2").ok()?;
            let set_handler: SetLocalHandler = *library.get(c"snd_lib_error_set_local").ok()?;
            let open: Open = *library.get(c"snd_pcm_open").ok()?;
            let set_parameters: SetParameters = *library.get(c"snd_pcm_set_params").ok()?;
            let write = *library.get(c"snd_pcm_writei").ok()?;
            let recover = *library.get(c"snd_pcm_recover").ok()?;
            let drain = *library.get(c"snd_pcm_drain").ok()?;
            let close = *library.get(c"snd_pcm_close").ok()?;
            set_handler(say_nothing);
            let mut pcm = null_mut();
            if open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return None;
            }
            let alsa = Self { pcm, write, recover, drain, close, _library: library };
            let status = set_parameters(
                pcm,
                SIGNED_16_BITS,
                INTERLEAVED,
                1,
                SAMPLE_RATE,
                1,
                LATENCY_MICROSECONDS,
            );
            (status >= 0).then_some(alsa)
        }
    }
}

impl Output for Alsa {
    fn write(&mut self, mut samples: &[i16]) -> Option<()> {
        while !samples.is_empty() {
            // SAFETY: the device is open with one channel, so a frame is one sample.
            let written =
                unsafe { (self.write)(self.pcm, samples.as_ptr(), samples.len() as c_ulong) };
            match usize::try_from(written) {
                Ok(count) => samples = samples.get(count..)?,
                // SAFETY: the device is open. It runs dry after every sound, and is restarted here.
                Err(_) if unsafe { (self.recover)(self.pcm, written as c_int, 1) } >= 0 => {}
                Err(_) => return None,
            }
        }
        Some(())
    }

    fn drain(&mut self) {
        // SAFETY: the device is open.
        unsafe { (self.drain)(self.pcm) };
    }
}

impl Drop for Alsa {
    fn drop(&mut self) {
        // SAFETY: the device is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
