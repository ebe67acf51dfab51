//! What an application does around the back end: it parses and validates a module, gives its
//! overrides their values, and chooses registers and a shader model.

use std::error::Error;

use dxtab_naga::{BindTarget, Options, PipelineOptions, ShaderModel, Writer};
use dxtab_runtime::lower::Emit;
use naga::back::PipelineConstants;
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

const MODELS: [ShaderModel; 9] = [
    ShaderModel::V6_0,
    ShaderModel::V6_1,
    ShaderModel::V6_2,
    ShaderModel::V6_3,
    ShaderModel::V6_4,
    ShaderModel::V6_5,
    ShaderModel::V6_6,
    ShaderModel::V6_7,
    ShaderModel::V6_8,
];
/// An array of bindings takes many registers, so each gets a space of its own, from this one on.
const FIRST_SPACE_OF_ARRAYS: u8 = 128;
/// The value for an override that has no default.
const OVERRIDE_VALUE: f64 = 1.0;

/// One entry point, in a module that has no overrides left.
pub struct Shader {
    pub module: naga::Module,
    pub info: ModuleInfo,
    pub pipeline_options: PipelineOptions,
}

pub fn entry_points(file_name: &str, text: &str) -> Result<Vec<Shader>, Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(text)
        .map_err(|error| error.emit_to_string_with_path(text, file_name))?;
    // With all capabilities, the back end itself gets to say what it lacks.
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| error.emit_to_string_with_path(text, file_name))?;

    let mut constants = PipelineConstants::default();
    for (_, constant) in module.overrides.iter().filter(|(_, constant)| constant.init.is_none()) {
        let key = constant.id.map(|id| id.to_string()).or(constant.name.clone());
        if let Some(key) = key {
            constants.insert(key, OVERRIDE_VALUE);
        }
    }
    let mut shaders = Vec::new();
    for entry_point in &module.entry_points {
        let chosen = Some((entry_point.stage, entry_point.name.as_str()));
        let (module, info) = process_overrides(&module, &info, chosen, &constants)?;
        let entry_point = Some((entry_point.stage, entry_point.name.clone()));
        let pipeline_options = PipelineOptions { entry_point, ..PipelineOptions::default() };
        shaders.push(Shader {
            module: module.into_owned(),
            info: info.into_owned(),
            pipeline_options,
        });
    }
    Ok(shaders)
}

impl Shader {
    pub fn name(&self) -> &str {
        self.pipeline_options.entry_point.as_ref().map_or("", |(_, name)| name)
    }

    /// Group G and binding B become register B in space G, as naga has it without a binding map.
    pub fn options(&self, shader_model: ShaderModel) -> Options {
        let mut options = Options { shader_model, ..Options::default() };
        let mut arrays = Vec::new();
        for (_, global) in self.module.global_variables.iter() {
            // Samplers have no registers of their own.
            if let naga::TypeInner::BindingArray { base, .. } = self.module.types[global.ty].inner
                && !matches!(self.module.types[base].inner, naga::TypeInner::Sampler { .. })
                && let Some(binding) = global.binding
            {
                arrays.push(binding);
            }
        }
        for (space, binding) in (FIRST_SPACE_OF_ARRAYS..u8::MAX).zip(arrays) {
            options.binding_map.insert(binding, BindTarget { space, ..BindTarget::default() });
        }
        options
    }

    /// The first shader model for which the shader compiles, and the output for that.
    pub fn at_lowest_model(
        &self,
        file_name: &str,
        text: &str,
        emit: Emit,
    ) -> Result<(ShaderModel, Vec<u8>), Box<dyn Error>> {
        let mut last_error = String::new();
        for model in MODELS {
            let mut output = Vec::new();
            let written = Writer::new(&mut output, &self.options(model), &self.pipeline_options)
                .with_source(file_name, text)
                .with_form(emit)
                .write(&self.module, &self.info, None);
            match written {
                Ok(_) => return Ok((model, output)),
                Err(error) => last_error = format!("in `{}`: {error}", self.name()),
            }
        }
        Err(last_error.into())
    }
}
