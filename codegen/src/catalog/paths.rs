//! The ways from builtins through intrinsics to ops.

use std::collections::{BTreeMap, BTreeSet};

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
        for (at, builtin) in table.builtins.iter().enumerate() {
            builtin.rules().for_each(|rule| paths.add(Item::Builtin(at), rule));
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
        chains.iter_mut().for_each(|chain| chain.reverse());
        chains
    }

    /// Every op that `item` may lower to.
    pub fn ops(&self, item: Item<'t>) -> impl Iterator<Item = OpId> {
        let ends = self.from(item).into_iter().filter_map(|chain| chain.last().copied());
        ends.filter_map(|end| if let Item::Op(id) = end { Some(id) } else { None })
    }
}

/// The shortest chain to each item, but for those that only begin another. Short ones are first.
fn chains<'t>(edges: &Edges<'t>, start: Item<'t>) -> Vec<Vec<Item<'t>>> {
    let mut seen = BTreeSet::from([start]);
    let (mut level, mut whole) = (vec![vec![start]], Vec::new());
    while !level.is_empty() {
        for chain in std::mem::take(&mut level) {
            let count = level.len();
            let next = edges.get(&chain[chain.len() - 1]).into_iter().flatten();
            level.extend(
                next.filter(|&&item| seen.insert(item)).map(|&item| [&chain[..], &[item]].concat()),
            );
            if level.len() == count && chain.len() > 1 {
                whole.push(chain);
            }
        }
    }
    whole
}
