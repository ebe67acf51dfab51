//! A module under construction, and its functions.

use std::sync::atomic::{AtomicU64, Ordering};

use dxtab_table::model::{BUILTIN_PREFIX, Body as RuleBody, Native, Op};
use dxtab_table::{Stage, Table, Target};
use rustc_hash::FxHashMap;

use super::debug::DebugInfo;
use super::entry::Interface;
use super::types::Definitions;
use super::{DataType, Error, FunctionBuilder, Value};
use crate::ir::{self, DataLayout, Global, Linkage, MdData, Module};
use crate::lower::{self, Lowered, Options};
use crate::pass::INTRINSIC_PREFIX;
use crate::reflection::Reflection;
use crate::sema::Type;

/// DXIL's layout, in which a vector is laid out like an array.
const DATA_LAYOUT: &str =
    "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The identity of a module or a scope. Values, types and blocks carry the one that made them, so
/// that a use anywhere else is an error. A later one compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Owner(u64);

impl Owner {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A function of the module, for [`FunctionBuilder::call`].
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) owner: Owner,
    pub(super) global: Global,
    pub(super) params: Vec<DataType>,
    pub(super) result: Option<DataType>,
}

/// A module that is being built.
#[derive(Debug)]
pub struct ModuleBuilder<'t> {
    pub(super) table: &'t Table,
    pub(super) target: Target,
    pub(super) owner: Owner,
    pub(super) module: Module<'static>,
    pub(super) definitions: Definitions,
    pub(super) debug: DebugInfo,
    /// Whether a 16-bit type has been used, so that the module needs native 16-bit types.
    pub(super) has_16_bit: bool,
    /// The declaration of each native lowering, by its function type.
    natives: FxHashMap<(&'static str, ir::Type), Global>,
    /// The read-only variable that holds each constant that is indexed at run time.
    pub(super) constant_tables: FxHashMap<ir::Value, ir::Value>,
}

impl<'t> ModuleBuilder<'t> {
    /// An empty module that uses the built-in table.
    pub fn new(target: Target) -> Self {
        Self::with_table(&crate::TABLE, target)
    }

    /// An empty module that uses another table.
    pub fn with_table(table: &'t Table, target: Target) -> Self {
        let mut module = Module::default();
        module.triple = Some(target.to_string().into());
        module.data_layout = Some(DATA_LAYOUT.into());
        module.types.set_data_layout(DataLayout::parse(DATA_LAYOUT).expect("the layout is valid"));
        Self {
            table,
            target,
            owner: Owner::new(),
            module,
            definitions: Definitions::default(),
            debug: DebugInfo::default(),
            has_16_bit: false,
            natives: FxHashMap::default(),
            constant_tables: FxHashMap::default(),
        }
    }

    /// Adds a compute shader with this many threads in a group.
    ///
    /// # Errors
    ///
    /// As for [`shader`](Self::shader).
    pub fn compute_shader(
        &mut self,
        name: &str,
        threads: [u32; 3],
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.shader(name, Stage::Compute, |f| {
            f.set_threads(threads)?;
            body(f)
        })
    }

    /// Adds an entry point of any stage.
    ///
    /// # Errors
    ///
    /// If the name is taken, if the target is for another stage, or what `body` returns. Then the
    /// module does not get the function.
    pub fn shader(
        &mut self,
        name: &str,
        stage: Stage,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check_stage(stage)?;
        let interface = Some(Interface::new(stage));
        self.define(name, interface, &[], None, |f, _| {
            body(f)?;
            Ok(None)
        })?;
        Ok(())
    }

    pub(super) fn check_stage(&self, stage: Stage) -> Result<(), Error> {
        let target = self.target;
        if target.stage != stage && target.stage != Stage::Library {
            let message = format!("a {stage} shader does not suit the target `{target}`");
            return Err(Error::new(message));
        }
        Ok(())
    }

