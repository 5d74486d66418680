//! Gives each web a home: a local, which may be passed and returned, or else a field.

use super::liveness::Liveness;
use super::simplify::Tables;
use super::webs::{Point, Webs};
use super::{Kind, Port, Slot, SlotId};
use crate::analyse::graph::{Action, NodeId};
use crate::analyse::structure::{Item, Jump};
use crate::form::{Expr, Op, Step};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::tape::decode_variables;

/// Apart from the machine and the fields.
const MOST_PARAMETERS: usize = 4;

/// The webs that cross a function's edge.
struct Crossing {
    inward: Vec<usize>,
    outward: Vec<usize>,
}

pub(super) fn assign(program: &Program, port: &mut Port, tables: &Tables) {
    let liveness = Liveness::of(port);
    let webs = Webs::weave(port, &liveness);
    let at = |point, set| {
        Vec::from_iter(
            liveness.numbering.members(set).filter_map(|variable| webs.web_at(point, variable)),
        )
    };
    let crossing = |&head: &NodeId| {
        let outward = if port.plan.returns[head] {
            at(Point::Return(head), &liveness.results[&head])
        } else {
            Vec::new()
        };
        (head, Crossing { inward: at(Point::Arrival(head), &liveness.live[head]), outward })
    };
    let crossings = port.routines.keys().map(crossing).collect();
    let is_array = |variable: &Variable| {
        matches!(variable, Variable::Array(_)) || tables.contains_key(variable)
    };
    let fields = choose_fields(port, &liveness, &webs, &crossings, is_array);

    // All the webs of one variable that are fields share one.
    let (mut slots, mut known) = (Vec::new(), HashMap::new());
    let mut slot_of = |web: usize| {
        let (variable, is_field) = (&webs.variables[web], fields.contains(&web));
        *known.entry((variable, (!is_field).then_some(web))).or_insert_with(|| {
            slots.push(Slot::new(variable.clone(), is_array(variable), is_field));
            slots.len() - 1
        })
    };
    port.form.rewrite(|part| {
        if let Op::Slot(strand) = &mut part.op {
            *strand = slot_of(webs.web(*strand));
        }
    });
    for (head, routine) in &mut port.routines {
        let mut locals = |webs: &[usize]| {
            Vec::from_iter(webs.iter().filter(|web| !fields.contains(web)).map(|&web| slot_of(web)))
        };
        (routine.parameters, routine.result) =
            (locals(&crossings[head].inward), locals(&crossings[head].outward).pop());
    }
    port.slots = slots;
    for node in port.nodes() {
        if let Action::Call { callee, next } = port.plan.graph.nodes[node].action
            && let Some(result) = port.routines[&callee].result
            && let Some(bit) = liveness.numbering.bit(&port.slots[result].variable)
            && liveness.live[next][bit]
            && liveness.changed[&callee][bit]
        {
            port.results.insert(node, result);
        }
    }
    add_saved_values(program, port, &liveness);
    add_parameters(port);
}

