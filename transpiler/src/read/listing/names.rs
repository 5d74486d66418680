//! The variables that a program sets, which tell a name from a keyword.

use super::outline::Outline;
use super::vocabulary::{Role, Vocabulary, blank_length, word_length};
use std::collections::HashSet;
use zx2rs_language::Keyword;

/// Longer names are still names, but are not looked for inside runs of letters.
const MAX_NAME_LENGTH: usize = 40;
const MAX_WORDS_IN_NAME: usize = 8;

#[derive(Default)]
pub(super) struct Names {
    /// In lower case. An array is there with its `(`, and a name with spaces both with and without.
    known: HashSet<Vec<u8>>,
    /// Names that are also keywords, exactly as they are written where they are set.
    like_keywords: HashSet<Vec<u8>>,
    has_spaced_names: bool,
    longest: usize,
    /// Whether the listing leaves out the spaces after its keywords.
    pub is_crowded: bool,
}

impl Names {
    pub fn survey<'a>(lines: impl Iterator<Item = &'a Outline>) -> Self {
        let mut names = Self::default();
        let (mut spaced, mut crowded) = (0, 0);
        for statement in lines.flat_map(Outline::statements) {
            let (_, operands) = statement.split();
            match statement.keyword() {
                None | Some(Keyword::Rem) => continue,
                Some(Keyword::Let | Keyword::For | Keyword::Dim) => names.add_target(operands),
                Some(Keyword::Read | Keyword::Input) => names.add_items(operands),
                Some(Keyword::DefFn) => {
                    let parameters = operands.split(['(', ')']).nth(1).unwrap_or_default();
                    parameters.split(',').for_each(|parameter| names.add_target(parameter));
                }
                Some(_) => {}
            }
            crowded += usize::from(operands.starts_with(|c: char| c.is_ascii_alphabetic()));
            spaced += usize::from(operands.starts_with(' '));
        }
        names.is_crowded = crowded > 1 && crowded * 4 > spaced;
        names
    }

    /// Adds the name that `text` starts with.
    pub fn add_target(&mut self, text: &str) {
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != ' ').unwrap_or(text.len());
        let (name, after) = (text[..end].trim(), &text[end..]);
        let words: Vec<&str> = name.split_whitespace().collect();
        let mut joined = words.concat().to_ascii_lowercase().into_bytes();
        match after.bytes().next() {
            Some(b'$') => return,
            Some(b'(') => joined.push(b'('),
            _ if words.len() > 1 => {
                self.has_spaced_names = true;
                self.known.insert(words.join(" ").to_ascii_lowercase().into_bytes());
            }
            _ if Vocabulary::ANY.whole_word(name.as_bytes()).is_some() => {
                self.like_keywords.insert(name.into());
            }
            _ => {}
        }
        self.longest = self.longest.max(joined.len());
        self.known.insert(joined);
    }

    /// Adds the variables among the items of READ or INPUT.
    fn add_items(&mut self, items: &str) {
        let mut depth = 0;
        let is_separator = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0 && matches!(character, ',' | ';' | '\'')
        };
        let mut is_column = false;
        for item in items.split(is_separator).map(str::trim) {
            let keyword = Vocabulary::ANY.whole_word(item.as_bytes());
            let is_print_item = keyword.is_some_and(|found| {
                found.length < item.len()
                    && matches!(Role::of(found.keyword), Role::Prefix | Role::Colour)
            });
            if !is_print_item && !is_column && item.starts_with(|c: char| c.is_ascii_alphabetic()) {
                self.add_target(item);
            }
            is_column = is_print_item && keyword.is_some_and(|found| found.keyword == Keyword::At);
        }
    }

    /// The longest name worth looking for inside a run of letters.
    pub fn longest_in_run(&self) -> usize {
        self.longest.clamp(1, MAX_NAME_LENGTH)
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        let mut buffer = [0; MAX_NAME_LENGTH];
        let Some(lower_case) = buffer.get_mut(..name.len()) else {
            return self.known.contains(&name.to_ascii_lowercase());
        };
        lower_case.copy_from_slice(name);
        lower_case.make_ascii_lowercase();
        self.known.contains(&*lower_case)
    }

    /// Whether the program sets a variable with just this spelling of a keyword.
    pub fn sets_as_written(&self, word: &[u8]) -> bool {
        self.like_keywords.contains(word)
    }

    /// The length of the name of several words that `text` starts with, such as `time to go`.
    pub fn spaced_name_length(&self, text: &[u8]) -> Option<usize> {
        if !self.has_spaced_names {
            return None;
        }
        let mut end = word_length(text);
        let (mut name, mut found) = (text[..end].to_vec(), None);
        for _ in 1..MAX_WORDS_IN_NAME {
            let start = end + blank_length(&text[end..]);
            end = start + word_length(&text[start..]);
            if end == start {
                break;
            }
            name.push(b' ');
            name.extend(&text[start..end]);
            found = if self.contains(&name) { Some(end) } else { found };
        }
        found
    }

    /// How many words of a line are neither keywords nor variables, as a sentence's are not.
    pub fn strange_words(&self, line: &Outline) -> usize {
        let is_strange = |(word, from_word): &(&str, &str)| {
            word.len() > 1
                && Vocabulary::ANY.whole_word(from_word.as_bytes()).is_none()
                && !self.contains(word.as_bytes())
        };
        line.words().filter(is_strange).count()
    }
}
