//! Writes a prepared module in LLVM 3.7's syntax, laid out as DXC's disassembler does it.

use std::fmt::{self, Display, Formatter, Write};

use cranelift_entity::{EntityRef, SecondaryMap};

use super::module::{
    Attribute, BlockId, Constant, ConstantId, Function, Inst, InstId, Meta, MetaId, Module, Op,
    TRIPLE, Type, TypeId, Value, Variable, Word,
};
use crate::ir::{double_from_float, exact_decimal};

pub(super) fn write(module: &Module) -> String {
    Printer::new(module).to_string()
}

struct Printer<'m> {
    module: &'m Module,
    /// Blocks and results count up from 0 in one sequence.
    results: SecondaryMap<InstId, u32>,
    labels: Vec<u32>,
    /// Only nodes have numbers. Strings and values are written in place.
    nodes: Vec<u32>,
}

/// Displays `items` with commas between them.
fn list<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().enumerate();
        items.try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
    })
}

/// Displays each keyword with a space after it.
fn words(words: &[Word]) -> impl Display {
    fmt::from_fn(move |f| words.iter().try_for_each(|word| write!(f, "{} ", word.0)))
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\{byte:02X}")?;
            }
        }
        f.write_char('"')
    })
}

fn name(bytes: &[u8]) -> impl Display {
    let is_plain = bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte));
    fmt::from_fn(move |f| match str::from_utf8(bytes) {
        Ok(text) if is_plain => f.write_str(text),
        _ => quoted(bytes).fmt(f),
    })
}

