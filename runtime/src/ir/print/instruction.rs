//! Function bodies.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Printer;
use super::output::Word;
use crate::ir::{
    Access, BinaryOp, Block, Body, CallSite, Flags, Inst, InstData, Module, Op, Span, Type, Value,
    ValueKind,
};

/// `%` and a number; empty for a value that has a name, or is not in the body.
type Number = Word<15>;

#[cold]
fn spell_head(module: &Module<'_>, data: &InstData) -> Word<63> {
    let mut words = vec![data.op.keyword()];
    words.extend(data.flags.keywords());
    words.push(module.types.spelling(data.ty));
    Word::new(&format!("{} ", words.join(" ")))
}

/// A body, with the numbers of its values.
pub(super) struct Locals<'m> {
    body: &'m Body,
    params: Vec<Number>,
    blocks: SecondaryMap<Block, Number>,
    insts: Vec<Number>,
}

impl<'m> Locals<'m> {
    pub fn new(module: &Module<'_>, body: &'m Body) -> Self {
        let mut next = Number::new("%0");
        let mut number = |name: Span| {
            if !name.is_empty() {
                return Number::default();
            }
            let number = next;
            next.count_up();
            number
        };
        let (_, params) = module.types.signature(module[body.function].ty);
        let params = (0..params.len()).map(|index| number(body.param_name(index))).collect();
        let mut blocks = SecondaryMap::new();
        let mut insts = vec![Number::default(); body.inst_capacity()];
        for block in body.blocks() {
            blocks[block] = number(body.block_name(block));
            for inst in body.block_insts(block).filter(|&inst| body[inst].ty != Type::VOID) {
                insts[inst.index()] = number(body.names[inst]);
            }
        }
        Self { body, params, blocks, insts }
    }
}

impl Printer<'_, '_> {
    /// Numbered results and constants are nearly all operands, so they come first and inline.
    #[inline(always)]
    pub(super) fn value(&mut self, locals: &Locals<'_>, value: Value) {
        match value.as_inst().map(|inst| &locals.insts[inst.index()]) {
            Some(number) if !number.is_empty() => self.out.put_word(number),
            _ if let Some(constant) = value.as_const() => self.constant(constant),
            _ => self.other_value(locals, value),
        }
    }

    fn other_value(&mut self, locals: &Locals<'_>, value: Value) {
        let body = locals.body;
        let (name, number) = match value.kind() {
            ValueKind::Const(constant) => return self.constant(constant),
            ValueKind::Metadata(node) => return self.metadata(node),
            ValueKind::Inst(inst) if body.block_of(inst).is_none() => return self.put("poison"),
            ValueKind::Inst(inst) => (body.names[inst], locals.insts[inst.index()]),
            ValueKind::Block(block) => (body.block_name(block), locals.blocks[block]),
            ValueKind::Param(index) => {
                (body.param_name(index as usize), locals.params[index as usize])
            }
        };
        if name.is_empty() {
            self.out.put_word(&number)
        } else {
            self.put_all(["%", name.of(self.module.source)])
        }
    }

    /// Prints each value after its type.
    #[inline]
    fn typed_values(&mut self, locals: &Locals<'_>, values: &[Value]) {
        self.list(values, |printer, &value| {
            printer.ty(printer.module.type_of(locals.body, value));
            printer.put(" ");
            printer.value(locals, value);
        });
    }

    pub(super) fn body(&mut self, locals: &Locals<'_>) {
        let body = locals.body;
        self.put(" {");
        for block in body.blocks() {
            self.put("\n");
            match body.block_name(block) {
                name if !name.is_empty() => self.put_all([name.of(self.module.source), ":\n"]),
                _ if block == body.entry() => {}
                _ => {
                    self.out.put(&locals.blocks[block].bytes()[1..]);
                    self.put(":\n");
                }
            }
            for inst in body.block_insts(block) {
                self.statement(locals, inst);
            }
        }
        self.put("}");
    }

