//! Takes the HTML, forum codes and quoting marks off a listing.

use super::outline::Outline;
use super::rows::FENCE;

/// Tags that start a new line, and tags that do not. Any other `<` is a less-than sign.
const BLOCK_TAGS: &str = "article aside blockquote body br dd details div dl dt figure footer form h1 h2 h3 h4 \
    h5 h6 head header hr html li main nav ol p section summary table tbody title tr ul";
const INLINE_TAGS: &str = "a b button center code em font i img input kbd label link meta samp small span strong \
    sub sup td th tt u var wbr";
const PREFORMATTED_TAGS: &str = "pre textarea xmp";

pub(super) fn strip(text: String) -> String {
    // A tool wrote this, so whatever looks like markup is in its strings.
    if text.starts_with("#!") {
        return text;
    }
    let is_page = is_html(&text);
    let mut text = if is_page { strip_tags(&text) } else { text };
    if is_page || has_entities_in_code(&text) {
        text = html_escape::decode_html_entities(&text).into_owned();
    }
    if let Some((open, close)) =
        [("[code]", "[/code]"), ("[CODE]", "[/CODE]")].into_iter().find(|(open, close)| {
            text.contains(close) && text.lines().any(|line| line.starts_with(open))
        })
    {
        let fence = format!("\n{FENCE}\n");
        text = text.replace(open, &fence).replace(close, &fence);
    }
    unquote(text)
}

fn is_html(text: &str) -> bool {
    let opens_with_tag = |line: &str| {
        let line = line.trim_start_matches(['\u{FEFF}', ' ', '\t']);
        line.starts_with("<!") || Tag::at(line).is_some()
    };
    let ends_with_break =
        |line: &str| ["<br>", "<br/>", "<br />", "<BR>"].iter().any(|tag| line.ends_with(tag));
    let numbered = text.lines().filter(|line| starts_with_digit(line));
    let first = text.lines().find(|line| !line.trim().is_empty());
    first.is_some_and(opens_with_tag)
        || text.lines().any(|line| line.starts_with("<pre"))
        || numbered.filter(|line| ends_with_break(line)).nth(1).is_some()
}

fn has_entities_in_code(text: &str) -> bool {
    let has_entity =
        |text: &str| ["&lt;", "&gt;", "&quot;", "&nbsp;", "&#"].iter().any(|e| text.contains(e));
    text.contains('&')
        && text.lines().any(|line| {
            let statements = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
            starts_with_digit(line) && has_entity(&Outline::of(statements).code)
        })
}

fn starts_with_digit(line: &str) -> bool {
    line.trim_start().starts_with(|first: char| first.is_ascii_digit())
}

struct Tag {
    name: String,
    length: usize,
}

impl Tag {
    const MAX_LENGTH: usize = 2000;

    fn at(text: &str) -> Option<Self> {
        let inside = text.strip_prefix('<')?;
        let end =
            inside.bytes().take(Self::MAX_LENGTH).position(|byte| matches!(byte, b'<' | b'>'))?;
        let inside = inside[..=end].strip_suffix('>')?.trim_matches('/');
        let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let tag = Self { name: name.to_ascii_lowercase(), length: end + 2 };
        let is_known = [BLOCK_TAGS, INLINE_TAGS, PREFORMATTED_TAGS, "script style !doctype ?xml"]
            .iter()
            .any(|names| tag.is_among(names));
        // `a<b AND c>d` is not a tag with attributes.
        let has_real_attributes =
            attributes.contains("=\"") || attributes.contains("='") || name.len() > 1;
        (is_known && (attributes.trim().is_empty() || has_real_attributes)).then_some(tag)
    }

    fn is_among(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.name)
    }
}

fn strip_tags(page: &str) -> String {
    let lower_case = page.to_ascii_lowercase();
    let (mut text, mut at) = (String::new(), 0);
    while let Some(start) = page[at..].find('<').map(|found| at + found) {
        text.push_str(&page[at..start]);
        let hidden = [("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>")];
        if let Some((_, close)) =
            hidden.iter().find(|(open, _)| lower_case[start..].starts_with(open))
        {
            at =
                lower_case[start..].find(close).map_or(page.len(), |end| start + end + close.len());
            text.extend(page[start..at].matches('\n'));
        } else if let Some(tag) = Tag::at(&page[start..]) {
            at = start + tag.length;
            if tag.is_among(PREFORMATTED_TAGS) {
                text.push_str(&format!("\n{FENCE}\n"));
            } else if tag.is_among(BLOCK_TAGS)
                && !text.ends_with('\n')
                && !page[at..].starts_with('\n')
            {
                text.push('\n');
            }
        } else {
            text.push('<');
            at = start + 1;
        }
    }
    text + &page[at..]
}

/// Removes the `>` of a quoted message or the backquotes of Markdown, if the listing is in them.
fn unquote(text: String) -> String {
    fn bare(line: &str) -> &str {
        let line = if line.starts_with('>') { line.trim_start_matches(['>', ' ']) } else { line };
        let code = line.trim_end().strip_prefix('`').and_then(|line| line.strip_suffix('`'));
        code.filter(|code| starts_with_digit(code)).unwrap_or(line)
    }
    let count =
        |view: fn(&str) -> &str| text.lines().filter(|line| starts_with_digit(view(line))).count();
    if count(bare) <= 2 * count(|line| line) {
        return text;
    }
    text.lines().flat_map(|line| [bare(line), "\n"]).collect()
}
