//! Strings, their parts and subscripts: what expressions work with, apart from numbers.

mod operands;
mod selection;
pub(crate) mod subscripts;
mod text;

pub use selection::Part;
pub use subscripts::Subscripts;
pub use text::{RealText, Text, Textual};

pub(crate) use operands::{Operand, OperandStack};
pub(crate) use text::{Codes, order, text_comparisons};

use zx2rs_language::number::{Float, Number};
use zx2rs_language::syntax::Type;
use zx2rs_language::{Halt, Report};

/// A number or a string.
#[derive(Clone, Debug)]
pub enum Value {
    /// A number, or a fault.
    Number(Number),
    /// A string, or a fault.
    Text(Text),
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

macro_rules! values {
    ($($kind:ty => |$value:ident| $converted:expr),*) => {$(
        impl From<$kind> for Value {
            fn from($value: $kind) -> Self {
                $converted.into()
            }
        }
    )*};
}

values!(i32 => |whole| Number::whole(whole), Float => |float| *float, &str => |text| text.text(), &Text => |text| text.clone());

impl From<Halt> for Value {
    fn from(halt: Halt) -> Self {
        Self::Number(halt.into())
    }
}

impl Value {
    pub(crate) fn kind(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Text(_) => Type::Text,
        }
    }

    /// The number. A string is report C.
    pub(crate) fn number(self) -> Number {
        match self {
            Self::Number(number) => number,
            Self::Text(text) => Number::fault(text.codes().err().unwrap_or(NONSENSE)),
        }
    }

    /// The string. A number is report C.
    pub(crate) fn text(self) -> Text {
        match self {
            Self::Number(number) => Text::fault(number.checked().err().unwrap_or(NONSENSE)),
            Self::Text(text) => text,
        }
    }

    pub(crate) fn halt(&self) -> Option<Halt> {
        match self {
            Self::Number(number) => number.checked().err(),
            Self::Text(text) => text.codes().err(),
        }
    }
}

pub(crate) const NONSENSE: Halt = Halt::Report(Report::Nonsense);
pub(crate) const NOT_FOUND: Halt = Halt::Report(Report::VariableNotFound);
pub(crate) const SUBSCRIPT_WRONG: Halt = Halt::Report(Report::SubscriptWrong);
pub(crate) const OUT_OF_MEMORY: Halt = Halt::Report(Report::OutOfMemory);

/// The number, or the fault that stands for the failure.
#[inline]
pub(crate) fn number_or_fault(result: Result<impl Into<Number>, Halt>) -> Number {
    result.map_or_else(Number::fault, Into::into)
}
