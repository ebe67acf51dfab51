//! `[native.*]`: what the runtime's lowerings in Rust take, and what they do to memory.

use dxtab_table::model::{Expected, Native, NativeFacts, NativeSignature, Scalar};

use super::names::Namespace;
use super::op::one_line;
use super::sets;
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::syntax::signature::{TypeKind, TypeSyntax, parse_signature};
use crate::syntax::{File, NativeLoweringEntry, Word};

const NAMED_TYPES: [(&str, Expected); 5] = [
    ("Integer", Expected::Integer),
    ("Pointer", Expected::Pointer),
    ("Resource", Expected::Resource),
    ("Coordinates", Expected::Coordinates),
    ("Data", Expected::Data),
];

pub(super) fn define(cx: &mut Context<'_>, files: &[File]) -> Vec<NativeFacts> {
    let mut taken = Namespace::default();
    let mut natives = Vec::new();
    for (name, entry) in files.iter().flat_map(|file| file.natives.iter()) {
        let facts = taken.claim(name.span, name).and_then(|()| resolve(cx, name, entry));
        if let Some(facts) = cx.ok(facts) {
            natives.push(facts);
        }
    }
    natives
}

fn resolve(cx: &Context<'_>, name: &Word, entry: &NativeLoweringEntry) -> Checked<NativeFacts> {
    let native = sets::keyword(name, "native lowering", Native::ALL, Native::name)?;
    let memory = sets::memory(entry.memory.as_ref())?;
    let signatures = entry.sigs.iter().map(|text| signature(cx, name, text));
    Ok(NativeFacts {
        native,
        doc: entry.doc.clone().unwrap_or_default().into(),
        signatures: signatures.collect::<Checked<_>>()?,
        memory,
    })
}

fn signature(cx: &Context<'_>, name: &Word, text: &Word) -> Checked<NativeSignature> {
    let syntax = parse_signature(cx, name, text)?;
    let params = syntax.params.iter().map(|param| expected(cx, text, &param.ty));
    Ok(NativeSignature {
        text: one_line(text).into(),
        params: params.collect::<Checked<_>>()?,
        result: expected(cx, text, &syntax.result)?,
    })
}

fn expected(cx: &Context<'_>, text: &Word, syntax: &TypeSyntax<'_>) -> Checked<Expected> {
    if syntax.is_void() {
        return Ok(Expected::Void);
    }
    if let TypeKind::Tuple(fields) = &syntax.kind
        && fields.iter().map(TypeSyntax::plain_name).eq([Some("Data"), Some("i1")])
    {
        return Ok(Expected::DataAndStatus);
    }
    let name = syntax.plain_name().unwrap_or_default();
    if let Some(scalar) = Scalar::from_name(name) {
        return Ok(Expected::Scalar(scalar));
    }
    if let Some(&(_, expected)) = NAMED_TYPES.iter().find(|(known, _)| *known == name) {
        return Ok(expected);
    }
    let span = cx.within(text, syntax.range.clone());
    let names = NAMED_TYPES.map(|(name, _)| name).join(", ");
    Err(Diagnostic::new(span, format!("a native lowering has no type `{}`", cx.text(span)))
        .help(format!("its types are the scalars, {names} and (Data, i1)")))
}
