//! Puts what a container's other parts say into the module that is read from its `DXIL` part.
//!
//! DXC moves the root signature, the subobjects and the names of resources out of the module when
//! it writes a container. This moves them back, so that no later step knows of parts.

use rustc_hash::FxHashMap;

use super::binary::Binary;
use crate::container::runtime_data::read_subobjects;
use crate::container::{PartName, RootSignature};
use crate::entry::subobjects::{self, Operand};
use crate::ir::{ConstData, Md, MdData, Module, Type, escape};
use crate::reflection::Reflection;
use crate::resource::nodes;
use crate::{Diagnostic, root_signature};

impl Binary<'_> {
    /// Completes `module`, and returns its reflection.
    pub fn restore(&self, module: &mut Module<'_>) -> Result<Reflection, Diagnostic> {
        if let Some(root) = self.part(PartName::ROOT_SIGNATURE, RootSignature::read)? {
            let node = add(module, Operand::Node(vec![Operand::Bytes(root.write())]));
            module.metadata.named.insert(root_signature::read::DXIL_LIST.into(), vec![node]);
        }
        let found = self.part(PartName::RUNTIME_DATA, read_subobjects)?.unwrap_or_default();
        if !found.is_empty() {
            let nodes = found.iter().map(|it| add(module, subobjects::write(it))).collect();
            module.metadata.named.insert(subobjects::LIST.into(), nodes);
        }
        let Some(text) = self.text_of(PartName::REFLECTION)? else {
            return Ok(Reflection::from_annotations(module));
        };
        let described = self.parse(&text)?;
        restore_names(module, &described);
        Ok(Reflection::from_annotations(&described))
    }
}

fn add(module: &mut Module<'_>, operand: Operand) -> Md {
    let data = match operand {
        Operand::Number(number) => MdData::Value(module.i32(number)),
        Operand::Text(text) => MdData::String(escape(&text).into()),
        Operand::Bytes(bytes) => {
            let ty = module.types.array(Type::I8, bytes.len() as u64);
            MdData::Value(module.constant(ty, ConstData::Bytes(bytes.into())))
        }
        Operand::Node(operands) => {
            let items = operands.into_iter().map(|operand| add(module, operand)).collect();
            return module.metadata.tuple(items);
        }
    };
    module.metadata.add(data)
}

fn restore_names(module: &mut Module<'_>, described: &Module<'_>) {
    let names: FxHashMap<_, _> = nodes::all(described)
        .filter_map(|record| Some((record.start()?, record.name()?.as_str()?)))
        .collect();
    let renamed: Vec<_> = nodes::all(module)
        .filter_map(|record| Some((record.name()?.id, *names.get(&record.start()?)?)))
        .collect();
    for (node, name) in renamed {
        module.metadata[node] = MdData::String(name.to_owned().into());
    }
}
