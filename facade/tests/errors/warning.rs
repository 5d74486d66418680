#![deny(deprecated)]

use zx2rs::spectrum_basic;

fn main() {
    let _ = spectrum_basic!("10 PRINT 1\n10 PRINT 2");
}
