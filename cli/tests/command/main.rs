//! The `zx2rs` command, used as a person would use it.

mod files;
mod folder;
mod projects;
mod running;
mod snapshots;
