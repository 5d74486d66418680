//! Prints the mean T-states that each ROM takes over numbers, as a Markdown table.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use zx2rs_language::number::Number;
use zx2rs_reference::calculator::Operation::{self, *};
use zx2rs_reference::calculator::{Bytes, Calculator};

const SAMPLES: u64 = 300;

/// A kind of operand, and the range that its values are drawn from.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Whole(i32, i32),
    Float(f64, f64),
}

use Kind::{Float, Whole};

const WHOLE: Kind = Whole(1, 200);
const FLOAT: Kind = Float(0.0, 100.0);

fn main() {
    let mut table = Table::new();
    for operation in [Add, Subtract, Multiply, Divide, Equals, Differs, Below, AtMost, And, Or] {
        for kinds in [[WHOLE, WHOLE], [FLOAT, WHOLE], [FLOAT, FLOAT]] {
            table.operation(operation, &kinds);
        }
    }
    table.operation(Multiply, &[Whole(300, 5_000); 2]);
    table.operation(Power, &[WHOLE, Whole(2, 3)]);
    table.operation(Power, &[FLOAT, Float(0.0, 3.0)]);
    for operation in [Negate, Not, Abs, Sgn, Int, Sqr, Ln, Sin, Cos, Tan, Atn] {
        table.operation(operation, &[WHOLE]);
        table.operation(operation, &[FLOAT]);
    }
    for operation in [Sin, Cos, Atn, Asn, Acs] {
        table.operation(operation, &[Float(-1.0, 1.0)]);
    }
    table.operation(Int, &[Float(-100.0, 0.0)]);
    table.operation(Exp, &[Float(-5.0, 5.0)]);
    table.row("RND", |rom, random| rom.random(random.random()).is_ok());
    for kind in [WHOLE, FLOAT] {
        table.row(&format!("Round {kind:?}"), |rom, random| {
            rom.round(kind.draw(rom, random)).is_ok()
        });
        table.row(&format!("Test a loop's limit {kind:?}"), |rom, random| {
            let [value, limit, step] = [kind; 3].map(|kind| kind.draw(rom, random));
            rom.passes_limit(value, limit, step).is_ok()
        });
    }
    let wholes = (0..9).map(|power| Whole(10_i32.pow(power), 10_i32.pow(power + 1) - 1));
    let floats = [1e-10, 0.01, 1.0, 10.0, 1e3, 1e6, 1e12, 1e30].map(|top| Float(top / 10.0, top));
    for kind in [Whole(0, 0)].into_iter().chain(wholes).chain(floats) {
        table.row(&format!("Print {kind:?}"), |rom, random| {
            rom.print(kind.draw(rom, random)).is_ok()
        });
    }
    let whole_shapes = ["#", "##", "###", "####", "#####", "######", "########"];
    let other_shapes = [".#", ".##", "#.#", "#.##", "#.####", "#.#######", "#E3", "#E9", "#E-9"];
    for shape in whole_shapes.into_iter().chain(other_shapes) {
        table.row(&format!("Read {shape}"), |rom, random| {
            let fill = |mark| if mark == '#' { random.random_range('1'..='9') } else { mark };
            rom.read(&shape.chars().map(fill).collect::<String>()).is_ok()
        });
    }
}

impl Kind {
    fn draw(self, rom: &Calculator, random: &mut StdRng) -> Bytes {
        let number = match self {
            Whole(lowest, highest) => Number::whole(random.random_range(lowest..=highest)),
            Float(lowest, highest) => Number::from(random.random_range(lowest..highest)),
        };
        number.to_bytes_on(rom.machine())
    }
}

struct Table {
    roms: Vec<Calculator>,
}

impl Table {
    fn new() -> Self {
        let roms = Calculator::available();
        let names: Vec<_> = roms.iter().map(|rom| rom.machine().id()).collect();
        println!("| Work | {} |\n|---|{}", names.join(" | "), "---|".repeat(names.len()));
        Self { roms }
    }

    fn operation(&mut self, operation: Operation, kinds: &[Kind]) {
        self.row(&format!("{operation:?} {kinds:?}"), |rom, random| {
            let operands: Vec<_> = kinds.iter().map(|kind| kind.draw(rom, random)).collect();
            rom.apply(operation, &operands).is_ok()
        });
    }

    fn row(&mut self, name: &str, succeeds: impl Fn(&mut Calculator, &mut StdRng) -> bool) {
        print!("| {name} |");
        for rom in &mut self.roms {
            let mut random = StdRng::seed_from_u64(1982);
            let mut total = 0;
            for _ in 0..SAMPLES {
                assert!(succeeds(rom, &mut random), "{name} gave a report");
                total += rom.cycles();
            }
            print!(" {} |", total / SAMPLES);
        }
        println!();
    }
}
