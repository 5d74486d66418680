//! Calls a subroutine from Rust, and then from a FOR loop: `cargo run --release --example subroutine`.

use std::time::Instant;
use zx2rs::{Ending, Program, spectrum_basic};

static STATISTICS: Program = spectrum_basic! {
    100 LET sum=0: LET squares=0: RETURN
    200 LET sum=sum+x: LET squares=squares+x*x: RETURN
    300 FOR x=1 TO 100000: GO SUB 200: NEXT x: RETURN
    400 DEF FN d(n)=SQR (squares/n-sum*sum/n/n)
};

fn main() -> Result<(), Ending> {
    let mut basic = STATISTICS.headless().load();
    basic.gosub(100)?;
    let start = Instant::now();
    for x in 1..=100_000 {
        basic.set("x", x)?;
        basic.gosub(200)?;
    }
    let from_rust = start.elapsed();
    println!("The standard deviation is {}", basic.number("FN d(100000)")?);

    let start = Instant::now();
    basic.gosub(300)?;
    println!(
        "The calls took {:.1} times as long as a FOR loop",
        from_rust.div_duration_f64(start.elapsed())
    );
    Ok(())
}
