//! Visits the graph's nodes until what is known of them settles.

use super::graph::{Graph, NodeId};
use std::mem;

/// What all the sweeps over one graph share.
pub(super) struct Routes {
    /// The nodes as the listing has them. Control mostly runs that way, so few sweeps are needed.
    pub order: Vec<NodeId>,
    pub predecessors: Vec<Vec<NodeId>>,
}

impl Routes {
    pub fn of(graph: &Graph) -> Self {
        let mut order = Vec::from_iter(0..graph.nodes.len());
        order.sort_by_key(|&id| graph.order(id));
        Self { order, predecessors: graph.predecessors() }
    }
}

/// Visits the pending nodes in order, again and again, until the visits leave none pending.
pub(super) fn sweep<'a>(
    order: impl Iterator<Item = &'a NodeId> + Clone,
    mut pending: Vec<bool>,
    mut visit: impl FnMut(NodeId, &mut [bool]),
) {
    while pending.contains(&true) {
        for &id in order.clone() {
            if mem::take(&mut pending[id]) {
                visit(id, &mut pending);
            }
        }
    }
}

/// Works out a value for each node from those of the nodes after it, until none changes.
pub(crate) fn backward<T: Clone + PartialEq>(
    graph: &Graph,
    start: T,
    value: impl Fn(NodeId, &[T]) -> T,
) -> Vec<T> {
    let (mut values, routes) = (vec![start; graph.nodes.len()], Routes::of(graph));
    sweep(routes.order.iter().rev(), vec![true; values.len()], |id, pending| {
        let found = value(id, &values);
        if found != values[id] {
            values[id] = found;
            routes.predecessors[id].iter().for_each(|&before| pending[before] = true);
        }
    });
    values
}
