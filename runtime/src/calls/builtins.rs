//! Recognises calls of the builtins that the HLSL header declares.
//!
//! Afterwards each such call is a call of a function that has rules, which a later pass expands as
//! it does an intrinsic, and `Out` operands are plain stores. A function that is defined, or a call
//! that is `nobuiltin`, is the user's own and stays.
//!
//! ```text
//! %sum = call i32 @__builtin_dx_add_with_carry.uint.uint.uint(i32 %a, i32 %b, ptr %carry)
//!     =>
//! %0 = call { i32, i32 } @__builtin_dx_add_with_carry(i32 %a, i32 %b)
//! %sum = extractvalue { i32, i32 } %0, 0
//! %1 = extractvalue { i32, i32 } %0, 1
//! store i32 %1, ptr %carry
//! ```

use dxtab_table::model::{BUILTIN_PREFIX, Body as RuleBody, Passing, Ty};
use dxtab_table::{Diagnostic, Stage, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prune;
use crate::ir::{Access, CallSite, Cursor, Global, Inst, Module, Op, Operands, Type, TypeData};
use crate::pass::table_types::{ir_type, table_type};
use crate::pass::{Callee, Context};
use crate::sema::{self, Call, Checker, Problem};

const INCLUDE_HEADER: &str =
    "declare builtins by including the header that `dxtab emit hlsl-header` writes";

/// What the calls of one symbol become.
struct Replacement {
    /// The function that has the rules. It is the symbol itself if its calls need no change.
    callee: Global,
    /// Whether each operand is `Out`.
    is_out: Vec<bool>,
}

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let symbols: Vec<Global> =
        module.functions().filter(|&function| may_be_builtin(module, function)).collect();
    if symbols.is_empty() {
        return;
    }

    let called_as_users_own = no_builtin_callees(module);
    let mut replacements = FxHashMap::default();
    for symbol in symbols {
        let must_stay = called_as_users_own.contains(&symbol);
        let replacement = match recognise(module, cx, symbol) {
            Ok(Some(call)) => choose_replacement(module, cx, symbol, &call, must_stay),
            Ok(None) => continue,
            Err(error) => Err(error),
        };
        replacements.insert(symbol, replacement);
    }

    module.edit_bodies(|module, body| {
        for (call, symbol) in body.calls().collect::<Vec<_>>() {
            let Some(replacement) = replacements.get(&symbol) else { continue };
            if module.call_has_attribute(body[call].op, "nobuiltin") {
                continue;
            }
            match replacement {
                Ok(replacement) if replacement.callee == symbol => {}
                Ok(replacement) => {
                    replace_call(&mut Cursor::before(module, body, call), call, replacement);
                }
                Err(error) => cx.report.at_inst(module, body, call, error.clone()),
            }
        }
    });

    let mut still_used = called_as_users_own;
    still_used.extend(prune::address_taken(module));
    for (symbol, replacement) in replacements {
        let is_replaced = replacement.is_ok_and(|replacement| replacement.callee != symbol);
        if is_replaced && !still_used.contains(&symbol) {
            module.remove_global(symbol);
        }
    }
}

fn may_be_builtin(module: &Module<'_>, function: Global) -> bool {
    module[function].is_declaration()
        && module[function].name().starts_with(BUILTIN_PREFIX)
        && !module.has_attribute(function, "nobuiltin")
}

/// The functions that some `nobuiltin` call names.
fn no_builtin_callees(module: &Module<'_>) -> FxHashSet<Global> {
    let mut callees = FxHashSet::default();
    for (_, body) in module.bodies() {
        for (call, callee) in body.calls() {
            if module.call_has_attribute(body[call].op, "nobuiltin") {
                callees.insert(callee);
            }
        }
    }
    callees
}

/// The overload that a symbol such as `__builtin_dx_f_max.half.half` names. Gives `None` if the
/// symbol is not one of the header's.
fn recognise<'a>(
    module: &Module<'_>,
    cx: &Context<'a>,
    symbol: Global,
) -> Result<Option<Call<'a>>, Diagnostic> {
    let full_name = module[symbol].name();
    let mut parts = full_name.split('.');
    let name = parts.next().unwrap_or_default();
    let Ok(types) = parts.map(str::parse).collect::<Result<Vec<sema::Type>, _>>() else {
        return Ok(None);
    };
    let (_, params) = module.types.signature(module[symbol].ty);
    if types.is_empty() && !params.is_empty() && cx.table.builtin(name).is_none() {
        return Ok(None);
    }

    // The stage, and constants that only inlining reveals, are checked when the call is expanded.
    let checker = Checker::with_table(cx.table, Target::new(cx.target.version, Stage::Library));
    let call = match checker.overload(name, &types) {
        Ok(call) => call,
        Err(error) => return Err(describe_mismatch(cx, name, full_name, error)),
    };

    if params.len() != types.len() || !declaration_fits(module, symbol, &call) {
        let declared = module.types.spelling(module[symbol].ty);
        let message =
            format!("`{full_name}` is declared as `{declared}`, which does not fit the builtin");
        let note = format!("its signature is {}", call.signature());
        return Err(Diagnostic::error(message).note(note).help(INCLUDE_HEADER));
    }
    Ok(Some(call))
}

