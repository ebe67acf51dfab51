//! Function bodies.

use cranelift_entity::SecondaryMap;

use super::Printer;
use crate::ir::{
    Access, Block, Body, CallSite, Flags, Inst, Module, Op, Span, Type, Value, ValueKind,
};

/// A body, with the numbers of its values that have no name.
pub(super) struct Locals<'m> {
    body: &'m Body,
    params: Vec<u32>,
    blocks: SecondaryMap<Block, u32>,
    insts: SecondaryMap<Inst, u32>,
}

impl<'m> Locals<'m> {
    pub fn new(module: &Module<'_>, body: &'m Body) -> Self {
        let mut count = 0;
        let mut number = |name: Span| {
            count += u32::from(name.is_empty());
            count.wrapping_sub(1)
        };
        let (_, params) = module.types.signature(module[body.function].ty);
        let params = (0..params.len()).map(|index| number(body.param_name(index))).collect();
        let mut blocks = SecondaryMap::with_capacity(body.block_capacity());
        let mut insts = SecondaryMap::new();
        insts.resize(body.inst_capacity());
        for block in body.blocks() {
            blocks[block] = number(body.block_name(block));
            for inst in body.block_insts(block).filter(|&inst| body[inst].ty != Type::VOID) {
                insts[inst] = number(body.names[inst]);
            }
        }
        Self { body, params, blocks, insts }
    }
}

impl Printer<'_, '_> {
    #[inline]
    fn name_or_number(&mut self, name: Span, number: u32) {
        if name.is_empty() { self.number(number) } else { self.put(name.of(self.module.source)) }
    }

    pub(super) fn value(&mut self, locals: &Locals<'_>, value: Value) {
        let body = locals.body;
        let (name, number) = match value.kind() {
            ValueKind::Const(constant) => return self.constant(constant),
            ValueKind::Metadata(node) => return self.metadata(node),
            ValueKind::Inst(inst) if body.block_of(inst).is_none() => return self.put("poison"),
            ValueKind::Inst(inst) => (body.names[inst], locals.insts[inst]),
            ValueKind::Block(block) => (body.block_name(block), locals.blocks[block]),
            ValueKind::Param(index) => {
                (body.param_name(index as usize), locals.params[index as usize])
            }
        };
        self.put("%");
        self.name_or_number(name, number);
    }

    fn typed_value(&mut self, locals: &Locals<'_>, value: Value) {
        self.ty(self.module.type_of(locals.body, value));
        self.put(" ");
        self.value(locals, value);
    }

    fn typed_values(&mut self, locals: &Locals<'_>, values: &[Value]) {
        self.list(values, |printer, &value| printer.typed_value(locals, value));
    }

    pub(super) fn body(&mut self, locals: &Locals<'_>) {
        let body = locals.body;
        self.put(" {");
        for block in body.blocks() {
            self.put("\n");
            if block != body.entry() || !body.block_name(block).is_empty() {
                self.name_or_number(body.block_name(block), locals.blocks[block]);
                self.put(":\n");
            }
            for inst in body.block_insts(block) {
                self.statement(locals, inst);
                self.end_line();
            }
        }
        self.put("}");
    }

    fn statement(&mut self, locals: &Locals<'_>, inst: Inst) {
        let (body, data) = (locals.body, &locals.body[inst]);
        if let Op::Debug { list, .. } = data.op {
            return self.debug_record(locals, inst, list);
        }
        if data.ty == Type::VOID {
            self.put("  ");
        } else {
            self.put("  %");
            self.name_or_number(body.names[inst], locals.insts[inst]);
            self.put(" = ");
        }
        match data.op {
            Op::Call { site, .. } | Op::CallIndirect { site, .. } => self.call(locals, inst, site),
            _ => self.instruction(locals, inst),
        }
        if let Some(location) = data.origin.location.expand() {
            self.put(", !dbg ");
            self.metadata(location);
        }
        self.attachments(", ", body.attachments(inst));
    }

