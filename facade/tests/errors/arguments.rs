use zx2rs::spectrum_basic;

fn main() {
    spectrum_basic!();
    spectrum_basic!(PRINT "HI");
    spectrum_basic!(file = "gone.bas");
    spectrum_basic!("10 CLS", machine = "c64");
    spectrum_basic!("10 CLS", colour = "red");
    spectrum_basic!("10 CLS", file = "broken.bas");
}
