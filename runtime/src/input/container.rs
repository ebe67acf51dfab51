//! Puts what a container's other parts say into the module that is read from its `DXIL` part.
//!
//! DXC moves the root signature, the subobjects and the names of resources out of the module when
//! it writes a container. This moves them back, so that no later step knows of parts.

use rustc_hash::FxHashMap;

use super::binary::Binary;
use crate::container::runtime_data::read_subobjects;
use crate::container::{PartName, RootSignature};
use crate::entry::subobjects::{self, Operand};
use crate::ir::{ConstData, Md, MdData, Module, Node, Type, escape};
use crate::reflection::Reflection;
use crate::resource::nodes;
use crate::{Diagnostic, root_signature};

impl Binary<'_> {
    /// Completes `module`, and returns its reflection.
    pub fn restore(&self, module: &mut Module<'_>) -> Result<Reflection, Diagnostic> {
        if let Some(root) = self.part(PartName::ROOT_SIGNATURE, RootSignature::read)? {
            let node = add_metadata(module, Operand::Node(vec![Operand::Bytes(root.write())]));
            module.metadata.named.insert(root_signature::read::DXIL_LIST.into(), vec![node]);
        }
        let subobjects = self.part(PartName::RUNTIME_DATA, read_subobjects)?.unwrap_or_default();
        if !subobjects.is_empty() {
            let nodes =
                subobjects.iter().map(|it| add_metadata(module, subobjects::write(it))).collect();
            module.metadata.named.insert(subobjects::LIST.into(), nodes);
        }
        let Some(text) = self.text_of(PartName::REFLECTION)? else {
            return Ok(Reflection::from_annotations(module));
        };
        let reflection_module = self.parse(&text)?;
        restore_names(module, &reflection_module);
        Ok(Reflection::from_annotations(&reflection_module))
    }
}

fn add_metadata(module: &mut Module<'_>, operand: Operand) -> Md {
    let data = match operand {
        Operand::Number(number) => MdData::Value(module.i32(number)),
        Operand::Text(text) => MdData::String(escape(&text).into()),
        Operand::Bytes(bytes) => {
            let ty = module.types.array(Type::I8, bytes.len() as u64);
            MdData::Value(module.constant(ty, ConstData::Bytes(bytes.into())))
        }
        Operand::Node(operands) => {
            let items = operands.into_iter().map(|operand| add_metadata(module, operand)).collect();
            return module.metadata.tuple(items);
        }
    };
    module.metadata.add(data)
}

/// Copies the names of resources from the module in the `STAT` part.
fn restore_names(module: &mut Module<'_>, reflection_module: &Module<'_>) {
    let mut names = FxHashMap::default();
    for record in nodes::all(reflection_module) {
        if let Some(start) = record.start()
            && let Some(name) = record.name().and_then(Node::as_str)
        {
            names.insert(start, name);
        }
    }
    let mut renamed = Vec::new();
    for record in nodes::all(module) {
        // Each name is given out once. Otherwise many records at one register could each get a
        // copy of one very long name.
        if let Some(start) = record.start()
            && let Some(node) = record.name()
            && let Some(name) = names.remove(&start)
        {
            renamed.push((node.id, name));
        }
    }
    for (node, name) in renamed {
        module.metadata[node] = MdData::String(name.to_owned().into());
    }
}

#[cfg(test)]
mod tests {
    use dxtab_table::source::Source;

    use super::*;

    fn samplers_at_s0(names: &[&str]) -> String {
        let record =
            |name| format!("!{{i32 0, null, !\"{name}\", i32 0, i32 0, i32 1, i32 0, null}}");
        let records: Vec<_> = names.iter().map(record).collect();
        format!("!dx.resources = !{{!0}}\n!0 = !{{null, null, null, !{{{}}}}}", records.join(", "))
    }

    #[test]
    fn a_name_is_copied_to_only_one_record() {
        let stripped = samplers_at_s0(&["", ""]);
        let named = samplers_at_s0(&["linear"]);
        let parse = |text| crate::ir::parse(text, &Source::new("test", text)).unwrap();
        let mut module = parse(&stripped);
        restore_names(&mut module, &parse(&named));
        let names: Vec<_> = nodes::all(&module).filter_map(|it| it.name()?.as_str()).collect();
        assert_eq!(names, ["linear", ""]);
    }
}
