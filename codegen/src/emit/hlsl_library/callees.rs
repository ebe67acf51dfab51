//! Declares the rules and builtins that the library calls. None of them has a definition.

use std::collections::BTreeSet;

use dxtab_table::model::{Body, Builtin, Memory, Node, Passing, Rule, SourceVar, joined};
use dxtab_table::{StageSet, Table, library_name};

use super::function::availability;
use crate::library::Library;

pub(super) fn declarations(table: &Table, library: &Library) -> Vec<String> {
    let mut intrinsics = BTreeSet::new();
    let mut builtins = BTreeSet::new();
    for code in library.functions().filter_map(|(_, function)| function.code()) {
        intrinsics.extend(&code.intrinsics);
        builtins.extend(&code.builtins);
    }

    let mut lines = Vec::new();
    for intrinsic in intrinsics {
        let Some(name) = library_name::function_for(intrinsic) else { continue };
        let attribute = match effect(table, intrinsic) {
            Memory::None => "__attribute__((__const__)) ",
            Memory::Read => "__attribute__((__pure__)) ",
            _ => "",
        };
        lines.push(format!("template <class R, class... A> {attribute}R {name}(A...);"));
    }
    for builtin in builtins.into_iter().filter_map(|name| table.builtin(name)) {
        if !builtin.in_clang {
            lines.extend(overloads(builtin, &builtin.name, ""));
        }
    }
    lines
}

/// Declares each builtin under its HLSL name, unless the library has a function of that name.
pub(super) fn named_builtins(table: &Table, library: &Library) -> Vec<String> {
    let functions = library.functions().filter(|(object, _)| object.is_none());
    let taken: BTreeSet<&str> = functions.map(|(_, function)| &*function.name).collect();
    let mut lines = Vec::new();
    for builtin in table.builtins.iter() {
        if let Some(name) = builtin.hlsl.as_deref().filter(|name| !taken.contains(name)) {
            let stages = builtin.stages.iter().map(|(_, stages)| stages);
            let stages = stages.fold(StageSet::NONE, StageSet::union);
            lines.extend(overloads(builtin, name, &availability(builtin.versions.since, stages)));
        }
    }
    lines
}

/// What a call of an intrinsic may do to memory. Clang drops and merges calls that do nothing.
fn effect(table: &Table, intrinsic: &str) -> Memory {
    let forms = table.rules_named(intrinsic).iter();
    forms.map(|rule| effect_of_form(table, rule)).max().unwrap_or(Memory::Any)
}

fn effect_of_form(table: &Table, rule: &Rule) -> Memory {
    if let Body::Native(native, _) = rule.body {
        return table.native(native).map_or(Memory::Any, |facts| facts.memory);
    }
    let Some(formula) = rule.formula() else { return Memory::Any };
    let effects = formula.nodes.iter().map(|node| match node {
        Node::Op(op, ..) if table[*op].has_effect() => Memory::Any,
        Node::Op(op, ..) => table[*op].memory,
        Node::Rule(callee, _) => effect(table, callee),
        Node::Atomic(..) | Node::CompareExchange(..) => Memory::Any,
        _ => Memory::None,
    });
    effects.max().unwrap_or(Memory::None)
}

/// A line for each overload of a builtin, with the symbol that lowering knows it by.
fn overloads(builtin: &Builtin, name: &str, availability: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut lines = Vec::new();
    for form in builtin.forms.iter() {
        for overload in form.overloads(SourceVar::ever, &form.short_shapes()) {
            let types: Vec<_> = form.patterns().map(|ty| overload.instantiate(ty)).collect();
            let (operands, result) = types.split_at(form.params.len());
            if !seen.insert(operands.to_vec()) {
                continue;
            }
            let list = form.params.iter().zip(operands).map(|(param, ty)| match param.passing {
                Passing::Out => format!("out {ty}"),
                _ => ty.to_string(),
            });
            let purity = match result {
                [_] if builtin.has("Const") => " __attribute__((__const__))",
                [_] if builtin.has("Pure") => " __attribute__((__pure__))",
                _ => "",
            };
            let result = result.first().map_or("void".to_owned(), ToString::to_string);
            let symbol = builtin.symbol(operands.iter().copied());
            let line = format!(
                "{availability}{result} {name}({}) __asm__(\"{symbol}\"){purity};",
                joined(list)
            );
            if types.iter().any(|ty| ty.element().bits() == 16) {
                lines.push(format!("#ifdef __HLSL_ENABLE_16_BIT\n{line}\n#endif"));
            } else {
                lines.push(line);
            }
        }
    }
    lines
}
