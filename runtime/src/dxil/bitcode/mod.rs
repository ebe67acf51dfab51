//! Writes a prepared module as LLVM 3.7 bitcode, with its blocks in the order that DXC uses.

mod body;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::module::{
    Attachment, Attribute, Constant, InstId, Meta, MetaId, Module, Type, TypeId, Value,
};
use super::words;
use crate::llvm37::writer::Stream;
use crate::llvm37::{TRIPLE, codes};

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
        out.block(codes::metadata::BLOCK, |out| writer.attachment_kinds(out));
        out.block(codes::symbols::BLOCK, |out| writer.symbols(out));
        for function in module.definitions() {
            out.block(codes::function::BLOCK, |out| writer.body(function, out));
        }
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

/// The number of the first value that belongs to a function.
fn first_local(module: &Module) -> u64 {
    (module.variables.len() + module.functions.len() + module.constants.len()) as u64
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module) -> Self {
        let mut results = SecondaryMap::new();
        for function in module.definitions() {
            let mut next = first_local(module) + module.signature(function).1.len() as u64;
            for (id, inst) in module.body(function) {
                results[id] = next;
                next += u64::from(module.has_result(inst));
            }
        }
        Self { module, results }
    }

    fn attachment_kinds(&self, out: &mut Stream) {
        for kind in Attachment::ALL {
            let mut attached = self.module.insts.values().flat_map(|inst| &inst.attachments);
            // The first two are always declared, so that a shader's hash stays what it has been.
            let is_constant = matches!(kind, Attachment::Precise | Attachment::ControlFlowHints);
            if is_constant || attached.any(|attachment| attachment.0 == kind) {
                out.text_record(
                    codes::metadata::KIND,
                    &[kind_number(kind)],
                    kind.name().as_bytes(),
                );
            }
        }
    }

    /// Values count up through the variables, the functions, the constants, and then the
    /// parameters and results of one function.
    fn number(&self, value: Value) -> u64 {
        let variables = self.module.variables.len() as u64;
        match value {
            Value::Variable(id) => index(id),
            Value::Function(id) => variables + index(id),
            Value::Constant(id) => variables + self.module.functions.len() as u64 + index(id),
            Value::Param(_, index) => first_local(self.module) + u64::from(index),
            Value::Inst(id) => self.results[id],
        }
    }

    fn attributes(&self, out: &mut Stream) {
        use codes::attribute_groups::{FUNCTION_SLOT, KEY_AND_VALUE, KNOWN};
        let groups = &self.module.attributes;
        if groups.is_empty() {
            return;
        }
        out.block(codes::attribute_groups::BLOCK, |out| {
            for (number, attributes) in (1..).zip(groups) {
                let mut record = vec![number, FUNCTION_SLOT];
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
        use codes::module::HAS_CONTENT_TYPE;
        const NO_SECTION: u64 = 0;
        for variable in self.module.variables.values() {
            let kind =
                u64::from(variable.space) << 2 | HAS_CONTENT_TYPE | u64::from(variable.is_constant);
            let initializer =
                variable.initializer.map_or(0, |it| self.number(Value::Constant(it)) + 1);
            let linkage = variable.linkage.1.into();
            let (content, align) = (index(variable.content), alignment(variable.align));
            let record = [content, kind, initializer, linkage, align, NO_SECTION];
            out.record(codes::module::VARIABLE, &record);
        }
        for function in self.module.functions.values() {
            // The other fields (calling convention, section and so on) have their defaults.
            let mut record = [0; 15];
            record[0] = index(function.signature);
            record[2] = function.is_declaration().into();
            let linkage = if function.is_internal { words::INTERNAL } else { words::EXTERNAL };
            record[3] = linkage.1.into();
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
                &Constant::Bitcast(address) => {
                    let from = index(self.module.type_of(address));
                    out.record(code::CAST, &[words::BITCAST.1.into(), from, self.number(address)]);
                }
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
                Meta::SelfNode { operands, .. } => {
                    out.record(code::DISTINCT_NODE, &node(Some(number), operands));
                }
            }
        }
        for (name, nodes) in &self.module.named_metadata {
            out.text_record(code::NAME, &[], name.as_bytes());
            out.record(
                code::NAMED_NODE,
                &nodes.iter().map(|&node| index(node)).collect::<Vec<_>>(),
            );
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