fn describe_mismatch(
    cx: &Context<'_>,
    name: &str,
    full_name: &str,
    error: sema::Error,
) -> Diagnostic {
    match error.problem() {
        Problem::UnknownBuiltin => Diagnostic::from(error)
            .help("if a table of your own has it, lower with that table too: `--extend FILE`"),
        Problem::Arity { .. } => {
            let message = format!("`{full_name}` does not name one of the builtin's overloads");
            Diagnostic::error(message).help(INCLUDE_HEADER)
        }
        _ => {
            let diagnostic = Diagnostic::from(error);
            match cx.table.builtin(name).and_then(|builtin| builtin.derived_from) {
                Some(op) => diagnostic.note(format!("it calls the op `{}`", cx.table[op].name)),
                None => diagnostic,
            }
        }
    }
}

/// Whether a symbol is declared with the types of the overload that it names.
fn declaration_fits(module: &Module<'_>, symbol: Global, call: &Call<'_>) -> bool {
    let (result, params) = module.types.signature(module[symbol].ty);
    let expected_params = call.operands().zip(call.form.params.iter());
    for (&declared, (expected, param)) in params.iter().zip(expected_params) {
        let fits = match param.passing {
            Passing::Out => matches!(module.types[declared], TypeData::Ptr(_)),
            _ => table_type(&module.types, declared) == expected.in_ir(),
        };
        if !fits {
            return false;
        }
    }
    table_type(&module.types, result) == call.result().map_or(Ty::Void, sema::Type::in_ir)
}

/// With `must_stay`, the symbol keeps its meaning as a function of the user's.
fn choose_replacement<'a>(
    module: &mut Module<'_>,
    cx: &mut Context<'a>,
    symbol: Global,
    call: &Call<'a>,
    must_stay: bool,
) -> Result<Replacement, Diagnostic> {
    let Some(rule) = call.form.rule(&call.overload) else {
        let name = module[symbol].name();
        return Err(Diagnostic::error(format!("`{name}` cannot be lowered to DXIL")));
    };
    let is_out: Vec<bool> =
        call.form.params.iter().map(|param| param.passing == Passing::Out).collect();
    let (name, kind) = match rule.body {
        RuleBody::Native(native, _) => (format!("llvm.{}", rule.intrinsic), Callee::Native(native)),
        _ => (call.builtin.name.to_string(), Callee::Rules(std::slice::from_ref(rule))),
    };

    let needs_new_function =
        must_stay || is_out.contains(&true) || matches!(kind, Callee::Native(_));
    let callee = if needs_new_function {
        let ty = type_without_outs(module, cx, call, &is_out);
        module.declare_function(name, ty)
    } else {
        symbol
    };
    cx.callees[callee] = kind;
    Ok(Replacement { callee, is_out })
}

/// The type of a function that returns what the builtin stores through its `Out` operands.
fn type_without_outs(
    module: &mut Module<'_>,
    cx: &Context<'_>,
    call: &Call<'_>,
    is_out: &[bool],
) -> Type {
    let mut in_ir = |ty: &Ty| ir_type(&mut module.types, cx.table, ty).unwrap_or(Type::VOID);
    let mut inputs = Vec::new();
    for (operand, &is_out) in call.operands().zip(is_out) {
        if !is_out {
            inputs.push(in_ir(&operand.in_ir()));
        }
    }
    let result = in_ir(&call.form.rule_result(&call.overload));
    module.types.function(result, &inputs)
}

fn replace_call(cursor: &mut Cursor<'_, '_>, call: Inst, replacement: &Replacement) {
    let mut inputs = Operands::new();
    let mut out_pointers = Operands::new();
    let args = cursor.module.call_args(cursor.body, call);
    for (arg, &is_out) in args.into_iter().zip(&replacement.is_out) {
        if is_out {
            out_pointers.push(arg);
        } else {
            inputs.push(arg);
        }
    }

    let old = cursor.body[call];
    let (ty, _) = cursor.module.types.signature(cursor.module[replacement.callee].ty);
    let op = Op::Call { callee: replacement.callee, site: CallSite::PLAIN };
    let results = cursor.insert(op, ty, old.flags, &inputs).into();
    let is_tuple = cursor.module.types.is_aggregate(ty);
    let result_at = |cursor: &mut Cursor<'_, '_>, index| {
        if is_tuple { cursor.extract(results, index) } else { results }
    };

    // The builtin's own result comes first, then what goes to each `Out` operand.
    let returned = if old.ty == Type::VOID { None } else { Some(result_at(cursor, 0)) };
    let first_out = u32::from(returned.is_some());
    for (index, pointer) in (first_out..).zip(out_pointers) {
        let value = result_at(cursor, index);
        cursor.store(value, pointer, Access::default());
    }
    match returned {
        Some(value) => cursor.body.replace(call, value),
        None => cursor.body.remove(call),
    }
}
