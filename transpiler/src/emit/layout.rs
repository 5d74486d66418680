//! Formats Rust, and puts in the `//` comments that a token stream cannot hold.

use super::wrap::Lifted;
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;
use std::cell::RefCell;

pub(super) const WIDTH: usize = 100;

/// Comments that wait for formatting to end. In the tokens, each is a marker with its number.
#[derive(Default)]
pub(super) struct Comments(RefCell<Vec<String>>);

impl Comments {
    /// A comment that stands where a statement could.
    pub fn statement(&self, text: String) -> TokenStream {
        let number = self.add(text);
        quote!(__comment!(#number);)
    }

    /// A comment that stands above an arm of a `match`.
    pub fn attribute(&self, text: String) -> TokenStream {
        let number = self.add(text);
        quote!(#[__comment(#number)])
    }

    fn add(&self, text: String) -> Literal {
        self.0.borrow_mut().push(text);
        Literal::usize_unsuffixed(self.0.borrow().len() - 1)
    }

    /// Items as text, with a blank line above each comment that follows code.
    pub fn format(&self, items: TokenStream) -> String {
        let mut lifted = Lifted::default();
        let plain = match syn::parse2(items) {
            Ok(file) => prettyplease::unparse(&lifted.lift_from(file)),
            Err(error) => {
                return format!("compile_error!({:?});\n", format!("a fault in zx2rs: {error}"));
            }
        };
        let (comments, mut text, mut wants_gap) =
            (self.0.borrow(), String::with_capacity(2 * plain.len()), false);
        for line in plain.lines() {
            let code = line.trim_start();
            let marker =
                code.strip_prefix("__comment!(").or_else(|| code.strip_prefix("#[__comment("));
            match marker
                .and_then(|marker| comments.get(marker.split(')').next()?.parse::<usize>().ok()?))
            {
                Some(words) => {
                    text += if wants_gap { "\n" } else { "" };
                    text += &comment(line.len() - code.len(), words);
                    wants_gap = false;
                }
                None => {
                    text.extend([&lifted.put_back(line), "\n"]);
                    wants_gap = !line.ends_with('{');
                }
            }
        }
        text
    }

    /// An expression as text, which may take several lines.
    pub fn format_expression(&self, expression: TokenStream) -> String {
        let text = self.format(quote!(const _: () = #expression;));
        text.trim_start_matches("const _: () = ").trim_end().trim_end_matches(';').to_owned()
    }
}

/// A `//` comment, wrapped. `text` must hold no control character.
pub(super) fn comment(indent: usize, text: &str) -> String {
    let (mut lines, mut rest, mut lead) = (String::new(), text, "// ");
    while !rest.is_empty() {
        let room = WIDTH.saturating_sub(indent + lead.len()).max(40);
        let end = match rest.char_indices().nth(room) {
            Some((limit, _)) => rest[..limit]
                .rfind([' ', ';', ','])
                .filter(|&gap| gap > limit / 2)
                .map_or(limit, |gap| gap + 1),
            None => rest.len(),
        };
        lines += &format!("{:indent$}{}\n", "", format!("{lead}{}", &rest[..end]).trim_end());
        (rest, lead) = (&rest[end..], "//     ");
    }
    lines
}

/// Entries of a table, as many to a line as fit, each followed by a comma.
pub(super) fn fill(indent: usize, entries: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut line) = (String::new(), String::new());
    for entry in entries {
        if !line.is_empty() && indent + line.chars().count() + entry.chars().count() >= WIDTH {
            text += &format!("{:indent$}{}\n", "", std::mem::take(&mut line).trim_end());
        }
        line += &format!("{}, ", entry.replace('\n', &format!("\n{:indent$}", "")));
    }
    text + &format!("{:indent$}{}\n", "", line.trim_end())
}

/// A byte string literal over as many lines as it needs.
pub(super) fn byte_string(bytes: &[u8]) -> String {
    let (mut text, mut column) = (String::from("b\""), WIDTH);
    for &byte in bytes {
        let starts_line = column >= WIDTH - 10;
        if starts_line {
            (text, column) = (text + "\\\n    ", 0);
        }
        let before = text.len();
        match byte {
            b'"' | b'\\' => text.extend(['\\', char::from(byte)]),
            // Rust skips the spaces that start a continued line.
            b' ' if !starts_line => text.push(' '),
            b'!'..=b'~' => text.push(char::from(byte)),
            _ => text += &format!("\\x{byte:02x}"),
        }
        column += text.len() - before;
    }
    text + "\""
}

/// Whether code names a local, so that an unused parameter can be marked as such.
pub(super) fn uses(tokens: &TokenStream, local: &str) -> bool {
    let mut is_field = false;
    tokens.clone().into_iter().any(|token| {
        let is_use = match &token {
            TokenTree::Ident(name) => !is_field && name == local,
            TokenTree::Group(group) => uses(&group.stream(), local),
            _ => false,
        };
        is_field = matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.');
        is_use
    })
}
