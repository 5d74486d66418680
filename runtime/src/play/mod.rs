//! The 128K's PLAY.

use crate::value::Text;
use crate::zx::Zx;
use zx2rs_language::Halt;

impl Zx {
    /// PLAY, with a string for each channel.
    pub fn play(&self, _channels: &[Text]) -> Result<(), Halt> {
        Err(self.unsupported("PLAY is not supported"))
    }
}
