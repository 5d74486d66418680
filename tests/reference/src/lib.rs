//! What the tests share.

pub mod calculator;
pub mod measure;
pub mod rom;
