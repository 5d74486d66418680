//! Numbers the lines of a listing that has labels, or no numbers at all.

use super::judge::Judge;
use super::layout::{MAX_LINE_NUMBER, SourceLine, report_skipped};
use super::notes::{Notes, Topic};
use super::outline::{Outline, QUOTED, REMARK};
use super::passage::Passage;
use super::rows::Row;
use super::vocabulary::{digit_count, word_length};
use crate::diagnostic::Diagnostic;
use std::collections::HashMap;

const FIRST_NUMBER: u32 = 10;
const MAX_LABEL_LENGTH: usize = 64;

/// The line number for each `@name`.
#[derive(Default)]
pub(super) struct Labels(HashMap<String, u32>);

/// The label that `text` defines, and the length of the definition.
fn definition(text: &str) -> Option<(&str, usize)> {
    let rest = text.trim_ascii_start().strip_prefix('@')?;
    let (name, after) = rest.split_once(':')?;
    let is_name = (1..=MAX_LABEL_LENGTH).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"');
    is_name.then_some((name, text.len() - after.len()))
}

fn defines_label(row: &Row, judge: &Judge) -> bool {
    let body = &row.passage.text()[row.body_start..];
    definition(body).is_some_and(|(_, length)| {
        let rest = Outline::of(&body[length..]);
        !row.in_string
            && (rest.code.trim().is_empty()
                || rest.command().is_some() && !judge.reads_as_prose(&rest))
    })
}

fn is_statement(row: &Row, judge: &Judge) -> bool {
    row.outline.command().is_some()
        && (row.outline.has_code_signs() && row.outline.starts_in_capitals()
            || !judge.reads_as_prose(&row.outline))
}

/// Whether the rows rely on being numbered for them.
pub(super) fn are_needed(rows: &[Row], judge: &Judge) -> bool {
    let unnumbered = || rows.iter().filter(|row| row.number.is_none() && is_statement(row, judge));
    let numbered = || rows.iter().filter(|row| row.has_number_and_command());
    let start = |row: &Row| row.passage.span.start;
    let opens_without_number = unnumbered()
        .next()
        .is_some_and(|first| numbered().next().is_none_or(|other| start(first) < start(other)));
    rows.iter().any(|row| defines_label(row, judge))
        || opens_without_number && unnumbered().count() > 2 * numbered().count()
}

pub(super) fn number_lines(
    rows: &[Row],
    judge: &Judge,
    step: u32,
    notes: &mut Notes,
) -> (Vec<SourceLine>, Labels) {
    let is_code = |row: &Row| defines_label(row, judge) || is_statement(row, judge);
    let has_fences = rows.iter().any(|row| row.is_fenced && is_code(row));
    let is_listing = |row: &Row| {
        (row.is_fenced || !has_fences)
            && (is_code(row) || !judge.reads_as_prose(&row.outline) && row.outline.has_code_signs())
    };
    let first = rows.iter().position(is_listing).unwrap_or(0);
    let end = rows.iter().rposition(is_listing).map_or(0, |last| last + 1);
    // A mistyped first or last line touches the listing; prose is set off from it.
    let end = end
        + rows[end..]
            .iter()
            .take_while(|row| !row.after_gap && judge.strange_words(&row.outline) <= 1)
            .count();
    let (inside, outside): (Vec<_>, Vec<_>) = rows
        .iter()
        .enumerate()
        .partition(|(index, row)| (first..end).contains(index) && (row.is_fenced || !has_fences));
    report_skipped(&Vec::from_iter(outside.into_iter().map(|(_, row)| row)), notes);

    let fits = FIRST_NUMBER as usize + inside.len() * step as usize <= MAX_LINE_NUMBER as usize;
    let mut numbering =
        Numbering { next: if fits { FIRST_NUMBER } else { 1 }, step: if fits { step } else { 1 } };
    let (mut labels, mut waiting, mut bodies) = (Labels::default(), Vec::new(), Vec::new());
    for (_, row) in inside {
        let mut body = numbering.take_fixed_number(row);
        if let Some((name, length)) = definition(body.text()) {
            waiting.push((name.to_owned(), row));
            body = body.skip(length);
        }
        if !body.text().trim_ascii().is_empty() {
            labels.define(&mut waiting, numbering.next, notes);
            bodies.push((numbering.next, body));
            numbering.next = numbering.next.saturating_add(numbering.step);
        }
    }
    labels.define(&mut waiting, numbering.next, notes);
    if let Some((number, body)) = bodies.first().filter(|_| labels.0.is_empty()) {
        let message = format!(
            "the lines have no numbers, so they get them from {number} in steps of {}",
            numbering.step
        );
        notes.add(Topic::WholeFile, Diagnostic::warning(message).at(body.span.clone()));
    }
    let lines = bodies
        .into_iter()
        .map(|(number, body)| SourceLine::new(number, labels.substitute(&body, notes)));
    (lines.collect(), labels)
}

struct Numbering {
    next: u32,
    step: u32,
}

impl Numbering {
    /// Obeys a leading `500` or `500+5`, and gives the rest of the row.
    fn take_fixed_number(&mut self, row: &Row) -> Passage {
        let body = row.body();
        let Some(number) = row.number else { return body };
        self.next = number;
        let Some(rest) = body.text().strip_prefix('+') else { return body };
        let digits = digit_count(rest.as_bytes());
        match rest[..digits].parse() {
            Ok(step @ 1..) => {
                self.step = step;
                body.skip(1 + digits)
            }
            _ => body,
        }
    }
}

impl Labels {
    fn define(&mut self, waiting: &mut Vec<(String, &Row)>, number: u32, notes: &mut Notes) {
        for (name, row) in waiting.drain(..) {
            let error = Diagnostic::error(format!("the label `@{name}` is defined twice"));
            if self.0.insert(name, number).is_some() {
                notes.fail(error.at(row.passage.span.clone()));
            }
        }
    }

    /// The length and the line number of the longest label that `text` starts with.
    pub fn find(&self, text: &str) -> Option<(usize, u32)> {
        let longest = text.bytes().take(MAX_LABEL_LENGTH).take_while(u8::is_ascii_graphic).count();
        let ends_word = |&length: &usize| {
            !text[length..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        };
        (1..=longest)
            .rev()
            .filter(ends_word)
            .find_map(|length| Some((length, *self.0.get(&text[..length])?)))
    }

    /// Puts numbers in place of labels, in strings too, where `VAL "@name"` saves memory.
    fn substitute(&self, body: &Passage, notes: &mut Notes) -> Passage {
        let (text, outline) = (body.text(), Outline::of(body.text()));
        let (mut resolved, mut copied) = (body.slice(0..0), 0);
        for (at, _) in text.match_indices('@') {
            let context = outline.code.as_bytes()[at];
            if at < copied || context == REMARK || text[..at].ends_with('\\') {
                continue;
            }
            if let Some((length, number)) = self.find(&text[at + 1..]) {
                resolved.append(&body.slice(copied..at));
                resolved.invent(&number.to_string(), body.origin(at));
                copied = at + 1 + length;
            } else if context != QUOTED {
                let end = at + 1 + word_length(&text.as_bytes()[at + 1..]);
                let error = Diagnostic::error(format!("there is no label `{}`", &text[at..end]));
                notes.fail(
                    error
                        .at(body.locate(at..end))
                        .with_help("a label opens a line, as in `@name:`, and its case matters"),
                );
            }
        }
        resolved.append(&body.skip(copied));
        resolved
    }
}
