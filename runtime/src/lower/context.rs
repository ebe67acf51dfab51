//! What the passes share. It is apart from the module, so it is usable while a cursor holds that.

use cranelift_entity::SecondaryMap;
use dxtab_table::model::{Native, Precision};
use dxtab_table::{StageSet, Table, Target};

use super::ops::Declarations;
use super::{Callee, Options, Report};
use crate::ir::{Global, Module};
use crate::resource::Resource;

pub(crate) struct Context<'c> {
    pub options: &'c Options<'c>,
    pub table: &'c Table,
    pub target: Target,
    /// Chooses among the forms of a struct that depend on what 16-bit types mean.
    pub precision: Precision,
    pub report: Report<'c>,
    pub resources: Vec<Resource>,
    pub(super) callees: SecondaryMap<Global, Callee<'c>>,
    /// The stages that each function's code must suit.
    pub(super) stages: SecondaryMap<Global, StageSet>,
    pub(super) declarations: Declarations,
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
            precision: Precision::Native,
            report: Report::new(module, options.file_name),
            resources: Vec::new(),
            callees,
            stages: SecondaryMap::new(),
            declarations: Declarations::default(),
        }
    }

    pub fn callee(&self, function: Global) -> Callee<'c> {
        self.callees[function]
    }

    pub fn native(&self, function: Global) -> Option<Native> {
        if let Callee::Native(native) = self.callees[function] { Some(native) } else { None }
    }
}
