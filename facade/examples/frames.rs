//! Drives a listing from a loop of our own: `cargo run --example frames`.

use zx2rs::{Program, spectrum_basic};

static BAT: Program = spectrum_basic! {
    10 LET x=10
    20 PRINT AT 0,x;" === "
    30 LET x=x+(INKEY$="8")-(INKEY$="5")
    40 IF x<20 THEN GO TO 20
    50 BEEP .1,12
};

fn main() {
    let mut frames = BAT.headless().frames();
    for number in 0.. {
        let frame = frames.advance(if number < 10 { "5" } else { "8" });
        let ink = frame.pixels.iter().filter(|&&pixel| pixel == [0, 0, 0]).count();
        let is_sounding = frame.sound.iter().any(|&sample| sample.unsigned_abs() > 1000);
        let row = frame.text.lines().next().unwrap_or_default();
        println!(
            "{number:3} |{row:32}| {ink} black pixels{}",
            if is_sounding { ", beep" } else { "" }
        );
        if let Some(ending) = &frame.ending {
            return println!("{ending}");
        }
    }
}
