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

// Fitted to timings of small loops on each ROM, so they include interrupts and memory contention.
prices! {
    /// Starting a line.
    Line [250, 250, 250],
    /// REM, and an empty statement.
    Remark [700, 700, 700],
    /// LET of a number.
    Let [2200, 2200, 2200],
    /// LET of a whole string.
    LetText [6000, 6000, 6000],
    /// LET of a part of a string.
    LetPart [4000, 4000, 4000],
    /// IF.
    If [1900, 1900, 1900],
    /// FOR.
    For [6500, 6500, 6500],
    /// STEP.
    Step [300, 300, 300],
    /// NEXT, up to the search for its line.
    Next [11000, 11000, 11000],
    /// The extra for a NEXT on floats.
    NextFloat [2500, 2500, 2500],
    /// GO TO, up to the search for its line.
    GoTo [2500, 2500, 2500],
    /// GO SUB, up to the search for its line.
    GoSub [3000, 3000, 3000],
    /// RETURN, up to the search for its line.
    Return [1500, 1500, 1500],
    /// PRINT or INPUT.
    Print [1200, 1200, 1200],
    /// A value in a PRINT.
    PrintItem [600, 600, 600],
    /// TAB.
    PrintTab [1000, 1000, 1000],
    /// AT.
    PrintAt [1500, 1500, 1500],
    /// A colour or a stream in a PRINT or a drawing.
    ColourItem [1500, 1500, 1500],
    /// A semicolon, a comma or an apostrophe.
    Separator [300, 300, 300],
    /// POKE or OUT.
    Poke [4000, 4000, 4000],
    /// PLOT or UNPLOT.
    Plot [3000, 3000, 3000],
    /// DRAW or CIRCLE.
    Draw [3000, 3000, 3000],
    /// BEEP.
    Beep [1500, 1500, 1500],
    /// A colour statement.
    Colour [2000, 2000, 2000],
    /// DIM.
    Dim [5000, 5000, 5000],
    /// An item of READ, with its DATA.
    Read [5000, 5000, 5000],
    /// RESTORE, up to the search for its line.
    Restore [2000, 2000, 2000],
    /// Any other statement.
    Other [1500, 1500, 1500],
    /// A number.
    Literal [900, 900, 900],
    /// Each character of a number.
    Digit [60, 60, 60],
    /// A numeric variable.
    Variable [1300, 1300, 1300],
    /// Each letter of a name after the first.
    NameLetter [250, 250, 250],
    /// An element of an array.
    Element [2000, 2000, 2000],
    /// Each subscript.
    Subscript [2500, 2500, 2500],
    /// A string variable.
    TextVariable [1500, 1500, 1500],
    /// A slice.
    Slice [1500, 1500, 1500],
    /// A string literal.
    String [700, 700, 700],
    /// Each character of it.
    StringCharacter [100, 100, 100],
    /// A pair of brackets.
    Bracket [900, 900, 900],
    /// `+` on small integers.
    Add [1900, 1900, 1900],
    /// `+` on floats.
    AddFloat [3200, 3200, 3200],
    /// `-` on small integers.
    Subtract [2400, 2400, 2400],
    /// `-` on floats.
    SubtractFloat [4000, 4000, 4000],
    /// `*` on small integers.
    Multiply [3100, 3100, 3100],
    /// `*` on floats.
    MultiplyFloat [7000, 7000, 7000],
    /// `/`.
    Divide [9000, 9000, 9000],
    /// `^`.
    Power [382000, 382000, 382000],
    /// A comparison of small integers.
    Compare [3000, 3000, 3000],
    /// A comparison of floats.
    CompareFloat [4600, 4600, 4600],
    /// A comparison of strings.
    CompareText [3000, 3000, 3000],
    /// AND or OR.
    Logic [1800, 1800, 1800],
    /// `+` on strings.
    Join [4000, 4000, 4000],
    /// Minus, NOT, ABS or SGN.
    Light [1600, 1600, 1600],
    /// LEN or CODE.
    Measure [1800, 1800, 1800],
    /// INT.
    Int [3500, 3500, 3500],
    /// SQR.
    Sqr [385000, 385000, 385000],
    /// LN.
    Ln [232000, 232000, 232000],
    /// EXP.
    Exp [148000, 148000, 148000],
    /// SIN or COS.
    Sin [147000, 147000, 147000],
    /// TAN.
    Tan [303000, 303000, 303000],
    /// ATN.
    Atn [212000, 212000, 212000],
    /// ASN or ACS.
    Asn [620000, 620000, 620000],
    /// RND.
    Rnd [48000, 48000, 48000],
    /// PI.
    Pi [1500, 1500, 1500],
    /// PEEK, IN or USR.
    Peek [3000, 3000, 3000],
    /// POINT, ATTR, STICK or SCREEN$.
    Probe [4000, 4000, 4000],
    /// CHR$.
    Chr [4000, 4000, 4000],
    /// STR$, apart from working out the digits.
    Str [8000, 8000, 8000],
    /// INKEY$.
    Inkey [1800, 1800, 1800],
    /// FN, up to the search for its definition.
    Call [3000, 3000, 3000],
    /// Each argument of FN.
    Argument [1000, 1000, 1000],
    /// VAL or VAL$.
    Val [5000, 5000, 5000],
    /// Each digit of a whole number that VAL reads.
    ReadDigit [8000, 8000, 8000],
    /// Each digit after the point that VAL reads.
    ReadFraction [21000, 21000, 21000],
    /// The extra for rounding a float to a subscript or an address.
    Round [6700, 6700, 6700],
    /// The same for an operand of a device.
    RoundForDevice [6700, 6700, 6700],
    /// Each line passed in the search for a line.
    PassLine [330, 330, 330],
    /// Each variable passed in the search for a variable.
    PassVariable [240, 240, 240],
    /// Each byte passed in the search for DATA, DEF FN or NEXT.
    SearchByte [110, 110, 110],
    /// Each byte of a string that is copied.
    CopyByte [21, 21, 21],
    /// Each byte of a string that is cut or padded to fit.
    FitByte [70, 70, 70],
    /// Each byte of a new array.
    DimByte [21, 21, 21],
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
