//! `[op.*]` and `[reserved]`: the opcodes, and everything that an entry says about its op.

use dxtab_table::model::{
    Op, OpFlag, OpId, Param, Reserved, Role, Scalar, Timeline, Ty, Type, TypeVar,
};
use dxtab_table::{StageSet, Table};

use super::class::{self, Member};
use super::history::History;
use super::names::{self, Namespace};
use super::opcodes::Slots;
use super::scope::Scope;
use super::sets;
use super::signature::{Kind, Signature};
use crate::diagnostic::{Checked, Context};
use crate::syntax::signature::parse_signature;
use crate::syntax::{Entries, File, Located, OpEntry, Word};

/// An op of the table, with the entry that it came from.
#[derive(Clone, Copy)]
pub(crate) struct OpSource<'a> {
    pub id: OpId,
    pub name: &'a Word,
    pub entry: &'a OpEntry,
}

/// Returns the ops that have no error, in the order of the files.
pub(super) fn define<'a>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'a>,
    files: &'a [File],
    released: Option<&Table>,
) -> Vec<OpSource<'a>> {
    let mut slots = Slots::new(released);
    let mut ops = Vec::with_capacity(files.iter().map(|file| file.ops.len()).sum());
    for file in files {
        for (name, number) in file.reserved.iter() {
            if let Some(opcode) = cx.ok(slots.reserve(name, number)) {
                scope.table.reserved.to_mut().push(Reserved { name: name.to_text(), opcode });
            }
        }
        for (name, entry) in file.ops.iter() {
            let opcode = cx.ok(slots.claim(name, entry));
            let op = resolve(cx, scope, name, entry);
            if let (Some(opcode), Some(op)) = (opcode, op) {
                ops.push(Member { op: Op { opcode, ..op }, name, entry });
            } else {
                mark_broken(cx, name, entry);
            }
        }
    }
    class::check(cx, &mut ops);

    scope.table.reserved.to_mut().sort_by_key(|slot| slot.opcode);
    ops.sort_by_cached_key(|member| member.op.opcode);
    let mut sources = Vec::with_capacity(ops.len());
    scope.table.ops.to_mut().reserve(ops.len());
    for (Member { op, name, entry }, index) in ops.into_iter().zip(0..) {
        let id = OpId(index);
        for name in entry.aliases.iter().chain([name]) {
            scope.ops.insert(name, id);
        }
        scope.table.ops.to_mut().push(op);
        sources.push(OpSource { id, name, entry });
    }
    sources.sort_by_key(|source| source.name.span);
    sources
}

/// Marks every name that an invalid op would have defined.
fn mark_broken(cx: &mut Context<'_>, name: &Word, entry: &OpEntry) {
    cx.mark_broken(name);
    for alias in &entry.aliases {
        cx.mark_broken(alias);
    }
    for (intrinsic, _) in &entry.from.0 {
        cx.mark_broken(intrinsic);
    }
}

/// The op, but for its opcode, its shader flags and its requirements.
fn resolve(cx: &mut Context<'_>, scope: &Scope<'_>, name: &Word, entry: &OpEntry) -> Option<Op> {
    // Each field is checked before any `?`, so that all of their errors are reported.
    let class = cx.ok(class_name(name, entry));
    let memory = cx.ok(sets::memory(entry.memory.as_ref()));
    let flags = cx.ok(flags(&entry.flags));
    let versions = cx.ok(sets::versions(scope, entry.since.as_ref(), entry.before.as_ref()))?;

    let history = History { owner: name, versions, added: &entry.added, removed: &entry.removed };
    let stages = cx.ok(stages(cx, scope, name, entry, &history));
    let (vars, params, result) = cx.ok(signature(cx, scope, entry, &history))?;
    let max_result = cx.ok(max_result(entry, result.ty));
    Some(Op {
        name: name.to_text(),
        aliases: entry.aliases.iter().map(|alias| alias.to_text()).collect(),
        opcode: 0,
        class: class?.into(),
        class_exception: entry.class_exception.clone().map(Into::into),
        subject: entry.subject.clone().unwrap_or_else(|| "Other".into()).into(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        sig: without_roles(&one_line(&entry.sig)).into(),
        vars: vars.into(),
        params: params.into(),
        result: result.ty,
        result_unsigned: result.unsigned,
        max_result: max_result?,
        memory: memory?,
        flags: flags?.into(),
        shader_flags: 0,
        conditional_flags: Default::default(),
        clears_shader_flags: 0,
        requires: Default::default(),
        versions,
        stages: stages?,
    })
}

fn class_name(name: &Word, entry: &OpEntry) -> Checked<String> {
    let Some(class) = &entry.class else { return Ok(names::lower_first(name)) };
    names::identifier(class.span, "a class", class)?;
    Ok(class.value.clone())
}

fn stages(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &OpEntry,
    history: &History<'_>,
) -> Checked<Timeline<StageSet>> {
    let read = |list: &_| sets::stages(cx, scope, name, list);
    let first = match &entry.stages {
        Some(list) => Located { value: read(list)?, span: list.span },
        None => Located { value: StageSet::ALL, span: name.span },
    };
    history.timeline("stages", first, read, |_, stages| stages)
}

/// A signature without the comments and line breaks that a long one may have.
pub(crate) fn one_line(sig: &str) -> String {
    if !sig.contains('\n') && !sig.contains('/') {
        return sig.trim().into();
    }
    let lines = sig.lines().map(|line| line.split("//").next().unwrap_or_default());
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")")
}

