//! The text on the desktop's clipboard.

#[cfg(any(windows, target_os = "macos"))]
pub fn text() -> Option<String> {
    arboard::Clipboard::new().ok()?.get_text().ok()
}

/// Asks through Xlib, which the window has loaded already. The clipboard crates bring a second,
/// much larger X client with them.
#[cfg(not(any(windows, target_os = "macos")))]
#[allow(unsafe_code)]
pub fn text() -> Option<String> {
    use std::ffi::CStr;
    use std::time::Duration;
    use std::{mem, ptr, slice, thread};
    use x11_dl::xlib::{self, Xlib};

    /// In units of four bytes.
    const LONGEST: std::ffi::c_long = 1 << 14;
    const TRIES: u32 = 100;

    let x = Xlib::open().ok()?;
    // SAFETY: the display is checked and is used only until it is closed, each pointer passed is
    // to a live local, and the property's data is read within its stated length before it is freed.
    unsafe {
        let display = (x.XOpenDisplay)(ptr::null());
        if display.is_null() {
            return None;
        }
        let atom = |name: &CStr| (x.XInternAtom)(display, name.as_ptr(), xlib::False);
        let (clipboard, utf8) = (atom(c"CLIPBOARD"), atom(c"UTF8_STRING"));
        let root = (x.XDefaultRootWindow)(display);
        let window = (x.XCreateSimpleWindow)(display, root, 0, 0, 1, 1, 0, 0, 0);
        (x.XConvertSelection)(display, clipboard, utf8, clipboard, window, xlib::CurrentTime);

        let mut event = mem::zeroed();
        for _ in 0..TRIES {
            if (x.XCheckTypedWindowEvent)(display, window, xlib::SelectionNotify, &mut event) != 0 {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }

        let (mut kind, mut bits, mut length, mut rest, mut data) = (0, 0, 0, 0, ptr::null_mut());
        (x.XGetWindowProperty)(
            display,
            window,
            clipboard,
            0,
            LONGEST,
            xlib::False,
            utf8,
            &mut kind,
            &mut bits,
            &mut length,
            &mut rest,
            &mut data,
        );
        let mut text = None;
        if !data.is_null() {
            text =
                Some(String::from_utf8_lossy(slice::from_raw_parts(data, length as usize)).into());
            (x.XFree)(data.cast());
        }
        (x.XCloseDisplay)(display);
        text
    }
}
