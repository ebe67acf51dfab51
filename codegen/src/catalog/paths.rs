//! The graph of what lowers to what: from builtins, through intrinsics, to ops.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dxtab_table::Table;
use dxtab_table::model::{OpId, Rule};

use super::Item;

type Edges<'t> = BTreeMap<Item<'t>, BTreeSet<Item<'t>>>;

#[derive(Debug, Default)]
pub struct Paths<'t> {
    uses: Edges<'t>,
    users: Edges<'t>,
}

impl<'t> Paths<'t> {
    pub fn new(table: &'t Table) -> Self {
        let mut paths = Self::default();
        for rule in table.rules.iter() {
            paths.add(Item::Intrinsic(&rule.intrinsic), rule);
        }
        for (index, builtin) in table.builtins.iter().enumerate() {
            for rule in builtin.rules() {
                paths.add(Item::Builtin(index), rule);
            }
        }
        paths
    }

    fn add(&mut self, user: Item<'t>, rule: &'t Rule) {
        for used in rule.ops().map(Item::Op).chain(rule.callees().map(Item::Intrinsic)) {
            if used != user {
                self.uses.entry(user).or_default().insert(used);
                self.users.entry(used).or_default().insert(user);
            }
        }
    }

    /// Chains that start at `item`, and together show everything that it lowers to.
    pub fn from(&self, item: Item<'t>) -> Vec<Vec<Item<'t>>> {
        chains(&self.uses, item)
    }

    /// Chains that end at `item`, and together show everything that lowers to it.
    pub fn to(&self, item: Item<'t>) -> Vec<Vec<Item<'t>>> {
        let mut chains = chains(&self.users, item);
        for chain in &mut chains {
            chain.reverse();
        }
        chains
    }

    /// Every op that `item` may lower to.
    pub fn ops(&self, item: Item<'t>) -> impl Iterator<Item = OpId> {
        self.from(item).into_iter().filter_map(|chain| match chain.last() {
            Some(&Item::Op(id)) => Some(id),
            _ => None,
        })
    }
}

/// Searches breadth first for the shortest chain to each item. A chain that only begins another is
/// left out, and short ones come first.
fn chains<'t>(edges: &Edges<'t>, start: Item<'t>) -> Vec<Vec<Item<'t>>> {
    let mut seen = BTreeSet::from([start]);
    let mut queue = VecDeque::from([vec![start]]);
    let mut complete = Vec::new();
    while let Some(chain) = queue.pop_front() {
        let mut is_extended = false;
        let last = chain[chain.len() - 1];
        for &next in edges.get(&last).into_iter().flatten() {
            if seen.insert(next) {
                let mut longer = chain.clone();
                longer.push(next);
                queue.push_back(longer);
                is_extended = true;
            }
        }
        if !is_extended && chain.len() > 1 {
            complete.push(chain);
        }
    }
    complete
}