/// Writes a short decimal where that is exact, and the bits otherwise.
fn write_double(f: &mut Formatter<'_>, bits: u64) -> fmt::Result {
    match exact_decimal(bits) {
        Some(decimal) => f.write_str(&decimal),
        None => write!(f, "0x{bits:016X}"),
    }
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Self {
        let (mut results, mut labels, mut last) = (SecondaryMap::new(), vec![0], 0);
        for (id, inst) in &module.insts {
            if module.has_result(inst) {
                last += 1;
                results[id] = last;
            } else if inst.op.ends_block() {
                last += 1;
                labels.push(last);
            }
        }
        let nodes = module.metadata.iter().scan(0, |next, meta| {
            let number = *next;
            *next += u32::from(matches!(meta, Meta::Node(_) | Meta::SelfNode(_)));
            Some(number)
        });
        Self { module, results, labels, nodes: nodes.collect() }
    }

    fn write_type(&self, f: &mut Formatter<'_>, id: TypeId) -> fmt::Result {
        match self.module.ty(id) {
            Type::Void => f.write_str("void"),
            Type::Int(width) => write!(f, "i{width}"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Pointer { pointee, space: 0 } => write!(f, "{}*", self.ty(*pointee)),
            Type::Pointer { pointee, space } => {
                write!(f, "{} addrspace({space})*", self.ty(*pointee))
            }
            Type::Array { len, element } => write!(f, "[{len} x {}]", self.ty(*element)),
            Type::Vector { len, element } => write!(f, "<{len} x {}>", self.ty(*element)),
            Type::Struct { name: Some(text), .. } => write!(f, "%{}", name(text.as_bytes())),
            Type::Struct { name: None, fields } => write!(f, "{{ {} }}", self.types(fields)),
            Type::Function { result, params } => {
                write!(f, "{} ({})", self.ty(*result), self.types(params))
            }
        }
    }

    fn ty(&self, id: TypeId) -> impl Display {
        fmt::from_fn(move |f| self.write_type(f, id))
    }

    fn types(&self, ids: &[TypeId]) -> impl Display {
        list(ids.iter().map(|&id| self.ty(id)))
    }

    fn write_constant(&self, f: &mut Formatter<'_>, id: ConstantId) -> fmt::Result {
        let ty = self.module.ty(self.module.type_of(Value::Constant(id)));
        match (self.module.constant(id), ty) {
            (Constant::Undef, _) => f.write_str("undef"),
            (Constant::Zero, Type::Int(1)) => f.write_str("false"),
            (Constant::Zero, Type::Int(_)) => f.write_str("0"),
            (Constant::Zero, Type::Half) => f.write_str("0xH0000"),
            (Constant::Zero, Type::Float | Type::Double) => write_double(f, 0),
            (Constant::Zero, _) => f.write_str("zeroinitializer"),
            (Constant::Int(_), Type::Int(1)) => f.write_str("true"),
            (Constant::Int(value), _) => write!(f, "{value}"),
            (Constant::Float(bits), Type::Half) => write!(f, "0xH{bits:04X}"),
            (Constant::Float(bits), Type::Float) => write_double(f, double_from_float(*bits)),
            (Constant::Float(bits), _) => write_double(f, *bits),
            (Constant::Aggregate(parts), _) => {
                let parts = list(parts.iter().map(|&part| self.typed(Value::Constant(part))));
                match ty {
                    Type::Array { .. } => write!(f, "[{parts}]"),
                    _ => write!(f, "{{ {parts} }}"),
                }
            }
        }
    }

    fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match value {
            Value::Variable(id) => write!(f, "@{}", name(&self.module.variables[id].name)),
            Value::Function(id) => write!(f, "@{}", name(&self.module.functions[id].name)),
            Value::Constant(id) => self.write_constant(f, id),
            Value::Inst(id) => write!(f, "%{}", self.results[id]),
        })
    }

    fn typed(&self, value: Value) -> impl Display {
        let ty = self.module.type_of(value);
        fmt::from_fn(move |f| write!(f, "{} {}", self.ty(ty), self.value(value)))
    }

    fn operands(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(|&value| self.typed(value)))
    }

    fn label(&self, block: BlockId) -> u32 {
        self.labels[block.index()]
    }

    fn write_variable(&self, f: &mut Formatter<'_>, variable: &Variable) -> fmt::Result {
        let linkage = if variable.initializer.is_some() { "internal" } else { "external" };
        write!(f, "@{} = {linkage} ", name(&variable.name))?;
        if variable.space != 0 {
            write!(f, "addrspace({}) ", variable.space)?;
        }
        let kind = if variable.is_constant { "constant" } else { "global" };
        write!(f, "{kind} {}", self.ty(variable.content))?;
        if let Some(initializer) = variable.initializer {
            write!(f, " {}", self.value(Value::Constant(initializer)))?;
        }
        writeln!(f, ", align {}", variable.align)
    }

    fn head(&self, function: &Function) -> impl Display {
        fmt::from_fn(move |f| {
            if let Type::Function { result, params } = self.module.ty(function.signature) {
                write!(
                    f,
                    "{} @{}({})",
                    self.ty(*result),
                    name(&function.name),
                    self.types(params)
                )?;
            }
            function.attributes.iter().try_for_each(|group| write!(f, " #{group}"))
        })
    }

    fn write_op(&self, f: &mut Formatter<'_>, inst: &Inst) -> fmt::Result {
        let ty = self.ty(inst.ty);
        match &inst.op {
            Op::Binary { op, flags, left, right } => {
                write!(f, "{} {}{}, {}", op.0, words(flags), self.typed(*left), self.value(*right))
            }
            Op::Compare { predicate, flags, left, right } => {
                let is_int = matches!(self.module.ty(self.module.type_of(*left)), Type::Int(_));
                write!(f, "{} {}", if is_int { "icmp" } else { "fcmp" }, words(flags))?;
                write!(f, "{} {}, {}", predicate.0, self.typed(*left), self.value(*right))
            }
            Op::Cast { op, value } => write!(f, "{} {} to {ty}", op.0, self.typed(*value)),
            Op::Select { condition, if_true, if_false } => {
                write!(f, "select {}", self.operands(&[*condition, *if_true, *if_false]))
            }
            Op::ExtractValue { aggregate, field } => {
                write!(f, "extractvalue {}, {field}", self.typed(*aggregate))
            }
            Op::Phi { inputs } => {
                let inputs = inputs.iter().map(|&(value, from)| {
                    fmt::from_fn(move |f| {
                        write!(f, "[ {}, %{} ]", self.value(value), self.label(from))
                    })
                });
                write!(f, "phi {ty} {}", list(inputs))
            }
            Op::Call { callee, args, .. } => {
                write!(
                    f,
                    "call {ty} {}({})",
                    self.value(Value::Function(*callee)),
                    self.operands(args)
                )
            }
            Op::Alloca { content, align, .. } => {
                write!(f, "alloca {}, align {align}", self.ty(*content))
            }
            Op::GetElementPtr { inbounds, base, indices } => {
                let content = self.ty(self.module.pointee(*base).0);
                write!(f, "getelementptr {}{content}, ", when(*inbounds, "inbounds "))?;
                write!(f, "{}, {}", self.typed(*base), self.operands(indices))
            }
            Op::Load { pointer, align, volatile } => {
                let volatile = when(*volatile, "volatile ");
                write!(f, "load {volatile}{ty}, {}, align {align}", self.typed(*pointer))
            }
            Op::Store { pointer, value, align, volatile } => {
                let volatile = when(*volatile, "volatile ");
                write!(f, "store {volatile}{}, align {align}", self.operands(&[*value, *pointer]))
            }
            Op::AtomicRmw { op, pointer, value } => {
                write!(f, "atomicrmw {} {} seq_cst", op.0, self.operands(&[*pointer, *value]))
            }
            Op::CmpXchg { pointer, expected, new } => {
                write!(f, "cmpxchg {} seq_cst seq_cst", self.operands(&[*pointer, *expected, *new]))
            }
            Op::Jump { to } => write!(f, "br label %{}", self.label(*to)),
            Op::Branch { condition, if_true, if_false } => {
                let (if_true, if_false) = (self.label(*if_true), self.label(*if_false));
                write!(f, "br {}, label %{if_true}, label %{if_false}", self.typed(*condition))
            }
            Op::Switch { value, default, cases } => {
                writeln!(f, "switch {}, label %{} [", self.typed(*value), self.label(*default))?;
                for &(case, to) in cases {
                    let case = self.typed(Value::Constant(case));
                    writeln!(f, "    {case}, label %{}", self.label(to))?;
                }
                f.write_str("  ]")
            }
            Op::Return => f.write_str("ret void"),
        }
    }

    fn write_entry(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\ndefine {} {{", self.head(&self.module.functions[self.module.entry()]))?;
        let (mut labels, mut starts_block) = (self.labels.iter().skip(1), false);
        for (id, inst) in &self.module.insts {
            if starts_block && let Some(label) = labels.next() {
                writeln!(f, "\n; <label>:{label}")?;
            }
            f.write_str("  ")?;
            if self.module.has_result(inst) {
                write!(f, "%{} = ", self.results[id])?;
            }
            self.write_op(f, inst)?;
            if let Some((kind, node)) = inst.attachment {
                write!(f, ", !{} {}", kind.name(), self.meta(Some(node)))?;
            }
            if let Op::Call { op_name, .. } = &inst.op {
                write!(f, "  ; {op_name}")?;
            }
            f.write_char('\n')?;
            starts_block = inst.op.ends_block();
        }
        f.write_str("}\n")
    }

    fn meta(&self, id: Option<MetaId>) -> impl Display {
        fmt::from_fn(move |f| {
            let Some(id) = id else { return f.write_str("null") };
            match &self.module.metadata[id.index()] {
                Meta::String(bytes) => write!(f, "!{}", quoted(bytes)),
                Meta::Value(value) => self.typed(*value).fmt(f),
                Meta::Node(_) | Meta::SelfNode(_) => write!(f, "!{}", self.nodes[id.index()]),
            }
        })
    }

    fn write_metadata(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for &(name, node) in &self.module.named_metadata {
            writeln!(f, "!{name} = !{{{}}}", self.meta(Some(node)))?;
        }
        f.write_char('\n')?;
        for (meta, number) in self.module.metadata.iter().zip(&self.nodes) {
            let (Meta::Node(operands) | Meta::SelfNode(operands)) = meta else { continue };
            let operands = list(operands.iter().map(|&operand| self.meta(operand)));
            match meta {
                Meta::SelfNode(_) => {
                    writeln!(f, "!{number} = distinct !{{!{number}, {operands}}}")?
                }
                _ => writeln!(f, "!{number} = !{{{operands}}}")?,
            }
        }
        Ok(())
    }
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = self.module;
        writeln!(f, "target datalayout = \"{}\"\ntarget triple = \"{TRIPLE}\"", module.layout)?;
        let mut gap = "\n";
        for ty in &module.types {
            if let Type::Struct { name: Some(text), fields } = ty {
                let gap = std::mem::take(&mut gap);
                writeln!(f, "{gap}%{} = type {{ {} }}", name(text.as_bytes()), self.types(fields))?;
            }
        }
        f.write_str(when(!module.variables.is_empty(), "\n"))?;
        module.variables.values().try_for_each(|variable| self.write_variable(f, variable))?;
        self.write_entry(f)?;
        f.write_str(when(module.functions.len() > 1, "\n"))?;
        for function in module.functions.values().skip(1) {
            writeln!(f, "declare {}", self.head(function))?;
        }
        f.write_str(when(!module.attributes.is_empty(), "\n"))?;
        for (group, attributes) in module.attributes.iter().enumerate() {
            write!(f, "attributes #{group} = {{ ")?;
            for attribute in attributes {
                match attribute {
                    Attribute::Known(word) => write!(f, "{} ", word.0)?,
                    Attribute::Text { key, value } => write!(f, "\"{key}\"=\"{value}\" ")?,
                }
            }
            f.write_str("}\n")?;
        }
        f.write_char('\n')?;
        self.write_metadata(f)
    }
}