    fn statement(&mut self, locals: &Locals<'_>, inst: Inst) {
        let body = locals.body;
        let data = &body[inst];
        let operands = body.operand_slice(inst);
        if let Op::Debug { list, .. } = data.op {
            self.debug_record(locals, data, operands, list);
            return;
        }
        self.put("  ");
        if data.ty != Type::VOID {
            self.value(locals, inst.into());
            self.put(" = ");
        }
        match (data.op, operands) {
            (Op::Binary(op), &[left, right]) => {
                self.head(Some(op), data);
                self.value(locals, left);
                self.put(", ");
                self.value(locals, right);
            }
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                self.mnemonic(data.op, data.flags);
                self.typed_values(locals, &[left]);
                self.put(", ");
                self.value(locals, right);
            }
            (Op::Call { callee, site: CallSite::PLAIN }, _)
                if !self.module.types.is_variadic(self.module[callee].ty) =>
            {
                self.head(None, data);
                self.global_name(callee);
                self.put("(");
                self.typed_values(locals, operands);
                self.put(")");
            }
            (Op::Call { site, .. } | Op::CallIndirect { site, .. }, _) => {
                self.call(locals, data, operands, site)
            }
            (Op::Fence(access), _) => {
                self.put("fence");
                self.ordering(access);
            }
            (Op::Ret, []) => self.put("ret void"),
            (Op::Unreachable, _) => self.put("unreachable"),
            _ => self.instruction(locals, data, operands),
        }
        if let Some(location) = data.origin.location.expand() {
            self.put(", !dbg ");
            self.metadata(location);
        }
        self.attachments(", ", body.attachments(inst));
        self.put("\n");
    }

    fn debug_record(
        &mut self,
        locals: &Locals<'_>,
        data: &InstData,
        operands: &[Value],
        list: Option<u16>,
    ) {
        let (listed, rest) = operands.split_at(list.unwrap_or(0).into());
        self.put_all(["    #", data.op.keyword(), "("]);
        if list.is_some() {
            self.put("!DIArgList(");
            self.typed_values(locals, listed);
            self.put("), ");
        }
        let location = data.origin.location.map(Value::from);
        self.list(rest.iter().copied().chain(location), |printer, value| {
            match value.as_metadata() {
                Some(node) => printer.metadata(node),
                None => printer.typed_values(locals, &[value]),
            }
        });
        self.put(")\n");
    }

    /// Prints `fmul nnan float ` or the like. `kind` is `None` for a call.
    #[inline(always)]
    fn head(&mut self, kind: Option<BinaryOp>, data: &InstData) {
        let key = (kind, data.flags, data.ty);
        let head = self.heads.entry(key).or_insert_with(|| spell_head(self.module, data));
        // An empty word means that the text was too long to keep.
        if head.is_empty() {
            self.mnemonic(data.op, data.flags);
            self.put_all([self.module.types.spelling(data.ty), " "]);
        } else {
            self.out.put_word(head);
        }
    }

    /// The instruction's words before its first type, and a space.
    fn mnemonic(&mut self, op: Op, flags: Flags) {
        self.put(op.keyword());
        match op {
            Op::Load(access) | Op::Store(access) if access.ordering.is_some() => {
                self.put(" atomic")
            }
            Op::CmpXchg { weak: true, .. } => self.put(" weak"),
            _ => {}
        }
        self.flags(flags);
        match op {
            Op::ICmp(predicate) => self.put_all([" ", predicate.name()]),
            Op::FCmp(predicate) => self.put_all([" ", predicate.name()]),
            Op::AtomicRmw(op, _) => self.put_all([" ", op.name()]),
            _ => {}
        }
        self.put(" ");
    }

    fn instruction(&mut self, locals: &Locals<'_>, data: &InstData, operands: &[Value]) {
        self.mnemonic(data.op, data.flags);
        match data.op {
            Op::ExtractValue | Op::InsertValue => {
                let value_count = if data.op == Op::InsertValue { 2 } else { 1 };
                let (values, indices) = operands.split_at(value_count);
                self.typed_values(locals, values);
                for &index in indices {
                    self.put(", ");
                    self.value(locals, index);
                }
            }
            Op::Phi => self.phi(locals, data.ty, operands),
            Op::Switch => self.switch(locals, operands),
            _ => self.plain_operands(locals, data, operands),
        }
    }

    /// A list of typed operands, and what some instructions have before or after it.
    fn plain_operands(&mut self, locals: &Locals<'_>, data: &InstData, operands: &[Value]) {
        let leading = match data.op {
            Op::Alloca { ty, .. } | Op::Gep(ty) => Some(ty),
            Op::Load(_) => Some(data.ty),
            _ => None,
        };
        if let Some(ty) = leading {
            self.ty(ty);
            if !operands.is_empty() {
                self.put(", ");
            }
        }
        self.typed_values(locals, operands);
        match data.op {
            Op::Cast(_) => {
                self.put(" to ");
                self.ty(data.ty);
            }
            Op::VaArg => self.put_all([", ", self.module.types.spelling(data.ty)]),
            Op::Alloca { align, .. } => {
                self.align(", ", align);
                self.address_space(", ", self.module.types.address_space(data.ty).unwrap_or(0));
            }
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => {
                self.ordering(access);
                self.align(", ", access.align);
            }
            Op::CmpXchg { access, failure, .. } => {
                self.ordering(access);
                self.put_all([" ", failure.name()]);
                self.align(", ", access.align);
            }
            _ => {}
        }
    }

    fn ordering(&mut self, access: Access) {
        if let Some(index) = access.scope.checked_sub(1) {
            self.put_all([" syncscope(", self.module.sync_scopes[usize::from(index)], ")"]);
        }
        if let Some(ordering) = access.ordering {
            self.put_all([" ", ordering.name()]);
        }
    }

    fn phi(&mut self, locals: &Locals<'_>, ty: Type, operands: &[Value]) {
        self.ty(ty);
        self.put(" ");
        self.list(operands.chunks_exact(2), |printer, pair| {
            printer.put("[ ");
            printer.list(pair, |printer, &value| printer.value(locals, value));
            printer.put(" ]");
        });
    }

    fn switch(&mut self, locals: &Locals<'_>, operands: &[Value]) {
        let (value_and_default, cases) = operands.split_at(2);
        self.typed_values(locals, value_and_default);
        self.put(" [\n");
        for case in cases.chunks(2) {
            self.put("    ");
            self.typed_values(locals, case);
            self.put("\n");
        }
        self.put("  ]");
    }

    fn call(
        &mut self,
        locals: &Locals<'_>,
        data: &InstData,
        mut operands: &[Value],
        site: CallSite,
    ) {
        let module = self.module;
        let body = locals.body;
        let site = &module.attributes[site];
        if !site.tail.is_empty() {
            self.put_all([site.tail, " "]);
        }
        self.put("call");
        self.flags(data.flags);
        self.convention_and_result_attributes(&site.attrs);
        let (ty, pointer) = match data.op {
            Op::Call { callee, .. } => (module[callee].ty, None),
            Op::CallIndirect { ty, .. } => (ty, operands.split_off_last().copied()),
            _ => return,
        };
        if let Some(pointer) = pointer {
            let space = module.types.address_space(module.type_of(body, pointer));
            self.address_space(" ", space.unwrap_or(0));
        }
        self.put(" ");
        self.ty(if module.types.is_variadic(ty) { ty } else { data.ty });
        self.put(" ");
        if let Some(callee) = data.op.callee() {
            self.global_name(callee);
        } else if let Some(pointer) = pointer {
            self.value(locals, pointer);
        }
        let bundled: u32 = site.bundles.iter().map(|(_, count)| count).sum();
        let (args, mut rest) = operands.split_at(operands.len() - bundled as usize);
        self.put("(");
        self.list(args.iter().enumerate(), |printer, (index, &arg)| {
            printer.ty(module.type_of(body, arg));
            printer.attributes(site.attrs.param(index));
            printer.put(" ");
            printer.value(locals, arg);
        });
        self.put(")");
        self.function_attributes(site.attrs.function);
        if !site.bundles.is_empty() {
            self.put(" [ ");
            self.list(&site.bundles, |printer, &(tag, count)| {
                printer.put_all(["\"", tag, "\"("]);
                printer.typed_values(locals, rest.split_off(..count as usize).unwrap_or_default());
                printer.put(")");
            });
            self.put(" ]");
        }
    }
}
