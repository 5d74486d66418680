//! Random whole programs: jumps into and out of loops, subroutines that misbehave, strings and errors.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const MAIN_START: u16 = 100;
const SUBROUTINES: [u16; 4] = [1000, 1100, 1200, 1300];
/// In the printer buffer, which no string can grow into.
const SPARE_MEMORY: u16 = 23_300;
const COUNTERS: [char; 3] = ['i', 'j', 'k'];

const PROLOGUE: &str = r#"10 LET f=0: LET a=1: LET b=2: LET c=-3: LET x=.5: LET total=0: LET i=1: LET j=2: LET k=3
20 DIM m(8): DIM g(3,3): DIM n$(3,4): LET s$="sinclair": LET t$="zx"
30 DEF FN d(x,a)=x*2-a+b: DEF FN e$(s$,i)=s$+t$( TO i>0)
40 DATA 3,1.5,a+1,-7,65535,FN d(1,2),0,12
50 DATA 4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20
"#;
const EPILOGUE: &str =
    "900 PRINT 'a;\" \";b;\" \";c;\" \";x;\" \";total;\" \";s$;t$;n$(1);m(2);g(2,2): STOP\n";

pub fn program(seed: u64) -> String {
    let mut writer = Writer {
        random: StdRng::seed_from_u64(seed),
        text: PROLOGUE.to_owned(),
        start: 0,
        lines: 0,
        open: Vec::new(),
    };
    let length = writer.random.random_range(8..24);
    writer.section(MAIN_START, length);
    writer.text += EPILOGUE;
    for start in SUBROUTINES {
        let length = writer.random.random_range(1..6);
        writer.section(start, length);
        if writer.chance(85) {
            writer.text += &format!("{} RETURN\n", start + 90);
        }
    }
    writer.text + "1400 RETURN\n"
}

struct Writer {
    random: StdRng,
    text: String,
    /// The first line and the number of lines of the section being written.
    start: u16,
    lines: u16,
    /// The FOR loops that await their NEXT.
    open: Vec<char>,
}

impl Writer {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn section(&mut self, start: u16, lines: u16) {
        (self.start, self.lines) = (start, lines);
        for number in (0..lines).map(|index| start + 10 * index) {
            let count = self.random.random_range(1..4);
            let mut statements: Vec<_> = (0..count).map(|_| self.statement()).collect();
            if self.chance(40) {
                statements.push(self.conditional(number));
            }
            self.text += &format!("{number} {}\n", statements.join(": "));
        }
        let nexts: Vec<_> =
            self.open.drain(..).rev().map(|counter| format!("NEXT {counter}")).collect();
        if !nexts.is_empty() {
            self.text += &format!("{} {}\n", start + 10 * lines, nexts.join(": "));
        }
    }

    fn statement(&mut self) -> String {
        match self.random.random_range(0..100) {
            0..16 if self.open.len() < COUNTERS.len() => self.for_loop(),
            16..28 if !self.open.is_empty() => {
                format!("NEXT {}", self.open.remove(self.open.len() - 1))
            }
            28..38 => self.call(),
            _ => self.action(),
        }
    }

    fn for_loop(&mut self) -> String {
        let free: Vec<_> =
            COUNTERS.into_iter().filter(|counter| !self.open.contains(counter)).collect();
        let counter = self.pick(&free);
        self.open.push(counter);
        let range = [
            "1 TO 3",
            "1 TO 2",
            "3 TO 1 STEP -1",
            "1 TO SGN a+1",
            "0 TO 1 STEP .4",
            "2 TO 1",
            "1 TO LEN t$/4+1",
            "1 TO 4.5 STEP 2",
        ];
        format!("FOR {counter}={}", self.pick(&range))
    }

    /// A subroutine mostly calls later ones, so that few programs recurse without end.
    fn call(&mut self) -> String {
        let later: Vec<_> =
            SUBROUTINES.into_iter().chain([1400]).filter(|&start| start > self.start).collect();
        let start = self.pick(&later);
        match self.random.random_range(0..10) {
            0 => format!("GO SUB {start}+100*({} AND {start}<1400)", self.condition()),
            1 => format!("GO SUB {start}+10*LEN t$( TO t$>\"\")"),
            2 => format!("GO SUB {}", (start + 10).min(1400)),
            _ => format!("GO SUB {start}"),
        }
    }

    fn conditional(&mut self, line: u16) -> String {
        let forward =
            (line + 10 * self.random.random_range(1..5)).min(self.start + 10 * self.lines);
        let anywhere = self.start + 10 * self.random.random_range(0..self.lines);
        // Whatever can go backwards burns fuel.
        let fuelled = |jump: String| format!("LET f=f+1: IF f<12 THEN {jump}");
        let consequence = match self.random.random_range(0..100) {
            0..20 => format!("GO TO {forward}"),
            20..25 => format!("GO TO {forward}+10*({})", self.condition()),
            25..28 => format!("GO TO {forward}+5*{}", self.index(3)),
            28..40 => fuelled(format!("GO TO {anywhere}")),
            40..44 => {
                fuelled(format!("GO TO {}", MAIN_START + 10 * self.random.random_range(0..8)))
            }
            44..48 => fuelled(format!("GO SUB {}", self.pick(&SUBROUTINES))),
            48..56 if !self.open.is_empty() => format!("NEXT {}", self.pick(&self.open.clone())),
            56..58 => fuelled(format!("NEXT {}", self.pick(&COUNTERS))),
            58..66 if self.start != MAIN_START => "RETURN".to_owned(),
            66..68 => fuelled(format!("LET {}=2", self.pick(&COUNTERS))),
            68..74 => self.call(),
            _ => format!("{}: {}", self.action(), self.action()),
        };
        format!("IF {} THEN {consequence}", self.condition())
    }

