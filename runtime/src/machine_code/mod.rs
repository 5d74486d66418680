//! USR.

use crate::zx::Zx;
use zx2rs_language::Halt;

/// Runs the code at `address`, and gives BC.
pub(crate) fn call(zx: &Zx, address: u16) -> Result<u16, Halt> {
    Err(zx.unsupported(&format!("USR {address} needs machine code, which is not supported")))
}
