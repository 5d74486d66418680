use zx2rs::spectrum_basic;

fn main() {
    spectrum_basic!("10 PRINT 1+\n20 PRINT 2\n30 total=3");
    spectrum_basic!(file = "broken.bas");
}
