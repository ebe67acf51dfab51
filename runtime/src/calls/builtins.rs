//! Recognises the symbols that the HLSL header declares, such as `__builtin_dx_f_max.half.half`.
//!
//! Afterwards each call of one is a call of a function that has rules, which a later pass expands
//! as it does an intrinsic, and `Out` operands are plain stores. A function that is defined, or a
//! call that is `nobuiltin`, is the user's own and stays.

use dxtab_table::model::{BUILTIN_PREFIX, Body as RuleBody, Passing, Rule, SourceParam, Ty};
use dxtab_table::{Diagnostic, Stage, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Access, CallSite, Cursor, Global, Inst, Module, Op, Operands, Type, TypeData};
use crate::pass::table_types::{ir_type, table_type};
use crate::pass::{Callee, Context};
use crate::sema::{self, Call, Checker, Problem};

/// What the calls of one symbol become.
struct Plan {
    /// The function that has the rules. It is the symbol itself, unless calls must change.
    callee: Global,
    /// Whether each operand is `Out`.
    outs: Vec<bool>,
}

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let is_symbol = |&function: &Global| {
        module[function].is_declaration() && module[function].name().starts_with(BUILTIN_PREFIX)
    };
    let symbols: Vec<_> = module.functions().filter(is_symbol).collect();
    if symbols.is_empty() {
        return;
    }
    let is_users = |module: &Module<'_>, call: Op| module.call_has_attribute(call, "nobuiltin");
    let calls =
        module.bodies().flat_map(|(_, body)| body.calls().map(|(call, to)| (body[call].op, to)));
    let also_users: FxHashSet<_> =
        calls.filter(|&(call, _)| is_users(module, call)).map(|(_, to)| to).collect();
    let mut plans = FxHashMap::default();
    for symbol in symbols {
        if !module.has_attribute(symbol, "nobuiltin") {
            let plan = plan(module, cx, symbol, also_users.contains(&symbol));
            plans.extend(plan.transpose().map(|plan| (symbol, plan)));
        }
    }
    module.edit_bodies(|module, body| {
        for (call, symbol) in body.calls().collect::<Vec<_>>() {
            match plans.get(&symbol).filter(|_| !is_users(module, body[call].op)) {
                Some(Ok(plan)) if plan.callee != symbol => {
                    redirect(&mut Cursor::before(module, body, call), call, plan);
                }
                Some(Err(error)) => cx.report.at_inst(module, body, call, error.clone()),
                _ => {}
            }
        }
    });
    for (symbol, plan) in plans {
        // With no rules to its name, a declaration is dropped once nothing calls it.
        if plan.is_ok_and(|plan| plan.callee != symbol) && !also_users.contains(&symbol) {
            cx.callees[symbol] = Callee::Rules(&[]);
        }
    }
}

/// `None` if the function is not one of the header's.
fn plan(
    module: &mut Module<'_>,
    cx: &mut Context<'_>,
    symbol: Global,
    must_stay: bool,
) -> Result<Option<Plan>, Diagnostic> {
    let Some(call) = recognise(module, cx, symbol)? else { return Ok(None) };
    let rule = call.form.rule(&call.overload).ok_or_else(|| {
        Diagnostic::error(format!("`{}` cannot be lowered to DXIL", module[symbol].name()))
    })?;
    let is_out = || call.form.params.iter().map(|param| param.passing == Passing::Out);
    let mut in_ir = |ty: &Ty| ir_type(&mut module.types, cx.table, ty).unwrap_or(Type::VOID);
    let operands: Vec<_> = call.operands().map(|ty| in_ir(&ty.in_ir())).zip(is_out()).collect();
    let result = in_ir(&call.form.rule_result(&call.overload));
    let inputs: Vec<_> = operands.iter().filter(|(_, is_out)| !is_out).map(|&(ty, _)| ty).collect();

    let (name, kind) = match rule {
        Rule { body: RuleBody::Native(native, _), intrinsic, .. } => {
            (format!("llvm.{intrinsic}"), Callee::Native(*native))
        }
        _ => (call.builtin.name.to_string(), Callee::Rules(std::slice::from_ref(rule))),
    };
    let callee = if must_stay || inputs.len() < operands.len() || matches!(kind, Callee::Native(_))
    {
        let ty = module.types.function(result, &inputs);
        module.declare_function(name, ty)
    } else {
        symbol
    };
    cx.callees[callee] = kind;
    Ok(Some(Plan { callee, outs: operands.into_iter().map(|(_, is_out)| is_out).collect() }))
}

