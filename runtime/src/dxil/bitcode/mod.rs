//! Writes the output module as LLVM 3.7 bitcode, with its blocks in the order that DXC uses.

mod body;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::keywords;
use super::module::{
    Attachment, Attribute, Constant, InstId, Meta, MetaId, Module, Type, TypeId, Value,
};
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

/// Bitcode has the logarithm plus one, so that 0 can mean no alignment.
fn alignment(bytes: u32) -> u64 {
    u64::from(bytes.ilog2()) + 1
}

/// Some readers assume the numbers of the kinds that LLVM itself defines, so ours start after them.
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
            let (_, params) = module.signature(function);
            let mut next = first_local(module) + params.len() as u64;
            for (id, inst) in module.body(function) {
                results[id] = next;
                if module.has_result(inst) {
                    next += 1;
                }
            }
        }
        Self { module, results }
    }

    fn attachment_kinds(&self, out: &mut Stream) {
        for kind in Attachment::ALL {
            let mut attached = self.module.attachments.values().flatten();
            // These two are declared even if they are unused. Leaving them out would change the
            // hash of most shaders.
            let is_always_declared =
                matches!(kind, Attachment::Precise | Attachment::ControlFlowHints);
            if is_always_declared || attached.any(|&(used, _)| used == kind) {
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
                        Attribute::Known(keyword) => record.extend([KNOWN, keyword.number.into()]),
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
        let members = |types: &[TypeId]| {
            let mut fields = vec![0];
            fields.extend(types.iter().map(|&id| index(id)));
            fields
        };
        // One more is for the type of metadata, which comes last.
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
                    out.record(code::LITERAL_STRUCT, &members(fields));
                }
                Type::Struct { name: Some(ref name), ref fields } => {
                    out.text_record(code::STRUCT_NAME, &[], name.as_bytes());
                    out.record(code::NAMED_STRUCT, &members(fields));
                }
                Type::Function { result, ref params } => {
                    let types = [&[result], &params[..]].concat();
                    out.record(code::FUNCTION, &members(&types));
                }
            }
        }
        out.record(code::METADATA, &[]);
    }

    fn globals(&self, out: &mut Stream) {
        use codes::module::HAS_CONTENT_TYPE;
        const NO_SECTION: u64 = 0;
        const C_CALLING_CONVENTION: u64 = 0;
        const FUNCTION_FIELDS: usize = 15;
        for variable in self.module.variables.values() {
            let flags =
                u64::from(variable.space) << 2 | HAS_CONTENT_TYPE | u64::from(variable.is_constant);
            let initializer = match variable.initializer {
                Some(constant) => self.number(Value::Constant(constant)) + 1,
                None => 0,
            };
            let record = [
                index(variable.content),
                flags,
                initializer,
                variable.linkage.number.into(),
                alignment(variable.align),
                NO_SECTION,
            ];
            out.record(codes::module::VARIABLE, &record);
        }
        for function in self.module.functions.values() {
            let linkage =
                if function.is_internal { keywords::INTERNAL } else { keywords::EXTERNAL };
            let attributes = match function.attributes {
                Some(group) => group as u64 + 1,
                None => 0,
            };
            let mut record = vec![
                index(function.signature),
                C_CALLING_CONVENTION,
                function.is_declaration().into(),
                linkage.number.into(),
                attributes,
            ];
            // The other fields, such as the section and the visibility, have their defaults.
            record.resize(FUNCTION_FIELDS, 0);
            out.record(codes::module::FUNCTION, &record);
        }
    }

    fn constants(&self, out: &mut Stream) {
        use codes::constants as code;
        let mut current_type = None;
        for (ty, constant) in &self.module.constants {
            if current_type != Some(ty) {
                current_type = Some(ty);
                out.record(code::SET_TYPE, &[index(*ty)]);
            }
            match constant {
                Constant::Undef => out.record(code::UNDEF, &[]),
                Constant::Zero => out.record(code::NULL, &[]),
                Constant::Int(value) => out.record(code::INTEGER, &[signed(*value)]),
                Constant::Float(bits) => out.record(code::FLOAT, &[*bits]),
                &Constant::Bitcast(address) => {
                    let from = index(self.module.type_of(address));
                    out.record(
                        code::CAST,
                        &[keywords::BITCAST.number.into(), from, self.number(address)],
                    );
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
        // An operand is one more than its number, so that 0 can mean `null`.
        let node = |operands: &[Option<MetaId>]| -> Vec<u64> {
            operands.iter().map(|operand| operand.map_or(0, |id| index(id) + 1)).collect()
        };
        for (number, meta) in self.module.metadata.iter().enumerate() {
            match meta {
                Meta::String(bytes) => out.text_record(code::STRING, &[], bytes),
                &Meta::Value(value) => {
                    let ty = index(self.module.type_of(value));
                    out.record(code::VALUE, &[ty, self.number(value)]);
                }
                Meta::Node(operands) => out.record(code::NODE, &node(operands)),
                Meta::SelfNode { operands, .. } => {
                    let mut fields = node(operands);
                    fields.insert(0, number as u64 + 1);
                    out.record(code::DISTINCT_NODE, &fields);
                }
            }
        }
        for (name, nodes) in &self.module.named_metadata {
            out.text_record(code::NAME, &[], name.as_bytes());
            let fields: Vec<u64> = nodes.iter().map(|&node| index(node)).collect();
            out.record(code::NAMED_NODE, &fields);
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
