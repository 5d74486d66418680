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
    shown: Vec<Diagnostic>,
    counts: BTreeMap<Topic, usize>,
}

impl Notes {
    pub fn add(&mut self, topic: Topic, diagnostic: Diagnostic) {
        let count = self.counts.entry(topic).or_default();
        *count += 1;
        if *count <= topic.allowance().0 {
            self.shown.push(diagnostic);
        }
    }

    pub fn fail(&mut self, error: Diagnostic) {
        self.add(Topic::Errors, error);
    }

    pub fn has_errors(&self) -> bool {
        self.counts.contains_key(&Topic::Errors)
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.shown.sort_by_key(|diagnostic| diagnostic.span.as_ref().map(|span| span.start));
        for (topic, count) in self.counts {
            let (allowed, what) = topic.allowance();
            if count > allowed {
                let summary =
                    if topic == Topic::Errors { Diagnostic::error } else { Diagnostic::warning };
                self.shown.push(summary(format!("{} more {what}", count - allowed)));
            }
        }
        self.shown
    }
}
