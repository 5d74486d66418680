//! How the functions lead to each other, and what each must be handed.

use super::{Local, Needs, Pace, Port, SlotId};
use crate::analyse::Plan;
use crate::analyse::graph::{Action, Exit, NodeId};
use crate::analyse::structure::{Item, Jump};
use crate::form::{Expr, Op, Question, Step};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Routine {
    /// In the order of its Rust.
    pub nodes: Vec<NodeId>,
    pub callees: BTreeSet<NodeId>,
    /// The functions that it ends by going to.
    pub tails: BTreeSet<NodeId>,
    /// Those that it goes to by giving up every open call.
    pub leaves: BTreeSet<NodeId>,
    /// Whether jumps lead round from it to itself, which makes it a state of the state machine.
    pub is_state: bool,
    /// Whether the state machine can be asked to run it.
    pub has_variant: bool,
    /// Whether it can run inside a call.
    pub is_nested: bool,
    pub parameters: Vec<SlotId>,
    pub result: Option<SlotId>,
    /// For a state, what one visit takes.
    pub pace: Option<Pace>,
    pub needs: Needs,
    pub locals: BTreeMap<SlotId, Local>,
}

pub(super) fn find(plan: &Plan) -> BTreeMap<NodeId, Routine> {
    let mut routines = BTreeMap::new();
    for function in &plan.functions {
        let mut routine = Routine::default();
        for item in Item::all(&function.body) {
            routine.nodes.extend(item.node());
            match (item, item.node().and_then(|node| plan.graph.callee(node))) {
                (Item::Do(_), Some(callee)) => drop(routine.callees.insert(callee)),
                (&Item::Jump(Jump::Function(to)), _) | (_, Some(to)) => {
                    let gives_up =
                        plan.returns[function.head] && !plan.returns[to] && plan.calls_later[to];
                    if gives_up { &mut routine.leaves } else { &mut routine.tails }.insert(to);
                }
                _ => {}
            }
        }
        routines.insert(function.head, routine);
    }
    let edges = routines.iter().flat_map(|(&head, routine)| {
        routine.tails.iter().map(move |&tail| (NodeIndex::new(head), NodeIndex::new(tail)))
    });
    let jumps = DiGraph::<(), ()>::from_edges(edges);
    let circles = kosaraju_scc(&jumps).into_iter();
    let circles =
        circles.filter(|circle| circle.len() > 1 || jumps.contains_edge(circle[0], circle[0]));
    let states = BTreeSet::from_iter(circles.flatten().map(NodeIndex::index));
    let mut left_for =
        BTreeSet::from_iter(routines.values().flat_map(|routine| routine.leaves.clone()));
    if !left_for.is_empty() {
        left_for.extend(&plan.graph.roots);
    }
    let callees = routines.values().flat_map(|routine| routine.callees.clone());
    let nested = plan.graph.flood(callees, |head| routines[&head].tails.clone());
    for (head, routine) in &mut routines {
        (routine.is_state, routine.is_nested) = (states.contains(head), nested[*head]);
        routine.has_variant = routine.is_state || left_for.contains(head);
    }
    routines
}

pub(super) fn find_needs(port: &mut Port) {
    let own = |(&head, routine): (&NodeId, &Routine)| {
        let mut needs =
            Needs { machine: routine.is_state || !routine.leaves.is_empty(), fields: false };
        for &node in &routine.nodes {
            let action = &port.plan.graph.nodes[node].action;
            needs.machine |= port.paces.contains_key(&node)
                || port.plan.recursive_calls.contains(&node)
                || port.plan.graph.may_miss_at(node)
                || matches!(action, Action::Exit(exit) if *exit != Exit::End || routine.is_nested);
            let roots = port.form.steps(node).iter().flat_map(Step::expressions);
            needs = roots.fold(needs, |needs, root| needs | port.needs_of(root));
        }
        (head, needs)
    };
    let mut all: BTreeMap<_, _> = port.routines.iter().map(own).collect();
    let mut has_spread = true;
    while std::mem::take(&mut has_spread) {
        let variants = port.routines.iter().filter(|(_, routine)| routine.has_variant);
        let of_machine = variants.fold(Needs::default(), |needs, (head, _)| needs | all[head]);
        for (head, routine) in port.routines.iter().rev() {
            let needs =
                routine.callees.iter().chain(&routine.tails).fold(all[head], |needs, other| {
                    let is_by_machine = port.routines[other].is_state;
                    let is_handed_on =
                        is_by_machine && routine.is_state && !routine.callees.contains(other);
                    needs
                        | if is_handed_on {
                            Needs::default()
                        } else if is_by_machine {
                            of_machine
                        } else {
                            all[other]
                        }
                });
            has_spread |= all.insert(*head, needs) != Some(needs);
        }
    }
    port.routines.iter_mut().for_each(|(head, routine)| routine.needs = all[head]);
}

impl Port {
    pub fn needs_of(&self, expression: &Expr) -> Needs {
        let own = |part: &Expr| match part.op {
            Op::Slot(slot) => Needs { machine: false, fields: self.slots[slot].is_field },
            Op::Call(name) => self.needs_of(&self.form.functions[&name].body),
            Op::Ask(Question::Str | Question::WholeStr) => Needs::default(),
            Op::Ask(Question::Read) => {
                let items = self.form.data.values().flatten().filter(|item| item.kind == part.kind);
                let mut formulas =
                    items.filter(|item| !matches!(item.op, Op::Number(_) | Op::Text(_)));
                Needs { machine: true, fields: formulas.any(|item| self.needs_of(item).fields) }
            }
            _ => Needs { machine: matches!(part.op, Op::Ask(_) | Op::Chain), fields: false },
        };
        expression.descendants().map(own).fold(Needs::default(), |all, own| all | own)
    }
}

impl std::ops::BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { machine: self.machine | other.machine, fields: self.fields | other.fields }
    }
}
