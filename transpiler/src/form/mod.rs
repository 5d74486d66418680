//! The middle form: typed statements and expressions, on which the passes note what they find.
//!
//! [`lower`] makes it from the syntax tree with nothing known. Each pass in [`passes`] then adds one
//! kind of fact, and the emitter prints the result.

#[cfg(test)]
mod display;
mod interval;
mod lower;
pub(crate) mod passes;
pub(crate) mod port;

pub(crate) use interval::Interval;

use crate::analyse::graph::{Action, Graph, NodeId};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use zx2rs_language::Report;
use zx2rs_language::number::Number;
use zx2rs_language::program::StatementId;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Binary, Comparison, Letter, Literal, Type, TypedLetter, Unary};

#[derive(Default)]
pub(crate) struct Form {
    /// The steps of each statement, by its id.
    pub statements: Vec<Vec<Step>>,
    pub functions: BTreeMap<TypedLetter, Function>,
    /// The items of each DATA statement.
    pub data: BTreeMap<StatementId, Vec<Expr>>,
    /// The headers of the loops that can be Rust `for` loops.
    pub counted: HashSet<NodeId>,
    /// The first statement in each of those that pays for all its turns at once.
    pub swept: HashSet<StatementId>,
    /// For the head of each function, the variables that must be set for it to take over.
    pub assumed: BTreeMap<NodeId, BTreeSet<Variable>>,
}

/// A DEF FN.
pub(crate) struct Function {
    pub statement: StatementId,
    pub parameters: Vec<TypedLetter>,
    pub body: Expr,
    /// Whether its arguments stay where the ROM keeps them.
    pub is_stored: bool,
}

pub(crate) enum Step {
    /// LET, or one variable of a READ or an INPUT. The place is a variable, an element or a selection.
    Assign {
        place: Expr,
        value: Expr,
        manner: Manner,
    },
    Dim {
        array: Variable,
        sizes: Vec<Expr>,
    },
    /// The operands are the first value, the limit, and any step.
    For {
        counter: Letter,
        operands: Vec<Expr>,
        turns: Interval,
    },
    Next(Letter),
    If(Expr),
    /// The line of a GO TO or a GO SUB.
    Jump(Expr),
    /// A chain of operations that goes on to the next statement.
    Operate(Expr),
    /// One that says where the program goes.
    Leave(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    /// It ends its statement, which the runtime then counts.
    Last,
    /// Its statement has more to do.
    Earlier,
    /// It cannot fail and makes no variable, and nothing needs it counted.
    Plain,
}

#[derive(Clone)]
pub(crate) struct Expr {
    pub op: Op,
    /// In the order in which they are worked out.
    pub operands: Vec<Expr>,
    pub kind: Type,
    /// Its bytes within its line.
    pub span: Range<usize>,
    /// For a number, the values that it can have.
    pub range: Interval,
    pub can_fail: bool,
    pub effects: Effects,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Number(Literal),
    Pi,
    Text(Vec<u8>),
    Variable(Variable),
    Parameter(TypedLetter),
    Element(Letter),
    /// A part of the first operand. The others are each a [`Selector`].
    Select,
    Selector(Selector),
    /// One that needs no machine.
    Unary(Unary),
    Binary(Binary),
    CompareText(Comparison),
    Code,
    Len,
    Chr,
    Join,
    /// A string AND a number.
    KeepIf,
    Call(TypedLetter),
    Fault(Report),
    /// A function that needs the machine.
    Ask(Question),
    /// Links, the first of them on the machine itself.
    Chain,
    /// An operation of the runtime, by the name of its method.
    Link(&'static str),
    /// All the variables, for an operation that can reach any of them.
    Variables,
    Letter(Letter),
    /// Several operands as one.
    List,
    Pair,
    // The rest are found only in a port.
    /// A variable, once it has a home.
    Slot(port::SlotId),
    /// An element of the first operand, or a row.
    Index,
    /// A new array or string of these sizes.
    Dimensioned,
    /// Whether a value has not passed a limit, given the step.
    HasTurn,
    /// A message for the user.
    Words(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Selector {
    At,
    Row,
    Slice,
    SliceFrom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question {
    Rnd,
    Free,
    Peek,
    /// A PEEK that cannot reach the program or its variables.
    PlainPeek,
    Usr,
    Udg,
    In,
    Point,
    Attr,
    Stick,
    Inkey,
    InkeyFrom,
    Screen,
    Str,
    /// STR$ of a whole number, which leaves no stray value.
    WholeStr,
    Val,
    Read,
}

/// What working an expression out can do, apart from giving a value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    /// It uses the machine.
    pub uses_machine: bool,
    /// It takes a random number or a key, or otherwise matters even if its value does not.
    pub changes_machine: bool,
    pub reads_variables: bool,
    /// It is handed all the variables at once.
    pub sees_all_variables: bool,
    /// It can give any variable another value.
    pub changes_variables: bool,
    pub runs_machine_code: bool,
    /// It can leave a stray value where an operator's left operand should be.
    pub displaces: bool,
}

impl Question {
    /// The runtime's method, and whether that takes the variables.
    pub fn method(self, kind: Type) -> (&'static str, bool) {
        match (self, kind) {
            (Self::Rnd, _) => ("rnd", false),
            (Self::Free, _) => ("free", true),
            (Self::Peek, _) => ("peek", true),
            (Self::PlainPeek, _) => ("peek_plain", false),
            (Self::Usr, _) => ("usr", true),
            (Self::Udg, _) => ("udg", false),
            (Self::In, _) => ("port", false),
            (Self::Point, _) => ("point", false),
            (Self::Attr, _) => ("attr", false),
            (Self::Stick, _) => ("stick", false),
            (Self::Inkey, _) => ("inkey", false),
            (Self::InkeyFrom, _) => ("inkey_from", false),
            (Self::Screen, _) => ("screen", false),
            (Self::Str | Self::WholeStr, _) => ("str", false),
            (Self::Val, Type::Number) => ("val", true),
            (Self::Val, Type::Text) => ("val_text", true),
            (Self::Read, Type::Number) => ("read_number", true),
            (Self::Read, Type::Text) => ("read_text", true),
        }
    }
}

impl Expr {
    /// An expression of which nothing is known yet.
    fn new(op: Op, kind: Type, operands: Vec<Self>, span: Range<usize>) -> Self {
        Self {
            op,
            operands,
            kind,
            span,
            range: Interval::ANY,
            can_fail: true,
            effects: Effects::default(),
        }
    }

    /// This expression and every one inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|next| pending.extend(next.operands.iter().rev()))
        })
    }