fn choose_fields(
    port: &Port,
    liveness: &Liveness,
    webs: &Webs,
    crossings: &BTreeMap<NodeId, Crossing>,
    is_array: impl Fn(&Variable) -> bool,
) -> BTreeSet<usize> {
    let mut fields = BTreeSet::from_iter(
        webs.variables.iter().filter_map(|variable| webs.web_at(Point::Pinned, variable)),
    );
    for (&head, Crossing { inward, outward }) in crossings {
        let is_shut = port.routines[&head].has_variant || port.start() == Some(head);
        fields.extend(
            inward.iter().chain(outward).filter(|&&web| is_shut || is_array(&webs.variables[web])),
        );
        // A string is only lent.
        let is_changed_text = |web: &&usize| {
            let variable = &webs.variables[**web];
            let sets = |step: &Step| matches!(step, Step::Assign { place, .. } if place.root().slot().is_some_and(|strand| webs.web(strand) == **web));
            let callee_sets = |callee: &NodeId| {
                liveness.numbering.bit(variable).is_some_and(|bit| liveness.changed[callee][bit])
            };
            let routine = &port.routines[&head];
            matches!(variable, Variable::Text(_))
                && (outward.contains(web)
                    || routine.callees.iter().any(callee_sets)
                    || routine.nodes.iter().flat_map(|&node| port.form.steps(node)).any(sets))
        };
        fields.extend(inward.iter().filter(is_changed_text));
    }
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, fields.len()) != fields.len() {
        for (head, Crossing { inward, outward }) in crossings {
            let locals = |webs: &[usize], fields: &BTreeSet<_>| {
                Vec::from_iter(webs.iter().copied().filter(|web| !fields.contains(web)))
            };
            for (webs, most) in [(inward, MOST_PARAMETERS), (outward, 1)] {
                fields.extend(
                    Some(locals(webs, &fields))
                        .filter(|locals| locals.len() > most)
                        .into_iter()
                        .flatten(),
                );
            }
            // A function that ends by going to another gives just what that one gives.
            for tail in &port.routines[head].tails {
                fields.extend(crossings[tail].outward.iter().filter(|web| !outward.contains(web)));
            }
        }
    }
    fields
}

fn add_saved_values(program: &Program, port: &mut Port, liveness: &Liveness) {
    let Some(start) = port.start().filter(|_| program.image.autostart.is_some()) else { return };
    for saved in decode_variables(program.machine(), &program.image.variables) {
        let is_it = |slot: &&mut Slot| {
            slot.is_field && Variable::saved(&saved).as_ref() == Some(&slot.variable)
        };
        if let Some(slot) = port.slots.iter_mut().find(is_it)
            && liveness
                .numbering
                .bit(&slot.variable)
                .is_none_or(|bit| liveness.pinned[bit] || liveness.live[start][bit])
        {
            slot.saved = Some(saved.value);
        }
    }
}

fn add_parameters(port: &mut Port) {
    for (&name, function) in &mut port.form.functions {
        let first = port.slots.len();
        port.slots.extend(
            function
                .parameters
                .iter()
                .map(|&parameter| Slot::new(Variable::parameter(parameter), false, false)),
        );
        port.parameters.insert(name, (first..port.slots.len()).collect());
        let parameters = &function.parameters;
        function.body.rewrite(&mut |part| {
            if let Some(index) =
                parameters.iter().position(|&parameter| part.op == Op::Parameter(parameter))
            {
                part.op = Op::Slot(first + index);
            }
        });
    }
}

impl Slot {
    fn new(variable: Variable, is_array: bool, is_field: bool) -> Self {
        let kind = if matches!(variable, Variable::Text(_)) { Kind::Text } else { Kind::Real };
        Self { variable, is_array, is_field, kind, saved: None }
    }
}

impl Port {
    /// The slots that a node's Rust names, apart from the result that a RETURN gives.
    pub(super) fn slots_at(&self, node: NodeId) -> Vec<SlotId> {
        let roots = self.form.steps(node).iter().flat_map(Step::expressions);
        let passed = self
            .plan
            .graph
            .callee(node)
            .into_iter()
            .flat_map(|callee| &self.routines[&callee].parameters);
        roots
            .flat_map(Expr::descendants)
            .filter_map(Expr::slot)
            .chain(passed.chain(self.results.get(&node)).copied())
            .collect()
    }

    /// The slots that an item passes to the function that it goes to.
    pub(super) fn slots_handed_on(&self, item: &Item) -> &[SlotId] {
        if let Item::Jump(Jump::Function(head)) = item {
            &self.routines[head].parameters
        } else {
            &[]
        }
    }

    /// Whether a node changes a slot, or a part of it.
    pub(super) fn is_set_at(&self, node: NodeId, slot: SlotId) -> bool {
        let sets = |step: &Step| matches!(step, Step::Assign { place, .. } if place.root().slot() == Some(slot));
        self.results.get(&node) == Some(&slot) || self.form.steps(node).iter().any(sets)
    }
}
