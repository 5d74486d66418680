//! Reaching a program's variables by name, for VAL, PEEK, SAVE and LOAD.

use super::{ArrayVariable, TextVariable, Variable};
use crate::zx::{Age, Zx};
use zx2rs_language::tape::{StoredValue, StoredVariable};

/// The variables of a program. [`variables!`](crate::variables) implements it.
pub trait Variables {
    #[doc(hidden)]
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'static str, Slot<'a>));

    #[doc(hidden)]
    fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(&'static str, SlotMut<'a>));
}

/// Declares the struct that holds a program's variables.
///
/// A field's BASIC name is its own up to any underscore, so `a`, `a_array` and `a_str` are `a`,
/// `a()` and `a$`. Its type is [`Variable`], [`FloatVariable`](crate::FloatVariable),
/// [`ArrayVariable`] or [`TextVariable`].
#[macro_export]
macro_rules! variables {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($field:ident: $kind:ty),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Default)]
        $visibility struct $name {
            $($field: $kind,)*
        }

        impl $crate::Variables for $name {
            fn visit<'a>(&'a self, _visitor: &mut dyn FnMut(&'static str, $crate::Slot<'a>)) {
                $(_visitor(stringify!($field), (&self.$field).into());)*
            }

            fn visit_mut<'a>(&'a mut self, _visitor: &mut dyn FnMut(&'static str, $crate::SlotMut<'a>)) {
                $(_visitor(stringify!($field), (&mut self.$field).into());)*
            }
        }
    };
}

/// One name can stand for a variable of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Array,
    Text,
}

impl Kind {
    pub fn of(value: &StoredValue) -> Self {
        match value {
            StoredValue::Number(_) | StoredValue::Loop { .. } => Self::Number,
            StoredValue::NumberArray { .. } => Self::Array,
            StoredValue::Text(_) | StoredValue::TextArray { .. } => Self::Text,
        }
    }
}

macro_rules! slots {
    ($($slot:ident $($mutable:ident)?;)*) => {$(
        #[doc(hidden)]
        pub enum $slot<'a> {
            Number(&'a $($mutable)? Variable),
            Array(&'a $($mutable)? ArrayVariable),
            Text(&'a $($mutable)? TextVariable),
        }

        impl $slot<'_> {
            fn is(&self, field: &str, name: &str, kind: Kind) -> bool {
                let own_kind = match self {
                    Self::Number(_) => Kind::Number,
                    Self::Array(_) => Kind::Array,
                    Self::Text(_) => Kind::Text,
                };
                own_kind == kind && basic_name(field) == name
            }
        }

        slots!(@from $slot Number &'a $($mutable)? Variable, 'a);
        slots!(@from $slot Array &'a $($mutable)? ArrayVariable, 'a);
        slots!(@from $slot Text &'a $($mutable)? TextVariable, 'a);
    )*};
    (@from $slot:ident $variant:ident $reference:ty, $life:lifetime) => {
        impl<$life> From<$reference> for $slot<$life> {
            fn from(variable: $reference) -> Self {
                Self::$variant(variable)
            }
        }
    };
}

slots! {
    Slot;
    SlotMut mut;
}

fn basic_name(field: &str) -> &str {
    field.split('_').next().unwrap_or(field)
}

pub(crate) fn find<'a>(variables: &'a dyn Variables, name: &str, kind: Kind) -> Option<Slot<'a>> {
    let mut found = None;
    variables.visit(&mut |field, slot| {
        if slot.is(field, name, kind) {
            found = Some(slot);
        }
    });
    found
}

fn find_mut<'a>(variables: &'a mut dyn Variables, name: &str, kind: Kind) -> Option<SlotMut<'a>> {
    let mut found = None;
    variables.visit_mut(&mut |field, slot| {
        if slot.is(field, name, kind) {
            found = Some(slot);
        }
    });
    found
}

/// The variables that exist, in the order in which the machine would hold them.
pub(crate) fn stored(variables: &dyn Variables) -> Vec<StoredVariable> {
    let mut found = Vec::new();
    variables.visit(&mut |field, slot| {
        let (age, value) = match slot {
            Slot::Number(variable) => (variable.age, variable.stored()),
            Slot::Array(variable) => (variable.age, variable.stored()),
            Slot::Text(variable) => (variable.age, variable.stored()),
        };
        if age != Age::UNBORN {
            found.push((age, StoredVariable { name: basic_name(field).to_owned(), value }));
        }
    });
    found.sort_by_key(|&(age, _)| age);
    found.into_iter().map(|(_, variable)| variable).collect()
}

/// Gives a variable a stored value. A new one becomes the youngest; the caller accounts for its size.
pub(crate) fn restore(zx: &Zx, variables: &mut dyn Variables, stored: &StoredVariable) {
    let age = match find_mut(variables, &stored.name, Kind::of(&stored.value)) {
        Some(SlotMut::Number(variable)) => {
            variable.restore(zx, &stored.value);
            &mut variable.age
        }
        Some(SlotMut::Array(variable)) => {
            variable.restore(&stored.value);
            &mut variable.age
        }
        Some(SlotMut::Text(variable)) => {
            variable.restore(&stored.value);
            &mut variable.age
        }
        None => return,
    };
    if *age == Age::UNBORN {
        // One byte is enough to keep its place in the order.
        *age = zx.ledger.next_age(1);
    }
}
