//! The public interface: one entry point of a module becomes one container.

use std::io;

use dxtab_runtime::builder::{self, ModuleBuilder};
use dxtab_runtime::lower::{self, Emit};
use dxtab_runtime::{Diagnostic, Stage, Target, Version};
use naga::back::hlsl::{self, Options, PipelineOptions, ShaderModel};
use naga::valid::{Capabilities, ModuleInfo};

use crate::error::{Error, Result, unsupported};
use crate::interface::FragmentEntryPoint;
use crate::source::Source;
use crate::translator::{Shader, Translator};

/// What this back end can translate, to give to naga's validator.
pub fn supported_capabilities() -> Capabilities {
    let lacking = Capabilities::MESH_SHADER | Capabilities::TEXTURE_EXTERNAL;
    let additional = Capabilities::CLIP_DISTANCES
        | Capabilities::BUFFER_BINDING_ARRAY
        | Capabilities::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING
        | Capabilities::STORAGE_BUFFER_BINDING_ARRAY;
    hlsl::supported_capabilities().difference(lacking) | additional
}

/// Writes an entry point as a DXIL container.
#[derive(Debug)]
pub struct Writer<'a, W> {
    out: W,
    options: &'a Options,
    pipeline_options: &'a PipelineOptions,
    source: Option<Source<'a>>,
    emit: Emit,
}

impl<'a, W: io::Write> Writer<'a, W> {
    /// A writer to `out`. A shader model before 6.0 in the options stands for 6.0.
    pub fn new(out: W, options: &'a Options, pipeline_options: &'a PipelineOptions) -> Self {
        Self { out, options, pipeline_options, source: None, emit: Emit::Dxil }
    }

    /// Gives the text that the module was parsed from, so that messages can point into it.
    pub fn with_source(mut self, file_name: &'a str, text: &str) -> Self {
        self.source = Some(Source::new(file_name, text));
        self
    }

    /// Chooses another output than a container, such as DXIL as text.
    pub fn with_form(mut self, emit: Emit) -> Self {
        self.emit = emit;
        self
    }

    /// Writes the entry point that the pipeline's options name, or else the module's only one.
    /// Returns the warnings.
    ///
    /// A vertex shader leaves out the outputs that `fragment_entry_point` does not read.
    ///
    /// # Errors
    ///
    /// See [`Error`]. Nothing is written unless the whole shader is valid.
    pub fn write(
        &mut self,
        module: &naga::Module,
        module_info: &ModuleInfo,
        fragment_entry_point: Option<&FragmentEntryPoint<'_>>,
    ) -> Result<Vec<Diagnostic>> {
        let index = self.entry_point_index(module)?;
        let entry_point = &module.entry_points[index];
        let stage = match entry_point.stage {
            naga::ShaderStage::Vertex => Stage::Vertex,
            naga::ShaderStage::Fragment => Stage::Pixel,
            naga::ShaderStage::Compute => Stage::Compute,
            other => return unsupported(format!("the stage {other:?}")),
        };
        let shader = Shader {
            module,
            module_info,
            entry_point,
            info: module_info.get_entry_point(index),
            options: self.options,
            is_multisampled: self.pipeline_options.multisampled,
            source: self.source.as_ref(),
        };

        let mut builder =
            ModuleBuilder::new(Target::new(version(self.options.shader_model), stage));
        // The closure can return only the builder's error, so ours is kept aside.
        let mut own_error = None;
        let built = builder.shader(&entry_point.name, stage, |f| {
            let Err(error) = Translator::new(f, shader).entry_point(fragment_entry_point) else {
                return Ok(());
            };
            let message = error.to_string();
            own_error = Some(error);
            Err(builder::Error::new(message))
        });
        if let Some(error) = own_error {
            return Err(error);
        }
        built?;

        let mut options = lower::Options::default();
        options.emit = self.emit;
        let lowered = builder.lower(&options)?;
        self.out.write_all(&lowered.output).map_err(lower::Error::Io)?;
        Ok(lowered.warnings)
    }

    fn entry_point_index(&self, module: &naga::Module) -> Result<usize> {
        let entry_points = &module.entry_points;
        match &self.pipeline_options.entry_point {
            Some((stage, name)) => entry_points
                .iter()
                .position(|entry_point| entry_point.stage == *stage && entry_point.name == *name)
                .ok_or_else(|| Error::EntryPointNotFound(*stage, name.clone())),
            None if entry_points.len() == 1 => Ok(0),
            None => Err(Error::EntryPointNotChosen(entry_points.len())),
        }
    }
}

fn version(model: ShaderModel) -> Version {
    Version::from_minor((model as u8).saturating_sub(ShaderModel::V6_0 as u8))
}
