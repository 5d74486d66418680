//! For each pass, a listing, its form just after that pass, and the Rust that it comes to.

use super::{PASSES, Subject, lower};
use crate::{Options, analyse, emit, transpile};

fn snapshot(pass: &str, listing: &str) -> String {
    let transpiled = transpile("test.bas", listing.as_bytes(), &Options::new()).unwrap();
    let program = transpiled.first();
    let (plan, is_marked) =
        (analyse::plan(program, analyse::Layout::Closed), emit::markers(program).1);
    let mut form = lower(program);
    let count = PASSES.iter().position(|(name, _)| *name == pass).map_or(0, |index| index + 1);
    PASSES[..count].iter().for_each(|(_, run)| {
        run(Subject { program, plan: &plan, is_marked: &is_marked }, &mut form)
    });
    let rust = transpiled.rust();
    let code = &rust[rust.find("fn start").unwrap()..rust.find("// What LIST").unwrap()];
    format!("{listing}\n\n{}\n{code}", form.show(program))
}

macro_rules! snapshots {
    ($($pass:ident: $listing:literal,)*) => {
        $(#[test]
        fn $pass() {
            insta::assert_snapshot!(snapshot(stringify!($pass), $listing));
        })*

        #[test]
        fn every_pass_has_a_snapshot() {
            assert_eq!([$(stringify!($pass)),*][1..], PASSES.map(|(name, _)| name));
        }
    };
}

snapshots! {
    lowering: "10 INPUT \"n?\";a$(2 TO 3): PRINT (1+b)*c(2);\"x\";\"y\",,",
    folding: "10 LET a=VAL \"100\"+NOT PI: LET b=1/3",
    effects: "10 DEF FN r(n)=RND*n\n20 LET a=FN r(b): LET a$=\"x\"+STR$ a: LET c=USR 0",
    set: "10 GO SUB 40: IF RND THEN LET b=1\n20 IF a=b THEN STOP\n30 CLEAR: PRINT a: STOP\n40 LET a=1: RETURN",
    ranges: "10 LET n=INT (RND*6): FOR i=1 TO n: PRINT 2*i+n: NEXT i\n20 POKE p,0: PRINT n",
    sight: "10 FOR i=0 TO 9: POKE 22528+i,PEEK 23672: NEXT i: POKE 30000,0",
    failure: "10 INPUT a,b: IF a>1 AND b(1)>2 THEN STOP\n20 IF a<b THEN STOP",
    counted: "10 FOR i=1 TO 3: PRINT i: NEXT i\n20 FOR j=1 TO 3: LET j=3: NEXT j",
    plain: "10 LET a=0\n20 LET a=a+1: PRINT a\n30 LET a=a+1: IF a<9 THEN GO TO 20",
    liveness: "10 LET a=1: LET b=2: GO SUB 20: STOP\n20 IF a>0 THEN PRINT b\n30 RETURN",
}
