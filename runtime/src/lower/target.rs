//! Decides what a module is lowered for, from the module and the options.

use dxtab_table::model::OpFlag;
use dxtab_table::source::Source;
use dxtab_table::{Diagnostic, Stage, Target, Version};

use super::options::{Emit, Exports, Inlining, Options};
use crate::dxil;
use crate::entry::is_entry_point;
use crate::ir::Module;
use crate::pass::{Context, Settings};

/// The first validator that allows derivatives in a thread group.
const KNOWS_DERIVATIVES_IN_GROUPS: Version = Version::from_minor(8);
const TRIPLE_HELP: &str = "name the target with a triple such as \
    `dxil-pc-shadermodel6.6-compute`: give it to clang, or to `dxtab lower --triple`";

/// The module's target. One that the output format cannot hold is refused before any work is done.
pub(super) fn of(module: &Module<'_>, options: &Options<'_>) -> Result<Target, Diagnostic> {
    let file = options.file_name;
    if !options.use_native.is_empty() {
        let message = format!("native forms are for `amdgcn`, which is not the target of `{file}`");
        let help = "leave out `--use-native`, or give `--triple amdgcn--`";
        return Err(Diagnostic::error(message).help(help));
    }
    if !options.table.is_dxil() {
        let architecture = options.table.architecture();
        let message =
            format!("the tables describe `{architecture}`, and dxtab lowers only to DXIL");
        return Err(Diagnostic::error(message));
    }
    let Some(triple) = &module.triple else {
        if module.source.trim().is_empty() && module.globals().next().is_none() {
            let error = Diagnostic::error(format!("`{file}` is empty"));
            return Err(error.help("check that the compiler that writes it succeeded"));
        }
        return Err(Diagnostic::error(format!("`{file}` has no target triple")).help(TRIPLE_HELP));
    };
    let target = Target::parse_up_to(triple, options.table.newest_version()).map_err(|error| {
        at_triple(module, file, Diagnostic::error(error.to_string()).help(TRIPLE_HELP))
    })?;
    if options.emit != Emit::Llvm {
        dxil::check_target(target).map_err(|error| at_triple(module, file, error))?;
    }
    Ok(target)
}

/// Points a message at the triple, if that is in the input.
fn at_triple(module: &Module<'_>, file: &str, diagnostic: Diagnostic) -> Diagnostic {
    let (Some(offset), Some(triple)) = (module.triple_offset, &module.triple) else {
        return diagnostic;
    };
    let start = offset as usize + 1;
    diagnostic.label(Source::new(file, module.source).label(start..start + triple.len(), ""))
}

/// Makes the choices that the options leave open.
pub(super) fn settings(
    module: &Module<'_>,
    options: &Options<'_>,
    target: Target,
) -> Result<Settings, Diagnostic> {
    let has_entry_point = module.functions().any(|function| is_entry_point(module, function));
    let inline_all = match options.inlining {
        Inlining::Auto => has_entry_point && target.stage != Stage::Library,
        Inlining::All => true,
        Inlining::Needed => false,
    };
    let keep_exports = match options.exports {
        // A shader's container holds one function, and nothing can link to it.
        Exports::Auto => options.emit == Emit::Llvm || target.stage == Stage::Library,
        Exports::Keep => true,
        Exports::Drop => false,
    };
    let native_16_bit =
        module.has_flag("dx.nativelowprec") && target.version >= Version::NATIVE_16_BIT;
    let validator = validator(module, options, target.version)?;
    Ok(Settings {
        inline_all,
        keep_exports,
        native_16_bit,
        keep_reflection: !options.strip_reflection,
        require_dxc_layout: options.require_dxc_layout,
        validator,
    })
}

/// The validator's version, from the options or else from the module. The default is the oldest
/// that knows the shader model and that counts each element of an array of UAVs.
fn validator(
    module: &Module<'_>,
    options: &Options<'_>,
    model: Version,
) -> Result<Version, Diagnostic> {
    let default = model.max(dxil::COUNTS_UAV_ARRAYS);
    let validator = options.validator_version.or(stated_validator(module)).unwrap_or(default);
    if options.emit == Emit::Llvm {
        return Ok(validator);
    }
    if validator > Version::NEWEST {
        let error = Diagnostic::error(format!("there is no validator {validator}"));
        return Err(error.help(format!("the newest is {}", Version::NEWEST)));
    }
    if validator < model {
        let message =
            format!("validator {validator} does not know shader model {}", model.shader_model());
        let help =
            format!("use `--validator-version {model}` or later, or an earlier shader model");
        return Err(Diagnostic::error(message).help(help));
    }
    Ok(validator)
}

/// Validator 1.9 refuses derivatives in a thread group if the module is for a validator before 1.8.
pub(super) fn fit_validator_to_derivatives(
    module: &Module<'_>,
    cx: &mut Context<'_>,
    options: &Options<'_>,
) {
    let validator = cx.settings.validator;
    let has_group = cx.entry_points.iter().any(|entry| entry.threads.is_some());
    if validator >= KNOWS_DERIVATIVES_IN_GROUPS || !has_group || !takes_derivatives(module, cx) {
        return;
    }
    if options.validator_version.or(stated_validator(module)).is_none() {
        cx.settings.validator = KNOWS_DERIVATIVES_IN_GROUPS;
        return;
    }
    let message = format!(
        "later validators refuse derivatives in a thread group in a module for validator {validator}"
    );
    let help = format!("use `--validator-version {KNOWS_DERIVATIVES_IN_GROUPS}` or later");
    cx.report.add(Diagnostic::warning(message).help(help));
}

fn takes_derivatives(module: &Module<'_>, cx: &Context<'_>) -> bool {
    module.bodies().any(|(_, body)| {
        let mut ops = body.unordered().filter_map(|(inst, _)| cx.called_op(module, body, inst));
        ops.any(|op| op.has(OpFlag::Gradient) || op.has(OpFlag::Derivative))
    })
}

fn stated_validator(module: &Module<'_>) -> Option<Version> {
    let node = *module.metadata.list("dx.valver").first()?;
    let &[major, minor] = module.metadata.items(node) else { return None };
    let number = |item| module.as_u64(module.metadata.as_value(item)?);
    Version::from_dxil(&format!("{}.{}", number(major)?, number(minor)?))
}
