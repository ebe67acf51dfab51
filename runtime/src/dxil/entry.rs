//! Finds the entry point and reads its attributes, refusing what a compute shader cannot have.

use super::job::Job;
use super::metadata::WAVE_SIZE_RANGES;
use super::module::Attribute;
use super::shader::WaveSize;
use crate::ir::{Global, Module, Type};
use crate::pass::Report;
use crate::{Diagnostic, Version};

const MOST_THREADS: [u32; 3] = [1024, 1024, 64];
const MOST_THREADS_IN_ALL: u64 = 1024;
const WAVE_SIZES: Version = Version::from_minor(6);
const DENORMAL_MODES: Version = Version::from_minor(2);

/// The one entry point.
pub(super) fn find(module: &Module<'_>, report: &mut Report<'_>) -> Option<Global> {
    let functions = module.bodies().map(|(function, _)| function);
    let mut entries = functions.filter_map(|it| Some((it, module.attribute(it, "hlsl.shader")?)));
    let Some((entry, stage)) = entries.next() else {
        let error = Diagnostic::error("the module has no entry point").help(
            "give clang `-hlsl-entry NAME`, or give a function the attributes \
             `\"hlsl.shader\"=\"compute\"` and `\"hlsl.numthreads\"=\"X,Y,Z\"`",
        );
        report.add(error);
        return None;
    };
    let name = module[entry].name();
    if let Some((other, _)) = entries.next() {
        let message = format!("`{name}` and `{}` are both entry points", module[other].name());
        let error = Diagnostic::error(message).help("compile each shader on its own");
        report.at_global(module, other, error);
        return None;
    }
    let error = if stage != "compute" {
        Diagnostic::error(format!("`{name}` is a {stage} shader, but the triple says compute"))
    } else if module.types.signature(module[entry].ty) != (Type::VOID, &[]) {
        Diagnostic::error(format!("the entry point `{name}` has parameters or a result"))
            .help("a compute shader reads its thread ids with `llvm.dx.thread.id` and the like")
    } else {
        return Some(entry);
    };
    report.at_global(module, entry, error);
    None
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

pub(super) fn threads(job: &Job<'_, '_>) -> Result<[u32; 3], Diagnostic> {
    let Some(text) = job.attribute("hlsl.numthreads") else {
        let error = Diagnostic::error("the entry point has no thread count");
        return Err(error.help("add `[numthreads(X, Y, Z)]`, which is `\"hlsl.numthreads\"` in IR"));
    };
    let error = |problem: &str| Diagnostic::error(format!("`numthreads({text})` {problem}"));
    let threads = numbers(text).and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
    let threads = threads.ok_or_else(|| error("does not give three counts"))?;
    for ((count, most), axis) in threads.into_iter().zip(MOST_THREADS).zip(['X', 'Y', 'Z']) {
        if !(1..=most).contains(&count) {
            return Err(error(&format!("is out of range: {axis} must be from 1 to {most}")));
        }
    }
    let total: u64 = threads.into_iter().map(u64::from).product();
    if total > MOST_THREADS_IN_ALL {
        return Err(error(&format!(
            "makes {total} threads, and the limit is {MOST_THREADS_IN_ALL}"
        )));
    }
    Ok(threads)
}

pub(super) fn wave_size(job: &Job<'_, '_>) -> Result<Option<WaveSize>, Diagnostic> {
    let Some(text) = job.attribute("hlsl.wavesize") else { return Ok(None) };
    let written = text.trim_end_matches(",0");
    let error = |problem: &str| Err(Diagnostic::error(format!("`WaveSize({written})` {problem}")));
    let (min, max, preferred) = match numbers(text).as_deref() {
        Some(&[min]) => (min, 0, 0),
        Some(&[min, max]) => (min, max, 0),
        Some(&[min, max, preferred]) => (min, max, preferred),
        _ => return error("does not give one to three sizes"),
    };
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    if !is_size(min) || [max, preferred].iter().any(|&size| size != 0 && !is_size(size)) {
        return error("is out of range: a size is a power of two from 4 to 128");
    }
    if (max != 0 && max < min) || (preferred != 0 && !(min..=max).contains(&preferred)) {
        return error("must give the least size, the greatest, and then one between them");
    }
    let (size, since) = if max > min {
        (WaveSize { min, max, preferred }, WAVE_SIZE_RANGES)
    } else {
        (WaveSize { min, max: 0, preferred: 0 }, WAVE_SIZES)
    };
    if job.version < since {
        return error(&format!("needs shader model {}", since.shader_model()));
    }
    Ok(Some(size))
}

/// The attributes that DXIL has for an entry point.
pub(super) fn attributes(job: &Job<'_, '_>) -> Vec<Attribute> {
    const KEY: &str = "fp32-denorm-mode";
    let value = ["preserve", "ftz"].into_iter().find(|&mode| job.attribute(KEY) == Some(mode));
    let value = value.filter(|_| job.version >= DENORMAL_MODES);
    value.map(|value| Attribute::Text { key: KEY, value }).into_iter().collect()
}

pub(super) fn warn_of_root_signature(job: &mut Job<'_, '_>) {
    if !job.module.metadata.list("dx.rootsignatures").is_empty() {
        let warning = Diagnostic::warning("the root signature is left out of the output")
            .help("the application must supply it when it creates the pipeline");
        job.report_global(job.body.function, warning);
    }
}
