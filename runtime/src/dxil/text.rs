//! Writes the output module in LLVM 3.7's syntax, laid out as DXC's disassembler does it.

use std::fmt::{self, Display, Formatter, Write};

use cranelift_entity::{EntityRef, SecondaryMap};

use super::keywords::{self, FlagKeywords};
use super::module::{
    Attribute, BlockId, Constant, ConstantId, FunctionId, Inst, InstId, Meta, MetaId, Module, Op,
    Type, TypeId, Value, Variable,
};
use crate::Table;
use crate::llvm37::TRIPLE;
use crate::llvm37::spelling::{self, list, name, quoted, when};

pub(super) fn write(module: &Module, table: &Table) -> String {
    Printer::new(module, table).to_string()
}

struct Printer<'m> {
    module: &'m Module,
    /// It has the names that comments give to ops.
    table: &'m Table,
    /// A function's parameters, blocks and results count up from 0 in one sequence.
    results: SecondaryMap<InstId, u32>,
    labels: SecondaryMap<FunctionId, Vec<u32>>,
    /// Only nodes have numbers. Strings and values are written in place.
    nodes: Vec<u32>,
}

/// Displays each keyword with a space after it.
fn spaced(keywords: FlagKeywords) -> impl Display {
    fmt::from_fn(move |f| keywords.iter().try_for_each(|keyword| write!(f, "{} ", keyword.text)))
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module, table: &'m Table) -> Self {
        let mut results = SecondaryMap::new();
        let mut labels = SecondaryMap::<_, Vec<_>>::new();
        for function in module.definitions() {
            let (_, params) = module.signature(function);
            let mut last = params.len() as u32;
            labels[function].push(last);
            for (id, inst) in module.body(function) {
                if module.has_result(inst) {
                    last += 1;
                    results[id] = last;
                } else if inst.op.is_terminator() {
                    last += 1;
                    labels[function].push(last);
                }
            }
        }
        let mut nodes = Vec::new();
        let mut node_count = 0;
        for meta in &module.metadata {
            nodes.push(node_count);
            if matches!(meta, Meta::Node(_) | Meta::SelfNode { .. }) {
                node_count += 1;
            }
        }
        Self { module, table, results, labels, nodes }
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
            (Constant::Zero, Type::Float | Type::Double) => f.write_str(&spelling::double(0)),
            (Constant::Zero, Type::Pointer { .. }) => f.write_str("null"),
            (Constant::Zero, _) => f.write_str("zeroinitializer"),
            (Constant::Int(_), Type::Int(1)) => f.write_str("true"),
            (Constant::Int(value), _) => write!(f, "{value}"),
            (Constant::Float(bits), Type::Half) => f.write_str(&spelling::half(*bits as u16)),
            (Constant::Float(bits), Type::Float) => f.write_str(&spelling::float(*bits as u32)),
            (Constant::Float(bits), _) => f.write_str(&spelling::double(*bits)),
            (&Constant::Bitcast(address), _) => {
                let to = self.ty(self.module.type_of(Value::Constant(id)));
                write!(f, "bitcast ({} to {to})", self.typed(address))
            }
            (Constant::Aggregate(parts), &Type::Array { element, .. })
                if *self.module.ty(element) == Type::Int(8) =>
            {
                let byte = |&part| match *self.module.constant(part) {
                    Constant::Int(value) => value as u8,
                    _ => 0,
                };
                write!(f, "c{}", quoted(&parts.iter().map(byte).collect::<Vec<_>>()))
            }
            (Constant::Aggregate(parts), _) => {
                let parts = list(parts.iter().map(|&part| self.typed(Value::Constant(part))));
                match ty {
                    Type::Array { .. } => write!(f, "[{parts}]"),
                    Type::Vector { .. } => write!(f, "<{parts}>"),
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
            Value::Param(_, index) => write!(f, "%{index}"),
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

    fn write_variable(&self, f: &mut Formatter<'_>, variable: &Variable) -> fmt::Result {
        write!(f, "@{} = {} ", name(&variable.name), variable.linkage.text)?;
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

    fn header(&self, id: FunctionId) -> impl Display {
        let function = &self.module.functions[id];
        let (result, params) = self.module.signature(id);
        fmt::from_fn(move |f| {
            f.write_str(when(function.is_internal, "internal "))?;
            write!(f, "{} @{}({})", self.ty(result), name(&function.name), self.types(params))?;
            match function.attributes {
                Some(group) => write!(f, " #{group}"),
                None => Ok(()),
            }
        })
    }

    fn write_op(&self, f: &mut Formatter<'_>, function: FunctionId, inst: &Inst) -> fmt::Result {
        let label = |block: BlockId| self.labels[function][block.index()];
        let ty = self.ty(inst.ty);
        match &inst.op {
            Op::Binary { op, flags, left, right } => {
                let flags = spaced(keywords::binary_flags(*op, *flags));
                write!(f, "{} {flags}{}, {}", op.name(), self.typed(*left), self.value(*right))
            }
            Op::IntCompare { predicate, left, right } => {
                write!(f, "icmp {} {}, {}", predicate.name(), self.typed(*left), self.value(*right))
            }
            Op::FloatCompare { predicate, flags, left, right } => {
                write!(f, "fcmp {}{} ", spaced(keywords::float_flags(*flags)), predicate.name())?;
                write!(f, "{}, {}", self.typed(*left), self.value(*right))
            }
            Op::Cast { op, value } => write!(f, "{} {} to {ty}", op.text, self.typed(*value)),
            Op::Select { condition, if_true, if_false } => {
                write!(f, "select {}", self.operands(&[*condition, *if_true, *if_false]))
            }
            Op::ExtractValue { aggregate, field } => {
                write!(f, "extractvalue {}, {field}", self.typed(*aggregate))
            }
            Op::ExtractElement { vector, lane } => {
                write!(f, "extractelement {}", self.operands(&[*vector, *lane]))
            }
            Op::InsertElement { vector, element, lane } => {
                write!(f, "insertelement {}", self.operands(&[*vector, *element, *lane]))
            }
            Op::ShuffleVector { left, right, mask } => {
                write!(f, "shufflevector {}", self.operands(&[*left, *right, *mask]))
            }
            Op::Phi { inputs } => {
                let inputs = inputs.iter().map(|&(value, from)| {
                    fmt::from_fn(move |f| write!(f, "[ {}, %{} ]", self.value(value), label(from)))
                });
                write!(f, "phi {ty} {}", list(inputs))
            }
            Op::Call { callee, args, .. } => {
                let callee = self.value(Value::Function(*callee));
                write!(f, "call {ty} {callee}({})", self.operands(args))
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
                write!(f, "atomicrmw {} {} seq_cst", op.text, self.operands(&[*pointer, *value]))
            }
            Op::CmpXchg { pointer, expected, new } => {
                write!(f, "cmpxchg {} seq_cst seq_cst", self.operands(&[*pointer, *expected, *new]))
            }
            Op::Jump { to } => write!(f, "br label %{}", label(*to)),
            Op::Branch { condition, if_true, if_false } => {
                let if_true = label(*if_true);
                let if_false = label(*if_false);
                write!(f, "br {}, label %{if_true}, label %{if_false}", self.typed(*condition))
            }
            Op::Switch { value, default, cases } => {
                writeln!(f, "switch {}, label %{} [", self.typed(*value), label(*default))?;
                for &(case, to) in cases {
                    let case = self.typed(Value::Constant(case));
                    writeln!(f, "    {case}, label %{}", label(to))?;
                }
                f.write_str("  ]")
            }
            Op::Return { value: None } => f.write_str("ret void"),
            Op::Return { value: Some(value) } => write!(f, "ret {}", self.typed(*value)),
        }
    }

    fn write_definition(&self, f: &mut Formatter<'_>, function: FunctionId) -> fmt::Result {
        writeln!(f, "\ndefine {} {{", self.header(function))?;
        let mut labels = self.labels[function].iter().skip(1);
        let mut starts_block = false;
        for (id, inst) in self.module.body(function) {
            if starts_block && let Some(label) = labels.next() {
                writeln!(f, "\n; <label>:{label}")?;
            }
            f.write_str("  ")?;
            if self.module.has_result(inst) {
                write!(f, "%{} = ", self.results[id])?;
            }
            self.write_op(f, function, inst)?;
            for &(kind, node) in self.module.attachments_of(id) {
                write!(f, ", !{} {}", kind.name(), self.meta(Some(node)))?;
            }
            if let Op::Call { opcode: Some(opcode), .. } = inst.op
                && let Some(op) = self.table.op(opcode)
            {
                write!(f, "  ; {}", op.name)?;
            }
            f.write_char('\n')?;
            starts_block = inst.op.is_terminator();
        }
        f.write_str("}\n")
    }

    fn meta(&self, id: Option<MetaId>) -> impl Display {
        fmt::from_fn(move |f| {
            let Some(id) = id else { return f.write_str("null") };
            match &self.module.metadata[id.index()] {
                Meta::String(bytes) => write!(f, "!{}", quoted(bytes)),
                Meta::Value(value) => self.typed(*value).fmt(f),
                Meta::Node(_) | Meta::SelfNode { .. } => write!(f, "!{}", self.nodes[id.index()]),
            }
        })
    }

    fn write_metadata(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (name, nodes) in &self.module.named_metadata {
            let nodes = list(nodes.iter().map(|&node| self.meta(Some(node))));
            writeln!(f, "!{name} = !{{{nodes}}}")?;
        }
        f.write_char('\n')?;
        for (meta, number) in self.module.metadata.iter().zip(&self.nodes) {
            let (Meta::Node(operands) | Meta::SelfNode { operands, .. }) = meta else { continue };
            let separator = when(!operands.is_empty(), ", ");
            let operands = list(operands.iter().map(|&operand| self.meta(operand)));
            match meta {
                Meta::SelfNode { .. } => {
                    writeln!(f, "!{number} = distinct !{{!{number}{separator}{operands}}}")?
                }
                _ => writeln!(f, "!{number} = !{{{operands}}}")?,
            }
        }
        Ok(())
    }

    fn write_named_structs(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut blank_line = "\n";
        for ty in &self.module.types {
            if let Type::Struct { name: Some(text), fields } = ty {
                let name = name(text.as_bytes());
                writeln!(f, "{blank_line}%{name} = type {{ {} }}", self.types(fields))?;
                blank_line = "";
            }
        }
        Ok(())
    }

    fn write_declarations(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut blank_line = "\n";
        for (id, function) in &self.module.functions {
            if function.is_declaration() {
                writeln!(f, "{blank_line}declare {}", self.header(id))?;
                blank_line = "";
            }
        }
        Ok(())
    }

    fn write_attribute_groups(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.module.attributes.is_empty() {
            writeln!(f)?;
        }
        for (group, attributes) in self.module.attributes.iter().enumerate() {
            write!(f, "attributes #{group} = {{ ")?;
            for attribute in attributes {
                match attribute {
                    Attribute::Known(keyword) => write!(f, "{} ", keyword.text)?,
                    Attribute::Text { key, value } => write!(f, "\"{key}\"=\"{value}\" ")?,
                }
            }
            f.write_str("}\n")?;
        }
        Ok(())
    }
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = self.module;
        writeln!(f, "target datalayout = \"{}\"", module.layout)?;
        writeln!(f, "target triple = \"{TRIPLE}\"")?;
        self.write_named_structs(f)?;
        if !module.variables.is_empty() {
            writeln!(f)?;
        }
        for variable in module.variables.values() {
            self.write_variable(f, variable)?;
        }
        for function in module.definitions() {
            self.write_definition(f, function)?;
        }
        self.write_declarations(f)?;
        self.write_attribute_groups(f)?;
        writeln!(f)?;
        self.write_metadata(f)
    }
}
