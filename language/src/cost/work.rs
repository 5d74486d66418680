//! The pieces of the interpreter's work, and their prices.

use crate::Machine;

macro_rules! prices {
    ($($(#[$doc:meta])* $name:ident $prices:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Work {
            $($(#[$doc])* $name,)*
        }

        impl Work {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        /// On the 48K, the 128K, the TS2068 and the ZX81.
        const PRICES: &[[u32; 4]] = &[$($prices),*];
    };
}

// `tests/examples/fit_prices` writes these numbers, by least squares, so interrupts and memory contention
// are included. Some pieces always come together, and for those only the sum means anything.
prices! {
    /// Starting a line.
    Line [311, 885, 383, 201],
    /// REM, and an empty statement.
    Remark [1_142, 3_552, 1_145, 998],
    /// LET of a number.
    Let [2_152, 5_263, 1_410, 3_874],
    /// LET of a whole string.
    LetText [7_842, 10_073, 12_302, 5_928],
    /// LET of a part of a string.
    LetPart [5_656, 7_508, 9_420, 2_839],
    /// IF.
    If [3_039, 6_413, 2_888, 2_955],
    /// FOR.
    For [18_673, 23_457, 19_358, 21_040],
    /// NEXT, up to the search for its line.
    Next [11_609, 17_077, 12_375, 12_150],
    /// The extra for a NEXT on floats.
    NextFloat [8_472, 9_893, 8_148, 167],
    /// The extra for a FOR that has no turns, apart from its searches.
    Skip [1_700, 1_700, 1_800, 1_700],
    /// GO TO, up to the search for its line.
    GoTo [3_965, 7_202, 3_569, 3_518],
    /// GO SUB, up to the search for its line.
    GoSub [4_167, 8_153, 3_746, 3_702],
    /// RETURN, up to the search for its line.
    Return [2_140, 6_471, 2_440, 1_679],
    /// PRINT or INPUT.
    Print [2_072, 7_306, 2_318, 1_189],
    /// A value in a PRINT.
    PrintItem [1_784, 0, 3_178, 0],
    /// TAB.
    PrintTab [3_147, 1_856, 3_417, 3_423],
    /// AT.
    PrintAt [4_359, 1_573, 4_075, 5_139],
    /// A colour or a stream in a PRINT or a drawing.
    ColourItem [2_941, 1_449, 2_819, 1_500],
    /// A semicolon, a comma or an apostrophe.
    Separator [1, 0, 0, 0],
    /// POKE or OUT.
    Poke [6_014, 7_919, 5_577, 5_972],
    /// PLOT or UNPLOT.
    Plot [5_585, 7_426, 5_142, 5_875],
    /// DRAW or CIRCLE.
    Draw [5_809, 8_593, 5_297, 3_000],
    /// BEEP.
    Beep [3_242, 5_488, 2_077, 1_500],
    /// A colour statement.
    Colour [3_858, 6_564, 3_832, 2_000],
    /// DIM.
    Dim [9_687, 14_578, 10_381, 6_784],
    /// An item of READ, with its DATA.
    Read [3_014, 5_595, 3_021, 5_000],
    /// RESTORE, up to the search for its line.
    Restore [3_971, 6_522, 3_636, 2_000],
    /// Any other statement.
    Other [3_610, 6_561, 3_457, 3_307],
    /// A number.
    Literal [1_702, 3_213, 2_334, 0],
    /// Each character of a number.
    Digit [36, 0, 26, 80],
    /// A numeric variable.
    Variable [2_676, 4_106, 3_346, 376],
    /// Each letter of a name after the first.
    NameLetter [450, 445, 487, 219],
    /// An element of an array.
    Element [3_977, 5_280, 4_847, 1_782],
    /// Each subscript.
    Subscript [3_645, 2_285, 3_333, 3_459],
    /// A string variable.
    TextVariable [2_688, 4_594, 1_801, 2_172],
    /// A string literal.
    String [1_155, 3_099, 61, 1_733],
    /// Each character of it.
    StringCharacter [114, 110, 110, 120],
    /// A pair of brackets.
    Bracket [1_069, 1_078, 1_151, 186],
    /// `+` on small integers.
    Add [1_424, 0, 1_146, 3_578],
    /// `+` on floats.
    AddFloat [2_769, 1_227, 2_650, 3_611],
    /// `-` on small integers.
    Subtract [2_134, 709, 1_824, 3_733],
    /// `-` on floats.
    SubtractFloat [3_112, 1_710, 2_915, 3_903],
    /// `*` on small integers.
    Multiply [2_836, 1_411, 2_597, 6_866],
    /// `*` on floats.
    MultiplyFloat [6_798, 5_373, 6_585, 7_226],
    /// `/`.
    Divide [9_085, 7_661, 9_031, 9_008],
    /// `^`.
    Power [397_099, 397_685, 424_179, 355_040],
    /// A comparison of small integers.
    Compare [2_957, 1_544, 2_829, 4_764],
    /// A comparison of floats.
    CompareFloat [4_212, 2_709, 4_067, 4_641],
    /// A comparison of strings.
    CompareText [4_004, 1_546, 7_193, 811],
    /// Each character, beyond the first few, in which two strings are found to agree.
    CompareByte [171, 172, 188, 168],
    /// AND or OR.
    Logic [1_964, 518, 1_620, 2_763],
    /// `+` on strings.
    Join [5_040, 3_184, 7_471, 3_417],
    /// Minus, NOT, ABS or SGN.
    Light [2_412, 2_393, 2_690, 1_702],
    /// LEN or CODE.
    Measure [3_440, 2_868, 5_393, 1_531],
    /// INT.
    Int [4_828, 4_869, 5_168, 3_839],
    /// SQR.
    Sqr [393_314, 395_390, 420_725, 349_971],
    /// What SQR or `^` saves when it is given 0.
    RootOfZero [389_366, 391_395, 416_478, 347_018],
    /// LN.
    Ln [236_156, 237_395, 252_638, 212_014],
    /// EXP.
    Exp [145_609, 146_738, 156_419, 128_181],
    /// SIN or COS.
    Sin [148_697, 149_473, 159_127, 129_387],
    /// TAN.
    Tan [302_050, 303_720, 322_879, 264_206],
    /// ATN.
    Atn [215_732, 216_870, 230_781, 193_200],
    /// ASN or ACS.
    Asn [636_521, 639_864, 680_653, 569_244],
    /// RND.
    Rnd [49_282, 51_040, 52_976, 37_609],
    /// PI.
    Pi [4_315, 5_737, 5_162, 2_581],
    /// PEEK, IN or USR.
    Peek [4_486, 4_500, 4_846, 3_879],
    /// POINT, ATTR, STICK or SCREEN$.
    Probe [7_023, 5_504, 7_176, 4_000],
    /// CHR$.
    Chr [6_334, 6_912, 6_153, 6_656],
    /// STR$, apart from working out the digits.
    Str [5_932, 5_994, 7_213, 6_879],
    /// Each character that it gives.
    StrDigit [2_511, 2_540, 3_526, 656],
    /// INKEY$.
    Inkey [1_966, 4_535, 908, 2_353],
    /// FN, up to the search for its definition.
    Call [2_114, 1_489, 1_841, 3_000],
    /// Each argument of FN.
    Argument [849, 0, 495, 1_000],
    /// VAL or VAL$.
    Val [9_282, 7_361, 12_409, 4_961],
    /// Each digit of a whole number that VAL reads.
    ReadDigit [8_281, 8_297, 9_205, 11_185],
    /// Each digit after the point that VAL reads.
    ReadFraction [24_317, 24_306, 25_870, 22_177],
    /// The extra for rounding a float to a whole number.
    Round [6_753, 6_755, 7_303, 107],
    /// Turning 0 into a digit.
    ShowZero [3_423, 3_870, 2_126, 3_237],
    /// The same for a whole number of up to eight digits.
    ShowWhole [25_606, 26_039, 25_943, 330_317],
    /// For such a number with a fraction.
    ShowMixed [27_677, 28_292, 28_371, 322_032],
    /// For each further digit before the point.
    ShowDigit [493, 544, 509, 0],
    /// For a number from an eighth up to 1.
    ShowTenths [45_772, 46_573, 47_921, 342_361],
    /// For a smaller one.
    ShowSmall [66_416, 67_328, 70_607, 347_441],
    /// For each 0 after its point.
    ShowLeadingZero [2_109, 2_120, 2_244, 115],
    /// For a number of over eight digits.
    ShowLarge [59_589, 60_520, 62_020, 257_462],
    /// For each of those.
    ShowPower [1_347, 1_353, 1_417, 4_284],
    /// The ZX81 brings a number to eight digits by millions, and then by tens. This is each ten.
    ShowScaling [0, 0, 0, 16_070],
    /// Each line passed in the search for a line.
    PassLine [247, 250, 274, 246],
    /// Each variable passed in the search for a variable.
    PassVariable [292, 294, 311, 310],
    /// Each byte read in the search for a statement within its line, or for a NEXT, DATA or DEF FN.
    ReadByte [140, 141, 148, 0],
    /// Each byte of a DATA or DEF FN that the run passes over.
    PassByte [172, 222, 179, 110],
    /// Each line read in the search for a NEXT, DATA or DEF FN.
    ReadLine [409, 421, 493, 200],
    /// Each byte that is copied or moved.
    CopyByte [24, 24, 23, 21],
    /// Each byte of a string that is cut or padded to fit.
    FitByte [70, 70, 70, 70],
    /// Each byte of a new array.
    DimByte [24, 24, 23, 21],
}

impl Work {
    #[inline]
    pub const fn cycles(self, machine: Machine) -> u32 {
        PRICES[self as usize][machine as usize]
    }
}
