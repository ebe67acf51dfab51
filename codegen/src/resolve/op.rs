//! `[op.*]` and `[reserved]`: the opcodes, and everything that an entry says about its op.

use dxtab_table::model::{Memory, Op, OpFlag, OpId, Param, Reserved, Role, Scalar, Type, TypeVar};
use dxtab_table::{StageSet, Table};
use rustc_hash::FxHashMap;

use super::class;
use super::names::{self, Namespace};
use super::scope::Scope;
use super::sets::{self, History};
use super::signature::{Kind, Signature};
use crate::catalog::words;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::signature::parse_signature;
use crate::syntax::{Entries, File, Located, OpEntry, Word};

const OTHER_TARGET: &str =
    "if this table is not for DXIL, say so with `architecture = \"NAME\"` at its top";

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
    let released =
        released.into_iter().flat_map(|table| table.ops.iter()).filter(|op| !op.is_experimental());
    let released = released.flat_map(|op| op.names().map(|name| (name, op.opcode))).collect();
    let mut slots = Slots { released, ..Slots::default() };
    let mut ops = Vec::with_capacity(files.iter().map(|file| file.ops.len()).sum());
    for file in files {
        for (name, number) in file.reserved.iter() {
            let opcode =
                slots.claim_names(name, &[]).and_then(|()| slots.claim_opcode(name, number, true));
            let slot =
                cx.ok(opcode).map(|opcode| Reserved { name: name.value.clone().into(), opcode });
            scope.table.reserved.to_mut().extend(slot);
        }
        for (name, entry) in file.ops.iter() {
            if entry.opcode_exception.is_some() {
                slots.released.remove(name.as_str());
            }
            let named = cx.ok(slots.claim_names(name, &entry.aliases));
            let opcode = named.and_then(|()| cx.ok(slots.claim_opcode(name, &entry.opcode, false)));
            match resolve(cx, scope, name, entry).zip(opcode) {
                Some((op, opcode)) => ops.push((Op { opcode, ..op }, name, entry)),
                None => {
                    let intrinsics = entry.from.0.iter().map(|(intrinsic, _)| intrinsic);
                    intrinsics
                        .chain(&entry.aliases)
                        .chain([name])
                        .for_each(|name| cx.mark_broken(name));
                }
            }
        }
    }
    class::check(cx, &mut ops);

    scope.table.reserved.to_mut().sort_by_key(|slot| slot.opcode);
    ops.sort_by_cached_key(|(op, ..)| op.opcode);
    let mut sources = Vec::with_capacity(ops.len());
    scope.table.ops.to_mut().reserve(ops.len());
    for ((op, name, entry), index) in ops.into_iter().zip(0..) {
        let id = OpId(index);
        scope.ops.extend(entry.aliases.iter().chain([name]).map(|name| (name.as_str(), id)));
        scope.table.ops.to_mut().push(op);
        sources.push(OpSource { id, name, entry });
    }
    sources.sort_by_key(|source| source.name.span);
    sources
}

/// The names and opcodes that are taken.
#[derive(Default)]
struct Slots<'a> {
    names: Namespace,
    in_snake_case: Namespace,
    /// The holder, where it says so, and whether it is a reserved slot.
    opcodes: FxHashMap<u32, (&'a str, Span, bool)>,
    released: FxHashMap<&'a str, u32>,
}

impl<'a> Slots<'a> {
    fn claim_names(&mut self, name: &Word, aliases: &[Word]) -> Checked<()> {
        for name in std::iter::once(name).chain(aliases) {
            names::capitalised(name.span, "an op", name)?;
            self.names.claim(name.span, name)?;
        }
        self.in_snake_case.claim_snake_case(name.span, name)
    }

    fn claim_opcode(
        &mut self,
        name: &'a Word,
        number: &Located<i64>,
        reserved: bool,
    ) -> Checked<u32> {
        let opcode = u32::try_from(number.value).ok().filter(|&opcode| opcode != u32::MAX).ok_or_else(|| {
            Diagnostic::new(number.span, format!("the opcode of `{name}` is out of range"))
                .help("opcodes are unsigned, from 0 to 0xFFFF_FFFE; experimental ones start at 0x8000_0000")
        })?;
        let shown = || words::opcode(opcode);
        let holder = self.opcodes.get(&opcode).copied();
        if let Some(&released) =
            self.released.get(name.as_str()).filter(|&&released| released != opcode)
        {
            let (released, shown) = (words::opcode(released), shown());
            let error = Diagnostic::new(
                number.span,
                format!("`{name}` is released as opcode {released}, and cannot move to {shown}"),
            );
            let owner = self
                .released
                .iter()
                .filter(|&(_, &taken)| taken == opcode)
                .map(|(name, _)| name)
                .min();
            return Err(match (holder, owner) {
                (Some((other, first, _)), _) => {
                    error.also(first, format!("opcode {shown} is already taken by `{other}`"))
                }
                (None, Some(other)) => error
                    .note(format!("in DXIL, opcode {shown} is taken by `{other}`"))
                    .note(OTHER_TARGET),
                (None, None) => error.note(OTHER_TARGET),
            }
            .help(format!("write `opcode = {released}`, or give a new op a new name")));
        }
        if let Some((other, first, is_reserved)) = holder {
            let how = if is_reserved { "reserved as" } else { "already taken by" };
            return Err(Diagnostic::new(
                number.span,
                format!("`{name}` cannot have opcode {}: it is {how} `{other}`", shown()),
            )
            .also(first, format!("`{other}` has it here"))
            .help("choose a free opcode; those from 0x8000_0100 up suit an op of your own"));
        }
        self.opcodes.insert(opcode, (name, number.span, reserved));
        Ok(opcode)
    }
}