/// A signature with only names and types. The roles are kept with the operands.
fn without_roles(sig: &str) -> String {
    let mut pieces = sig.split('@');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text.truncate(text.trim_end().len());
        text += piece.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    }
    text
}

fn signature(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    entry: &OpEntry,
    history: &History<'_>,
) -> Checked<(Vec<TypeVar>, Vec<Param>, Param)> {
    let vectors = entry.vectors.as_ref().filter(|vectors| vectors.value);
    let syntax = parse_signature(cx, history.owner, &entry.sig)?;
    let mut signature = Signature::new(
        cx,
        scope,
        Kind::Op,
        &entry.sig,
        history,
        &entry.overloads,
        vectors.is_some(),
    )?;
    let mut params = signature.params(&syntax.params)?;
    let result = signature.result(&syntax.result)?;
    signature.check_all_used()?;
    for param in &mut params {
        if let Type::Struct(id, None) = param.ty
            && scope.table[id].forms[0].ir_name == Ty::HANDLE
        {
            param.role.get_or_insert(Role::Resource);
        }
    }
    let vars = signature.vars;
    if let Some(vectors) = vectors
        && vars.iter().all(TypeVar::has_no_scalars)
    {
        let message = format!("`{}` has no scalar overloads to make vectors of", history.owner);
        return Err(vectors.error(message));
    }
    if let Some(index) = vars.iter().position(|var| var.ever().udt)
        && index + 1 < vars.len()
    {
        let (name, _) = &entry.overloads[index];
        return Err(name.error("only the last variable may be `udt`, as a struct's name has dots"));
    }
    set_maxima(cx, &mut params, &entry.max)?;
    Ok((vars, params, result))
}

/// Applies an entry's `max` to its operands.
pub(super) fn set_maxima(
    cx: &Context<'_>,
    params: &mut [Param],
    maxima: &Entries<Located<i64>>,
) -> Checked<()> {
    for (name, max) in maxima.iter() {
        let Some(param) = params.iter_mut().find(|param| param.name == name.value) else {
            let known = params.iter().map(|param| &*param.name);
            return Err(cx.unknown(name.span, "operand", name, known));
        };
        let Type::Scalar(ty @ Scalar::Int(_)) = param.ty else {
            return Err(name.error(format!("`{name}` is not an integer, so it has no `max`")));
        };
        match u32::try_from(max.value) {
            Ok(value) if u64::from(value) <= ty.mask() => param.max = Some(value),
            _ => return Err(max.error(format!("{max} is out of range for `{name}`"))),
        }
    }
    Ok(())
}

fn max_result(entry: &OpEntry, result: Type) -> Checked<Option<u32>> {
    let Some(max) = &entry.max_result else { return Ok(None) };
    let Type::Scalar(ty @ Scalar::Int(_)) = result else {
        return Err(max.error("only an integer result has a `max_result`"));
    };
    match u32::try_from(max.value) {
        Ok(value) if u64::from(value) <= ty.mask() => Ok(Some(value)),
        _ => Err(max.error(format!("{max} is out of range for the result"))),
    }
}

fn flags(words: &[Word]) -> Checked<Vec<OpFlag>> {
    let mut taken = Namespace::default();
    let mut flags = Vec::new();
    for word in words {
        taken.claim(word.span, word).map_err(|error| error.help("list it once"))?;
        match sets::keyword(word, "flag", OpFlag::ALL, OpFlag::name) {
            Ok(flag) => flags.push(flag),
            Err(error) if matches!(&*word.to_ascii_lowercase(), "readnone" | "readonly") => {
                let help =
                    "an op has one memory effect: `memory = \"none\"` or `memory = \"read\"`";
                return Err(error.help(help));
            }
            Err(error) => return Err(error),
        }
    }
    flags.sort_unstable();
    Ok(flags)
}
