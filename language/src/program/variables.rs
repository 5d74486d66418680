//! Which variables a program has, and which statements set them.

use super::Program;
use crate::cost::Name;
use crate::syntax::*;
use crate::tape::{StoredValue, StoredVariable, decode_variables};
use std::collections::BTreeSet;

/// The name of a variable, owned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Number(String),
    Array(Letter),
    Text(Letter),
}

impl From<Name<'_>> for Variable {
    fn from(name: Name<'_>) -> Self {
        match name {
            Name::Number(name) => Self::Number(name.to_owned()),
            Name::Array(letter) => Self::Array(letter),
            Name::Text(letter) => Self::Text(letter),
        }
    }
}

impl Variable {
    pub fn array(TypedLetter { letter, kind }: TypedLetter) -> Self {
        if kind == Type::Text { Self::Text(letter) } else { Self::Array(letter) }
    }

    pub fn parameter(TypedLetter { letter, kind }: TypedLetter) -> Self {
        if kind == Type::Text { Self::Text(letter) } else { Self::Number(letter.to_string()) }
    }

    /// The variable that an expression reads directly.
    pub fn read_by(node: Node<'_>) -> Option<Self> {
        match node {
            Node::Number(NumberExpr::Place(place)) => Some(place.name().into()),
            Node::Text(TextExpr::Place(place)) => Some(Self::Text(place.letter)),
            _ => None,
        }
    }

    fn target(target: &Target) -> Self {
        match target {
            Target::Number(place) => place.name().into(),
            Target::Text(place) => Self::Text(place.letter),
        }
    }

    /// A damaged tape can hold a name that no program could.
    pub fn saved(saved: &StoredVariable) -> Option<Self> {
        let letter = Letter(saved.name.chars().next().filter(char::is_ascii_lowercase)?);
        let is_proper =
            saved.name.bytes().all(|code| code.is_ascii_lowercase() || code.is_ascii_digit());
        is_proper.then(|| match saved.value {
            StoredValue::Number(_) | StoredValue::Loop { .. } => Self::Number(saved.name.clone()),
            StoredValue::NumberArray { .. } => Self::Array(letter),
            StoredValue::Text(_) | StoredValue::TextArray { .. } => Self::Text(letter),
        })
    }
}

impl std::fmt::Display for Variable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(name) => write!(formatter, "{name}"),
            Self::Array(letter) => write!(formatter, "{letter}()"),
            Self::Text(letter) => write!(formatter, "{letter}$"),
        }
    }
}

/// The variables that a statement makes or changes.
pub fn written_by(command: &Command) -> Vec<Variable> {
    match command {
        Command::LetNumber(place, _) => vec![place.name().into()],
        Command::LetText(place, _) => vec![Variable::Text(place.letter)],
        Command::Dim(name, _) => vec![Variable::array(*name)],
        Command::For(ForHeader { variable, .. }) | Command::Next(variable) => {
            vec![Variable::Number(variable.to_string())]
        }
        Command::Read(targets) => targets.iter().map(Variable::target).collect(),
        Command::Input(items) => items
            .iter()
            .filter_map(|item| match item {
                InputItem::Variable(target) => Some(Variable::target(target)),
                InputItem::Line(place) => Some(Variable::Text(place.letter)),
                InputItem::Print(_) => None,
            })
            .collect(),
        Command::Tape(TapeCommand { content: TapeContent::Array(name), .. }) => {
            vec![Variable::array(*name)]
        }
        _ => Vec::new(),
    }
}

/// The variables that a statement reads. A DEF FN's parameters are not among them.
pub fn read_by(program: &Program, id: usize) -> impl Iterator<Item = Variable> {
    let parameters: Vec<_> = match program.command(id) {
        Command::DefFn(definition) => {
            definition.parameters.iter().copied().map(Variable::parameter).collect()
        }
        _ => Vec::new(),
    };
    program
        .nodes_of(id)
        .filter_map(Variable::read_by)
        .filter(move |variable| !parameters.contains(variable))
}

/// The variables that were saved with the program, in memory order.
pub fn saved(program: &Program) -> Vec<Variable> {
    decode_variables(program.machine(), &program.image.variables)
        .iter()
        .filter_map(Variable::saved)
        .collect()
}

pub fn all(program: &Program) -> BTreeSet<Variable> {
    let used = program
        .commands()
        .flat_map(|(id, command)| written_by(command).into_iter().chain(read_by(program, id)));
    used.chain(saved(program)).collect()
}
