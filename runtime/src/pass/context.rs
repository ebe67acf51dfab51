//! The state that the passes share. It is kept apart from the module, so that a pass can use it
//! while a cursor borrows the module.

use cranelift_entity::SecondaryMap;
use dxtab_table::model::{Native, OpId};
use dxtab_table::{Diagnostic, StageSet, Table, Target, Version};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Callee, Report};
use crate::entry::EntryPoint;
use crate::ir::{Cursor, Global, Module, Type};
use crate::limits;
use crate::reflection::Reflection;
use crate::resource::Resources;

/// A pass has reported an error after which no other can run.
pub(crate) struct Stop;

/// The choices that passes depend on. The format of the output is not one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// Whether every call is inlined, or only those that handles and pointers go through.
    pub inline_all: bool,
    /// Whether exported functions stay, or only what the entry points reach.
    pub keep_exports: bool,
    /// Whether `half` and `i16` have exactly 16 bits, rather than at least 16.
    pub native_16_bit: bool,
    /// Whether the names and types of resources are kept for the application.
    pub keep_reflection: bool,
    /// Whether a struct must have the layout that DXC would give it.
    pub require_dxc_layout: bool,
    /// The release of Microsoft's validator that the output is for.
    pub validator: Version,
}

/// The type for each variable of an op.
type Overload = SmallVec<[Type; 2]>;

/// The functions and types that passes have declared, so that each is looked up once.
#[derive(Default)]
pub(super) struct Declarations {
    /// The function for each opcode and overload.
    pub ops: FxHashMap<(u32, Overload), (OpId, Global)>,
    /// The functions that have the type and attributes of their class, and so suit its other ops.
    pub shared_by_class: FxHashSet<Global>,
    /// The table's structs that have been added to the module, by name.
    pub structs: FxHashMap<&'static str, Type>,
    /// The intrinsics with a native lowering, by name and function type.
    pub natives: FxHashMap<(&'static str, Type), Global>,
}

pub(crate) struct Context<'c> {
    pub table: &'c Table,
    pub target: Target,
    pub settings: Settings,
    pub report: Report<'c>,
    /// The input said which loop each wave op belongs to. Since the `dialect` pass, the edges do.
    pub had_convergence_tokens: bool,
    /// Filled in by the `entry-points` pass.
    pub entry_points: Vec<EntryPoint>,
    /// Filled in by the `handles` pass.
    pub resources: Resources,
    /// From DXIL input, or filled in by the `handles` pass.
    pub reflection: Reflection,
    pub callees: SecondaryMap<Global, Callee<'c>>,
    /// The stages that each function's code must suit.
    pub stages: SecondaryMap<Global, StageSet>,
    pub(super) declarations: Declarations,
    /// The size of the bodies that the running group of function passes has finished.
    pub finished_size: usize,
    /// How much the memory and resource passes have added to the bodies that they have put back.
    pub growth: usize,
}

impl<'c> Context<'c> {
    pub fn new(
        module: &Module<'c>,
        report: Report<'c>,
        table: &'c Table,
        target: Target,
        settings: Settings,
    ) -> Self {
        let mut callees = SecondaryMap::new();
        for function in module.functions() {
            callees[function] = Callee::of(table, &module[function]);
        }
        Self {
            table,
            target,
            settings,
            report,
            had_convergence_tokens: false,
            entry_points: Vec::new(),
            resources: Resources::default(),
            reflection: Reflection::default(),
            callees,
            stages: SecondaryMap::new(),
            finished_size: 0,
            growth: 0,
            declarations: Declarations::default(),
        }
    }

    /// Checks that the cursor's body may grow by `more` instructions.
    pub fn check_room(&mut self, cursor: &Cursor<'_, '_>, more: usize) -> Result<(), Stop> {
        if self.finished_size + cursor.body.size() + more > limits::INSTRUCTIONS {
            let limit = limits::INSTRUCTIONS;
            let message =
                format!("the lowered module would pass the limit of {limit} instructions");
            self.report.at_cursor(cursor, Diagnostic::error(message));
            return Err(Stop);
        }
        Ok(())
    }

    pub fn callee(&self, function: Global) -> Callee<'c> {
        self.callees[function]
    }

    pub fn native(&self, function: Global) -> Option<Native> {
        if let Callee::Native(native) = self.callees[function] { Some(native) } else { None }
    }
}
