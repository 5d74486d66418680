//! A run in a web page.

use crate::host::Session;
use crate::host::live::{Live, Speed};
use crate::host::web::{Browser, Downloads, WebAudio, random_seed};
use crate::program::Program;
use std::process::ExitCode;

impl Program {
    /// Runs the program in the page that `zx2rs build --web` writes around it.
    pub fn main(&self) -> ExitCode {
        let console =
            Live::new(Browser::open(), self.machine(), Speed::ORIGINAL, Some(Box::new(WebAudio)));
        let session = Session {
            seed: Box::new(random_seed),
            store: Box::new(Downloads),
            ..Session::new(Box::new(console))
        };
        Browser::show_last(&*self.execute(Box::new(session), None).view);
        ExitCode::SUCCESS
    }
}
