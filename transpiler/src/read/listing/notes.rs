//! Collects what the user should know, without burying them in repeats.

use crate::diagnostic::Diagnostic;
use std::collections::BTreeMap;

/// A kind of remark, of which only the first few are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Errors,
    SkippedText,
    WrappedLines,
    ReplacedLines,
    Characters,
    Escapes,
    Names,
    WholeFile,
}

impl Topic {
    /// How many are shown, and what to call the rest.
    fn allowance(self) -> (usize, &'static str) {
        match self {
            Self::Errors => (100, "errors"),
            Self::SkippedText => (20, "passages were skipped"),
            Self::WrappedLines => (3, "wrapped lines were joined"),
            Self::ReplacedLines => (10, "lines were replaced"),
            Self::Characters => (5, "characters were replaced"),
            Self::Escapes => (5, "escapes were guessed at"),
            Self::Names => (5, "names were guessed at"),
            Self::WholeFile => (20, "warnings"),
        }
    }
}

#[derive(Default)]
pub(super) struct Notes {
    topics: BTreeMap<Topic, Tally>,
}

#[derive(Default)]
struct Tally {
    /// Those to be shown, and the first of the rest.
    kept: Vec<Diagnostic>,
    count: usize,
}

impl Notes {
    pub fn add(&mut self, topic: Topic, diagnostic: Diagnostic) {
        let tally = self.topics.entry(topic).or_default();
        if tally.count <= topic.allowance().0 {
            tally.kept.push(diagnostic);
        }
        tally.count += 1;
    }

    pub fn fail(&mut self, error: Diagnostic) {
        self.add(Topic::Errors, error);
    }

    pub fn has_errors(&self) -> bool {
        self.topics.contains_key(&Topic::Errors)
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let shown = |(topic, mut tally): (Topic, Tally)| {
            let (allowed, what) = topic.allowance();
            if let Some(summary) = tally.kept.last_mut().filter(|_| tally.count > allowed + 1) {
                summary.message = format!("from here on, {} more {what}", tally.count - allowed);
            }
            tally.kept
        };
        self.topics.into_iter().flat_map(shown).collect()
    }
}
