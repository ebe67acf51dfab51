//! What the tests and the benchmark share: the example's way to a container, naga's way to HLSL,
//! and the reference material.

#[path = "../../examples/wgsl/compile.rs"]
pub mod compile;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxtab_naga::{Options, ShaderModel};
use naga::back::hlsl;

use compile::Shader;

pub fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file of the reference material that lies beside the workspace.
pub fn shared(path: &str) -> PathBuf {
    let path = crate_folder().join("../../../shared").join(path);
    assert!(path.exists(), "this needs {}", path.display());
    path
}

/// One of the programs in the workspace's `tests/judges`.
pub fn judge(name: &str) -> PathBuf {
    crate_folder().join("../../tests/judges").join(name)
}

/// The WGSL files of a folder, in order. There must be some.
pub fn wgsl_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|it| it.extension() == Some("wgsl".as_ref())).collect();
    assert!(!files.is_empty(), "no WGSL in {}", folder.display());
    files.sort();
    files
}

/// Runs a program that must succeed, and returns what it prints.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed\n{stdout}\n{stderr}");
    stdout
}

/// What naga's HLSL back end writes, and the flags that wgpu gives DXC with it.
pub struct Hlsl {
    pub text: String,
    pub flags: Vec<String>,
}

impl Hlsl {
    pub fn new(shader: &Shader, options: &Options) -> Result<Self, hlsl::Error> {
        let mut text = String::new();
        let mut writer = hlsl::Writer::new(&mut text, options, &shader.pipeline_options);
        let written = writer.write(&shader.module, &shader.info, None)?;
        let name = written.entry_point_names[0].clone().unwrap();
        let (stage, _) = shader.pipeline_options.entry_point.as_ref().unwrap();
        let profile =
            format!("{}_{}", hlsl::shader_stage_to_hlsl_str(*stage), options.shader_model.to_str());
        let mut flags = vec!["-E", &name, "-T", &profile, "-HV", "2018", "-no-warnings", "-Ges"];
        if options.shader_model >= ShaderModel::V6_2 {
            flags.push("-enable-16bit-types");
        }
        Ok(Self { text, flags: flags.into_iter().map(String::from).collect() })
    }
}
