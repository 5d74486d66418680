//! The pieces of the interpreter's work, and their prices.

use crate::Machine;

macro_rules! prices {
    ($($(#[$doc:meta])* $name:ident $prices:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Work {
            $($(#[$doc])* $name,)*
        }

        /// On the Spectrum, the TS2068 and the ZX81.
        const PRICES: &[[u32; 3]] = &[$($prices),*];
    };
}

// A least-squares fit to timings of 130 small loops on each ROM, so interrupts and memory contention
// are included. Some pieces always come together, and for those only the sum means anything.
prices! {
    /// Starting a line.
    Line [384, 412, 318],
    /// REM, and an empty statement.
    Remark [710, 992, 881],
    /// LET of a number.
    Let [461, 0, 1_180],
    /// LET of a whole string.
    LetText [7_240, 9_790, 7_450],
    /// LET of a part of a string.
    LetPart [4_460, 6_460, 3_910],
    /// IF.
    If [2_680, 2_460, 1_580],
    /// FOR.
    For [16_000, 16_800, 15_300],
    /// NEXT, up to the search for its line.
    Next [12_400, 13_500, 13_000],
    /// The extra for a NEXT on floats.
    NextFloat [3_410, 3_720, 328],
    /// The extra for a FOR that has no turns, apart from its searches.
    Skip [1_700, 1_800, 1_700],
    /// GO TO, up to the search for its line.
    GoTo [2_470, 2_610, 2_000],
    /// GO SUB, up to the search for its line.
    GoSub [3_760, 3_920, 2_240],
    /// RETURN, up to the search for its line.
    Return [1_100, 1_100, 1_310],
    /// PRINT or INPUT.
    Print [1_450, 1_830, 896],
    /// A value in a PRINT.
    PrintItem [1_030, 1_540, 585],
    /// TAB.
    PrintTab [1_400, 1_230, 1_550],
    /// AT.
    PrintAt [2_570, 2_680, 3_440],
    /// A colour or a stream in a PRINT or a drawing.
    ColourItem [1_770, 1_800, 1_500],
    /// A semicolon, a comma or an apostrophe.
    Separator [378, 372, 177],
    /// POKE or OUT.
    Poke [3_950, 3_890, 3_280],
    /// PLOT or UNPLOT.
    Plot [3_950, 3_530, 3_130],
    /// DRAW or CIRCLE.
    Draw [4_350, 4_180, 3_000],
    /// BEEP.
    Beep [5_460, 5_070, 1_500],
    /// A colour statement.
    Colour [2_930, 2_700, 2_000],
    /// DIM.
    Dim [9_300, 10_100, 6_750],
    /// An item of READ, with its DATA.
    Read [2_320, 2_200, 5_000],
    /// RESTORE, up to the search for its line.
    Restore [2_480, 2_660, 2_000],
    /// Any other statement.
    Other [2_650, 2_600, 1_800],
    /// A number.
    Literal [2_560, 3_120, 1_100],
    /// Each character of a number.
    Digit [68, 44, 123],
    /// A numeric variable.
    Variable [3_210, 3_920, 1_820],
    /// Each letter of a name after the first.
    NameLetter [321, 371, 224],
    /// An element of an array.
    Element [3_900, 4_890, 2_870],
    /// Each subscript.
    Subscript [3_370, 3_190, 2_570],
    /// A string variable.
    TextVariable [2_720, 2_900, 1_770],
    /// A string literal.
    String [1_520, 1_230, 899],
    /// Each character of it.
    StringCharacter [152, 150, 154],
    /// A pair of brackets.
    Bracket [1_070, 1_160, 1_040],
    /// `+` on small integers.
    Add [878, 635, 2_130],
    /// `+` on floats.
    AddFloat [2_280, 2_130, 2_000],
    /// `-` on small integers.
    Subtract [1_610, 1_300, 2_340],
    /// `-` on floats.
    SubtractFloat [3_090, 2_780, 2_440],
    /// `*` on small integers.
    Multiply [2_450, 2_050, 4_910],
    /// `*` on floats.
    MultiplyFloat [6_230, 6_000, 5_630],
    /// `/`.
    Divide [8_080, 8_060, 7_160],
    /// `^`.
    Power [391_000, 418_000, 348_000],
    /// A comparison of small integers.
    Compare [2_540, 2_360, 3_000],
    /// A comparison of floats.
    CompareFloat [3_990, 3_910, 2_950],
    /// A comparison of strings.
    CompareText [4_470, 5_680, 3_830],
    /// AND or OR.
    Logic [1_670, 1_340, 965],
    /// `+` on strings.
    Join [5_110, 6_510, 3_910],
    /// Minus, NOT, ABS or SGN.
    Light [2_490, 2_740, 1_440],
    /// LEN or CODE.
    Measure [3_480, 4_500, 3_190],
    /// INT.
    Int [4_870, 4_940, 3_530],
    /// SQR.
    Sqr [395_000, 422_000, 352_000],
    /// LN.
    Ln [237_000, 254_000, 213_000],
    /// EXP.
    Exp [146_000, 156_000, 128_000],
    /// SIN or COS.
    Sin [152_000, 163_000, 133_000],
    /// TAN.
    Tan [312_000, 333_000, 273_000],
    /// ATN.
    Atn [225_000, 240_000, 201_000],
    /// ASN or ACS.
    Asn [628_000, 672_000, 561_000],
    /// RND.
    Rnd [50_200, 53_700, 39_100],
    /// PI.
    Pi [4_510, 5_280, 3_610],
    /// PEEK, IN or USR.
    Peek [4_020, 4_650, 3_720],
    /// POINT, ATTR, STICK or SCREEN$.
    Probe [5_930, 6_290, 4_000],
    /// CHR$.
    Chr [6_060, 6_780, 4_550],
    /// STR$, apart from working out the digits.
    Str [10_800, 15_800, 8_000],
    /// INKEY$.
    Inkey [2_260, 2_260, 1_590],
    /// FN, up to the search for its definition.
    Call [0, 0, 3_000],
    /// Each argument of FN.
    Argument [619, 606, 1_000],
    /// VAL or VAL$.
    Val [8_490, 10_400, 3_070],
    /// Each digit of a whole number that VAL reads.
    ReadDigit [8_380, 9_540, 12_000],
    /// Each digit after the point that VAL reads.
    ReadFraction [24_100, 25_700, 21_200],
    /// The extra for rounding a float to a whole number.
    Round [7_060, 7_470, 0],
    /// Each line passed in the search for a line.
    PassLine [260, 280, 252],
    /// Each variable passed in the search for a variable.
    PassVariable [307, 320, 286],
    /// Each byte read in the search for a statement within its line, or for a NEXT.
    ReadByte [146, 156, 0],
    /// Each byte passed in the search for DATA or DEF FN.
    SearchByte [95, 102, 110],
    /// Each byte that is copied or moved.
    CopyByte [24, 23, 21],
    /// Each byte of a string that is cut or padded to fit.
    FitByte [70, 70, 70],
    /// Each byte of a new array.
    DimByte [24, 23, 21],
}

impl Work {
    #[inline]
    pub const fn cycles(self, machine: Machine) -> u32 {
        let column = match machine {
            Machine::Spectrum48 | Machine::Spectrum128 => 0,
            Machine::Ts2068 => 1,
            Machine::Zx81 => 2,
        };
        PRICES[self as usize][column]
    }
}
