//! naga's own test inputs, judged by Microsoft's validator.

use std::fs;
use std::process::Command;

use dxtab_runtime::lower::Emit;

use crate::support::{compile, judge, output_of, shared, wgsl_files};

#[test]
#[ignore = "needs Wine and ../shared"]
fn every_entry_point_is_valid_at_its_lowest_model() {
    let folder = tempfile::tempdir().unwrap();
    let mut containers = Vec::new();
    for file in wgsl_files(&shared("wgsl")) {
        let name = file.file_name().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&file).unwrap();
        for shader in compile::entry_points(name, &text).unwrap() {
            let (_, container) = shader.at_lowest_model(name, &text, Emit::Dxil).unwrap();
            let path = folder.path().join(format!("{name}-{}.dxil", shader.name()));
            fs::write(&path, container).unwrap();
            containers.push(path);
        }
    }
    let mut validator = Command::new(judge("dxcheck"));
    let verdict = output_of(validator.arg("validate").args(containers));
    assert!(verdict.ends_with("117 passed, 0 failed\n"), "{verdict}");
}