    fn debug_record(&mut self, locals: &Locals<'_>, inst: Inst, list: Option<u16>) {
        let (data, operands) = (&locals.body[inst], locals.body.operand_list(inst));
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
                None => printer.typed_value(locals, value),
            }
        });
        self.put(")");
    }

    fn instruction(&mut self, locals: &Locals<'_>, inst: Inst) {
        let (data, operands) = (&locals.body[inst], locals.body.operand_list(inst));
        self.mnemonic(data.op, data.flags);
        match (data.op, &operands[..]) {
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                self.put(" ");
                self.typed_value(locals, left);
                self.put(", ");
                self.value(locals, right);
            }
            (Op::ExtractValue | Op::InsertValue, _) => {
                let (values, indices) =
                    operands.split_at(1 + usize::from(data.op == Op::InsertValue));
                self.put(" ");
                self.typed_values(locals, values);
                for &index in indices {
                    self.put(", ");
                    self.value(locals, index);
                }
            }
            (Op::Phi, _) => self.phi(locals, inst),
            (Op::Switch, _) => self.switch(locals, &operands),
            (Op::Ret, []) => self.put(" void"),
            _ => self.plain_operands(locals, inst, &operands),
        }
    }

    /// The instruction's words before its first type.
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
            Op::ICmp(predicate) => self.put_all([" ", predicate.keyword()]),
            Op::FCmp(predicate) => self.put_all([" ", predicate.keyword()]),
            Op::AtomicRmw(op, _) => self.put_all([" ", op.keyword()]),
            _ => {}
        }
    }

    /// A list of typed operands, and what some instructions have before or after it.
    fn plain_operands(&mut self, locals: &Locals<'_>, inst: Inst, operands: &[Value]) {
        let data = &locals.body[inst];
        let leading = match data.op {
            Op::Alloca { ty, .. } | Op::Gep(ty) => Some(ty),
            Op::Load(_) => Some(data.ty),
            _ => None,
        };
        if let Some(ty) = leading {
            self.put(" ");
            self.ty(ty);
        }
        if !operands.is_empty() {
            self.put(if leading.is_some() { ", " } else { " " });
            self.typed_values(locals, operands);
        }
        match data.op {
            Op::Cast(_) => self.put_all([" to ", self.module.types.spelling(data.ty)]),
            Op::VaArg => self.put_all([", ", self.module.types.spelling(data.ty)]),
            Op::Alloca { align, .. } => {
                self.align(", ", align);
                self.address_space(", ", self.module.types.address_space(data.ty).unwrap_or(0));
            }
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::Fence(access) => {
                self.ordering(access);
                self.align(", ", access.align);
            }
            Op::CmpXchg { access, failure, .. } => {
                self.ordering(access);
                self.put_all([" ", failure.keyword()]);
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
            self.put_all([" ", ordering.keyword()]);
        }
    }

    fn phi(&mut self, locals: &Locals<'_>, inst: Inst) {
        self.put_all([" ", self.module.types.spelling(locals.body[inst].ty), " "]);
        self.list(locals.body.incoming(inst), |printer, (value, block)| {
            printer.put("[ ");
            printer.value(locals, value);
            printer.put(", ");
            printer.value(locals, block.into());
            printer.put(" ]");
        });
    }

    fn switch(&mut self, locals: &Locals<'_>, operands: &[Value]) {
        for (index, pair) in operands.chunks(2).enumerate() {
            self.put(if index == 0 { " " } else { "    " });
            self.typed_values(locals, pair);
            self.put(if index == 0 { " [\n" } else { "\n" });
        }
        self.put("  ]");
    }

    fn call(&mut self, locals: &Locals<'_>, inst: Inst, site: CallSite) {
        let (module, body, data) = (self.module, locals.body, &locals.body[inst]);
        let (site, mut operands) = (&module.attributes[site], body.operand_list(inst));
        if !site.tail.is_empty() {
            self.put_all([site.tail, " "]);
        }
        self.put("call");
        self.flags(data.flags);
        self.convention_and_result_attributes(&site.attrs);
        let (ty, pointer) = match data.op {
            Op::Call { callee, .. } => (module[callee].ty, None),
            Op::CallIndirect { ty, .. } => (ty, operands.pop()),
            _ => return,
        };
        if let Some(pointer) = pointer {
            let space = module.types.address_space(module.type_of(body, pointer));
            self.address_space(" ", space.unwrap_or(0));
        }
        self.put(" ");
        self.ty(if module.types.is_variadic(ty) { ty } else { data.ty });
        self.put(" ");
        data.op.callee().into_iter().for_each(|callee| self.global_name(callee));
        pointer.into_iter().for_each(|pointer| self.value(locals, pointer));
        let bundled: u32 = site.bundles.iter().map(|bundle| bundle.1).sum();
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
