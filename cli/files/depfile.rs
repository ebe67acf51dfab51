//! Dependency files in the syntax that Make, Ninja and CMake share.

use std::path::{Path, PathBuf};

use dxtab_table::Diagnostic;

/// The rule that `outputs` are made from `inputs`.
pub fn depfile<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<Vec<u8>, Diagnostic> {
    let outputs: Vec<_> = outputs.into_iter().map(escaped).collect::<Result<_, _>>()?;
    let mut rule = outputs.join(&b' ');
    rule.push(b':');
    // Make reads `output: a=b` as an assignment, unless another name comes first. The program
    // itself can be that name, since the output does depend on it.
    let has_equals = |path: &Path| path.as_os_str().as_encoded_bytes().contains(&b'=');
    let mut inputs: Vec<PathBuf> = inputs.into_iter().map(PathBuf::from).collect();
    if inputs.first().is_some_and(|first| has_equals(first))
        && let Ok(program) = std::env::current_exe()
    {
        inputs.insert(0, program);
    }
    for input in &inputs {
        rule.push(b' ');
        rule.extend(escaped(input)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escaped(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.as_os_str().as_encoded_bytes();
    let mut text = Vec::new();
    for (index, &byte) in name.iter().enumerate() {
        match byte {
            b' ' => {
                // Backslashes are literal, except in a run before a space.
                let run = name[..index].iter().rev().take_while(|&&byte| byte == b'\\').count();
                text.extend(std::iter::repeat_n(b'\\', run + 1));
            }
            b'#' => text.push(b'\\'),
            // The colon of a Windows drive stands as it is.
            b':' if !matches!(name.get(index + 1), Some(b'\\' | b'/')) => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ if byte.is_ascii_control() => {
                let message = format!("a dependency file cannot name {path:?}");
                return Err(Diagnostic::error(message).help("rename it without control characters"));
            }
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(output: &str, input: &str) -> Result<String, Diagnostic> {
        depfile([Path::new(output)], [Path::new(input)])
            .map(|rule| String::from_utf8(rule).unwrap())
    }

    #[test]
    fn names_stay_whole() {
        assert_eq!(rule("a b#c", "$d:e").unwrap(), "a\\ b\\#c: $$d\\:e\n");
        assert_eq!(rule(r"C:\x\ y", "D:/z").unwrap(), "C:\\x\\\\\\ y: D:/z\n");
    }

    #[test]
    fn a_line_break_is_refused() {
        assert!(rule("a", "b\nc: d").is_err());
    }
}
