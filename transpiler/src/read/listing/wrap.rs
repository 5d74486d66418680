//! Joins the rows of a line that a screen, a printer or an editor has wrapped.

use super::layout::{Kind, Layout};
use super::outline::{Context, Outline};
use super::passage::Passage;
use super::rows::Row;
use super::vocabulary::{Role, Vocabulary, blank_length};

/// The widths of the machines' screens and of printers.
const COMMON_WIDTHS: [usize; 4] = [32, 40, 64, 80];
/// Nothing wraps a row that is shorter than this.
const MIN_WIDTH: usize = 20;
/// How many rows may pass before a wrapped line makes sense again. A string can fill the screen.
const MAX_ROWS_OF_NONSENSE: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Wrapping {
    /// Rows break at spaces.
    Words,
    /// Rows break at this column, even within a word.
    Column(usize),
}

fn width(row: &Row) -> usize {
    row.passage.text().chars().count()
}

impl Wrapping {
    pub fn of(layout: &Layout) -> Self {
        let rows = layout.rows;
        let is_broken = |&index: &usize| {
            layout.kinds[index] == Kind::Unsure && !rows[index].after_gap && layout.is_inside(index)
        };
        let mut widths: Vec<usize> =
            (1..rows.len()).filter(is_broken).map(|index| width(&rows[index - 1])).collect();
        let heads = || (0..rows.len()).filter(|&index| layout.kinds[index] == Kind::Head);
        if let Some(last) =
            heads().next_back().filter(|last| widths.is_empty() && last + 1 < rows.len())
        {
            widths.push(width(&rows[last]));
        }
        let Some(&widest) = widths.iter().max() else { return Self::Words };
        let full = widths.iter().filter(|&&width| width == widest).count();
        // A row that ended in a space may have lost it.
        let nearly_full = widths.iter().filter(|&&width| width + 1 >= widest).count();
        let is_column = heads().all(|index| width(&rows[index]) <= widest)
            && nearly_full * 4 >= widths.len() * 3
            && (COMMON_WIDTHS.contains(&widest) || full >= 3 && full * 2 > widths.len());
        if is_column { Self::Column(widest) } else { Self::Words }
    }

    /// The whole of the line that starts at `head`, and how many further rows it takes, if any.
    pub fn rejoin(self, layout: &Layout, head: usize) -> Option<(Passage, usize)> {
        if layout.kinds.get(head + 1) != Some(&Kind::Unsure) || layout.judge.is_exhausted() {
            return None;
        }
        let mut body = layout.rows[head].body();
        let mut is_whole = layout.judge.parses(&body);
        let mut next = head + 1;
        while layout.kinds.get(next) == Some(&Kind::Unsure)
            && (!is_whole || self.invites(layout, &body, next))
        {
            let Some((longer, after)) = self.extend(layout, &body, next) else { break };
            (body, next, is_whole) = (longer, after, true);
        }
        // A line with a mistake keeps its rows together, so that the message can point at it.
        while layout.kinds.get(next) == Some(&Kind::Unsure)
            && is_fragment(layout, next)
            && next - head < MAX_ROWS_OF_NONSENSE
        {
            self.join(&mut body, &layout.rows[next - 1], &layout.rows[next]);
            next += 1;
        }
        (next > head + 1).then(|| (body, next - head - 1))
    }

    /// Adds the fewest rows after which the line makes sense.
    fn extend(self, layout: &Layout, body: &Passage, from: usize) -> Option<(Passage, usize)> {
        let mut longer = body.clone();
        let candidates =
            (from..layout.rows.len()).take_while(|&index| layout.kinds[index] == Kind::Unsure);
        for index in candidates.take(MAX_ROWS_OF_NONSENSE) {
            self.join(&mut longer, &layout.rows[index - 1], &layout.rows[index]);
            if layout.judge.parses(&longer) {
                return Some((longer, index + 1));
            }
        }
        None
    }

    /// Whether a row looks like more of a line that already makes sense without it.
    fn invites(self, layout: &Layout, body: &Passage, index: usize) -> bool {
        let (above, row) = (&layout.rows[index - 1], &layout.rows[index]);
        let is_own_line = layout.is_in_sequence(index)
            && (row.has_space_after_number() || row.outline.code.starts_with(':'))
            && row.outline.code.trim().starts_with(|first| !",;)+-*/^=<>".contains(first))
            && !starts_with_operator(row);
        match self {
            _ if row.after_gap => false,
            Self::Column(column) if width(above) == column => true,
            _ if is_own_line => false,
            Self::Column(column) if width(above) + 1 == column => true,
            _ if Outline::of(body.text()).end == Context::Remark => continues_remark(layout, index),
            _ => !layout.judge.reads_as_prose(&row.outline) && continues_code(layout, index),
        }
    }

    fn join(self, body: &mut Passage, above: &Row, row: &Row) {
        let (spaces, indent) = match self {
            Self::Column(column) => (column.saturating_sub(width(above)), 0),
            Self::Words => (
                usize::from(!body.text().ends_with(' ')),
                blank_length(row.passage.text().as_bytes()),
            ),
        };
        body.invent(&" ".repeat(spaces), above.passage.span.end);
        body.append(&row.passage.skip(indent));
    }
}

fn starts_with_operator(row: &Row) -> bool {
    let first = Vocabulary::ANY.whole_word(row.outline.code.trim().as_bytes());
    first.is_some_and(|first| Role::of(first.keyword) == Role::Operator)
}

/// Anything can follow REM, so only the row's place and shape can tell.
fn continues_remark(layout: &Layout, index: usize) -> bool {
    let text = layout.rows[index].passage.text();
    let first_word = text.split_ascii_whitespace().next().unwrap_or_default();
    let is_bare_number =
        layout.is_in_sequence(index) && layout.rows[index].outline.code.trim().is_empty();
    !is_bare_number
        && width(&layout.rows[index - 1]) + first_word.len() >= MIN_WIDTH
        && (layout.is_inside(index) || text.starts_with([' ', '\t']))
}

fn continues_code(layout: &Layout, index: usize) -> bool {
    let row = &layout.rows[index];
    let above = layout.rows[index - 1].passage.text().trim_ascii_end();
    let has_cue = above.ends_with([':', ';', ',', '\''])
        || above.ends_with("THEN")
        || starts_with_operator(row)
        || row.passage.text().trim_ascii().starts_with(|c: char| c.is_ascii_punctuation());
    let last_word = above.rsplit([' ', ':']).next().unwrap_or_default();
    let follows_keyword =
        above.len() >= MIN_WIDTH && Vocabulary::ANY.whole_word(last_word.as_bytes()).is_some();
    // A number on its own is more likely the page's.
    let is_lone_number = row.number.is_some() && row.outline.code.trim().is_empty();
    has_cue
        || follows_keyword
        || !is_lone_number && (layout.is_inside(index) || row.outline.has_code_signs())
}

/// Whether a row in the midst of a listing can be neither prose nor a statement of its own.
fn is_fragment(layout: &Layout, index: usize) -> bool {
    let row = &layout.rows[index];
    let starts_with_letter = row.outline.code.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_code = row.in_string || row.outline.has_code_signs() && !starts_with_letter;
    is_code && row.number.is_none() && !row.after_gap && layout.is_inside(index)
}
