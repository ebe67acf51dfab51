//! What the passes share. It is apart from the module, so it is usable while a cursor holds that.

use cranelift_entity::SecondaryMap;
use dxtab_table::model::Native;
use dxtab_table::{Diagnostic, StageSet, Table, Target};

use super::ops::Declarations;
use super::{Callee, Options, Report};
use crate::ir::{Cursor, Global, Module};
use crate::limits;
use crate::resource::Resource;

/// A pass has reported an error after which no other can run.
pub(crate) struct Stop;

pub(crate) struct Context<'c> {
    pub options: &'c Options<'c>,
    pub table: &'c Table,
    pub target: Target,
    /// Whether `i16` has exactly 16 bits. If not, it is legalized like `i8`.
    pub exact_16_bit: bool,
    pub report: Report<'c>,
    pub resources: Vec<Resource>,
    pub(super) callees: SecondaryMap<Global, Callee<'c>>,
    /// The stages that each function's code must suit.
    pub(super) stages: SecondaryMap<Global, StageSet>,
    pub(super) declarations: Declarations,
    /// The size of the bodies that are fully lowered.
    pub(super) finished_size: usize,
    /// How much the memory and resource passes have added to the bodies that they have put back.
    pub(super) growth: usize,
}

impl<'c> Context<'c> {
    pub fn new(module: &Module<'c>, options: &'c Options<'c>, target: Target) -> Self {
        let mut callees = SecondaryMap::new();
        for function in module.functions() {
            callees[function] = Callee::of(options.table, &module[function]);
        }
        Self {
            options,
            table: options.table,
            target,
            exact_16_bit: true,
            report: Report::new(module, options.file_name),
            resources: Vec::new(),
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
