//! What DXIL says about a module besides its code. The metadata and the container both state it.

use std::collections::BTreeSet;

use super::module::FunctionId;
use crate::container::runtime_data::Subobject;
use crate::entry::{EntryPoint, ShaderFlags};
use crate::pass::Context;
use crate::resource::{RangeStart, Resources};
use crate::signature::dependencies::Dependencies;
use crate::{Stage, StageSet, Table, Target, Version};

pub(super) struct Program<'t> {
    pub table: &'t Table,
    pub target: Target,
    pub validator: Version,
    pub native_16_bit: bool,
    pub has_reflection: bool,
    pub flags: ShaderFlags,
    pub resources: Resources,
    /// Exactly one, unless this is a library.
    pub shaders: Vec<Shader>,
    /// Every function that is defined, the shaders' included.
    pub functions: Vec<Function>,
    pub subobjects: Vec<Subobject>,
}

pub(super) struct Shader {
    /// Its signatures are packed, and say which columns are used.
    pub entry_point: EntryPoint,
    pub name: Vec<u8>,
    pub function: FunctionId,
    pub patch_constant_function: Option<FunctionId>,
    pub dependencies: Dependencies,
    pub groupshared_bytes: u32,
}

pub(super) struct Function {
    pub id: FunctionId,
    pub name: Vec<u8>,
    pub requirements: Requirements,
    /// Where each resource that it makes a handle for starts.
    pub resources: BTreeSet<RangeStart>,
    /// The functions that it calls and that are not ops.
    pub callees: BTreeSet<FunctionId>,
    /// Those of them that are not defined here, with their names.
    pub imports: Vec<(FunctionId, Vec<u8>)>,
}

/// What a function needs of the GPU, and of the shader that it is part of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Requirements {
    pub flags: ShaderFlags,
    pub stages: StageSet,
    pub version: Version,
    pub uses_derivatives: bool,
    pub needs_thread_group: bool,
}

impl<'t> Program<'t> {
    pub fn new(cx: &Context<'t>) -> Self {
        Self {
            table: cx.table,
            target: cx.target,
            validator: cx.settings.validator,
            native_16_bit: cx.settings.native_16_bit,
            has_reflection: cx.settings.keep_reflection,
            flags: ShaderFlags::default(),
            resources: cx.resources.clone(),
            shaders: Vec::new(),
            functions: Vec::new(),
            subobjects: Vec::new(),
        }
    }

    pub fn is_library(&self) -> bool {
        self.target.stage == Stage::Library
    }

    /// The one shader, unless this is a library.
    pub fn only_shader(&self) -> Option<&Shader> {
        if self.is_library() { None } else { self.shaders.first() }
    }
}
