//! Sinclair BASIC inside Rust.
//!
//! [`spectrum_basic!`] compiles a listing or a tape into a [`Program`]. The rest of this crate is
//! the runtime that it runs on.

#![forbid(unsafe_code)]

pub use zx2rs_runtime::*;

#[doc(hidden)]
pub use zx2rs_macro::expand as __expand;

/// Compiles a BASIC program into an expression of type [`Program`].
///
/// ```no_run
/// use std::process::ExitCode;
/// use zx2rs::spectrum_basic;
///
/// fn main() -> ExitCode {
///     spectrum_basic!(r#"10 PRINT "HI""#).main()
/// }
/// ```
///
/// | Argument | Meaning |
/// |---|---|
/// | A string | The listing itself. |
/// | `file = "game.bas"` | A listing, tape or snapshot, beside `Cargo.toml` or else beside the source file. Editing it builds the crate again. |
/// | `machine = "zx81"` | `48k`, `128k`, `ts2068` or `zx81`. By default the program decides. |
/// | `notation = "bas2tap"` | The tool whose escapes the listing uses. By default the listing decides. |
/// | `tape = "data.tap"` | A tape for the program's LOAD statements to read. |
///
/// A mistake in the BASIC is a compile error that names its line and column. The transpiler's
/// warnings appear under the `deprecated` lint.
#[macro_export]
macro_rules! spectrum_basic {
    ($($arguments:tt)*) => {
        $crate::__expand!($crate $($arguments)*)
    };
}
