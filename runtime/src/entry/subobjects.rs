//! Reads `!dx.subobjects`: the pieces of a ray tracing pipeline that a library describes.
//!
//! Each node has a name, a kind, and then the operands of that kind.

use crate::Diagnostic;
use crate::container::runtime_data::{Subobject, SubobjectKind, subobject_kind};
use crate::ir::{Module, Node};
use crate::root_signature;

pub(crate) const LIST: &str = "dx.subobjects";

/// The subobjects, in the order of their names.
pub(crate) fn read(module: &Module<'_>) -> Result<Vec<Subobject>, Diagnostic> {
    let mut subobjects = Vec::new();
    for (index, node) in module.nodes(LIST).enumerate() {
        let (Some(name), Some(kind)) = (node.item(0).and_then(Node::text), kind(node)) else {
            return Err(Diagnostic::error(format!("node {index} of `!{LIST}` is malformed")));
        };
        subobjects.push(Subobject { name, kind });
    }
    subobjects.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(pair) = subobjects.windows(2).find(|pair| pair[0].name == pair[1].name) {
        let name = pair[0].name.escape_ascii();
        return Err(Diagnostic::error(format!("two subobjects have the name `{name}`")));
    }
    Ok(subobjects)
}

fn kind(node: Node<'_, '_>) -> Option<SubobjectKind> {
    let number = |index| node.item(index)?.number();
    let text = |index| node.item(index)?.text();
    let root = || root_signature::read::from_bytes(node.item(2)?).ok();
    Some(match number(1)? {
        subobject_kind::STATE_OBJECT_CONFIG => {
            SubobjectKind::StateObjectConfig { flags: number(2)? }
        }
        subobject_kind::GLOBAL_ROOT_SIGNATURE => SubobjectKind::GlobalRootSignature(root()?),
        subobject_kind::LOCAL_ROOT_SIGNATURE => SubobjectKind::LocalRootSignature(root()?),
        subobject_kind::ASSOCIATION => SubobjectKind::Association {
            subobject: text(2)?,
            exports: node.item(3)?.items().into_iter().map(Node::text).collect::<Option<_>>()?,
        },
        subobject_kind::SHADER_CONFIG => {
            SubobjectKind::ShaderConfig { payload_bytes: number(2)?, attribute_bytes: number(3)? }
        }
        subobject_kind::PIPELINE_CONFIG => {
            SubobjectKind::PipelineConfig { recursion_depth: number(2)? }
        }
        subobject_kind::HIT_GROUP => SubobjectKind::HitGroup {
            geometry: number(2)?,
            intersection: text(3)?,
            any_hit: text(4)?,
            closest_hit: text(5)?,
        },
        subobject_kind::PIPELINE_CONFIG_1 => {
            SubobjectKind::PipelineConfig1 { recursion_depth: number(2)?, flags: number(3)? }
        }
        _ => return None,
    })
}

/// Metadata as a plain tree, from which either kind of module can make its own nodes.
#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Number(u32),
    Text(Vec<u8>),
    Bytes(Vec<u8>),
    Node(Vec<Operand>),
}

/// The node that [`read`] reads as `subobject`.
pub(crate) fn write(subobject: &Subobject) -> Operand {
    use Operand::{Bytes, Node, Number, Text};
    let mut operands = vec![Text(subobject.name.clone()), Number(subobject.kind.number())];
    let kind_operands = match subobject.kind.clone() {
        SubobjectKind::StateObjectConfig { flags } => vec![Number(flags)],
        SubobjectKind::GlobalRootSignature(root) | SubobjectKind::LocalRootSignature(root) => {
            let source_text = Text(Vec::new());
            vec![Node(vec![Bytes(root.write())]), source_text]
        }
        SubobjectKind::Association { subobject, exports } => {
            vec![Text(subobject), Node(exports.into_iter().map(Text).collect())]
        }
        SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes } => {
            vec![Number(payload_bytes), Number(attribute_bytes)]
        }
        SubobjectKind::PipelineConfig { recursion_depth } => vec![Number(recursion_depth)],
        SubobjectKind::HitGroup { geometry, any_hit, closest_hit, intersection } => {
            vec![Number(geometry), Text(intersection), Text(any_hit), Text(closest_hit)]
        }
        SubobjectKind::PipelineConfig1 { recursion_depth, flags } => {
            vec![Number(recursion_depth), Number(flags)]
        }
    };
    operands.extend(kind_operands);
    Node(operands)
}
