//! One view of both kinds of expression, for analyses that only look.

use super::tree::*;

/// An expression of either type.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Number(&'a NumberExpr),
    Text(&'a TextExpr),
}

impl<'a> From<&'a NumberExpr> for Node<'a> {
    fn from(expression: &'a NumberExpr) -> Self {
        Self::Number(expression)
    }
}

impl<'a> From<&'a TextExpr> for Node<'a> {
    fn from(expression: &'a TextExpr) -> Self {
        Self::Text(expression)
    }
}

impl<'a> From<&'a Expression> for Node<'a> {
    fn from(expression: &'a Expression) -> Self {
        match expression {
            Expression::Number(number) => number.into(),
            Expression::Text(text) => text.into(),
        }
    }
}

fn nodes<'a, T: 'a>(expressions: impl IntoIterator<Item = &'a T>) -> Vec<Node<'a>>
where
    &'a T: Into<Node<'a>>,
{
    expressions.into_iter().map(Into::into).collect()
}

impl<'a> Node<'a> {
    /// The direct operands, in the order of evaluation.
    pub fn operands(self) -> Vec<Self> {
        match self {
            Self::Number(number) => match number {
                NumberExpr::Literal(_) | NumberExpr::Pi | NumberExpr::Rnd | NumberExpr::Free => {
                    Vec::new()
                }
                NumberExpr::Place(place) => place.operands(),
                NumberExpr::Unary(_, operand) => nodes([&**operand]),
                NumberExpr::Binary(_, left, right) | NumberExpr::Probe(_, left, right) => {
                    nodes([&**left, right])
                }
                NumberExpr::CompareText(_, left, right) => nodes([&**left, right]),
                NumberExpr::OfText(_, operand) => nodes([&**operand]),
                NumberExpr::Call(_, arguments) => nodes(arguments),
            },
            Self::Text(text) => match text {
                TextExpr::Literal(_) | TextExpr::Inkey => Vec::new(),
                TextExpr::Place(place) => place.operands(),
                TextExpr::Select(whole, selector) => {
                    [nodes([&**whole]), selector.operands()].concat()
                }
                TextExpr::Join(left, right) => nodes([&**left, right]),
                TextExpr::And(text, condition) => vec![Self::Text(text), Self::Number(condition)],
                TextExpr::Chr(operand) | TextExpr::Str(operand) | TextExpr::InkeyFrom(operand) => {
                    nodes([&**operand])
                }
                TextExpr::Val(operand) => nodes([&**operand]),
                TextExpr::Screen(row, column) => nodes([&**row, column]),
                TextExpr::Call(_, arguments) => nodes(arguments),
            },
        }
    }

    /// What tells this part of a tree from every other, however alike.
    pub fn address(self) -> (Type, usize) {
        match self {
            Self::Number(number) => (Type::Number, std::ptr::from_ref(number).addr()),
            Self::Text(text) => (Type::Text, std::ptr::from_ref(text).addr()),
        }
    }

    pub fn is(self, other: Node<'_>) -> bool {
        self.address() == other.address()
    }

    /// The function that this expression calls with FN.
    pub fn callee(self) -> Option<TypedLetter> {
        match self {
            Self::Number(&NumberExpr::Call(letter, _)) => {
                Some(TypedLetter { letter, kind: Type::Number })
            }
            Self::Text(&TextExpr::Call(letter, _)) => {
                Some(TypedLetter { letter, kind: Type::Text })
            }
            _ => None,
        }
    }

    /// This expression and every one inside it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.operands().into_iter().rev());
            Some(node)
        })
    }
}

impl Expression {
    pub fn kind(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Text(_) => Type::Text,
        }
    }
}

impl NumberTarget {
    pub fn operands(&self) -> Vec<Node<'_>> {
        match self {
            Self::Variable(_) => Vec::new(),
            Self::Element(_, subscripts) => nodes(subscripts),
        }
    }
}

impl TextTarget {
    pub fn operands(&self) -> Vec<Node<'_>> {
        self.selectors.iter().flat_map(Selector::operands).collect()
    }
}

impl Target {
    pub fn operands(&self) -> Vec<Node<'_>> {
        match self {
            Self::Number(target) => target.operands(),
            Self::Text(target) => target.operands(),
        }
    }
}

impl Selector {
    pub fn operands(&self) -> Vec<Node<'_>> {
        match self {
            Self::At(subscripts) | Self::Row(subscripts) => nodes(subscripts),
            Self::Slice(first, last) => nodes(first.iter().chain(last)),
        }
    }
}

impl PrintItem {
    pub fn operands(&self) -> Vec<Node<'_>> {
        match self {
            Self::Value(value) => nodes([value]),
            Self::At(row, column) => nodes([row, column]),
            Self::Tab(operand) | Self::Colour(_, operand) | Self::Stream(operand) => {
                nodes([operand])
            }
            Self::Semicolon | Self::Comma | Self::Apostrophe => Vec::new(),
        }
    }
}

impl Command {
    /// The expressions written in the statement, those of DATA and DEF FN among them.
    pub fn operands(&self) -> Vec<Node<'_>> {
        match self {
            Self::Empty
            | Self::Nonsense
            | Self::Rem
            | Self::Next(_)
            | Self::Return
            | Self::Stop => Vec::new(),
            Self::Continue | Self::New | Self::ListRamDisk | Self::Microdrive => Vec::new(),
            Self::OnErr(OnErr::Continue | OnErr::Reset) => Vec::new(),
            Self::LetNumber(target, value) => [target.operands(), nodes([value])].concat(),
            Self::LetText(target, value) => [target.operands(), nodes([value])].concat(),
            Self::Dim(_, operands) | Self::Simple(_, operands) => nodes(operands),
            Self::Read(targets) => targets.iter().flat_map(Target::operands).collect(),
            Self::Data(items) => nodes(items),
            Self::Restore(operand) | Self::Run(operand) | Self::Clear(operand) => nodes(operand),
            Self::DefFn(definition) => nodes([&definition.body]),
            Self::If(operand)
            | Self::GoTo(operand)
            | Self::GoSub(operand)
            | Self::OnErr(OnErr::GoTo(operand)) => nodes([operand]),
            Self::For(header) => {
                nodes([&header.first, &header.limit].into_iter().chain(&header.step))
            }
            Self::Delete(first, second) | Self::List { stream: first, from: second, .. } => {
                nodes(first.iter().chain(second))
            }
            Self::Print(_, items) => items.iter().flat_map(PrintItem::operands).collect(),
            Self::Input(items) => items
                .iter()
                .flat_map(|item| match item {
                    InputItem::Print(item) => item.operands(),
                    InputItem::Variable(target) => target.operands(),
                    InputItem::Line(target) => target.operands(),
                })
                .collect(),
            Self::Draw(_, colours, operands) => {
                nodes(colours.iter().map(|(_, value)| value).chain(operands))
            }
            Self::Open(stream, channel) => vec![stream.into(), channel.into()],
            Self::Play(channels) => nodes(channels),
            Self::EraseFromRamDisk(name) => nodes([name]),
            Self::Tape(tape) => {
                let numbers = match &tape.content {
                    TapeContent::Program { autostart } => nodes(autostart),
                    TapeContent::Code { start, length } => nodes(start.iter().chain(length)),
                    TapeContent::Screen | TapeContent::Array(_) => Vec::new(),
                };
                [nodes([&tape.name]), numbers].concat()
            }
        }
    }

    /// Every expression in the statement, at any depth.
    pub fn descendants(&self) -> impl Iterator<Item = Node<'_>> {
        self.operands().into_iter().flat_map(Node::descendants)
    }
}
