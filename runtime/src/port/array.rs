//! Arrays, counted from 1.

use super::error::defer;
use super::functions::int;
use std::ops::{Index, IndexMut};
use zx2rs_language::Report;

/// More than the machine has room for.
const MOST_ELEMENTS: usize = 1 << 16;

/// An array that is indexed from 1: `a[i]` or `a[(i, j)]`. A fractional subscript is rounded, and
/// one beyond the array is report 3.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array<T> {
    pub(super) sizes: Vec<usize>,
    /// The last subscript varies fastest.
    pub(super) elements: Vec<T>,
    /// What a wrong subscript leads to.
    spare: T,
}

/// A subscript, or a tuple of them.
pub trait Place: Copy {
    #[doc(hidden)]
    fn each(self) -> impl AsRef<[i32]>;
}

impl Place for i32 {
    #[inline(always)]
    fn each(self) -> impl AsRef<[i32]> {
        [self]
    }
}

impl Place for f64 {
    #[inline(always)]
    fn each(self) -> impl AsRef<[i32]> {
        [int(self + 0.5)]
    }
}

impl<const COUNT: usize> Place for [f64; COUNT] {
    fn each(self) -> impl AsRef<[i32]> {
        self.map(nearest)
    }
}

macro_rules! tuples {
    ($(($($kind:ident $field:tt),*))*) => {$(
        impl<$($kind: Place),*> Place for ($($kind),*) {
            #[inline(always)]
            fn each(self) -> impl AsRef<[i32]> {
                [$(nearest(self.$field)),*]
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

#[inline(always)]
pub(super) fn nearest(subscript: impl Place) -> i32 {
    subscript.each().as_ref()[0]
}

impl<T: Clone + Default> Array<T> {
    /// DIM of numbers.
    #[track_caller]
    pub fn new(sizes: impl Place) -> Self {
        Self::filled(sizes, T::default())
    }

    /// An array whose elements all start as `element`.
    #[track_caller]
    pub fn filled(sizes: impl Place, element: T) -> Self {
        Self::of(sizes, std::iter::repeat(element))
    }

    /// An array of these elements, with the last subscript varying fastest.
    #[track_caller]
    pub fn of(sizes: impl Place, elements: impl IntoIterator<Item = T>) -> Self {
        let sizes = Vec::from_iter(sizes.each().as_ref().iter().map(|&size| size.max(0) as usize));
        match sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size)) {
            0 => defer(Report::SubscriptWrong),
            MOST_ELEMENTS.. => defer(Report::OutOfMemory),
            count => return Self::with(sizes, elements.into_iter().take(count).collect()),
        }
        Self::default()
    }

    pub(super) fn with(sizes: Vec<usize>, elements: Vec<T>) -> Self {
        Self { sizes, elements, spare: T::default() }
    }
}

impl<T> Array<T> {
    /// The place in `elements`, or one beyond them.
    #[inline(always)]
    fn offset(&self, place: impl Place) -> usize {
        let from_zero = |subscript: i32| (subscript as usize).wrapping_sub(1);
        match place.each().as_ref() {
            subscripts if subscripts.len() != self.sizes.len() => usize::MAX,
            &[only] => from_zero(only),
            subscripts => (subscripts.iter().zip(&self.sizes))
                .try_fold(0, |offset, (&subscript, &size)| {
                    (from_zero(subscript) < size).then(|| offset * size + from_zero(subscript))
                })
                .unwrap_or(usize::MAX),
        }
    }
}

impl<T, P: Place> Index<P> for Array<T> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, place: P) -> &T {
        let Some(element) = self.elements.get(self.offset(place)) else {
            defer(Report::SubscriptWrong);
            return &self.spare;
        };
        element
    }
}

impl<T, P: Place> IndexMut<P> for Array<T> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, place: P) -> &mut T {
        let offset = self.offset(place);
        let Some(element) = self.elements.get_mut(offset) else {
            defer(Report::SubscriptWrong);
            return &mut self.spare;
        };
        element
    }
}
