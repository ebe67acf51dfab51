//! Finds what a query names, or suggests what may have been meant.

use dxtab_codegen::catalog::{Item, words};
use dxtab_table::matcher::OP_PREFIX;
use dxtab_table::model::{OpId, Ty, joined};
use dxtab_table::{Diagnostic, Table};

const MAX_SUGGESTIONS: usize = 5;

pub(super) struct Found<'t> {
    pub items: Vec<Item<'t>>,
    /// The type in the query's suffix, as in `llvm.ctpop.v2i64`.
    pub overload: Option<Ty>,
}

pub(super) fn find<'t>(table: &'t Table, query: &str) -> Result<Found<'t>, Diagnostic> {
    // The query may have been pasted from IR, as in `@"name"`.
    let query = query.trim().trim_start_matches('@').trim_matches('"');
    let unsigned = query.strip_prefix('-').unwrap_or(query);
    if unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(Found { items: vec![by_opcode(table, query)?], overload: None });
    }
    let has_the_name = |item: &Item<'t>| item.names(table).iter().any(|name| name == query);
    let mut items: Vec<_> = Item::all(table).filter(has_the_name).collect();
    if items.is_empty() {
        items = by_symbol(table, query);
    }
    if items.is_empty() {
        return Err(unknown_name(table, query));
    }
    let overload = query.split('.').skip(1).find_map(Ty::from_suffix);
    Ok(Found { items, overload })
}

fn by_opcode<'t>(table: &'t Table, query: &str) -> Result<Item<'t>, Diagnostic> {
    let Some(opcode) = parse_opcode(query) else {
        return Err(Diagnostic::error(format!("`{query}` is not an opcode"))
            .help("an opcode is a 32-bit number, such as 31, 0x80000001 or -2147483647"));
    };
    let slots = || Item::all(table).filter_map(|item| Some((item.opcode(table)?, item)));
    if let Some((_, item)) = slots().find(|&(other, _)| other == opcode) {
        return Ok(item);
    }
    let below = slots().filter(|&(other, _)| other < opcode).max();
    let above = slots().filter(|&(other, _)| other > opcode).min();
    let nearest = below.into_iter().chain(above);
    let nearest = joined(
        nearest.map(|(opcode, item)| format!("{} (`{}`)", words::opcode(opcode), item.name(table))),
    );
    let mut error = Diagnostic::error(format!("no op has the opcode {}", words::opcode(opcode)));
    if !nearest.is_empty() {
        error = error.help(format!("the nearest in use: {nearest}"));
    }
    Err(error)
}

/// IR prints an opcode as a signed number, so that is accepted too.
fn parse_opcode(text: &str) -> Option<u32> {
    let digits = text.replace('_', "").to_lowercase();
    if let Some(hex) = digits.strip_prefix("0x") {
        u32::from_str_radix(hex, 16).ok()
    } else if digits.starts_with('-') {
        digits.parse().ok().map(i32::cast_unsigned)
    } else {
        digits.parse().ok()
    }
}

/// Finds the name of a function in IR, which has types after the table's name.
fn by_symbol<'t>(table: &'t Table, symbol: &str) -> Vec<Item<'t>> {
    if let Some(rest) = symbol.strip_prefix(OP_PREFIX) {
        let class = before_first_dot(rest);
        let members = table.ops.iter().zip(0..).filter(|(op, _)| op.class == class);
        return members.map(|(_, index)| Item::Op(OpId(index))).collect();
    }
    let function = format!("llvm.{}", symbol.strip_prefix("llvm.").unwrap_or(symbol));
    if let Some(rule) = table.rules_for_function(&function).first() {
        return vec![Item::Intrinsic(&rule.intrinsic)];
    }
    let builtin = table.builtins.iter().position(|it| it.name == before_first_dot(symbol));
    Vec::from_iter(builtin.map(Item::Builtin))
}

fn before_first_dot(name: &str) -> &str {
    name.split_once('.').map_or(name, |(first, _)| first)
}

fn unknown_name(table: &Table, query: &str) -> Diagnostic {
    let help = match &suggestions(table, query)[..] {
        [] => "`dxtab emit html` writes a reference with a search of every name and description"
            .to_owned(),
        [only] => format!("did you mean {only}?"),
        [others @ .., last] => format!("did you mean {} or {last}?", joined(others)),
    };
    Diagnostic::error(format!("no op, intrinsic or builtin is named `{query}`")).help(help)
}

/// The names that are nearest to the query, in backticks.
fn suggestions(table: &Table, query: &str) -> Vec<String> {
    let without_types = query.split('.').take_while(|part| Ty::from_suffix(part).is_none());
    let wanted = normalize(&String::from_iter(without_types));
    let mut near = Vec::new();
    for item in Item::all(table) {
        let names = item.names(table);
        let distances = names.iter().filter_map(|name| distance(&wanted, &normalize(name)));
        if let Some(least) = distances.min() {
            near.push((least, item));
        }
    }
    near.sort_by_key(|&(distance, _)| distance);
    near.iter().take(MAX_SUGGESTIONS).map(|(_, item)| format!("`{}`", item.name(table))).collect()
}

/// Letter case and punctuation differ between DXC, LLVM and HLSL, so they do not count.
fn normalize(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Ranks a name that is a few typos away first, and then those that contain the query, the
/// shortest first. `None` for any other name.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    let max_typos = (wanted.len() / 4).clamp(1, 3);
    if wanted.len().abs_diff(name.len()) <= max_typos {
        let typos = strsim::osa_distance(wanted, name);
        if typos <= max_typos {
            return Some(typos);
        }
    }
    if wanted.len() >= 3 && name.contains(wanted) {
        return Some(max_typos + name.len() - wanted.len());
    }
    None
}
