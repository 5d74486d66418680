//! The `spectrum_basic!` macro.