/// The op, but for its opcode, its shader flags and its requirements.
fn resolve(cx: &mut Context<'_>, scope: &Scope<'_>, name: &Word, entry: &OpEntry) -> Option<Op> {
    let class = match &entry.class {
        Some(class) => {
            cx.ok(names::identifier(class.span, "a class", class).map(|()| class.value.clone()))
        }
        None => Some(names::lower_first(name)),
    };
    let memory = entry
        .memory
        .as_ref()
        .map(|word| sets::keyword(word, "memory effect", Memory::ALL, Memory::name));
    let memory = cx.ok(memory.unwrap_or(Ok(Memory::Any)));
    let flags = cx.ok(flags(&entry.flags));
    let versions = cx.ok(sets::versions(scope, entry.since.as_ref(), entry.before.as_ref()))?;

    let history = History { owner: name, versions, added: &entry.added, removed: &entry.removed };
    let read = |list: &_| sets::stages(cx, scope, name, list);
    let stages = entry
        .stages
        .as_ref()
        .map_or(Ok((name.span, StageSet::ALL)), |list| Ok((list.span, read(list)?)));
    let stages = stages.and_then(|first| history.timeline("stages", first, read, |_, set| set));
    let signature = signature(cx, scope, entry, &history);
    let (stages, signature) = (cx.ok(stages), cx.ok(signature));
    let (vars, params, result) = signature?;
    let max_result = cx.ok(max_result(entry, result.ty));
    Some(Op {
        name: name.value.clone().into(),
        aliases: entry.aliases.iter().map(|alias| alias.value.clone().into()).collect(),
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

/// A signature without the comments and line breaks that a long one may have.
pub(crate) fn one_line(sig: &str) -> String {
    if !sig.contains('\n') && !sig.contains('/') {
        return sig.trim().into();
    }
    let lines = sig.lines().map(|line| line.split("//").next().unwrap_or_default());
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")")
}

/// The roles are facts of the operands. Readers of the text expect only names and types.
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
    let (mut params, result) =
        (signature.params(&syntax.params)?, signature.result(&syntax.result)?);
    signature.check_all_used()?;
    for param in &mut params {
        if let Type::Struct(id, None) = param.ty
            && scope.table[id].forms[0].ir_name == Op::HANDLE_TYPE
        {
            param.role.get_or_insert(Role::Resource);
        }
    }
    let vars = signature.vars;
    if let Some(vectors) = vectors.filter(|_| vars.iter().all(|var| var.ever().scalars.is_empty()))
    {
        return Err(Diagnostic::new(
            vectors.span,
            format!("`{}` has no scalar overloads to make vectors of", history.owner),
        ));
    }
    if let Some(early) = vars.iter().position(|var| var.ever().udt).filter(|at| at + 1 < vars.len())
    {
        let (name, _) = &entry.overloads[early];
        return Err(Diagnostic::new(
            name.span,
            "only the last variable may be `udt`, as a struct's name has dots",
        ));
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
        let Some(at) = params.iter().position(|param| param.name == name.value) else {
            return Err(cx.unknown(
                name.span,
                "operand",
                name,
                params.iter().map(|param| &*param.name),
            ));
        };
        let Type::Scalar(ty @ Scalar::Int(_)) = params[at].ty else {
            return Err(Diagnostic::new(
                name.span,
                format!("`{name}` is not an integer, so it has no `max`"),
            ));
        };
        let fits = u32::try_from(max.value).ok().filter(|&max| u64::from(max) <= ty.mask());
        params[at].max = Some(fits.ok_or_else(|| {
            Diagnostic::new(max.span, format!("{max} is out of range for `{name}`"))
        })?);
    }
    Ok(())
}

fn max_result(entry: &OpEntry, result: Type) -> Checked<Option<u32>> {
    let Some(max) = &entry.max_result else { return Ok(None) };
    let Type::Scalar(ty @ Scalar::Int(_)) = result else {
        return Err(Diagnostic::new(max.span, "only an integer result has a `max_result`"));
    };
    match u32::try_from(max.value) {
        Ok(value) if u64::from(value) <= ty.mask() => Ok(Some(value)),
        _ => Err(Diagnostic::new(max.span, format!("{max} is out of range for the result"))),
    }
}

fn flags(words: &[Word]) -> Checked<Vec<OpFlag>> {
    let mut taken = Namespace::default();
    let each = words.iter().map(|word| {
        taken.claim(word.span, word).map_err(|error| error.help("list it once"))?;
        sets::keyword(word, "flag", OpFlag::ALL, OpFlag::name).map_err(|error| {
            match word.to_ascii_lowercase().as_str() {
                "readnone" | "readonly" => error.help(
                    "an op has one memory effect: `memory = \"none\"` or `memory = \"read\"`",
                ),
                _ => error,
            }
        })
    });
    let mut flags = each.collect::<Checked<Vec<_>>>()?;
    flags.sort_unstable();
    Ok(flags)
}
