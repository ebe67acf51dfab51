//! Instructions and debug records.

use super::Parser;
use super::function::Function;
use super::scanner::Result;
use crate::ir::{
    Access, AtomicOp, Attrs, BinaryOp, Block, CallSite, CallSiteData, CastOp, DebugKind, Flags,
    FloatPredicate, Inst, InstData, IntPredicate, Op, Ordering, Origin, Position, Type, TypeData,
    Value,
};

/// The operation that a word starts. Its fields are placeholders, which the parser fills in.
pub(super) fn operation(word: &str) -> Option<Op> {
    let access = Access::default();
    Some(match word {
        "call" | "tail" | "musttail" | "notail" => {
            Op::CallIndirect { ty: Type::VOID, site: CallSite::PLAIN }
        }
        "icmp" => Op::ICmp(IntPredicate::Eq),
        "fcmp" => Op::FCmp(FloatPredicate::False),
        "fneg" => Op::FNeg,
        "freeze" => Op::Freeze,
        "select" => Op::Select,
        "extractelement" => Op::ExtractElement,
        "insertelement" => Op::InsertElement,
        "shufflevector" => Op::ShuffleVector,
        "extractvalue" => Op::ExtractValue,
        "insertvalue" => Op::InsertValue,
        "alloca" => Op::Alloca { ty: Type::VOID, align: None },
        "load" => Op::Load(access),
        "store" => Op::Store(access),
        "getelementptr" => Op::Gep(Type::VOID),
        "atomicrmw" => Op::AtomicRmw(AtomicOp::Xchg, access),
        "cmpxchg" => Op::CmpXchg { access, failure: Ordering::SeqCst, weak: false },
        "fence" => Op::Fence(access),
        "va_arg" => Op::VaArg,
        "phi" => Op::Phi,
        "ret" => Op::Ret,
        "br" => Op::Br,
        "switch" => Op::Switch,
        "unreachable" => Op::Unreachable,
        _ => {
            let binary = BinaryOp::from_name(word).map(Op::Binary);
            return binary.or_else(|| CastOp::from_name(word).map(Op::Cast));
        }
    })
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn flags(&mut self) -> Flags {
        if !self.scanner.peek().is_ascii_lowercase() {
            return Flags::NONE;
        }
        let start = self.scanner.at;
        // A module mostly repeats one run of fast-math flags, which is then matched as a whole.
        let (last_text, last) = self.last_flags;
        let mut flags = if self.scanner.eat_word(last_text) { last } else { Flags::NONE };
        while let Some(flag) = self.scanner.keyword(Flags::from_keyword) {
            flags |= flag;
            if flags != flag && Flags::FAST.contains(flags) {
                self.last_flags = (self.scanner.since(start), flags);
            }
        }
        flags
    }

    /// Parses what follows `%name =` and appends it to `block`.
    pub(super) fn instruction(
        &mut self,
        f: &mut Function<'a>,
        block: Block,
        start: usize,
    ) -> Result<Inst> {
        f.operands.clear();
        let origin = Origin { offset: start as u32, ..Origin::default() };
        let mut data = InstData { op: Op::Unreachable, ty: Type::VOID, flags: Flags::NONE, origin };
        let mut callee_type = None;
        if self.scanner.eat(b'#') {
            let kind = self.required(DebugKind::from_name, "a debug record")?;
            self.debug_arguments(f, kind, &mut data)?;
        } else {
            let word = self.scanner.word();
            data.op = operation(word).ok_or_else(|| self.scanner.expected("an instruction"))?;
            self.scanner.skip(word);
            match data.op {
                Op::CallIndirect { .. } => callee_type = self.call(f, word, &mut data)?,
                Op::Alloca { .. }
                | Op::Load(_)
                | Op::Store(_)
                | Op::AtomicRmw(..)
                | Op::CmpXchg { .. }
                | Op::Fence(_) => self.memory_instruction(f, &mut data)?,
                Op::Ret | Op::Br | Op::Switch | Op::Unreachable => self.terminator(f, data.op)?,
                _ => self.value_instruction(f, &mut data)?,
            }
        }
        let mut attachments = Vec::new();
        while self.scanner.eat(b',') {
            if !self.at_attachment() {
                return Err(self.scanner.expected("metadata such as `!dbg !1`"));
            }
            match self.kind_and_node()? {
                ("dbg", node) => data.origin.location = node.into(),
                (kind, node) => attachments.push((kind.into(), node)),
            }
        }
        let inst = f.body.insert(Position::End(block), data, &f.operands);
        if !attachments.is_empty() {
            f.body.set_attachments(inst, attachments);
        }
        if let Some(ty) = callee_type {
            self.call_types.insert((f.body.function, inst), ty);
        }
        Ok(inst)
    }

    fn required<T>(&mut self, recognize: fn(&str) -> Option<T>, what: &str) -> Result<T> {
        self.scanner.keyword(recognize).ok_or_else(|| self.scanner.expected(what))
    }

    /// Takes a comma, unless metadata follows it.
    fn eat_operand_comma(&mut self) -> bool {
        let mut after = self.scanner;
        let found = after.eat(b',') && after.peek() != b'!';
        if found {
            self.scanner = after;
        }
        found
    }

    fn next_operand(&mut self, f: &mut Function<'a>) -> Result<Type> {
        self.scanner.expect(b',')?;
        self.typed_operand(f)
    }

    /// `(type a, type b, ...)`
    fn typed_operands(&mut self, f: &mut Function<'a>) -> Result<()> {
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| {
            parser.typed_operand(f)?;
            Ok(())
        })
    }

    /// `type a, b`
    fn operand_pair(&mut self, f: &mut Function<'a>) -> Result<Type> {
        let ty = self.typed_operand(f)?;
        self.scanner.expect(b',')?;
        self.operand(f, ty)?;
        Ok(ty)
    }

    fn value_instruction(&mut self, f: &mut Function<'a>, data: &mut InstData) -> Result<()> {
        data.flags = self.flags();
        data.ty = match &mut data.op {
            Op::Binary(_) => self.operand_pair(f)?,
            Op::ICmp(predicate) => {
                *predicate = self.required(IntPredicate::from_name, "a comparison")?;
                self.comparison(f)?
            }
            Op::FCmp(predicate) => {
                *predicate = self.required(FloatPredicate::from_name, "a comparison")?;
                self.comparison(f)?
            }
            Op::Cast(_) => {
                self.typed_operand(f)?;
                self.scanner.expect_word("to")?;
                self.value_type()?
            }
            Op::Select => {
                self.typed_operand(f)?;
                self.next_operand(f)?;
                self.next_operand(f)?
            }
            Op::ExtractElement => {
                let vector = self.typed_operand(f)?;
                self.next_operand(f)?;
                self.module.types.scalar(vector)
            }
            Op::InsertElement => {
                let vector = self.typed_operand(f)?;
                self.next_operand(f)?;
                self.next_operand(f)?;
                vector
            }
            Op::ShuffleVector => {
                let vector = self.typed_operand(f)?;
                self.next_operand(f)?;
                let mask = self.next_operand(f)?;
                let lane = self.module.types.scalar(vector);
                self.module.types.shaped_like(mask, lane)
            }
            Op::ExtractValue => {
                let whole = self.typed_operand(f)?;
                self.member_indices(f, whole)?
            }
            Op::InsertValue => {
                let whole = self.typed_operand(f)?;
                self.next_operand(f)?;
                self.member_indices(f, whole)?;
                whole
            }
            Op::Gep(element) => {
                *element = self.ty()?;
                let mut ty = self.next_operand(f)?;
                while self.eat_operand_comma() {
                    // One vector among the operands makes the result a vector of pointers.
                    let index = self.typed_operand(f)?;
                    if self.module.types.vector_len(ty).is_none() {
                        ty = self.module.types.shaped_like(index, ty);
                    }
                }
                ty
            }
            Op::VaArg => {
                self.typed_operand(f)?;
                self.scanner.expect(b',')?;
                self.value_type()?
            }
            Op::Phi => self.phi(f)?,
            _ => self.typed_operand(f)?,
        };
        Ok(())
    }

    fn comparison(&mut self, f: &mut Function<'a>) -> Result<Type> {
        let ty = self.operand_pair(f)?;
        Ok(self.module.types.shaped_like(ty, Type::I1))
    }

    /// Parses `, 1, 0` into operands, and returns the type of that member of `ty`.
    fn member_indices(&mut self, f: &mut Function<'a>, mut ty: Type) -> Result<Type> {
        self.scanner.expect(b',')?;
        loop {
            let start = self.scanner.at;
            let index: u32 = self.scanner.number()?;
            let Some(member) = self.module.types.checked_member(ty, index.into()) else {
                let message = format!("`{}` has no member {index}", self.spelling(ty));
                return Err(self.scanner.error_since(start, message));
            };
            f.operands.push(self.module.i32(index));
            ty = member;
            if !self.eat_operand_comma() {
                return Ok(ty);
            }
        }
    }

    fn phi(&mut self, f: &mut Function<'a>) -> Result<Type> {
        let ty = self.value_type()?;
        let mut more = self.scanner.peek() == b'[';
        while more {
            self.scanner.expect(b'[')?;
            self.operand(f, ty)?;
            self.scanner.expect(b',')?;
            self.operand(f, Type::LABEL)?;
            self.scanner.expect(b']')?;
            more = self.eat_operand_comma();
        }
        Ok(ty)
    }

    fn terminator(&mut self, f: &mut Function<'a>, op: Op) -> Result<()> {
        if op == Op::Unreachable || (op == Op::Ret && self.scanner.eat_word("void")) {
            return Ok(());
        }
        self.typed_operand(f)?;
        while self.eat_operand_comma() {
            self.typed_operand(f)?;
        }
        if op == Op::Switch {
            self.scanner.expect(b'[')?;
            while !self.scanner.eat(b']') {
                self.typed_operand(f)?;
                self.next_operand(f)?;
            }
        }
        Ok(())
    }

    fn memory_instruction(&mut self, f: &mut Function<'a>, data: &mut InstData) -> Result<()> {
        let atomic = self.scanner.eat_word("atomic");
        let weak = self.scanner.eat_word("weak");
        data.flags = self.flags();
        // This word weakens an atomic on a vector, so it is safe to drop.
        self.scanner.eat_word("elementwise");
        (data.op, data.ty) = match data.op {
            Op::Alloca { .. } => self.alloca(f)?,
            Op::Load(_) => {
                let ty = self.value_type()?;
                self.next_operand(f)?;
                (Op::Load(self.access(atomic)?), ty)
            }
            Op::Store(_) => {
                self.typed_operand(f)?;
                self.next_operand(f)?;
                (Op::Store(self.access(atomic)?), Type::VOID)
            }
            Op::AtomicRmw(..) => {
                let op = self.required(AtomicOp::from_name, "an atomic operation")?;
                self.typed_operand(f)?;
                let ty = self.next_operand(f)?;
                (Op::AtomicRmw(op, self.access(true)?), ty)
            }
            Op::CmpXchg { .. } => {
                self.typed_operand(f)?;
                self.next_operand(f)?;
                let ty = self.next_operand(f)?;
                let mut access = self.access(true)?;
                let failure = self.required(Ordering::from_name, "an ordering")?;
                access.align = self.access(false)?.align;
                let result = self.module.types.structure(&[ty, Type::I1]);
                (Op::CmpXchg { access, failure, weak }, result)
            }
            _ => (Op::Fence(self.access(true)?), Type::VOID),
        };
        Ok(())
    }

    fn alloca(&mut self, f: &mut Function<'a>) -> Result<(Op, Type)> {
        let ty = self.value_type()?;
        let mut align = None;
        let mut space = 0;
        while self.eat_operand_comma() {
            if self.scanner.eat_word("align") {
                align = self.alignment()?;
            } else if self.scanner.word() == "addrspace" {
                space = self.address_space()?;
            } else {
                self.typed_operand(f)?;
            }
        }
        Ok((Op::Alloca { ty, align }, self.module.types.ptr(space)))
    }

    fn access(&mut self, atomic: bool) -> Result<Access> {
        let mut access = Access::default();
        if atomic && self.scanner.eat_word("syncscope") {
            let name = self.scanner.parenthesized()?;
            let scopes = &mut self.module.sync_scopes;
            let index = scopes.iter().position(|&scope| scope == name).unwrap_or(scopes.len());
            if index == scopes.len() {
                scopes.push(name);
            }
            self.check_count(index + 1, u8::MAX.into(), "synchronization scopes")?;
            access.scope = index as u8 + 1;
        }
        if atomic {
            access.ordering = Some(self.required(Ordering::from_name, "an ordering")?);
        }
        if self.eat_operand_comma() {
            self.scanner.expect_word("align")?;
            access.align = self.alignment()?;
        }
        Ok(access)
    }

    /// Returns the callee's function type, if a direct call spells it out.
    fn call(
        &mut self,
        f: &mut Function<'a>,
        first_word: &'a str,
        data: &mut InstData,
    ) -> Result<Option<Type>> {
        let mut site = CallSiteData::default();
        if first_word != "call" {
            site.tail = first_word;
            self.scanner.expect_word("call")?;
        }
        data.flags = self.flags();
        site.attrs.convention = self.convention()?;
        site.attrs.result = self.value_attributes()?;
        let space = self.address_space()?;
        let written = self.ty()?;
        let function_type = match self.module.types[written] {
            TypeData::Function { .. } => Some(written),
            _ => None,
        };
        data.ty = function_type.map_or(written, |ty| self.module.types.signature(ty).0);
        if let Some(kind) = self.debug_intrinsic() {
            self.debug_arguments(f, kind, data)?;
            return Ok(None);
        }
        if self.scanner.peek() == b'@' {
            let callee = self.callee()?;
            self.arguments(f, &mut site)?;
            data.op = Op::Call { callee, site: self.module.attributes.site(site) };
            return Ok(function_type);
        }
        let pointer = self.module.types.ptr(space);
        self.operand(f, pointer)?;
        let callee = f.operands.remove(0);
        let count = self.arguments(f, &mut site)?;
        let type_of = |&arg: &Value| self.module.type_of(&f.body, arg);
        let params: Vec<_> = f.operands[..count].iter().map(type_of).collect();
        let ty = function_type.unwrap_or_else(|| self.module.types.function(written, &params));
        f.operands.push(callee);
        data.op = Op::CallIndirect { ty, site: self.module.attributes.site(site) };
        Ok(None)
    }

    /// Parses the rest of a call, from its `(`, and returns the number of arguments.
    fn arguments(&mut self, f: &mut Function<'a>, site: &mut CallSiteData<'a>) -> Result<usize> {
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| {
            let ty = parser.value_type()?;
            let attrs = parser.value_attributes()?;
            if attrs != Attrs::NONE {
                site.attrs.params.resize(f.operands.len(), Attrs::NONE);
                site.attrs.params.push(attrs);
            }
            parser.operand(f, ty)
        })?;
        let count = f.operands.len();
        site.attrs.function = self.function_attributes()?;
        if self.scanner.eat(b'[') {
            self.list(b']', |parser| {
                let tag = parser.scanner.string()?;
                let before = f.operands.len();
                parser.typed_operands(f)?;
                site.bundles.push((tag, (f.operands.len() - before) as u32));
                Ok(())
            })?;
        }
        Ok(count)
    }

    /// Takes `@llvm.dbg.value` or the like, the older spelling of a debug record.
    fn debug_intrinsic(&mut self) -> Option<DebugKind> {
        let rest = self.scanner.text[self.scanner.at..].strip_prefix("@llvm.dbg.")?;
        let name = &rest[..rest.bytes().take_while(u8::is_ascii_lowercase).count()];
        let kind = DebugKind::from_name(&format!("dbg_{name}"))?;
        self.scanner.advance_to(self.scanner.text.len() - rest.len() + name.len());
        Some(kind)
    }

    fn debug_arguments(
        &mut self,
        f: &mut Function<'a>,
        kind: DebugKind,
        data: &mut InstData,
    ) -> Result<()> {
        let start = self.scanner.at;
        let mut list = None;
        let mut is_call = false;
        self.scanner.expect(b'(')?;
        self.list(b')', |parser| {
            is_call = parser.scanner.eat_word("metadata");
            if f.operands.is_empty() && parser.scanner.eat_word("!DIArgList") {
                parser.typed_operands(f)?;
                list = Some(f.operands.len() as u16);
                parser.check_count(f.operands.len(), u16::MAX.into(), "values in a debug record")
            } else if parser.scanner.peek() == b'!' {
                parser.operand(f, Type::METADATA)
            } else {
                parser.typed_operand(f)?;
                Ok(())
            }
        })?;
        if is_call {
            self.function_attributes()?;
        } else {
            let location = f.operands.pop().and_then(Value::as_metadata);
            let missing = || self.scanner.error_since(start, "a debug record ends with a location");
            data.origin.location = location.ok_or_else(missing)?.into();
        }
        data.op = Op::Debug { kind, list };
        data.ty = Type::VOID;
        Ok(())
    }
}
