//! Where the machines differ or surprise, and what the ROM cannot be asked about.
//!
//! The tables also run on whichever real ROMs are available.

use zx2rs_language::Machine::{self, Spectrum48, Spectrum128, Ts2068, Zx81};
use zx2rs_language::number::{self, Number};
use zx2rs_language::{Halt, Report};
use zx2rs_reference::calculator::{Bytes, Calculator, Operation};

const MINUS_65536: Bytes = [0, 0xFF, 0, 0, 0];

fn with_rom(machine: Machine, check: impl FnOnce(&mut Calculator)) {
    if let Some(rom) = Calculator::available().iter_mut().find(|rom| rom.machine() == machine) {
        check(rom);
    }
}

#[test]
fn digits_are_stored_as_each_machine_stores_them() {
    let too_big = Err(Report::NumberTooBig);
    for (machine, digits, expected) in [
        (Spectrum48, "10", Ok([0, 0, 10, 0, 0])),
        (Zx81, "10", Ok([0x84, 0x20, 0, 0, 0])),
        (Spectrum48, ".5", Ok([0x7F, 0x7F, 0xFF, 0xFF, 0xFF])),
        (Spectrum128, ".5", Ok([0x7F, 0x7F, 0xFF, 0xFF, 0xFF])),
        (Zx81, ".5", Ok([0x7F, 0x7F, 0xFF, 0xFF, 0xFF])),
        (Ts2068, ".5", Ok([0x80, 0, 0, 0, 0])),
        (Spectrum48, "0.1", Ok([0x7D, 0x4C, 0xCC, 0xCC, 0xCC])),
        (Ts2068, "0.1", Ok([0x7D, 0x4C, 0xCC, 0xCC, 0xCD])),
        (Spectrum48, "1E-64", too_big),
        (Ts2068, "1E-64", too_big),
        (Zx81, "1E-64", Ok([0; 5])),
        (Zx81, "2E38", too_big),
    ] {
        let ours = number::parse_on(machine, digits.as_bytes()).checked();
        let ours = ours.map(|number| number.to_bytes_on(machine));
        assert_eq!(ours, expected.map_err(Halt::Report), "{digits} on the {machine}");
        with_rom(machine, |rom| assert_eq!(rom.read(digits), expected.map_err(Report::number)));
    }
}

#[test]
fn numbers_are_printed_as_each_machine_prints_them() {
    for (machine, value, expected, strays) in [
        (Spectrum48, 0.5, "0.5", 1),
        (Ts2068, 0.5, "0.5", 0),
        (Zx81, 0.5, "0.5", 0),
        (Spectrum48, -0.000_012_345_678, "-.000012345678", 1),
        (Zx81, -0.000_012_345_678, "-.000012345678", 0),
        (Spectrum48, 1e-6, "1E-6", 1),
        (Zx81, 1e-6, "1E-6", 0),
        (Spectrum48, 123_456_789.0, "1.2345679E+8", 0),
        (Zx81, 123_456_789.0, "123456790", 0),
        (Zx81, -1e12, "-1000000000000", 0),
        (Zx81, 1e13, "1E+13", 0),
    ] {
        machine.scope(|| {
            let number = Number::from(value);
            assert_eq!(number.to_string(), expected, "on the {machine}");
            assert_eq!(usize::from(number::str_leaves_stray(number)), strays, "{value} {machine}");
            with_rom(machine, |rom| {
                let printed = (expected.to_owned(), vec![[0; 5]; strays]);
                assert_eq!(rom.print(number.to_bytes()), Ok(printed));
            });
        });
    }
}

#[test]
fn only_the_zx81_copes_with_minus_65536() {
    for (machine, int, difference, printed) in [
        (Spectrum48, [0x81, 0x80, 0, 0, 0], MINUS_65536, "-1E-38"),
        (Ts2068, [0x81, 0x80, 0, 0, 0], MINUS_65536, "-1E-38"),
        (Zx81, [0x91, 0x80, 0, 0, 0], [0x91, 0x80, 0, 0, 0], "-65536"),
    ] {
        machine.scope(|| {
            let [float, lowest, one] = [-65_536, -65_535, 1].map(Number::whole);
            assert_eq!(float.int().to_bytes(), int, "on the {machine}");
            assert_eq!((lowest - one).to_bytes(), difference, "on the {machine}");
            assert_eq!((lowest - one).to_string(), printed, "on the {machine}");
            with_rom(machine, |rom| {
                let operands = [lowest.to_bytes(), one.to_bytes()];
                assert_eq!(rom.apply(Operation::Int, &[float.to_bytes()]), Ok(int));
                assert_eq!(rom.apply(Operation::Subtract, &operands), Ok(difference));
                assert_eq!(rom.print(difference).unwrap().0, printed);
            });
        });
    }
}

