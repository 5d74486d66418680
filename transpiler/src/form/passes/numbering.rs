//! Sets of variables, as bits.

use crate::form::{Form, Step};
use fixedbitset::FixedBitSet;
use std::collections::{BTreeSet, HashMap};
use zx2rs_language::program::variables::Variable;

/// Gives each variable that a statement names a bit.
pub(crate) struct Numbering {
    variables: Vec<Variable>,
    bits: HashMap<Variable, usize>,
}

impl Numbering {
    pub fn of(form: &Form) -> Self {
        let steps = || form.statements.iter().flatten();
        let named = steps()
            .flat_map(Step::expressions)
            .flat_map(|root| root.descendants())
            .filter_map(|expression| expression.variable());
        let mut variables: BTreeSet<_> = BTreeSet::from_iter(named).into_iter().cloned().collect();
        variables.extend(steps().filter_map(Step::assigned));
        let variables = Vec::from_iter(variables);
        Self { bits: variables.iter().cloned().zip(0..).collect(), variables }
    }

    pub fn bit(&self, variable: &Variable) -> Option<usize> {
        self.bits.get(variable).copied()
    }

    pub fn set<'a>(&self, variables: impl IntoIterator<Item = &'a Variable>) -> FixedBitSet {
        let mut set = self.none();
        set.extend(variables.into_iter().filter_map(|variable| self.bit(variable)));
        set
    }

    pub fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.variables.len())
    }

    pub fn all(&self) -> FixedBitSet {
        let mut all = self.none();
        all.insert_range(..);
        all
    }

    pub fn members<'a>(&'a self, set: &'a FixedBitSet) -> impl Iterator<Item = &'a Variable> {
        set.ones().map(|bit| &self.variables[bit])
    }
}