/// The overload that a symbol names, which its declaration must fit.
fn recognise<'a>(
    module: &Module<'_>,
    cx: &Context<'a>,
    symbol: Global,
) -> Result<Option<Call<'a>>, Diagnostic> {
    const HELP: &str =
        "declare builtins by including the header that `dxtab emit hlsl-header` writes";
    let full_name = module[symbol].name();
    let mut parts = full_name.split('.');
    let name = parts.next().unwrap_or_default();
    let Ok(types) = parts.map(str::parse).collect::<Result<Vec<sema::Type>, _>>() else {
        return Ok(None);
    };
    let (result, params) = module.types.signature(module[symbol].ty);
    if types.is_empty() && !params.is_empty() && cx.table.builtin(name).is_none() {
        return Ok(None);
    }
    // The stage, and constants that only inlining reveals, are judged when the call is expanded.
    let checker = Checker::with_table(cx.table, Target::new(cx.target.version, Stage::Library));
    let call = checker.overload(name, &types).map_err(|error| match error.problem() {
        Problem::UnknownBuiltin => Diagnostic::from(error)
            .help("if a table of your own has it, lower with that table too: `--extend FILE`"),
        Problem::Arity { .. } => {
            Diagnostic::error(format!("`{full_name}` does not name one of the builtin's overloads"))
                .help(HELP)
        }
        _ => {
            let op = cx.table.builtin(name).and_then(|builtin| builtin.derived_from);
            let note = op.map(|op| format!("it calls the op `{}`", cx.table[op].name));
            note.into_iter().fold(Diagnostic::from(error), Diagnostic::note)
        }
    })?;
    let fits = |(&actual, (wanted, param)): (&Type, (sema::Type, &SourceParam))| match param.passing
    {
        Passing::Out => matches!(module.types[actual], TypeData::Ptr(_)),
        _ => table_type(&module.types, actual) == wanted.in_ir(),
    };
    let is_declared_right = params.len() == types.len()
        && params.iter().zip(call.operands().zip(call.form.params.iter())).all(fits)
        && table_type(&module.types, result) == call.result().map_or(Ty::Void, sema::Type::in_ir);
    if !is_declared_right {
        let declared = module.types.spelling(module[symbol].ty);
        let error = Diagnostic::error(format!(
            "`{full_name}` is declared as `{declared}`, which does not fit the builtin"
        ));
        return Err(error.note(format!("its signature is {}", call.signature())).help(HELP));
    }
    Ok(Some(call))
}

fn redirect(cursor: &mut Cursor<'_, '_>, call: Inst, plan: &Plan) {
    let args = cursor.module.call_args(cursor.body, call);
    let inputs: Operands =
        args.iter().zip(&plan.outs).filter(|(_, is_out)| !**is_out).map(|(&arg, _)| arg).collect();
    let (ty, _) = cursor.module.types.signature(cursor.module[plan.callee].ty);
    let (old_ty, flags) = (cursor.body[call].ty, cursor.body[call].flags);
    let op = Op::Call { callee: plan.callee, site: CallSite::PLAIN };
    let whole = cursor.insert(op, ty, flags, &inputs).into();

    // The result comes first, then what goes to each `Out` operand.
    let is_tuple = cursor.module.types.is_aggregate(ty);
    let part =
        |cursor: &mut Cursor<'_, '_>, at| if is_tuple { cursor.extract(whole, at) } else { whole };
    let result = (old_ty != Type::VOID).then(|| part(cursor, 0));
    let pointers = args.iter().zip(&plan.outs).filter(|(_, is_out)| **is_out);
    for ((&pointer, _), at) in pointers.zip(u32::from(result.is_some())..) {
        let value = part(cursor, at);
        cursor.store(value, pointer, Access::default());
    }
    match result {
        Some(result) => cursor.body.replace(call, result),
        None => cursor.body.remove(call),
    }
}