    /// Adds a function, which a library exports. `body` gets the parameters and returns the result.
    ///
    /// # Errors
    ///
    /// If the name is taken, if the result has another type, or what `body` returns. Then the
    /// module does not get the function.
    pub fn function(
        &mut self,
        name: &str,
        params: &[Type],
        result: Option<Type>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Function, Error> {
        let params: Vec<DataType> = params.iter().map(|&ty| ty.into()).collect();
        let function = self.define(name, None, &params, result.map(DataType::from), body)?;
        if self.target.stage != Stage::Library {
            self.module[function.global].linkage = Linkage::Internal;
        }
        Ok(function)
    }

    /// Adds a function that is not exported, and so may take and return values of any type:
    /// arrays, structs, matrices, handles and pointers too.
    ///
    /// # Errors
    ///
    /// As for [`function`](Self::function).
    pub fn internal_function(
        &mut self,
        name: &str,
        params: &[DataType],
        result: Option<DataType>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Function, Error> {
        let function = self.define(name, None, params, result, body)?;
        self.module[function.global].linkage = Linkage::Internal;
        Ok(function)
    }

    /// Adds any function. `interface` is `None` unless it is an entry point.
    pub(super) fn define(
        &mut self,
        name: &str,
        interface: Option<Interface>,
        params: &[DataType],
        result: Option<DataType>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Function, Error> {
        let escaped = ir::escape(name.as_bytes());
        if !is_allowed_name(name) || self.module.find_global(&escaped).is_some() {
            return Err(Error::new(format!(
                "a function cannot be called `{name}`: the name is taken or reserved"
            )));
        }
        let had_16_bit = self.has_16_bit;
        let param_types: Vec<ir::Type> =
            params.iter().map(|&ty| self.ir_type(ty)).collect::<Result<_, _>>()?;
        let result_type = match result {
            Some(ty) => self.ir_type(ty)?,
            None => ir::Type::VOID,
        };
        let ty = self.module.types.function(result_type, &param_types);
        let global = self.module.declare_function(escaped, ty);
        let function = Function { owner: self.owner, global, params: params.into(), result };
        if let Err(error) = FunctionBuilder::build(self, &function, interface, body) {
            self.module.remove_global(global);
            self.has_16_bit = had_16_bit;
            return Err(error);
        }
        Ok(function)
    }

    /// Lowers the module, with its own table and target in place of those in `options`.
    ///
    /// # Errors
    ///
    /// [`lower::Error::Refused`] for what only the whole module shows, such as buffers that
    /// overlap.
    pub fn lower(self, options: &Options<'_>) -> Result<Lowered, lower::Error> {
        let options = Options { table: self.table, triple: None, ..*options };
        let mut module: Module<'_> = self.module;
        finish(&mut module, self.has_16_bit, &self.debug);
        let mut output = Vec::new();
        let warnings = lower::lower_module(module, Reflection::default(), &options, &mut output)?;
        Ok(Lowered { output, warnings })
    }

    /// The module as it has been built so far, in LLVM's syntax. It suits a bug report, and
    /// `dxtab lower` takes it.
    pub fn to_text(&self) -> String {
        let mut module: Module<'_> = self.module.clone();
        finish(&mut module, self.has_16_bit, &self.debug);
        let mut text = Vec::new();
        ir::print(&module, &mut text).expect("writing to memory does not fail");
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The table that has the kinds of resources and the semantics. One that was written before
    /// tables had those gets the built-in ones.
    pub(super) fn facts_table(&self) -> &'t Table {
        let has_facts = !self.table.resource_kinds.is_empty() && !self.table.semantics.is_empty();
        if has_facts { self.table } else { &crate::TABLE }
    }

    pub(super) fn op(&self, opcode: u32) -> Result<&'t Op, Error> {
        let op = self.table.op(opcode);
        op.ok_or_else(|| Error::new(format!("the opcode {opcode} is not in the table")))
    }

    /// The declaration with this name, which always has the same type.
    pub(super) fn declaration(
        &mut self,
        name: String,
        result: ir::Type,
        params: &[ir::Type],
    ) -> Global {
        if let Some(known) = self.module.find_global(&name) {
            return known;
        }
        let ty = self.module.types.function(result, params);
        self.module.declare_function(name, ty)
    }

    /// The declaration of the intrinsic that the table gives this native lowering.
    pub(super) fn native(
        &mut self,
        native: Native,
        result: ir::Type,
        params: &[ir::Type],
    ) -> Result<Global, Error> {
        let ty = self.module.types.function(result, params);
        if let Some(&known) = self.natives.get(&(native.name(), ty)) {
            return Ok(known);
        }
        let mut rules = self.table.rules.iter();
        let Some(rule) =
            rules.find(|rule| matches!(rule.body, RuleBody::Native(it, _) if it == native))
        else {
            let native = native.name();
            return Err(Error::new(format!("the table has no rule with `native = \"{native}\"`")));
        };
        // Each overload needs a suffix of its own. Lowering reads the types from the signature, so
        // a made-up name of a struct serves.
        let name = format!("{INTRINSIC_PREFIX}{}.s_{}", rule.intrinsic, self.natives.len());
        let function = self.module.declare_function(name, ty);
        self.natives.insert((native.name(), ty), function);
        Ok(function)
    }
}

pub(super) fn is_allowed_name(name: &str) -> bool {
    let is_reserved =
        [INTRINSIC_PREFIX, "dx.", BUILTIN_PREFIX].iter().any(|prefix| name.starts_with(prefix));
    !is_reserved && !name.is_empty() && !name.contains('\0')
}

/// Adds what is known only once the whole module has been built.
fn finish<'a>(module: &mut Module<'a>, has_16_bit: bool, debug: &'a DebugInfo) {
    module.source = debug.names();
    if has_16_bit {
        let one = MdData::Value(module.i32(1));
        let items = [one.clone(), MdData::String("dx.nativelowprec".into()), one];
        let items = items.map(|item| module.metadata.add(item));
        let flag = module.metadata.tuple(items.into());
        module.metadata.named.insert("llvm.module.flags".into(), vec![flag]);
    }
}
