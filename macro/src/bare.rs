//! A listing that is written as Rust's tokens, put back together as text.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use std::fs;
use syn::{Error, Result};
use zx2rs_transpiler::Location;

const USE_A_STRING: &str = "write the listing as a string: spectrum_basic!(r#\"10 ...\"#)";

#[derive(Default)]
pub struct BareListing {
    pub text: String,
    /// The line and the column in `text` at which each token starts.
    starts: Vec<((usize, usize), Span)>,
    /// The lines of the Rust file, if it can be read.
    file: Vec<String>,
}

impl BareListing {
    pub fn new(tokens: TokenStream) -> Result<Self> {
        let path =
            tokens.clone().into_iter().next().and_then(|first| first.span().unwrap().local_file());
        let file = path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        let mut listing =
            Self { file: file.lines().map(String::from).collect(), ..Self::default() };
        listing.add_all(tokens)?;
        Ok(listing)
    }

    /// The token at a place in the text, or else the last one before it.
    pub fn span_at(&self, Location { line, column, .. }: Location) -> Option<Span> {
        self.starts.iter().rfind(|(start, _)| *start <= (line, column)).map(|&(_, span)| span)
    }

    fn add_all(&mut self, tokens: TokenStream) -> Result<()> {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                self.add(&token.to_string(), token.span())?;
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Parenthesis => ["(", ")"],
                Delimiter::Brace => ["{", "}"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::None => ["", ""],
            };
            self.add(open, group.span_open())?;
            self.add_all(group.stream())?;
            self.add(close, group.span_close())?;
        }
        Ok(())
    }

    fn add(&mut self, token: &str, span: Span) -> Result<()> {
        let (mut line, mut is_whole) = (1, !token.contains('\\') && !token.starts_with('\''));
        if let Some(&((last_line, _), last)) = self.starts.last() {
            let (end, start) = (last.unwrap().end(), span.unwrap());
            let is_on_new_line = start.line() > end.line();
            line = last_line + usize::from(is_on_new_line);
            // What the lexer cannot take, it leaves out.
            let width = if is_on_new_line {
                usize::MAX
            } else {
                start.column().saturating_sub(end.column())
            };
            let source = self.file.get(end.line().wrapping_sub(1)).map_or("", String::as_str);
            let gap =
                String::from_iter(source.chars().skip(end.column().saturating_sub(1)).take(width));
            is_whole &= gap.trim().is_empty()
                || ["//", "/*"].iter().any(|comment| gap.trim().starts_with(comment));
            self.text += &if is_on_new_line { "\n".to_owned() } else { " ".repeat(width) };
        }
        let column = 1 + self.text.chars().rev().take_while(|&character| character != '\n').count();
        self.starts.push(((line, column), span));
        self.text += token;
        if is_whole {
            Ok(())
        } else {
            Err(Error::new(
                span,
                format!("Rust cannot read this part of the listing\nhelp: {USE_A_STRING}"),
            ))
        }
    }
}
