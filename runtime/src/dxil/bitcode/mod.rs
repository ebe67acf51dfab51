//! Writes a prepared module as LLVM 3.7 bitcode, with its blocks in the order that DXC uses.

mod body;
mod codes;
mod stream;

use cranelift_entity::{EntityRef, SecondaryMap};

use self::stream::Stream;
use super::module::{
    Attachment, Attribute, Constant, InstId, Meta, MetaId, Module, TRIPLE, Type, TypeId, Value,
};

pub(super) fn write(module: &Module) -> Vec<u8> {
    let writer = Writer::new(module);
    let mut stream = Stream::new();
    stream.block(codes::module::BLOCK, |out| {
        // In version 1 an instruction names its operands by their distance from itself.
        out.record(codes::module::VERSION, &[1]);
        writer.attributes(out);
        out.block(codes::types::BLOCK, |out| writer.types(out));
        out.text_record(codes::module::TRIPLE, &[], TRIPLE.as_bytes());
        out.text_record(codes::module::DATA_LAYOUT, &[], module.layout.as_bytes());
        writer.globals(out);
        out.block(codes::constants::BLOCK, |out| writer.constants(out));
        out.block(codes::metadata::BLOCK, |out| writer.metadata(out));
        out.block(codes::metadata::BLOCK, attachment_kinds);
        out.block(codes::symbols::BLOCK, |out| writer.symbols(out));
        out.block(codes::function::BLOCK, |out| writer.body(out));
    });
    stream.into_bytes()
}

struct Writer<'m> {
    module: &'m Module,
    /// The number of each instruction's result, or of the next result if it has none.
    results: SecondaryMap<InstId, u64>,
}

fn index(id: impl EntityRef) -> u64 {
    id.index() as u64
}

/// Bitcode keeps the sign in the lowest bit.
fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn alignment(bytes: u32) -> u64 {
    u64::from(bytes.ilog2()) + 1
}

/// Kinds count from past those that LLVM itself defines, whose numbers some readers assume.
fn kind_number(kind: Attachment) -> u64 {
    16 + kind as u64
}

