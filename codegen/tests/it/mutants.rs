//! Seeded mutations of a table, for the promise that what `check` accepts also works.

use dxtab_codegen::{Loader, Tables};
use dxtab_runtime::lower::{Options, lower};
use dxtab_table::Version;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::rule_calls::{calls_of, module_of};
use crate::support::read;

/// Names that mean something in an output language, or in the code that is generated.
const NAMES: &str = "type in fn match self Self super crate static int float out inout register \
    class template default new half uint vector bool NULL EOF Option Result Vec String Default \
    Clone Ok Err Value Builder Error Table Version Ty Type Op ALL All COUNT Count Name NAME Stage \
    name number all builder op value_ a__b X x R r DXTAB_H Invalid None Some finish call u8 Str";
const WORDS: &str = "0 1 2 7 8 9 10 16 63 64 255 256 1024 65536 4294967295 i1 i8 i16 i24 i32 i64 \
    u8 u32 f16 f32 f64 void udt object Int Float AnyInt T N true false undef any read none sext \
    trunc bitcast fpext sitofp ult uno lshr srem Imm Dyn Elem Bits MIN NAN double4 bool int64_t";
const DOCS: [&str; 6] = [
    r#"a */ b /* c"#,
    r#"\"quoted\" \\"#,
    "</script><script>{{ x }}{% y %}",
    r#"two\nlines ??/ \u202E \u0000"#,
    "```rust [link] <T> `x",
    "",
];

fn pick<'a, T>(rng: &mut TestRng, items: &'a [T]) -> &'a T {
    &items[rng.next_u32() as usize % items.len()]
}

fn word(rng: &mut TestRng, words: &'static str) -> &'static str {
    pick::<&str>(rng, &words.split(' ').collect::<Vec<_>>())
}

/// Runs of word characters and runs of others, which join to the text again.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b));
    runs.map(|run| str::from_utf8(run).unwrap()).collect()
}

fn mutate(rng: &mut TestRng, text: &str) -> String {
    let mut parts = pieces(text);
    let words =
        (0..parts.len()).filter(|&at| parts[at].starts_with(|c: char| c.is_ascii_alphanumeric()));
    let words: Vec<_> = words.collect();
    let at = *pick(rng, &words);
    let other = parts[*pick(rng, &words)];
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let line = rng.next_u32() as usize % lines.len();
    match rng.next_u32() % 8 {
        0 | 1 => parts[at] = word(rng, WORDS),
        2 => parts[at] = other,
        3..=5 => {
            let old = parts[at];
            let new = word(rng, NAMES);
            for part in &mut parts {
                if *part == old {
                    *part = new;
                }
            }
        }
        6 => {
            lines.remove(line);
            return lines.join("\n");
        }
        _ => {
            let prose = lines
                .iter_mut()
                .filter(|line| line.starts_with("doc =") || line.starts_with("subject ="));
            for line in prose {
                *line = format!("{}\"{}\"", line.split('"').next().unwrap(), pick(rng, &DOCS));
            }
            return lines.join("\n");
        }
    }
    parts.concat()
}

/// The first `count` mutants that are accepted. Every one that is refused on the way must get a
/// message with a place.
pub fn accepted(count: usize) -> Vec<(String, Tables)> {
    let seed = read("tests/tables/seed.toml");
    let seed = seed.split_once('\n').unwrap().1;
    let load = |text: &str| Loader::new().table("mutant.toml", text).load().map_err(Vec::from);
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut found = vec![(seed.to_owned(), load(seed).unwrap())];
    while found.len() < count {
        // Mutants breed, so that mutations meet.
        let parent = pick(&mut rng, &found[found.len().saturating_sub(3)..]).0.clone();
        let text = mutate(&mut rng, if found.len() % 8 == 0 { seed } else { &parent });
        match load(&text) {
            Ok(tables) if text != parent => found.push((text, tables)),
            Ok(_) => {}
            Err(mistakes) => assert!(mistakes.iter().all(|each| !each.labels.is_empty()), "{text}"),
        }
    }
    found
}

/// A call of every overload of every rule, lowered, for the first and the last version.
pub fn lowered_calls(text: &str, tables: &Tables) -> [String; 2] {
    [Version::FIRST, Version::NEWEST].map(|version| {
        let table = tables.table();
        let calls: Vec<_> =
            table.rules.iter().flat_map(|rule| calls_of(table, rule, version)).collect();
        let mut options = Options::default();
        options.table = table;
        let lowered = lower(module_of(&calls, version), &options);
        lowered.unwrap_or_else(|error| panic!("{error}\n{text}")).text().unwrap().to_owned()
    })
}
