//! Sorts the rows of a file into comments, directives and text that may be BASIC.

use super::basin;
use super::outline::{Context, Outline, has_odd_quotes};
use super::passage::Passage;
use super::vocabulary::{blank_length, digit_count};
use crate::diagnostic::Diagnostic;
use std::collections::BTreeMap;
use std::iter::Peekable;

/// Opens and closes code in Markdown.
pub(super) const FENCE: &str = "```";
const MAX_ROWS: usize = 250_000;

/// A row of the file, with any that a backslash joins to it.
pub(super) struct Row {
    pub passage: Passage,
    /// The number that it starts with.
    pub number: Option<u32>,
    /// Where the text after the number starts, and its outline.
    pub body_start: usize,
    pub outline: Outline,
    pub after_gap: bool,
    /// Whether a row before it left a string open.
    pub in_string: bool,
    pub is_fenced: bool,
    /// Whether its fence is for another language than the listing's.
    pub is_foreign: bool,
}

pub(super) enum Item {
    Row(Row),
    /// A `#!` comment, or a line of BASin's header.
    Directive(Passage),
}

impl Row {
    fn new(passage: Passage) -> Self {
        let (number, body_start) = split_number(passage.text());
        let outline = Outline::of(&passage.text()[body_start..]);
        Self {
            passage,
            number,
            body_start,
            outline,
            after_gap: false,
            in_string: false,
            is_fenced: false,
            is_foreign: false,
        }
    }

    /// Whether it starts as a program line does, with a number and a command.
    pub fn has_number_and_command(&self) -> bool {
        // `00: PRINT` is the rest of a number that was wrapped.
        let is_set_off = self.has_space_after_number() || !self.outline.code.starts_with(':');
        self.number.is_some() && self.outline.command().is_some() && is_set_off
    }

    pub fn has_space_after_number(&self) -> bool {
        self.passage.text()[..self.body_start].ends_with([' ', '\t'])
    }

    pub fn body(&self) -> Passage {
        self.passage.skip(self.body_start)
    }
}

/// The line number, and the length of it with its spaces and any `>` that marks the current line.
fn split_number(text: &str) -> (Option<u32>, usize) {
    let start = blank_length(text.as_bytes());
    let end = start + digit_count(&text.as_bytes()[start..]);
    if start == end {
        return (None, start);
    }
    let after = end + blank_length(&text.as_bytes()[end..]);
    let has_cursor =
        text[after..].starts_with('>') && Outline::of(&text[after + 1..]).command().is_some();
    (Some(text[start..end].parse().unwrap_or(u32::MAX)), after + usize::from(has_cursor))
}

pub(super) fn split(text: &str) -> Result<Vec<Item>, Diagnostic> {
    if text.bytes().filter(|&byte| byte == b'\n').count() > MAX_ROWS {
        return Err(Diagnostic::error(format!(
            "the file has more than the limit of {MAX_ROWS} lines"
        )));
    }
    let mut rows = with_offsets(text).peekable();
    // For each item, the language that its fence names.
    let (mut items, mut languages, mut language) = (Vec::new(), Vec::new(), "");
    let (mut after_gap, mut is_fenced, mut wants_item) = (true, false, false);
    // Where the last row ended, should the next one continue it.
    let mut context = Context::Code;
    while let Some((start, text)) = rows.next() {
        let (trimmed, in_string) = (text.trim_ascii(), context == Context::String);
        let is_stream = wants_item && matches!(trimmed.as_bytes(), [b'#', b'0'..=b'9', ..]);
        if trimmed.starts_with(FENCE) {
            (after_gap, is_fenced, context) = (true, !is_fenced, Context::Code);
            language = trimmed.trim_matches(['`', ' ']);
        } else if trimmed.starts_with("#!")
            || is_plain_autostart(trimmed)
            || basin::is_header(trimmed)
        {
            items.push(Item::Directive(
                Passage::new(text, start).skip(blank_length(text.as_bytes())),
            ));
            context = Context::Code;
        } else if trimmed.is_empty() && !in_string {
            after_gap = true;
        } else if !trimmed.starts_with('#') || in_string || is_stream {
            let row = Row {
                after_gap,
                in_string,
                is_fenced,
                ..Row::new(continued(start, text, &mut rows))
            };
            context = match context {
                _ if row.has_number_and_command() => row.outline.end,
                _ if after_gap => Context::Code,
                Context::String if has_odd_quotes(row.passage.text()) => Context::Code,
                Context::Code => row.outline.end,
                Context::String | Context::Remark => context,
            };
            wants_item = ["PRINT", "INPUT", ";"].iter().any(|end| trimmed.ends_with(end));
            after_gap = false;
            items.push(Item::Row(row));
        }
        languages.resize(items.len(), language);
    }
    mark_foreign(&mut items, &languages);
    Ok(items)
}

/// txt2bas's form of the directive. With words after it, it is a comment.
fn is_plain_autostart(row: &str) -> bool {
    row.strip_prefix("#autostart").is_some_and(|line| {
        line.is_empty() || line.starts_with(' ') && line.trim().parse::<u16>().is_ok()
    })
}

/// People name BASIC in many ways, so the listing's language is the one with the most program lines.
fn mark_foreign(items: &mut [Item], languages: &[&str]) {
    let mut lines = BTreeMap::<_, usize>::new();
    for (item, &language) in items.iter().zip(languages) {
        *lines.entry(language).or_default() +=
            usize::from(matches!(item, Item::Row(row) if row.has_number_and_command()));
    }
    let is_basic = |language: &str| language.to_ascii_lowercase().contains("bas");
    let Some((&own, 1..)) = lines
        .iter()
        .max_by_key(|&(language, &count)| (count > 0 && is_basic(language), count))
        .map(|(language, &count)| (language, count))
    else {
        return;
    };
    for (item, &language) in items.iter_mut().zip(languages) {
        if let Item::Row(row) = item {
            row.is_foreign = !language.is_empty() && language != own && !is_basic(language);
        }
    }
}

fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n')
        .scan(0, |next, row| Some((std::mem::replace(next, *next + row.len() + 1), row)))
}

/// A row together with those that its final backslash joins to it.
fn continued<'a>(
    start: usize,
    first: &'a str,
    rows: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> Passage {
    let mut passage = Passage::new(first, start);
    let (mut last, mut in_string) = (first, false);
    while let Some(before) = last.trim_ascii_end().strip_suffix('\\') {
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        in_string ^= has_odd_quotes(before);
        let is_in_code =
            !in_string && Outline::of(&before[split_number(before).1..]).end != Context::Remark;
        // In a string or a remark, a backslash and a space are a block graphic.
        if is_escaped || !is_in_code && !last.ends_with('\\') {
            break;
        }
        if is_in_code {
            while rows.next_if(|(_, row)| row.trim_ascii().is_empty()).is_some() {}
        }
        let next =
            rows.next_if(|(_, row)| !Row::new(Passage::new(row, 0)).has_number_and_command());
        if is_in_code || next.is_some() {
            passage.truncate(passage.text().len() - (last.len() - before.len()));
        }
        let Some((start, row)) = next else { break };
        // BASin indents the statement after a colon, even in a remark.
        let keeps_spaces = in_string || !before.ends_with(':');
        last = if keeps_spaces { row.trim_start_matches('\t') } else { row.trim_ascii_start() };
        passage.append(&Passage::new(last, start + row.len() - last.len()));
    }
    passage
}