fn attachment_kinds(out: &mut Stream) {
    for kind in Attachment::ALL {
        out.text_record(codes::metadata::KIND, &[kind_number(kind)], kind.name().as_bytes());
    }
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module) -> Self {
        let mut next = module.variables.len() + module.functions.len() + module.constants.len();
        let mut results = SecondaryMap::new();
        for (id, inst) in &module.insts {
            results[id] = next as u64;
            next += usize::from(module.has_result(inst));
        }
        Self { module, results }
    }

    /// Values count up through the variables, the functions, the constants and the results.
    fn number(&self, value: Value) -> u64 {
        let variables = self.module.variables.len() as u64;
        match value {
            Value::Variable(id) => index(id),
            Value::Function(id) => variables + index(id),
            Value::Constant(id) => variables + self.module.functions.len() as u64 + index(id),
            Value::Inst(id) => self.results[id],
        }
    }

    fn attributes(&self, out: &mut Stream) {
        const OF_THE_FUNCTION: u64 = u32::MAX as u64;
        const KNOWN: u64 = 0;
        const KEY_AND_VALUE: u64 = 4;
        let groups = &self.module.attributes;
        if groups.is_empty() {
            return;
        }
        out.block(codes::attribute_groups::BLOCK, |out| {
            for (number, attributes) in (1..).zip(groups) {
                let mut record = vec![number, OF_THE_FUNCTION];
                for attribute in attributes {
                    match attribute {
                        Attribute::Known(word) => record.extend([KNOWN, word.1.into()]),
                        Attribute::Text { key, value } => {
                            record.push(KEY_AND_VALUE);
                            record.extend(format!("{key}\0{value}\0").bytes().map(u64::from));
                        }
                    }
                }
                out.record(codes::attribute_groups::ENTRY, &record);
            }
        });
        out.block(codes::attribute_lists::BLOCK, |out| {
            for number in 1..=groups.len() as u64 {
                out.record(codes::attribute_lists::ENTRY, &[number]);
            }
        });
    }

    fn types(&self, out: &mut Stream) {
        use codes::types as code;
        // The leading 0 says that a struct is not packed, or that a function is not variadic.
        let members = |first: Option<TypeId>, rest: &[TypeId]| -> Vec<u64> {
            [0].into_iter().chain(first.iter().chain(rest).map(|&id| index(id))).collect()
        };
        out.record(code::COUNT, &[self.module.types.len() as u64 + 1]);
        for ty in &self.module.types {
            match *ty {
                Type::Void => out.record(code::VOID, &[]),
                Type::Int(width) => out.record(code::INTEGER, &[width.into()]),
                Type::Half => out.record(code::HALF, &[]),
                Type::Float => out.record(code::FLOAT, &[]),
                Type::Double => out.record(code::DOUBLE, &[]),
                Type::Pointer { pointee, space } => {
                    out.record(code::POINTER, &[index(pointee), space.into()]);
                }
                Type::Array { len, element } => out.record(code::ARRAY, &[len, index(element)]),
                Type::Vector { len, element } => {
                    out.record(code::VECTOR, &[len.into(), index(element)]);
                }
                Type::Struct { name: None, ref fields } => {
                    out.record(code::LITERAL_STRUCT, &members(None, fields));
                }
                Type::Struct { name: Some(ref name), ref fields } => {
                    out.text_record(code::STRUCT_NAME, &[], name.as_bytes());
                    out.record(code::NAMED_STRUCT, &members(None, fields));
                }
                Type::Function { result, ref params } => {
                    out.record(code::FUNCTION, &members(Some(result), params));
                }
            }
        }
        out.record(code::METADATA, &[]);
    }

    fn globals(&self, out: &mut Stream) {
        const EXPLICIT_TYPE: u64 = 2;
        const EXTERNAL: u64 = 0;
        const INTERNAL: u64 = 3;
        const NO_SECTION: u64 = 0;
        for variable in self.module.variables.values() {
            let kind =
                u64::from(variable.space) << 2 | EXPLICIT_TYPE | u64::from(variable.is_constant);
            let (initializer, linkage) = match variable.initializer {
                Some(constant) => (self.number(Value::Constant(constant)) + 1, INTERNAL),
                None => (0, EXTERNAL),
            };
            let (content, align) = (index(variable.content), alignment(variable.align));
            let record = [content, kind, initializer, linkage, align, NO_SECTION];
            out.record(codes::module::VARIABLE, &record);
        }
        for (id, function) in &self.module.functions {
            // The other fields (calling convention, linkage, section and so on) have their defaults.
            let mut record = [0; 15];
            record[0] = index(function.signature);
            record[2] = u64::from(id != self.module.entry());
            record[4] = function.attributes.map_or(0, |group| group as u64 + 1);
            out.record(codes::module::FUNCTION, &record);
        }
    }

    fn constants(&self, out: &mut Stream) {
        use codes::constants as code;
        let mut current_type = None;
        for (ty, constant) in &self.module.constants {
            if current_type.replace(ty) != Some(ty) {
                out.record(code::SET_TYPE, &[index(*ty)]);
            }
            match constant {
                Constant::Undef => out.record(code::UNDEF, &[]),
                Constant::Zero => out.record(code::NULL, &[]),
                Constant::Int(value) => out.record(code::INTEGER, &[signed(*value)]),
                Constant::Float(bits) => out.record(code::FLOAT, &[*bits]),
                Constant::Aggregate(parts) => {
                    let parts = parts.iter().map(|&part| self.number(Value::Constant(part)));
                    out.record(code::AGGREGATE, &parts.collect::<Vec<_>>());
                }
            }
        }
    }

    fn metadata(&self, out: &mut Stream) {
        use codes::metadata as code;
        let node = |itself: Option<usize>, operands: &[Option<MetaId>]| -> Vec<u64> {
            let operands = operands.iter().map(|operand| operand.map_or(0, |id| index(id) + 1));
            itself.map(|number| number as u64 + 1).into_iter().chain(operands).collect()
        };
        for (number, meta) in self.module.metadata.iter().enumerate() {
            match meta {
                Meta::String(bytes) => out.text_record(code::STRING, &[], bytes),
                &Meta::Value(value) => {
                    out.record(
                        code::VALUE,
                        &[index(self.module.type_of(value)), self.number(value)],
                    );
                }
                Meta::Node(operands) => out.record(code::NODE, &node(None, operands)),
                Meta::SelfNode(operands) => {
                    out.record(code::DISTINCT_NODE, &node(Some(number), operands));
                }
            }
        }
        for &(name, node) in &self.module.named_metadata {
            out.text_record(code::NAME, &[], name.as_bytes());
            out.record(code::NAMED_NODE, &[index(node)]);
        }
    }

    fn symbols(&self, out: &mut Stream) {
        let variables = self.module.variables.values().map(|variable| &variable.name);
        let functions = self.module.functions.values().map(|function| &function.name);
        for (number, name) in (0..).zip(variables.chain(functions)) {
            out.text_record(codes::symbols::ENTRY, &[number], name);
        }
    }
}
