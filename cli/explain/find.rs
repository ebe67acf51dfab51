//! What a query stands for, and for a near miss what may have been meant.

use dxtab_codegen::catalog::{Item, words};
use dxtab_table::matcher::OP_PREFIX;
use dxtab_table::model::{OpId, Ty, joined};
use dxtab_table::{Diagnostic, Table};

const MOST_SUGGESTIONS: usize = 5;

pub(super) struct Found<'t> {
    pub items: Vec<Item<'t>>,
    /// The type in the query's suffix, as in `llvm.ctpop.v2i64`.
    pub overload: Option<Ty>,
}

pub(super) fn find<'t>(table: &'t Table, query: &str) -> Result<Found<'t>, Diagnostic> {
    // As it may be pasted from IR.
    let query = query.trim().trim_start_matches('@').trim_matches('"');
    if query.strip_prefix('-').unwrap_or(query).starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(Found { items: vec![by_opcode(table, query)?], overload: None });
    }
    let mut items: Vec<_> = Item::all(table)
        .filter(|&item| item.names(table).iter().any(|name| name == query))
        .collect();
    if items.is_empty() {
        items = by_symbol(table, query);
    }
    if items.is_empty() {
        return Err(near_miss(table, query));
    }
    Ok(Found { items, overload: query.split('.').skip(1).find_map(Ty::from_suffix) })
}

fn by_opcode<'t>(table: &'t Table, query: &str) -> Result<Item<'t>, Diagnostic> {
    let digits = query.replace('_', "").to_lowercase();
    let opcode = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok().or_else(|| digits.parse().ok().map(i32::cast_unsigned)),
    };
    let opcode = opcode.ok_or_else(|| {
        Diagnostic::error(format!("`{query}` is not an opcode"))
            .help("an opcode is a 32-bit number, such as 31, 0x80000001 or -2147483647")
    })?;
    let slots = || Item::all(table).filter_map(|item| Some((item.opcode(table)?, item)));
    slots().find(|slot| slot.0 == opcode).map(|slot| slot.1).ok_or_else(|| {
        let below = slots().filter(|slot| slot.0 < opcode).max();
        let above = slots().filter(|slot| slot.0 > opcode).min();
        let describe = |(opcode, item): (u32, Item<'_>)| {
            format!("{} (`{}`)", words::opcode(opcode), item.name(table))
        };
        let nearest = joined(below.into_iter().chain(above).map(describe));
        let error = Diagnostic::error(format!("no op has the opcode {}", words::opcode(opcode)));
        if nearest.is_empty() {
            error
        } else {
            error.help(format!("the nearest in use: {nearest}"))
        }
    })
}

/// The name of a function in IR, which has types after the table's name.
fn by_symbol<'t>(table: &'t Table, symbol: &str) -> Vec<Item<'t>> {
    let stem = |name: &'_ str| name.split('.').next().unwrap_or_default().to_owned();
    if let Some(class) = symbol.strip_prefix(OP_PREFIX).map(stem) {
        let of_class = table.ops.iter().zip(0..).filter(|(op, _)| op.class == class);
        return of_class.map(|(_, at)| Item::Op(OpId(at))).collect();
    }
    let function = format!("llvm.{}", symbol.strip_prefix("llvm.").unwrap_or(symbol));
    let intrinsic =
        table.rules_for_function(&function).first().map(|rule| Item::Intrinsic(&rule.intrinsic));
    let name = stem(symbol);
    let builtin = || table.builtins.iter().position(|known| known.name == name).map(Item::Builtin);
    intrinsic.or_else(builtin).into_iter().collect()
}

fn near_miss(table: &Table, query: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("no op, intrinsic or builtin is named `{query}`"));
    let wanted = squashed(
        query
            .split('.')
            .take_while(|part| Ty::from_suffix(part).is_none())
            .collect::<Vec<_>>()
            .join("."),
    );
    let mut scored: Vec<_> = Item::all(table)
        .enumerate()
        .filter_map(|(order, item)| {
            let best = item
                .names(table)
                .into_iter()
                .filter_map(|name| distance(&wanted, &squashed(name)))
                .min()?;
            Some((best, order, item))
        })
        .collect();
    scored.sort_unstable();
    let nearest =
        scored.iter().take(MOST_SUGGESTIONS).map(|(_, _, item)| format!("`{}`", item.name(table)));
    match &nearest.collect::<Vec<_>>()[..] {
        [] => error.help(
            "`dxtab emit html` writes a reference with a search of every name and description",
        ),
        [only] => error.help(format!("did you mean {only}?")),
        [others @ .., last] => error.help(format!("did you mean {} or {last}?", joined(others))),
    }
}

/// Letter case and punctuation differ between DXC, LLVM and HLSL, so they do not count.
fn squashed(name: String) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Typing slips rank first, then names that hold the query, the shortest first.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    let most = (wanted.len() / 4).clamp(1, 3);
    let slips =
        (wanted.len().abs_diff(name.len()) <= most).then(|| strsim::osa_distance(wanted, name));
    let holds =
        (wanted.len() >= 3 && name.contains(wanted)).then(|| most + name.len() - wanted.len());
    slips.filter(|&slips| slips <= most).or(holds)
}
