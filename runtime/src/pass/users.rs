//! The users of each instruction.
//!
//! The IR keeps no use lists, since few passes need them. A pass that does builds a [`Users`] for
//! the instructions that it cares about. It does not follow later changes to the body.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Body, Inst, Value};

pub(crate) struct Users(FxHashMap<Inst, SmallVec<[Inst; 2]>>);

impl Users {
    /// Records the uses that these instructions make. Pass `body.insts()` for all of them.
    pub fn among(body: &Body, users: impl IntoIterator<Item = Inst>) -> Self {
        let mut map = FxHashMap::<Inst, SmallVec<[Inst; 2]>>::default();
        for user in users {
            for used in body.operands(user).filter_map(Value::as_inst) {
                map.entry(used).or_default().push(user);
            }
        }
        Self(map)
    }

    /// The users of `inst`, in the order in which they were given, once for each use.
    pub fn of(&self, inst: Inst) -> &[Inst] {
        match self.0.get(&inst) {
            Some(users) => users,
            None => &[],
        }
    }
}
