//! From text to the bytes that the ROM would hold.

use crate::support::*;

#[test]
fn a_line_is_stored_as_the_rom_stores_it() {
    let image = spectrum_image("10 LET a1 = .5: PRINT BIN 11;\" \": REM  x ");
    let expected = b"\xF1a1=.5\x0E\x7F\x7F\xFF\xFF\xFF:\xF5\xC411\x0E\0\0\x03\0\0;\" \":\xEA x \r";
    assert_eq!(image.lines[0].bytes, expected);
}

#[test]
fn a_parameter_has_room_with_the_roms_leftovers_in_it() {
    let image = spectrum_image("10 DEF FN f(x,a$)=x*x+x");
    assert_eq!(image.lines[0].bytes, b"\xCEf(x\x0Ea$)=x,a$\x0E=x*x$)=x*x+x\r");
}

#[test]
fn the_zx81_has_its_own_codes() {
    let image = zx81_image("10 PRINT \"A\"\"\";2**1");
    let expected =
        [245, 11, 38, 192, 11, 25, 30, 126, 130, 0, 0, 0, 0, 216, 29, 126, 129, 0, 0, 0, 0, 118];
    assert_eq!(image.lines[0].bytes, expected);
}

#[test]
fn any_case_and_spelling() {
    check(
        "10 randomise: GoSub 1: go  to 2: deffn f(x)=x: Print inkey $;a < > b: open#4,\"s\"",
        "10 RANDOMIZE : GO SUB 1: GO TO 2: DEF FN f(x)=x: PRINT INKEY$;a<>b: OPEN #4,\"s\"",
    );
}

#[test]
fn missing_spaces() {
    check(
        "10FORI=1TO3STEP2:LETTOTAL=I:LETN=INTRND\n20IFIANDTOTALTHENPRINTATN,I;TABI;CHR$65\n30IFN>BINTHENGOTO10",
        "10 FOR I=1 TO 3 STEP 2: LET TOTAL=I: LET N=INT RND\n\
         20 IF I AND TOTAL THEN PRINT AT N,I;TAB I;CHR$ 65\n30 IF N>BIN THEN GO TO 10",
    );
    check(
        "10fori=1to3:letcost=cosi:printcost:nexti",
        "10 FOR i=1 TO 3: LET cost=COS i: PRINT cost: NEXT i",
    );
    check(
        "10 POKE16384,PEEK16385: IF a=1 THENGOTO10",
        "10 POKE 16384,PEEK 16385: IF a=1 THEN GO TO 10",
    );
}

#[test]
fn splitting_a_word_in_a_spaced_listing_is_a_guess() {
    check_warned(
        "10 LET X=1: PRINT SINX",
        "10 LET X=1: PRINT SIN X",
        &["1: `SINX` is read as `SIN X`"],
    );
    check("10 LET t=1: PRINT cost", "10 LET t=1: PRINT cost");
}

#[test]
fn variables_named_like_keywords() {
    let image = spectrum_image(
        "10 LET ink=2: LET to=ink: LET time to go=to: LET pi=PI\n20 INK ink: FOR i=pi TO to",
    );
    assert_eq!(
        image.lines[0].bytes,
        b"\xF1ink=2\x0E\0\0\x02\0\0:\xF1to=ink:\xF1timetogo=to:\xF1pi=\xA7\r"
    );
    assert_eq!(image.lines[1].bytes, b"\xD9ink:\xEBi=pi\xCCto\r");
}

#[test]
fn a_word_that_is_both_is_a_function_before_an_operand() {
    let image = spectrum_image("10 let len=len a$: print len-len(a$)");
    assert_eq!(image.lines[0].bytes, b"\xF1len=\xB1a$:\xF5len-\xB1(a$)\r");
}

#[test]
fn what_input_prints_is_not_a_variable() {
    let image = spectrum_image("10 INPUT AT PI,PI;INK RND;a: LET b=PI");
    assert_eq!(image.lines[0].bytes, b"\xEE\xAC\xA7,\xA7;\xD9\xA5;a:\xF1b=\xA7\r");
}

#[test]
fn another_basics_operator_is_not_swallowed_in_silence() {
    let warning = "1: Sinclair BASIC has no MOD, so this is part of a variable's name";
    assert_eq!(read("10 PRINT a MOD 2").warnings, [warning]);
}
