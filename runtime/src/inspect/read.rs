//! Gathers a summary from a container's parts and its module.

use super::bindings;
use super::summary::{EntryPoint, Part, SignatureRow, Summary};
use crate::container::runtime_data::unmangled_name;
use crate::container::signature::Record;
use crate::container::{FeatureInfo, PartName, ShaderHash, Signature};
use crate::input::{self, Binary};
use crate::ir::{Module, unescape};
use crate::{Diagnostic, entry};

pub(super) fn summary(binary: &Binary<'_>) -> Result<Summary, Diagnostic> {
    let text = binary.module_text()?;
    let mut module = binary.parse(&text)?;
    let reflection = binary.restore(&mut module)?;
    let target = input::to_clang_dialect(&mut module)?;

    let parts = binary.container.parts.iter();
    let parts = parts.map(|(name, data)| Part { name: name.to_string(), size: data.len() });
    let features = binary.part(PartName::FEATURE_INFO, FeatureInfo::read)?;
    let signature = |name| -> Result<Vec<_>, Diagnostic> {
        let signature = binary.part(name, Signature::read)?.unwrap_or_default();
        Ok(signature.records.iter().map(signature_row).collect())
    };
    Ok(Summary {
        target,
        is_signed: binary.is_signed(),
        hash: binary.part(PartName::HASH, ShaderHash::read)?.map(|hash| hash.md5),
        parts: parts.collect(),
        features: features.unwrap_or_default().bits,
        entry_points: entry_points(&module)?,
        bindings: bindings::all(&module, &reflection)?,
        inputs: signature(PartName::INPUTS)?,
        outputs: signature(PartName::OUTPUTS)?,
        patch_constants: signature(PartName::PATCH_CONSTANTS)?,
    })
}

fn entry_points(module: &Module<'_>) -> Result<Vec<EntryPoint>, Diagnostic> {
    let mut entry_points = Vec::new();
    for function in module.functions().filter(|&function| entry::is_entry_point(module, function)) {
        let entry_point = entry::EntryPoint::from_attributes(module, function)?;
        let symbol = unescape(module[function].name());
        entry_points.push(EntryPoint {
            name: String::from_utf8_lossy(unmangled_name(&symbol)).into(),
            stage: entry_point.stage,
            threads: entry_point.threads,
            wave_lanes: entry_point.wave_size.map(entry::WaveSize::lanes),
        });
    }
    Ok(entry_points)
}

fn signature_row(record: &Record) -> SignatureRow {
    SignatureRow {
        semantic: String::from_utf8_lossy(&record.name).into(),
        index: record.semantic_index,
        system_value: record.system_value,
        component: Record::COMPONENT_TYPES.get(record.component_type as usize).copied().flatten(),
        register: record.row,
        mask: record.mask,
        stream: record.stream,
    }
}
