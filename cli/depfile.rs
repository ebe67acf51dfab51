//! The `--depfile` flag, which tells a build system what the outputs were made from.

use std::path::{Path, PathBuf};

use dxtab_table::Diagnostic;

use crate::files::{self, Batch};
use crate::io::{Destination, check_not_inputs, is_standard_stream};
use crate::messages::{Failure, Outcome};

#[derive(Debug, clap::Args)]
pub struct Depfile {
    /// Also write a Make rule that says which tables the output depends on
    #[arg(short, long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

impl Depfile {
    pub fn is_wanted(&self) -> bool {
        self.depfile.is_some()
    }

    /// Stages the rule beside its outputs, so that they change together.
    pub fn stage<'a>(
        &'a self,
        batch: &mut Batch,
        outputs: &[&'a Path],
        inputs: impl Iterator<Item = &'a Path> + Clone,
    ) -> Outcome {
        let Some(path) = self.depfile.as_deref() else { return Ok(()) };
        let absolute = |path| std::path::absolute(path).ok();
        if is_standard_stream(path) || outputs.iter().any(|&out| absolute(out) == absolute(path)) {
            return Err(Failure::Usage(Diagnostic::error(
                "the dependency file needs a name of its own",
            )));
        }
        check_not_inputs([path], inputs.clone())?;
        let inputs = inputs.filter(|input| !is_standard_stream(input));
        let rule = files::depfile(outputs.iter().copied(), inputs)?;
        Ok(batch.add(path, rule)?)
    }

    /// Writes a command's one output, with its rule if one is wanted.
    pub fn write_beside<'a>(
        &'a self,
        destination: &'a Destination,
        text: &str,
        inputs: impl Iterator<Item = &'a Path> + Clone,
    ) -> Outcome {
        if self.depfile.is_none() {
            return Ok(destination.write(text)?);
        }
        let Some(output) = destination.file() else {
            let error = Diagnostic::error("a dependency file needs an output file to name");
            return Err(Failure::Usage(error.help("give `-o FILE` too")));
        };
        let mut batch = Batch::default();
        self.stage(&mut batch, &[output], inputs)?;
        batch.add(output, text)?;
        batch.commit()?;
        Ok(())
    }
}
