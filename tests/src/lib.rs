//! What the tests share.

pub mod calculator;
