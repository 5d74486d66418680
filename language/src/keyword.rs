//! The keywords of the four machines, and the byte that stands for each.

use crate::Machine::{self, Spectrum128, Ts2068, Zx81};
use Codes::{Only, Shared, Spectrums};
use std::sync::LazyLock;

/// Which machines have a keyword, and under which code.
enum Codes {
    /// The code on the Spectrums and the TS2068, then the code on the ZX81.
    Shared(u8, u8),
    /// Every machine but the ZX81.
    Spectrums(u8),
    Only(Machine, u8),
}

macro_rules! keywords {
    ($($name:ident $spelling:literal $codes:expr,)*) => {
        /// A word or symbol that a program stores as one byte.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Keyword {
            $($name,)*
        }

        impl Keyword {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The spelling that the grammar uses: the Spectrum's, where it has the keyword.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                }
            }

            const fn codes(self) -> Codes {
                match self {
                    $(Self::$name => $codes,)*
                }
            }
        }
    };
}

keywords! {
    Rnd "RND" Shared(165, 64),
    Inkey "INKEY$" Shared(166, 65),
    Pi "PI" Shared(167, 66),
    Fn "FN" Spectrums(168),
    Point "POINT" Spectrums(169),
    Screen "SCREEN$" Spectrums(170),
    Attr "ATTR" Spectrums(171),
    At "AT" Shared(172, 193),
    Tab "TAB" Shared(173, 194),
    ValString "VAL$" Spectrums(174),
    Code "CODE" Shared(175, 196),
    Val "VAL" Shared(176, 197),
    Len "LEN" Shared(177, 198),
    Sin "SIN" Shared(178, 199),
    Cos "COS" Shared(179, 200),
    Tan "TAN" Shared(180, 201),
    Asn "ASN" Shared(181, 202),
    Acs "ACS" Shared(182, 203),
    Atn "ATN" Shared(183, 204),
    Ln "LN" Shared(184, 205),
    Exp "EXP" Shared(185, 206),
    Int "INT" Shared(186, 207),
    Sqr "SQR" Shared(187, 208),
    Sgn "SGN" Shared(188, 209),
    Abs "ABS" Shared(189, 210),
    Peek "PEEK" Shared(190, 211),
    In "IN" Spectrums(191),
    Usr "USR" Shared(192, 212),
    Str "STR$" Shared(193, 213),
    Chr "CHR$" Shared(194, 214),
    Not "NOT" Shared(195, 215),
    Bin "BIN" Spectrums(196),
    Or "OR" Shared(197, 217),
    And "AND" Shared(198, 218),
    LessOrEqual "<=" Shared(199, 219),
    GreaterOrEqual ">=" Shared(200, 220),
    NotEqual "<>" Shared(201, 221),
    Line "LINE" Spectrums(202),
    Then "THEN" Shared(203, 222),
    To "TO" Shared(204, 223),
    Step "STEP" Shared(205, 224),
    DefFn "DEF FN" Spectrums(206),
    Cat "CAT" Spectrums(207),
    Format "FORMAT" Spectrums(208),
    Move "MOVE" Spectrums(209),
    Erase "ERASE" Spectrums(210),
    Open "OPEN #" Spectrums(211),
    Close "CLOSE #" Spectrums(212),
    Merge "MERGE" Spectrums(213),
    Verify "VERIFY" Spectrums(214),
    Beep "BEEP" Spectrums(215),
    Circle "CIRCLE" Spectrums(216),
    Ink "INK" Spectrums(217),
    Paper "PAPER" Spectrums(218),
    Flash "FLASH" Spectrums(219),
    Bright "BRIGHT" Spectrums(220),
    Inverse "INVERSE" Spectrums(221),
    Over "OVER" Spectrums(222),
    Out "OUT" Spectrums(223),
    Lprint "LPRINT" Shared(224, 225),
    Llist "LLIST" Shared(225, 226),
    Stop "STOP" Shared(226, 227),
    Read "READ" Spectrums(227),
    Data "DATA" Spectrums(228),
    Restore "RESTORE" Spectrums(229),
    New "NEW" Shared(230, 230),
    Border "BORDER" Spectrums(231),
    Continue "CONTINUE" Shared(232, 232),
    Dim "DIM" Shared(233, 233),
    Rem "REM" Shared(234, 234),
    For "FOR" Shared(235, 235),
    GoTo "GO TO" Shared(236, 236),
    GoSub "GO SUB" Shared(237, 237),
    Input "INPUT" Shared(238, 238),
    Load "LOAD" Shared(239, 239),
    List "LIST" Shared(240, 240),
    Let "LET" Shared(241, 241),
    Pause "PAUSE" Shared(242, 242),
    Next "NEXT" Shared(243, 243),
    Poke "POKE" Shared(244, 244),
    Print "PRINT" Shared(245, 245),
    Plot "PLOT" Shared(246, 246),
    Run "RUN" Shared(247, 247),
    Save "SAVE" Shared(248, 248),
    Randomize "RANDOMIZE" Shared(249, 249),
    If "IF" Shared(250, 250),
    Cls "CLS" Shared(251, 251),
    Draw "DRAW" Spectrums(252),
    Clear "CLEAR" Shared(253, 253),
    Return "RETURN" Shared(254, 254),
    Copy "COPY" Shared(255, 255),
    Power "**" Only(Zx81, 216),
    Slow "SLOW" Only(Zx81, 228),
    Fast "FAST" Only(Zx81, 229),
    Scroll "SCROLL" Only(Zx81, 231),
    Unplot "UNPLOT" Only(Zx81, 252),
    Delete "DELETE" Only(Ts2068, 12),
    OnErr "ON ERR" Only(Ts2068, 123),
    Stick "STICK" Only(Ts2068, 124),
    Sound "SOUND" Only(Ts2068, 125),
    Free "FREE" Only(Ts2068, 126),
    Reset "RESET" Only(Ts2068, 127),
    Spectrum "SPECTRUM" Only(Spectrum128, 163),
    Play "PLAY" Only(Spectrum128, 164),
}

impl Keyword {
    /// The keyword that `code` stands for outside strings and remarks.
    pub fn from_code(machine: Machine, code: u8) -> Option<Self> {
        static TABLES: LazyLock<[[Option<Keyword>; 256]; 4]> = LazyLock::new(|| {
            let mut tables = [[None; 256]; 4];
            for machine in Machine::ALL {
                for &keyword in Keyword::ALL {
                    if let Some(code) = keyword.code(machine) {
                        tables[machine as usize][usize::from(code)] = Some(keyword);
                    }
                }
            }
            tables
        });
        TABLES[machine as usize][usize::from(code)]
    }

    /// The keyword's byte, if the machine has the keyword.
    pub fn code(self, machine: Machine) -> Option<u8> {
        match (self.codes(), machine) {
            (Shared(_, code), Zx81) => Some(code),
            (Spectrums(_), Zx81) => None,
            (Shared(code, _) | Spectrums(code), _) => Some(code),
            (Only(owner, code), _) => (owner == machine).then_some(code),
        }
    }

    /// The keyword as the machine lists it, without the spaces around it.
    pub const fn spelling(self, machine: Machine) -> &'static str {
        match (self, machine) {
            (Self::GoTo, Zx81) => "GOTO",
            (Self::GoSub, Zx81) => "GOSUB",
            (Self::Randomize, Zx81) => "RAND",
            (Self::Continue, Zx81) => "CONT",
            _ => self.name(),
        }
    }
}
