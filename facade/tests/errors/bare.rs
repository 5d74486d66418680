use zx2rs::spectrum_basic;

fn main() {
    spectrum_basic! {
        10 PRINT "fine"
        20 LET a$=1+2: PRINT a$
    };
    spectrum_basic! { 10 PRINT "a"'b };
}
