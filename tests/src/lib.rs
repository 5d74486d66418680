//! What the tests share.

pub mod calculator;
pub mod spectrum;
pub mod measure;
