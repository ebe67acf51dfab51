//! `architecture`: tables that describe the ops and builtins of a target other than DXIL.

use dxtab_table::model::Text;

use super::names;
use crate::diagnostic::Context;
use crate::syntax::File;

const DXIL: &str = "dxil";

/// The architecture of the first file, unless that is DXIL. A later file may only repeat it.
pub(super) fn define(cx: &mut Context<'_>, files: &[File]) -> Option<Text> {
    let (first, later) = files.split_first()?;
    let name = first.architecture.as_ref().map_or(DXIL, |word| word.as_str());
    for word in later.iter().filter_map(|file| file.architecture.as_ref()) {
        if word.value != name {
            let message = format!("this table is for `{word}`, but the first is for `{name}`");
            cx.report(word.error(message).help("give it with `--table`, on its own"));
        }
    }
    let word = first.architecture.as_ref().filter(|word| word.value != DXIL)?;
    cx.ok(names::identifier(word.span, "an architecture", word))?;
    Some(word.to_text())
}