    /// Visits every expression inside this one, and then this one.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(visit));
        visit(self);
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let Op::Variable(variable) = &self.op { Some(variable) } else { None }
    }

    /// Whether any part of it asks the machine or calls an FN.
    pub fn asks_or_calls(&self) -> bool {
        self.descendants().any(|part| matches!(part.op, Op::Ask(_) | Op::Call(_)))
    }

    /// Whether the two are written alike.
    pub fn is_like(&self, other: &Self) -> bool {
        self.op == other.op
            && self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(own, other)| own.is_like(other))
    }

    /// Whether an operator's right operand can take the place of its left.
    pub fn is_displaced(&self) -> bool {
        matches!(self.op, Op::Binary(_) | Op::CompareText(_) | Op::Join | Op::KeepIf)
            && self.operands[1].effects.displaces
    }
}

/// The `i32` that converts to exactly this number, if there is one.
pub(crate) fn as_integer(value: Number) -> Option<i32> {
    let integer = value.to_f64() as i32;
    (Number::whole(integer) == value && integer != i32::MIN).then_some(integer)
}

macro_rules! expressions {
    ($name:ident, $iterate:ident, $($reference:tt)+) => {
        /// The step's own expressions, in the order in which they are worked out.
        pub fn $name($($reference)+ self) -> Vec<$($reference)+ Expr> {
            match self {
                Self::Assign { place, value, .. } => vec![place, value],
                Self::Dim { sizes: operands, .. } | Self::For { operands, .. } => operands.$iterate().collect(),
                Self::Next(_) => Vec::new(),
                Self::If(only) | Self::Jump(only) | Self::Operate(only) | Self::Leave(only) => vec![only],
            }
        }
    };
}

impl Step {
    expressions!(expressions, iter, &);
    expressions!(expressions_mut, iter_mut, &mut);

    /// The variable that the step gives a value, as a whole.
    pub fn assigned(&self) -> Option<Variable> {
        match self {
            Self::Assign { place, .. } => place.variable().cloned(),
            Self::Dim { array, .. } => Some(array.clone()),
            Self::For { counter, .. } | Self::Next(counter) => {
                Some(Variable::Number(counter.to_string()))
            }
            _ => None,
        }
    }
}

impl Form {
    /// The bodies of the DEF FNs and the items of DATA, which any statement may lead to.
    pub fn shared_expressions(&self) -> impl Iterator<Item = &Expr> {
        self.functions.values().map(|function| &function.body).chain(self.data.values().flatten())
    }

    /// The steps that a node of the graph runs. Only a statement's own node has any.
    pub fn steps(&self, node: NodeId) -> &[Step] {
        self.statements.get(node).map_or(&[], Vec::as_slice)
    }

    /// Whether a node is the NEXT of a `for` over small integers, which cannot fail.
    pub fn is_whole_next(&self, graph: &Graph, node: NodeId) -> bool {
        let (Action::Run { next }, [Step::Next(_)]) = (&graph.nodes[node].action, self.steps(node))
        else {
            return false;
        };
        self.counted.contains(next)
            && matches!(self.steps(graph.nodes[*next].statement), [Step::For { turns, .. }] if turns.is_whole)
    }

    pub fn effects(&self, node: NodeId) -> Effects {
        let expressions = self.steps(node).iter().flat_map(Step::expressions);
        expressions.fold(Effects::default(), |all, expression| all | expression.effects)
    }

    /// Visits every expression of the program, each after those inside it.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Expr)) {
        let in_steps = self.statements.iter_mut().flatten().flat_map(Step::expressions_mut);
        let bodies = self.functions.values_mut().map(|function| &mut function.body);
        in_steps
            .chain(bodies)
            .chain(self.data.values_mut().flatten())
            .for_each(|root| root.rewrite(&mut visit));
    }
}

impl std::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            uses_machine: self.uses_machine | other.uses_machine,
            changes_machine: self.changes_machine | other.changes_machine,
            reads_variables: self.reads_variables | other.reads_variables,
            sees_all_variables: self.sees_all_variables | other.sees_all_variables,
            changes_variables: self.changes_variables | other.changes_variables,
            runs_machine_code: self.runs_machine_code | other.runs_machine_code,
            displaces: self.displaces | other.displaces,
        }
    }
}
