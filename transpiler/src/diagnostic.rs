//! Errors and warnings, as data.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use zx2rs_language::printable;

/// Whether a diagnostic stops the program from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The program compiles, but may not do what its author meant.
    Warning,
    /// The program is refused.
    Error,
}

/// A place in the listing's text. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The line of the file, which is not the BASIC line number.
    pub line: usize,
    /// The character within that line.
    pub column: usize,
}

/// Something to tell the user about a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// Bytes of the source text.
    pub(crate) span: Option<Range<usize>>,
    pub(crate) help: Option<String>,
    location: Option<Location>,
}

impl Diagnostic {
    /// Whether this stops the program from compiling.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where it is, unless it concerns the whole file.
    pub fn location(&self) -> Option<Location> {
        self.location
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span: None,
            help: None,
            location: None,
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub(crate) fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Whether rendered diagnostics use terminal colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Plain text.
    Never,
    /// With ANSI escape sequences.
    Always,
}

/// The errors and warnings for one file, in the order of its text. `Display` shows them plainly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics {
    file_name: String,
    text: String,
    items: Vec<Diagnostic>,
}

/// A file of the wrong kind can have an error on every line.
const MOST_RENDERED: usize = 500;

impl Diagnostics {
    /// `text` is what the spans of `items` point into.
    pub(crate) fn new(file_name: &str, text: String, mut items: Vec<Diagnostic>) -> Self {
        items.sort_by_key(|item| item.span.as_ref().map(|span| span.start));
        let (mut passed, mut location) = (0, Location { line: 1, column: 1 });
        for item in &mut items {
            let Some(span) = &mut item.span else { continue };
            *span = text.floor_char_boundary(span.start)
                ..text.ceil_char_boundary(span.end.max(span.start));
            for character in text[passed..span.start].chars() {
                location = match character {
                    '\n' => Location { line: location.line + 1, column: 1 },
                    _ => Location { column: location.column + 1, ..location },
                };
            }
            (passed, item.location) = (span.start, Some(location));
        }
        Self { file_name: file_name.to_owned(), text, items }
    }

    /// Each error and warning.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.items.iter()
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether the program is refused.
    pub fn has_errors(&self) -> bool {
        self.items.iter().any(|item| item.severity == Severity::Error)
    }

    /// Each diagnostic with its file, its line and a caret, and a blank line between them.
    pub fn render(&self, colour: Colour) -> String {
        let renderer = match colour {
            Colour::Never => Renderer::plain(),
            Colour::Always => Renderer::styled(),
        };
        let shown = self.items.iter().take(MOST_RENDERED);
        let mut parts: Vec<_> =
            shown.map(|item| renderer.render(&[self.group(item)]) + "\n").collect();
        if self.items.len() > MOST_RENDERED {
            parts.push(format!("... and {} more\n", self.items.len() - MOST_RENDERED));
        }
        parts.join("\n")
    }

    fn group<'a>(&'a self, item: &'a Diagnostic) -> Group<'a> {
        let level = match item.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let (file_name, message) = (printable(&self.file_name), printable(&item.message));
        let group = match (&item.span, item.location) {
            (Some(span), Some(location)) => {
                let start = self.text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
                let line = self.text[start..].lines().next().unwrap_or_default();
                // A replacement need not be as long as what it replaces.
                let place =
                    |offset: usize| printable(&line[..line.len().min(offset - start)]).len();
                let caret = AnnotationKind::Primary.span(place(span.start)..place(span.end));
                let snippet = Snippet::source(printable(line)).line_start(location.line);
                level.primary_title(message).element(snippet.path(file_name).annotation(caret))
            }
            _ => Group::with_title(level.primary_title(format!("{file_name}: {message}"))),
        };
        group.elements(item.help.iter().map(|help| Level::HELP.message(printable(help))))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(Colour::Never))
    }
}

impl std::error::Error for Diagnostics {}
