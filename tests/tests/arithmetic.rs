//! Numbers against the real ROM, on seeded random operands.
//!
//! `ZX2RS_OPERANDS` sets how many each operator gets. The slower routines get a tenth as many.

use std::env;

use zx2rs_language::number::{self, Float, Number};
use zx2rs_language::{Halt, Machine, Report};
use zx2rs_reference::calculator::operands::Operands;
use zx2rs_reference::calculator::{Bytes, Calculator, Operation, Outcome};

fn many() -> usize {
    env::var("ZX2RS_OPERANDS").map_or(2_000, |count| count.parse().expect("ZX2RS_OPERANDS"))
}

fn few() -> usize {
    many().div_ceil(10)
}

fn on_each_rom(count: usize, mut check: impl FnMut(&mut Calculator, &mut Operands)) {
    for mut rom in Calculator::available() {
        let mut operands = Operands::new(rom.machine(), 1982);
        rom.machine().scope(|| (0..count).for_each(|_| check(&mut rom, &mut operands)));
    }
}

fn load(bytes: Bytes) -> Number {
    Number::from_bytes_on(Machine::current(), bytes)
}

fn outcome<T>(result: Result<T, Halt>) -> Outcome<T> {
    result.map_err(|halt| match halt {
        Halt::Report(report) => report.number(),
        other => panic!("arithmetic gave {other:?}"),
    })
}

fn stored(number: Number) -> Outcome<Bytes> {
    outcome(number.checked().map(Number::to_bytes))
}

macro_rules! assert_same {
    ($ours:expr, $roms:expr, $input:expr) => {
        assert_eq!($ours, $roms, "for {:02X?} on the {}", $input, Machine::current())
    };
}

macro_rules! binary {
    ($($name:ident: $count:ident, $operation:ident, $ours:expr;)*) => {$(
        #[test]
        fn $name() {
            on_each_rom($count(), |rom, operands| {
                let pair = operands.pair();
                let ours: fn(Number, Number) -> Number = $ours;
                let ours = ours(load(pair[0]), load(pair[1]));
                assert_same!(stored(ours), rom.apply(Operation::$operation, &pair), pair);
            });
        }
    )*};
}

macro_rules! unary {
    ($($name:ident: $count:ident, $operation:ident, $ours:expr;)*) => {$(
        #[test]
        fn $name() {
            on_each_rom($count(), |rom, operands| {
                let operand = operands.any();
                let ours: fn(Number) -> Number = $ours;
                let roms = rom.apply(Operation::$operation, &[operand]);
                assert_same!(stored(ours(load(operand))), roms, operand);
            });
        }
    )*};
}

binary! {
    add: many, Add, |x, y| x + y;
    subtract: many, Subtract, |x, y| x - y;
    multiply: many, Multiply, |x, y| x * y;
    divide: many, Divide, |x, y| x / y;
    equals: many, Equals, Number::equals;
    differs: many, Differs, Number::differs;
    below: many, Below, Number::below;
    above: many, Above, Number::above;
    at_most: many, AtMost, Number::at_most;
    at_least: many, AtLeast, Number::at_least;
    and: many, And, Number::and;
    or: many, Or, Number::or;
    float_add: many, Add, |x, y| (Float::from(x) + y).into();
    float_subtract: many, Subtract, |x, y| (Float::from(x) - y).into();
    float_multiply: many, Multiply, |x, y| (Float::from(x) * y).into();
    float_equals: many, Equals, |x, y| Float::from(x).equals(y);
    float_below: many, Below, |x, y| Float::from(x).below(y);
    float_at_most: many, AtMost, |x, y| Float::from(x).at_most(y);
    whole_minus_float: many, Subtract, |x, y| x.as_whole().map_or(x - y, |x| *(x - Float::from(y)));
    whole_times_float: many, Multiply, |x, y| x.as_whole().map_or(x * y, |x| *(x * Float::from(y)));
    pow: few, Power, Number::pow;
}

unary! {
    negate: many, Negate, |x| -x;
    not: many, Not, |x| !x;
    int: many, Int, Number::int;
    sgn: many, Sgn, Number::sgn;
    abs: many, Abs, Number::abs;
    sin: few, Sin, Number::sin;
    cos: few, Cos, Number::cos;
    tan: few, Tan, Number::tan;
    asn: few, Asn, Number::asn;
    acs: few, Acs, Number::acs;
    atn: few, Atn, Number::atn;
    ln: few, Ln, Number::ln;
    exp: few, Exp, Number::exp;
    sqr: few, Sqr, Number::sqr;
}

#[test]
fn rounding_to_a_register() {
    on_each_rom(many(), |rom, operands| {
        let operand = operands.any();
        let out_of_range = Report::IntegerOutOfRange.number();
        let register = rom.round(operand).and_then(|register| register.ok_or(out_of_range));
        let signed = register.map(|(minus, size)| i32::from(size) * if minus { -1 } else { 1 });
        let word = register.and_then(|(minus, size)| (!minus).then_some(size).ok_or(out_of_range));
        let byte = word.and_then(|word| u8::try_from(word).or(Err(out_of_range)));
        assert_same!(outcome(load(operand).rounded()), signed, operand);
        assert_same!(outcome(load(operand).to_u16()), word, operand);
        assert_same!(outcome(load(operand).to_u8()), byte, operand);
    });
}

#[test]
fn loop_limits() {
    on_each_rom(many(), |rom, operands| {
        let ([value, limit], step) = (operands.pair(), operands.any());
        let ours = number::passes_limit(load(value), load(limit), load(step));
        assert_same!(outcome(ours), rom.passes_limit(value, limit, step), [value, limit, step]);
    });
}

#[test]
fn reading() {
    on_each_rom(few(), |rom, operands| {
        let digits = operands.digits();
        let ours = number::parse_on(rom.machine(), digits.as_bytes());
        assert_same!(stored(ours), rom.read(&digits), digits);
    });
}

#[test]
fn reading_binary() {
    on_each_rom(few(), |rom, operands| {
        if rom.machine() != Machine::Zx81 {
            let digits = operands.binary_digits();
            let ours = number::parse_binary(digits.as_bytes());
            assert_same!(stored(ours), rom.read_binary(&digits), digits);
        }
    });
}

#[test]
fn printing() {
    on_each_rom(few(), |rom, operands| {
        let operand = operands.any();
        let text = load(operand).to_string();
        let strays = vec![[0; 5]; number::str_leaves_stray(load(operand)).into()];
        assert_same!(Ok((text, strays)), rom.print(operand), operand);
    });
}

#[test]
fn random_numbers() {
    // Stepping by an odd number visits every seed.
    let mut seed = u16::MAX;
    on_each_rom(many().min(0x1_0000), |rom, _| {
        let (next, value) = number::next_random(seed);
        assert_same!(Ok((next, value.to_bytes())), rom.random(seed), seed);
        seed = seed.wrapping_add(40_503);
    });
}
