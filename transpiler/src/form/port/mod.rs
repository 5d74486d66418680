//! The passes that make a port. Nobody observes its place, its time or its variables in memory, so
//! these fall away, and what is left gets Rust's own types, locals and loops.

mod counting;
mod liveness;
mod losses;
mod pace;
mod routines;
mod scopes;
mod simplify;
mod storage;
mod types;
mod webs;

pub(crate) use pace::Pace;
pub(crate) use routines::Routine;
pub(crate) use scopes::{Declaration, Local};
pub(crate) use types::{is_logical, truth};

use super::passes::{self, Subject};
use super::{Expr, Form, Interval, Op};
use crate::analyse::graph::NodeId;
use crate::analyse::{self, Layout, Plan};
use crate::lints::Lint;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::TypedLetter;
use zx2rs_language::tape::StoredValue;

pub(crate) struct Port {
    pub plan: Plan,
    /// Every node has steps of its own, and every variable is an [`Op::Slot`].
    pub form: Form,
    pub slots: Vec<Slot>,
    /// By head.
    pub routines: BTreeMap<NodeId, Routine>,
    /// The slots of each DEF FN's parameters.
    pub parameters: BTreeMap<TypedLetter, Vec<SlotId>>,
    /// For each call whose result is wanted, where that goes.
    pub results: HashMap<NodeId, SlotId>,
    /// By the header of each loop.
    pub paces: HashMap<NodeId, Pace>,
    /// What the port cannot keep.
    pub losses: Vec<Lint>,
}

/// An index into [`Port::slots`].
pub(crate) type SlotId = usize;

/// A variable, or one of its several unrelated uses.
pub(crate) struct Slot {
    pub variable: Variable,
    pub is_array: bool,
    /// Whether it is in the struct. Otherwise it is a local of each function that uses it.
    pub is_field: bool,
    /// What it holds, or each of its elements.
    pub kind: Kind,
    /// What the program was saved with.
    pub saved: Option<StoredValue>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Flag,
    Whole,
    Real,
    Text,
}

/// What a function must be handed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Needs {
    pub machine: bool,
    pub fields: bool,
}

impl Port {
    /// Call it with the program's machine current.
    pub fn of(program: &Program) -> Self {
        let plan = analyse::plan(program, Layout::Port);
        let form = passes::facts_of_values(Subject { program, plan: &plan, is_marked: &[] });
        let mut port = Self {
            routines: routines::find(&plan),
            plan,
            form,
            slots: Vec::new(),
            parameters: BTreeMap::new(),
            results: HashMap::new(),
            paces: HashMap::new(),
            losses: Vec::new(),
        };
        simplify::drop_what_never_runs(&mut port);
        let tables = simplify::tables(program, &port);
        losses::find(program, &mut port, &tables);
        simplify::run(program, &mut port, &tables);
        counting::spell_out(&mut port);
        storage::assign(program, &mut port, &tables);
        types::infer(program, &mut port);
        counting::find_ranges(&mut port);
        pace::set(program, &mut port);
        routines::find_needs(&mut port);
        scopes::declare(&mut port);
        port
    }

    /// The function that the run starts in.
    pub fn start(&self) -> Option<NodeId> {
        self.plan.graph.roots.first().copied()
    }

    /// The nodes that have Rust.
    pub fn nodes(&self) -> Vec<NodeId> {
        let nodes = self.routines.values().flat_map(|routine| routine.nodes.iter().copied());
        BTreeSet::from_iter(nodes).into_iter().collect()
    }
}

impl Expr {
    pub fn slot(&self) -> Option<SlotId> {
        if let Op::Slot(slot) = self.op { Some(slot) } else { None }
    }

    /// The variable, the array or the string that a place is a part of.
    pub fn root(&self) -> &Self {
        if matches!(self.op, Op::Index | Op::Select) { self.operands[0].root() } else { self }
    }

    /// Whether it is worked out from numbers and strings alone.
    pub fn is_constant(&self) -> bool {
        let varies =
            |part: &Self| matches!(part.op, Op::Variable(_) | Op::Slot(_) | Op::Parameter(_));
        !self.descendants().any(varies) && !self.asks_or_calls()
    }

    /// Whether leaving it out would change nothing: it takes no key or random number, and has no subscript.
    pub fn is_pure(&self) -> bool {
        let matters =
            |part: &Self| matches!(part.op, Op::Index | Op::Select | Op::Chain | Op::Fault(_));
        !self.descendants().any(matters) && !self.asks_or_calls()
    }

    /// A new expression that stands where this one does.
    fn with(&self, op: Op, operands: Vec<Self>) -> Self {
        Self { op, operands, span: self.span.clone(), range: Interval::ANY, ..*self }
    }
}
