//! PRINT and INPUT as chains of calls.

use super::assign::Turn;
use super::expression::Expressions;
use super::statement::colour_name;
use super::streams::{in_parentheses, joined};
use proc_macro2::TokenStream;
use quote::quote;
use zx2rs_language::syntax::*;

impl Expressions<'_> {
    pub(super) fn print(self, device: Device, items: &[PrintItem]) -> TokenStream {
        if let (Device::Screen, [PrintItem::Value(value)]) = (device, items) {
            let value = self.argument(value);
            return quote!(zx.print_line(#value));
        }
        let start = if device == Device::Screen { quote!(zx.print()) } else { quote!(zx.lprint()) };
        let end = if items.last().is_some_and(PrintItem::is_separator) {
            quote!(end)
        } else {
            quote!(end_line)
        };
        let items = items.iter().map(|item| self.print_item(item));
        joined([start].into_iter().chain(items).chain([quote!(.#end())]))
    }

    fn print_item(self, item: &PrintItem) -> TokenStream {
        match item {
            PrintItem::Value(value) => {
                let value = in_parentheses(self.argument(value));
                quote!(.item #value)
            }
            PrintItem::At(row, column) => self.link("at", [row, column]),
            PrintItem::Tab(column) => self.link("tab", [column]),
            PrintItem::Colour(colour, value) => self.link(colour_name(*colour), [value]),
            PrintItem::Stream(stream) => self.link("stream", [stream]),
            PrintItem::Semicolon => TokenStream::new(),
            PrintItem::Comma => quote!(.comma()),
            PrintItem::Apostrophe => quote!(.newline()),
        }
    }

    /// One call for each variable, with the prompt before it, and one more for anything after the last.
    pub(super) fn input(self, items: &[InputItem]) -> Vec<TokenStream> {
        let is_silent = |item: &InputItem| *item == InputItem::Print(PrintItem::Semicolon);
        let (mut calls, mut chain) = (Vec::new(), Some(quote!(zx.input())));
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !is_silent(item)) {
            let so_far = chain.take().unwrap_or_else(|| quote!(zx.resume_input()));
            let turn =
                if items[index + 1..].iter().all(is_silent) { Turn::Last } else { Turn::Earlier };
            let asking =
                if turn == Turn::Last { so_far.clone() } else { quote!(#so_far.and_more()) };
            match item {
                InputItem::Print(item) => chain = Some(joined([so_far, self.print_item(item)])),
                InputItem::Variable(Target::Number(target)) => {
                    calls.push(self.assign_number(target, quote!(#asking.ask_number(v)), turn))
                }
                InputItem::Variable(Target::Text(target)) => {
                    calls.push(self.assign_text(target, quote!(#asking.ask_text(v)), turn))
                }
                InputItem::Line(target) => {
                    calls.push(self.assign_text(target, quote!(#asking.ask_line()), turn))
                }
            }
        }
        calls.extend(chain.map(|chain| quote!(#chain.end())));
        calls
    }
}
