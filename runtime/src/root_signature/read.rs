//! Reads a root signature from LLVM's `!dx.rootsignatures`, or from DXIL's `!dx.rootSignature`.
//!
//! ```text
//! !dx.rootsignatures = !{!0}
//! !0 = !{ptr @main, !1, i32 2}                        ; the elements, and the version
//! !1 = !{!2, !3}
//! !2 = !{!"RootConstants", i32 0, i32 3, i32 0, i32 1}  ; visibility, register, space, words
//! !3 = !{!"DescriptorTable", i32 0, !4}
//! !4 = !{!"UAV", i32 1, i32 0, i32 0, i32 -1, i32 2}    ; count, register, space, offset, flags
//! ```

use crate::container::root_signature::{
    Parameter, ParameterKind, Range, RootSignature, RootVersion, StaticSampler, Visibility,
};
use crate::enums::ResourceClass;
use crate::ir::Node;
use crate::{Diagnostic, limits};

pub(crate) const LLVM_LIST: &str = "dx.rootsignatures";
/// It has one node, which holds the bytes of the container's part.
pub(crate) const DXIL_LIST: &str = "dx.rootSignature";

/// Reads a node whose one operand is an array of bytes.
pub(crate) fn from_bytes(node: Node<'_, '_>) -> Result<RootSignature, Diagnostic> {
    let bytes = node.item(0).and_then(Node::bytes).unwrap_or_default();
    RootSignature::read(bytes)
        .map_err(|error| Diagnostic::error(format!("cannot read a root signature: {error}")))
}

/// Reads a node of LLVM's list.
pub(crate) fn from_elements(node: Node<'_, '_>) -> Result<RootSignature, Diagnostic> {
    let version = match node.item(2) {
        Some(stated) => stated.number().and_then(RootVersion::from_number),
        None => Some(RootVersion::V1_1),
    };
    let version = version.ok_or_else(|| {
        Diagnostic::error("the root signature has no known version")
            .help("it is 1, 2 or 3, which stand for 1.0, 1.1 and 1.2")
    })?;
    let mut root =
        RootSignature { version, flags: 0, parameters: Vec::new(), samplers: Vec::new() };
    let mut size = 0;
    let elements = node.item(1).map(Node::items).unwrap_or_default();
    for (index, element) in elements.iter().enumerate() {
        let items = element.items();
        size += items.len();
        if size > limits::PART_RECORDS as usize {
            return Err(Diagnostic::error("the root signature is too large"));
        }
        if add_element(&mut root, &items).is_none() {
            let kind = items.first().and_then(|kind| kind.as_str()).unwrap_or_default();
            let message = format!("the root signature's element {index}, `{kind}`, is malformed");
            return Err(Diagnostic::error(message));
        }
    }
    Ok(root)
}

fn numbers<const N: usize>(nodes: &[Node<'_, '_>]) -> Option<[u32; N]> {
    let numbers: Vec<u32> = nodes.iter().map(|node| node.number()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

fn class(name: &str) -> Option<ResourceClass> {
    match name {
        "CBV" => Some(ResourceClass::CBuffer),
        "SRV" => Some(ResourceClass::SRV),
        "UAV" => Some(ResourceClass::UAV),
        "Sampler" => Some(ResourceClass::Sampler),
        _ => None,
    }
}

/// `None` if the element is malformed.
fn add_element(root: &mut RootSignature, items: &[Node<'_, '_>]) -> Option<()> {
    let (kind, operands) = items.split_first()?;
    match kind.as_str()? {
        "RootFlags" => [root.flags] = numbers(operands)?,
        "StaticSampler" => root.samplers.push(sampler(operands)?),
        kind => root.parameters.push(parameter(kind, operands)?),
    }
    Some(())
}

fn parameter(kind: &str, operands: &[Node<'_, '_>]) -> Option<Parameter> {
    let (visibility, operands) = operands.split_first()?;
    let kind = match kind {
        "DescriptorTable" => {
            ParameterKind::Table(operands.iter().map(range).collect::<Option<_>>()?)
        }
        "RootConstants" => {
            let [register, space, words] = numbers(operands)?;
            ParameterKind::Constants { register, space, words }
        }
        _ => {
            let class = match kind {
                "RootCBV" => ResourceClass::CBuffer,
                "RootSRV" => ResourceClass::SRV,
                "RootUAV" => ResourceClass::UAV,
                _ => return None,
            };
            let [register, space, flags] = numbers(operands)?;
            ParameterKind::Descriptor { class, register, space, flags }
        }
    };
    Some(Parameter { visibility: Visibility::from_number(visibility.number()?)?, kind })
}

fn range(node: &Node<'_, '_>) -> Option<Range> {
    let items = node.items();
    let (kind, operands) = items.split_first()?;
    let [count, register, space, offset, flags] = numbers(operands)?;
    Some(Range { class: class(kind.as_str()?)?, count, register, space, flags, offset })
}

fn sampler(operands: &[Node<'_, '_>]) -> Option<StaticSampler> {
    let number = |index: usize| operands.get(index)?.number();
    let float = |index: usize| operands.get(index)?.float();
    Some(StaticSampler {
        filter: number(0)?,
        address_modes: [number(1)?, number(2)?, number(3)?],
        lod_bias: float(4)?,
        max_anisotropy: number(5)?,
        comparison: number(6)?,
        border_color: number(7)?,
        min_lod: float(8)?,
        max_lod: float(9)?,
        register: number(10)?,
        space: number(11)?,
        visibility: Visibility::from_number(number(12)?)?,
        // Clang 21 has no flags.
        flags: if operands.len() > 13 { number(13)? } else { 0 },
    })
}
