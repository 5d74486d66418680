//! A Rust block being written, with the markers that keep the position and the clock.
//!
//! A marker opens each line and each straight run of statements, and charges for the whole run. The
//! runtime counts statements from there, and this counts along, adding a marker if the two would part.

use super::literal;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use zx2rs_language::program::Position;

/// Remarks cost too little to deserve a marker of their own.
const NEGLIGIBLE_CYCLES: u32 = 5_000;

enum Piece {
    Code(TokenStream),
    Marker { position: Position, cycles: u32 },
}

#[derive(Default)]
pub(super) struct Block {
    pieces: Vec<Piece>,
    /// The marker that is still taking charges.
    open_marker: Option<usize>,
    /// Where the runtime thinks that it is, if that is known.
    pub position: Option<Position>,
    /// The cost of statements that have no code, and the position of the first.
    unpaid: Option<(Position, u32)>,
}

impl Block {
    pub fn starting_at(position: Option<Position>) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn push(&mut self, code: TokenStream) {
        self.pieces.push(Piece::Code(code));
    }

    /// Charges for a statement that does nothing.
    pub fn pass(&mut self, position: Position, cycles: u32) {
        if !self.add_to_marker(cycles) {
            let (_, unpaid) = self.unpaid.get_or_insert((position, 0));
            *unpaid = unpaid.saturating_add(cycles);
        }
    }

    /// Charges for a statement that cannot fail, so that only its line need be right.
    pub fn charge(&mut self, position: Position, cycles: u32) {
        if !(self.position.is_some_and(|own| own.line == position.line)
            && self.add_to_marker(cycles))
        {
            self.mark(position, cycles);
        }
    }

    /// Charges for a statement, and makes sure that the runtime has its position.
    pub fn begin(&mut self, position: Position, cycles: u32) {
        if !(self.position == Some(position) && (cycles == 0 || self.add_to_marker(cycles))) {
            self.mark(position, cycles);
        }
    }

    /// Ends a straight run.
    pub fn close(&mut self) {
        if let Some((position, _)) = self.unpaid.filter(|&(_, cycles)| cycles > NEGLIGIBLE_CYCLES) {
            self.mark(position, 0);
        }
        (self.open_marker, self.position, self.unpaid) = (None, None, None);
    }

    pub fn finish(mut self) -> TokenStream {
        self.close();
        let tokens = |piece| match piece {
            Piece::Code(code) => code,
            Piece::Marker { position, cycles } => {
                let (line, cycles) = (
                    Literal::u16_unsuffixed(position.line),
                    literal::tokens(&literal::cycles(cycles)),
                );
                let statement = Literal::u8_unsuffixed(position.statement);
                if position.statement == 1 {
                    quote!(zx.line(#line, #cycles)?;)
                } else {
                    quote!(zx.statement(#line, #statement, #cycles)?;)
                }
            }
        };
        self.pieces.into_iter().map(tokens).collect()
    }

    fn add_to_marker(&mut self, more: u32) -> bool {
        let Some(Piece::Marker { cycles, .. }) =
            self.open_marker.map(|index| &mut self.pieces[index])
        else {
            return false;
        };
        *cycles = cycles.saturating_add(more);
        true
    }

    fn mark(&mut self, position: Position, cycles: u32) {
        let cycles = cycles.saturating_add(self.unpaid.take().map_or(0, |(_, cycles)| cycles));
        (self.open_marker, self.position) = (Some(self.pieces.len()), Some(position));
        self.pieces.push(Piece::Marker { position, cycles });
    }
}
