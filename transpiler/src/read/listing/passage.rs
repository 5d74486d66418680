//! Text gathered from one or more rows of the file, which remembers where each byte came from.

use std::ops::Range;

#[derive(Clone)]
pub(super) struct Passage {
    text: String,
    origins: Vec<usize>,
    /// The first row, which is what a message points at.
    pub span: Range<usize>,
}

impl Passage {
    pub fn new(text: &str, start: usize) -> Self {
        let span = start..start + text.len();
        Self { text: text.to_owned(), origins: span.clone().collect(), span }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The offset in the file of the byte at `index`, or of the end.
    pub fn origin(&self, index: usize) -> usize {
        let end = || self.origins.last().map_or(self.span.end, |last| last + 1);
        self.origins.get(index).copied().unwrap_or_else(end)
    }

    /// Where these bytes are in the file.
    pub fn locate(&self, range: Range<usize>) -> Range<usize> {
        let start = self.origin(range.start);
        start..if range.is_empty() { start } else { self.origin(range.end - 1) + 1 }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let span = self.span.clone();
        Self {
            text: self.text[range.clone()].to_owned(),
            origins: self.origins[range].to_vec(),
            span,
        }
    }

    pub fn skip(&self, length: usize) -> Self {
        self.slice(length..self.text.len())
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.origins.truncate(length);
    }

    pub fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.origins.extend(&other.origins);
    }

    /// Adds text that is not in the file, on behalf of the ASCII character at `origin`.
    pub fn invent(&mut self, text: &str, origin: usize) {
        self.text.push_str(text);
        self.origins.resize(self.text.len(), origin);
    }
}
