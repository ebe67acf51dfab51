//! Why an entry point could not be written.

use dxtab_runtime::{builder, lower};

/// Why an entry point could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pipeline's options name an entry point that the module lacks.
    #[error("the module has no {0:?} entry point `{1}`")]
    EntryPointNotFound(naga::ShaderStage, String),
    /// A container holds one shader, and the options do not say which.
    #[error("the module has {0} entry points; name one in `PipelineOptions::entry_point`")]
    EntryPointNotChosen(usize),
    /// The binding map lacks a resource that the entry point uses.
    #[error("the options give no register for group {}, binding {}", .0.group, .0.binding)]
    MissingBinding(naga::ResourceBinding),
    /// The entry point needs a register for which this field of the options gives none.
    #[error("the options give no register in `{0}`")]
    MissingTarget(&'static str),
    /// The module still has overrides.
    #[error("the module has overrides; call `naga::back::pipeline_constants::process_overrides`")]
    Override,
    /// The entry point uses something that this back end does not have.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// With its calls inlined, the entry point passes a limit.
    #[error("with its calls inlined, the entry point {0}")]
    TooLarge(String),
    /// The builder refused some code, most often because it needs a later shader model.
    #[error(transparent)]
    Builder(#[from] builder::Error),
    /// Lowering refused the shader, or the output could not be written.
    #[error(transparent)]
    Lowering(#[from] lower::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(what.into()))
}
