//! Variables, aliases and function headers, and tying each use of a global to its definition.

use rustc_hash::FxHashMap;

use super::scanner::{Name, Result};
use super::{Parser, limits};
use crate::ir::{
    Align, Body, Global, GlobalData, GlobalKind, Inst, Linkage, Op, Origin, Type, TypeData, Types,
};

const QUALIFIERS: [&str; 11] = [
    "dso_local",
    "dso_preemptable",
    "default",
    "hidden",
    "protected",
    "dllimport",
    "dllexport",
    "thread_local",
    "unnamed_addr",
    "local_unnamed_addr",
    "externally_initialized",
];

impl<'a> Parser<'_, 'a> {
    /// The global with this name, and whether this is its first mention.
    fn global_named(&mut self, name: Name<'a>) -> Result<(Global, bool)> {
        let text = name.canonical();
        let known = match name.number {
            Some(number) => self.numbered_globals.get(&number).copied(),
            None => self.module.find_global(&text),
        };
        if let Some(global) = known {
            return Ok((global, false));
        }
        let global = self.module.reserve_global(text, name.number.is_some());
        if let Some(number) = name.number {
            self.numbered_globals.insert(number, global);
        }
        self.check_count(global.as_u32() as usize, limits::GLOBALS, "globals")?;
        Ok((global, true))
    }

    /// `@name`, as a callee or else as a constant of type `ty`.
    pub(super) fn global_use(&mut self, ty: Option<Type>) -> Result<Global> {
        let start = self.scanner.at;
        let name = self.scanner.sigil_name()?;
        let (global, is_new) = self.global_named(name)?;
        if self.module[global].is_live() {
            self.check_use(global, start, ty)?;
        } else if is_new || ty.is_some() {
            self.early_uses.push((global, start, ty));
        }
        Ok(global)
    }

    /// `@name` before the `(` of a call. Such names are long and mostly known already, so the text
    /// up to the `(` is looked up before it is scanned.
    pub(super) fn callee(&mut self) -> Result<Global> {
        let text = self.scanner.text_through(b'(');
        if let Some(name) = text.strip_prefix('@').and_then(|rest| rest.strip_suffix('('))
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && let Some(global) = self.module.find_global(name)
        {
            self.scanner.advance_to(self.scanner.at + 1 + name.len());
            return Ok(global);
        }
        self.global_use(None)
    }

    fn check_use(&mut self, global: Global, at: usize, used_as: Option<Type>) -> Result<()> {
        let actual = self.module.types.ptr(self.module[global].address_space);
        let name = self.module[global].name();
        let message = match used_as {
            _ if !self.module[global].is_live() => format!("`@{name}` is not defined"),
            Some(ty) if ty != actual => {
                format!("`@{name}` is a `{}`, not a `{}`", self.spelling(actual), self.spelling(ty))
            }
            _ => return Ok(()),
        };
        Err(self.scanner.error(at..at + 1 + name.len(), message))
    }

    /// The handle and the blank data for a definition of `@name`.
    fn new_definition(&mut self, name: Name<'a>) -> Result<(Global, GlobalData<'a>)> {
        let (global, _) = self.global_named(name)?;
        if self.module[global].is_live() {
            let message = format!("`@{}` is defined twice", name.text);
            return Err(self.scanner.error(name.range(), message));
        }
        let mut data = self.module[global].clone();
        data.offset = name.span.start - 1;
        Ok((global, data))
    }

    fn qualifiers(&mut self, qualifiers: &mut Vec<&'a str>) -> Result<()> {
        while QUALIFIERS.contains(&self.scanner.word()) && qualifiers.len() < QUALIFIERS.len() {
            let start = self.scanner.at;
            if self.scanner.take_word() == "thread_local" && self.scanner.peek() == b'(' {
                self.scanner.parenthesized()?;
            }
            qualifiers.push(self.scanner.since(start));
        }
        Ok(())
    }

    /// The number after the word `align`.
    pub(super) fn alignment(&mut self) -> Result<Option<Align>> {
        let start = self.scanner.at;
        let bytes: u64 = self.scanner.number()?;
        if !bytes.is_power_of_two() || bytes > 1 << u32::BITS {
            return Err(self.scanner.error_since(start, "an alignment is a power of two"));
        }
        Ok(Align::new(bytes))
    }

    /// Takes `align 4`, `section "x"` or the like, if one comes next.
    fn clause(&mut self, data: &mut GlobalData<'a>) -> Result<bool> {
        let start = self.scanner.at;
        let word = self.scanner.word();
        if self.scanner.eat_word("align") {
            data.align = self.alignment()?;
            return Ok(true);
        }
        if self.scanner.eat_word("comdat") {
            // The name is spelt out, so that a global under another name can take the clause over.
            let name = match self.scanner.peek() {
                b'(' => self.scanner.parenthesized()?.to_owned(),
                _ => format!("$\"{}\"", data.name()),
            };
            data.clauses.push(format!("comdat({name})").into());
            return Ok(true);
        }
        if matches!(word, "section" | "partition" | "gc" | "code_model") {
            self.scanner.skip(word);
            self.scanner.string()?;
        } else if self.scanner.eat_word("prefalign") {
            self.scanner.parenthesized()?;
        } else if word.starts_with("no_sanitize_") || word.starts_with("sanitize_") {
            self.scanner.skip(word);
        } else {
            return Ok(false);
        }
        data.clauses.push(self.scanner.since(start).into());
        Ok(true)
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let name = self.scanner.sigil_name()?;
        let (global, mut data) = self.new_definition(name)?;
        self.scanner.expect(b'=')?;
        let linkage = self.scanner.keyword(Linkage::from_name);
        data.linkage = linkage.unwrap_or(Linkage::External);
        self.qualifiers(&mut data.qualifiers)?;
        data.address_space = self.address_space()?;
        self.qualifiers(&mut data.qualifiers)?;
        let constant = self.scanner.eat_word("constant");
        if constant || self.scanner.eat_word("global") {
            data.ty = self.value_type()?;
            let declared = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            let init = if declared { None } else { Some(self.constant(data.ty)?) };
            data.kind = GlobalKind::Variable { init, constant };
        } else if self.scanner.eat_word("alias") {
            data.ty = self.ty()?;
            self.scanner.expect(b',')?;
            let untyped = matches!(self.scanner.word(), "getelementptr" | "bitcast" | "inttoptr");
            let ty = if untyped { Type::PTR } else { self.value_type()? };
            data.address_space = self.module.types.address_space(ty).unwrap_or(0);
            data.kind = GlobalKind::Alias { target: self.constant(ty)? };
        } else {
            return Err(self.scanner.expected("`global`, `constant` or `alias`"));
        }
        while self.scanner.eat(b',') {
            if self.at_attachment() {
                data.attachments.push(self.attachment()?);
            } else if !self.clause(&mut data)? {
                return Err(self.scanner.expected("`align`, `section`, `comdat` or metadata"));
            }
        }
        data.attrs.function = self.function_attributes()?;
        self.module.define_global(global, data);
        Ok(())
    }

    /// What follows the word `define` or `declare`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        let mut attachments = Vec::new();
        while self.at_attachment() {
            attachments.push(self.attachment()?);
        }
        let linkage = self.scanner.keyword(Linkage::from_name).unwrap_or(Linkage::External);
        let mut qualifiers = Vec::new();
        self.qualifiers(&mut qualifiers)?;
        let convention = self.convention()?;
        let result_attrs = self.value_attributes()?;
        let result = self.result_type()?;
        if self.scanner.peek() != b'@' {
            return Err(self.scanner.expected("the function's `@name`"));
        }
        let name = self.scanner.sigil_name()?;
        let (global, mut data) = self.new_definition(name)?;
        data.linkage = linkage;
        data.qualifiers = qualifiers;
        data.attachments = attachments;
        data.attrs.convention = convention;
        data.attrs.result = result_attrs;
        let names = self.parameters(result, &mut data)?;
        self.qualifiers(&mut data.qualifiers)?;
        data.address_space = self.address_space()?;
        data.attrs.function = self.function_attributes()?;
        while self.clause(&mut data)? {}
        while has_body && self.at_attachment() {
            data.attachments.push(self.attachment()?);
        }
        self.module.define_global(global, data);
        if has_body {
            let body = self.body(global, &names)?;
            self.module.set_body(global, body);
        }
        Ok(())
    }

    fn result_type(&mut self) -> Result<Type> {
        if self.scanner.eat_word("void") { Ok(Type::VOID) } else { self.value_type() }
    }

    /// Parses a parameter list into the function's type and attributes, and returns the names.
    fn parameters(
        &mut self,
        result: Type,
        data: &mut GlobalData<'a>,
    ) -> Result<Vec<Option<Name<'a>>>> {
        let start = self.scanner.at;
        self.scanner.expect(b'(')?;
        let mut params = Vec::new();
        let mut names = Vec::new();
        let mut variadic = false;
        self.list(b')', |parser| {
            variadic = parser.scanner.eat_word("...");
            if !variadic {
                let (ty, pointee) = parser.type_and_pointee()?;
                if let Some(pointee) = pointee {
                    data.param_pointees.push((params.len(), pointee));
                }
                params.push(ty);
                data.attrs.params.push(parser.value_attributes()?);
                if parser.scanner.peek() == b'%' {
                    names.push(Some(parser.scanner.sigil_name()?));
                } else {
                    names.push(None);
                }
            }
            parser.check_count(params.len(), limits::GLOBALS, "parameters")
        })?;
        data.ty =
            self.intern(TypeData::Function { result, params: params.into(), variadic }, start)?;
        Ok(names)
    }

    /// Checks the uses of globals that came before their definitions.
    pub(super) fn finish_globals(&mut self) -> Result<()> {
        let mut intrinsics = FxHashMap::default();
        let functions: Vec<_> = self.module.functions().collect();
        for function in functions {
            let Some(mut body) = self.module.take_body(function) else { continue };
            let calls: Vec<_> = body.calls().collect();
            for (call, callee) in calls {
                self.link_call(&mut body, call, callee, &mut intrinsics)?;
            }
            self.module.set_body(function, body);
        }
        for (global, at, ty) in std::mem::take(&mut self.early_uses) {
            self.check_use(global, at, ty)?;
        }
        Ok(())
    }

    /// Declares an intrinsic that is only called, as LLVM does, once for each type that it is
    /// called with. Any other call that does not fit its callee is legal, and becomes indirect.
    fn link_call(
        &mut self,
        body: &mut Body,
        call: Inst,
        callee: Global,
        intrinsics: &mut FxHashMap<(Global, Type), Global>,
    ) -> Result<()> {
        let Op::Call { site, .. } = body[call].op else { return Ok(()) };
        let module = &mut self.module;
        let declared = self.call_types.get(&(body.function, call)).copied();
        let args = module.call_args(body, call);
        let arg_types = args.iter().map(|&arg| module.type_of(body, arg));
        let data = &module[callee];
        let (result, params) = module.types.signature(data.ty);
        let fits = match declared {
            Some(ty) => ty == data.ty,
            None => result == body[call].ty && arg_types.clone().eq(params.iter().copied()),
        };
        if fits && data.is_live() && data.is_function() {
            return Ok(());
        }
        let is_intrinsic = data.name().starts_with("llvm.") && data.is_function();
        let is_op = data.name().starts_with("dx.op.") && data.is_function();
        let is_written = data.offset != Origin::NOWHERE;
        let params: Vec<_> = arg_types.collect();
        let ty = declared.unwrap_or_else(|| module.types.function(body[call].ty, &params));
        if is_intrinsic && !is_written {
            let mut data = module[callee].clone();
            data.ty = ty;
            let callee = *intrinsics.entry((callee, ty)).or_insert_with(|| {
                if data.is_live() {
                    let suffix =
                        overload_suffix(&module.types, *params.first().unwrap_or(&Type::I32));
                    return module.declare_function(format!("{}.{suffix}", data.name()), ty);
                }
                module.define_global(callee, data);
                callee
            });
            body[call].op = Op::Call { callee, site };
        } else if !is_intrinsic && !is_op {
            let mut operands = body.operand_list(call);
            operands.push(module.address_of(callee));
            body.set_operands(call, &operands);
            body[call].op = Op::CallIndirect { ty, site };
        }
        self.check_count(self.module.types.all().len(), limits::TYPES, "types")
    }
}

/// What tells apart two overloads of an intrinsic that is called by one name.
fn overload_suffix(types: &Types<'_>, ty: Type) -> String {
    match types[ty] {
        TypeData::Vector { element, len } => format!("v{len}{}", overload_suffix(types, element)),
        TypeData::Int(bits) => format!("i{bits}"),
        TypeData::Float(kind) => format!("f{}", kind.bits()),
        _ => format!("p{}", types.address_space(ty).unwrap_or(0)),
    }
}