#[test]
fn halves_and_negative_fractions_round_differently_on_the_zx81() {
    for (machine, value, negative, magnitude) in [
        (Spectrum48, -2.5, true, 2),
        (Zx81, -2.5, true, 3),
        (Spectrum48, -0.25, false, 0),
        (Zx81, -0.25, true, 0),
    ] {
        machine.scope(|| {
            let number = Number::from(value);
            assert_eq!(number.rounded(), Ok(-i32::from(magnitude)), "{value} on the {machine}");
            assert_eq!(number.to_u16().is_err(), negative, "{value} on the {machine}");
            with_rom(machine, |rom| {
                assert_eq!(rom.round(number.to_bytes()), Ok(Some((negative, magnitude))));
            });
        });
    }
}

#[test]
fn a_fault_keeps_its_reason() {
    use Halt::{Closed, EndOfScript, OutOfTime, Reset, Transfer, Unsupported};
    let others = [EndOfScript, OutOfTime, Closed, Unsupported, Reset, Transfer];
    for halt in Report::ALL.iter().copied().map(Halt::Report).chain(others) {
        let fault = Number::fault(halt);
        assert_eq!(fault.checked(), Err(halt));
        assert_eq!(fault.is_true(), Err(halt));
        assert_eq!(fault.rounded(), Err(halt));
        assert_eq!(fault.to_u8(), Err(halt));
    }
}

#[test]
fn operators_pass_on_the_leftmost_fault() {
    use Number as N;
    let operators: [fn(N, N) -> N; _] = [
        |x, y| x + y,
        |x, y| x - y,
        |x, y| x * y,
        |x, y| x / y,
        |x, y| number::passes_limit(x, y, N::whole(-1)).map_or_else(N::fault, N::from),
        N::pow,
        N::equals,
        N::differs,
        N::below,
        N::above,
        N::at_most,
        N::at_least,
        N::and,
        N::or,
    ];
    let [first, second] = [Halt::Closed, Report::VariableNotFound.into()].map(N::fault);
    let wholes = [0, 1, -1, 65_535, -65_535, i32::MIN].map(N::whole);
    let sound = [&wholes[..], &[N::PI, -N::PI, N::from_bytes(MINUS_65536)]].concat();
    for operator in operators {
        assert_eq!(operator(first, first), first);
        assert_eq!(operator(first, second), first);
        assert_eq!(operator(second, first), second);
        for &other in &sound {
            assert_eq!(operator(first, other), first, "with {other:?}");
            assert_eq!(operator(other, first), first, "with {other:?}");
        }
    }
    for left in [0, 2, i32::MAX] {
        assert_eq!([left + first, left - first, left * first, left / first], [first; 4]);
    }
}

#[test]
fn functions_pass_on_a_fault() {
    use Number as N;
    let fault = N::fault(Halt::EndOfScript);
    let series = [N::sin, N::cos, N::tan, N::asn, N::acs, N::atn, N::ln, N::exp, N::sqr];
    for function in series.into_iter().chain([N::int, N::sgn, N::abs, |x: N| -x, |x: N| !x]) {
        assert_eq!(function(fault), fault);
    }
}

#[test]
fn an_integer_on_the_left_acts_as_a_number() {
    let floats = [0.1, -1.0 / 3.0, 1e38, 3e-39].map(Number::from);
    let wholes = [0, 1, -7, 300, -65_535, 65_536, i32::MAX];
    for left in wholes {
        let number = Number::whole(left);
        for right in floats.into_iter().chain(wholes.map(Number::whole)) {
            let expected = [number + right, number - right, number * right, number / right];
            assert_eq!([left + right, left - right, left * right, left / right], expected);
        }
    }
}

#[test]
fn conversions_cover_the_edges() {
    const TENTH: Number = number::parse(b"0.1");
    assert_eq!(TENTH.to_bytes(), [0x7D, 0x4C, 0xCC, 0xCC, 0xCC]);
    assert_eq!(Number::from(0.1).to_bytes(), [0x7D, 0x4C, 0xCC, 0xCC, 0xCD]);
    assert_eq!([-0.0, 1e-50].map(Number::from), [Number::default(); 2]);
    for beyond in [f64::NAN, f64::NEG_INFINITY, f64::MAX, 1.8e38] {
        assert_eq!(Number::from(beyond).checked(), Err(Report::NumberTooBig.into()));
    }
    assert_eq!(Number::whole(i32::MIN).to_f64(), f64::from(i32::MIN));
    assert_eq!(Number::from_bytes([0, 0x12, 7, 0, 0x34]), Number::whole(7));
    assert_eq!(Number::from_bytes_on(Zx81, [0x84, 0x20, 0, 0, 0]).as_whole(), Some(10));
    assert_eq!(number::parse_on(Zx81, b"0E99999999999"), Number::default());
    assert_eq!(Number::whole(7).index(), Some(7));
    for other in [Number::whole(-1), Number::from(1.0), Number::fault(Halt::Reset)] {
        assert!(other.index().is_none_or(|index| index > 65_535));
    }
}