    fn action(&mut self) -> String {
        match self.random.random_range(0..100) {
            0..25 => format!("LET {}={}", self.pick(&["a", "b", "c", "x"]), self.number(2)),
            25..35 => format!("LET total=total+{}", self.number(1)),
            35..42 => format!("LET m({})={}", self.index(8), self.number(2)),
            42..46 => format!("LET g({},{})={}", self.index(3), self.index(3), self.number(1)),
            46..53 => format!("LET s$=({}+\"abcdef\")( TO 6)", self.string(2)),
            53..57 => format!("LET t$={}", self.string(1)),
            57..61 => format!("LET s$({} TO 5)={}", self.index(4), self.string(1)),
            61..65 => format!("LET n$({})={}", self.index(3), self.string(1)),
            65..77 => format!("PRINT {};\" \";", self.number(2)),
            77..85 => format!("PRINT {};", self.string(2)),
            85..89 => format!(
                "PRINT AT {},{}; INK {};{};",
                self.index(15),
                self.index(20),
                self.index(6),
                self.string(0)
            ),
            89..92 => format!(
                "PLOT {},{}: DRAW {},-3",
                self.index(200),
                5 + self.random.random_range(0..150),
                self.index(40)
            ),
            92..95 => format!("READ {}", self.pick(&["a", "x", "m(3)", "b,c"])),
            95..97 => format!("RESTORE {}", self.pick(&["", "40", "45", "50"])),
            97..99 => format!("POKE {SPARE_MEMORY}+{},{}", self.index(4), self.index(250)),
            _ => self.pick(&["DIM m(8)", "CLS", "RANDOMIZE 9", "PRINT"]).to_owned(),
        }
    }

    fn condition(&mut self) -> String {
        let comparison = self.pick(&["=", "<>", "<", ">", "<=", ">="]);
        match self.random.random_range(0..10) {
            0 => format!("{}{comparison}{}", self.string(1), self.string(1)),
            1 => format!("a{comparison}b {} i>1", self.pick(&["AND", "OR"])),
            _ => format!("{}{comparison}{}", self.number(1), self.number(0)),
        }
    }

    /// From 1 to `size`, nearly always.
    fn index(&mut self, size: u32) -> String {
        match self.random.random_range(0..100) {
            0 => "b".to_owned(),
            1..30 => format!("(1+INT (RND*{size}))"),
            30..45 => format!("(1+({}>1))", self.pick(&COUNTERS)),
            45..50 => "1.6".to_owned(),
            _ => self.random.random_range(1..=size).to_string(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let leaves = [
                "a", "b", "c", "x", "i", "j", "k", "total", "0", "1", "2", "7", "255", "40000",
                "65535", ".1", "2.5", "1e9", "PI", "RND",
            ];
            return if self.random.random_ratio(1, 500) { "unset" } else { self.pick(&leaves) }
                .to_owned();
        };
        let operand = self.number(depth);
        match self.random.random_range(0..100) {
            0..45 => format!(
                "({operand}{}{})",
                self.pick(&["+", "+", "-", "-", "*", "<", "=", " AND ", " OR "]),
                self.number(depth)
            ),
            45..52 => format!("{operand}/(1+ABS {})", self.number(0)),
            52..66 => format!("{}({operand})", self.pick(&["INT ", "ABS ", "SGN ", "-", "0+NOT "])),
            66..68 => format!("{}({operand})", self.pick(&["ATN ", "SQR ABS "])),
            68..76 => format!("m({})", self.index(8)),
            76..80 => format!("g({},{})", self.index(3), self.index(3)),
            80..88 => format!("{} ({})", self.pick(&["LEN", "CODE"]), self.string(depth)),
            88..92 => format!("FN d({operand},{})", self.number(0)),
            92..95 => self.pick(&["VAL \"a+2\"", "VAL (\"b*\"+\"2\")", "VAL STR$ c"]).to_owned(),
            95..97 => format!("PEEK ({SPARE_MEMORY}+{})", self.index(4)),
            _ => operand,
        }
    }

    fn string(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self
                .pick(&["s$", "t$", "\"\"", "\"a\"", "\"Hi\"", "n$(2)", "n$(1,2 TO 3)"])
                .to_owned();
        };
        match self.random.random_range(0..100) {
            0..30 => format!("({}+{})", self.string(depth), self.string(depth)),
            30..45 => format!("s$({} TO {})", self.index(4), self.index(6)),
            45..55 => format!("n$({},{})", self.index(3), self.index(4)),
            55..68 => format!("STR$ {}", self.number(0)),
            68..78 => format!("CHR$ (64+{})", self.index(26)),
            78..88 => format!("({} AND {})", self.string(depth), self.number(0)),
            88..92 => format!("FN e$({},LEN t$)", self.string(depth)),
            _ => self.string(depth),
        }
    }
}
