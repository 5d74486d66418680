//! Where in its line each expression and each name of a statement stands.

use super::variables::Variable;
use super::{Program, StatementId};
use crate::Keyword;
use crate::scanner::{Part, parts};
use crate::syntax::{Letter, Node, Type, TypedLetter};
use std::ops::Range;

/// What a name in a statement stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Variable(Variable),
    Function(TypedLetter),
}

impl Program {
    /// Each expression of a statement with its bytes, after those inside it.
    pub fn spanned(&self, id: StatementId) -> Vec<(Node<'_>, Range<usize>)> {
        let statement = &self.statements[id].statement;
        let (mut pending, mut backwards) = (statement.command.operands(), Vec::new());
        while let Some(node) = pending.pop() {
            pending.extend(node.operands());
            backwards.push(node);
        }
        backwards.into_iter().rev().zip(statement.expression_spans.iter().cloned()).collect()
    }

    /// The bytes of one of a statement's expressions, or else of the statement.
    pub fn span_of(&self, id: StatementId, node: Node<'_>) -> Range<usize> {
        let found = self.spanned(id).into_iter().find(|(other, _)| other.is(node));
        found.map_or(self.statements[id].statement.span.clone(), |(_, span)| span)
    }

    /// The bytes of a statement's whole line.
    pub fn bytes_of(&self, id: StatementId) -> &[u8] {
        &self.image.lines[self.statements[id].line_index].bytes
    }

    /// Each name in a statement with its bytes, whether it is read, set or defined.
    pub fn names(&self, id: StatementId) -> Vec<(Named, Range<usize>)> {
        let span = &self.statements[id].statement.span;
        let parts = parts(self.machine(), &self.bytes_of(id)[span.clone()]).into_iter();
        let mut parts = parts.filter(|(_, part)| !matches!(part, Part::Blank(_))).peekable();
        let (mut names, mut before) = (Vec::new(), Part::Quote);
        while let Some((start, part)) = parts.next() {
            let before = std::mem::replace(&mut before, part);
            let Part::Character(first @ ('a'..='z' | 'A'..='Z')) = part else { continue };
            // The E of a number.
            if matches!(before, Part::Character('0'..='9' | '.')) {
                continue;
            }
            let (mut name, mut last) = (String::from(first), start);
            let is_in_name = |next: char| next.is_ascii_alphanumeric() || next == '$';
            while let Some((at, Part::Character(next))) = parts
                .next_if(|(_, next)| matches!(next, Part::Character(next) if is_in_name(*next)))
            {
                name.push(next);
                last = at;
            }
            let kind = if name.ends_with('$') { Type::Text } else { Type::Number };
            let letter = TypedLetter { letter: Letter(first.to_ascii_lowercase()), kind };
            let named = match (before, parts.peek(), kind) {
                (Part::Keyword(Keyword::Fn | Keyword::DefFn), ..) => Named::Function(letter),
                (_, Some((_, Part::Character('('))), _) | (.., Type::Text) => {
                    Named::Variable(Variable::array(letter))
                }
                _ => Named::Variable(Variable::Number(name.to_ascii_lowercase())),
            };
            names.push((named, span.start + start..span.start + last + 1));
        }
        names
    }
}
