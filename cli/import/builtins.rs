//! Writes a target's `Builtin` records as `[builtin.*]` entries.
//!
//! One record is one entry, in the order that gives each builtin the number that it has today.

use std::collections::BTreeMap;

use dxtab_codegen::clang::attribute::{Argument, Attribute};
use dxtab_codegen::clang::prototype::Dialect;
use dxtab_table::Diagnostic;
use rustc_hash::FxHashSet;

use super::document::{Document, key};
use super::records::{Read, Record, Records};

const FIELDS: &[&str] = &[
    "Spellings",
    "Prototype",
    "Attributes",
    "Namespace",
    "RequiresUndef",
    "EnableOpenCLLong",
    "RequiredNamePrefix",
    "Header",
    "Languages",
    "Features",
    "AddBuiltinPrefixedAlias",
    "OnlyBuiltinPrefixedAliasIsConstexpr",
    "Substitutions",
    "Affixes",
    "AsPrefix",
    "Documentation",
];

/// The class that decides which of a record's fields the generator reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Atomic,
    Language,
    TargetLibrary,
    Target,
    Library,
    Plain,
}

impl Kind {
    fn of(record: Record) -> Self {
        let by_rank = [
            ("AtomicBuiltin", Self::Atomic),
            ("LangBuiltin", Self::Language),
            ("TargetLibBuiltin", Self::TargetLibrary),
            ("TargetBuiltin", Self::Target),
            ("LibBuiltin", Self::Library),
        ];
        by_rank.iter().find(|(class, _)| record.is_a(class)).map_or(Self::Plain, |found| found.1)
    }
}

#[derive(Default)]
struct Template<'a> {
    types: Vec<&'a str>,
    affixes: Vec<&'a str>,
    in_front: bool,
}

/// Atomic builtins are a class of their own, which the generator lists first.
pub(super) fn records<'a>(records: &'a Records<'a>) -> Read<Vec<Record<'a>>> {
    let mut all = records.of_class("Builtin")?;
    all.retain(|record| !record.is_a("AtomicBuiltin"));
    all.splice(..0, records.of_class("AtomicBuiltin")?);
    Ok(all)
}

pub(super) fn write(
    records: &[Record],
    out: &mut Document,
    warnings: &mut Vec<Diagnostic>,
) -> Read<()> {
    super::warn_of_other_fields(records, FIELDS, warnings);
    let mut writer = Writer { out, warnings, keys: <_>::default(), attributes: <_>::default() };
    records.iter().try_for_each(|&record| writer.entry(record))?;
    if !writer.attributes.is_empty() {
        let comment = "Attributes that dxtab has no name for, with the letters that clang reads.";
        writer.out.section(&["clang", "attributes"], Some(comment));
        writer.attributes.iter().for_each(|(name, code)| writer.out.string(&key(name), code));
    }
    Ok(())
}

struct Writer<'a> {
    out: &'a mut Document,
    warnings: &'a mut Vec<Diagnostic>,
    keys: FxHashSet<String>,
    /// The table's own attributes, with their codes.
    attributes: BTreeMap<String, String>,
}

impl Writer<'_> {
    fn entry(&mut self, record: Record) -> Read<()> {
        let prefix = record.optional::<Record>("RequiredNamePrefix")?;
        let prefix: Option<&str> = prefix.map(|prefix| prefix.get("Spelling")).transpose()?;
        let start = prefix.unwrap_or_default();
        let spellings: Vec<&str> = record.get("Spellings")?;
        let template = template(record)?;
        let affix = template.as_ref().map_or(Some(&""), |template| template.affixes.first());
        let (Some(first), Some(affix)) = (spellings.first(), affix) else {
            self.warnings.push(record.warning("gives clang no name, so it is left out"));
            return Ok(());
        };

        // Records with different templates may share a spelling, but not a finished name.
        let in_front = template.as_ref().is_some_and(|template| template.in_front);
        let finished = if in_front { [start, affix, first] } else { [start, first, affix] };
        let names = [[start, first].concat(), finished.concat(), record.name.into()];
        let numbered = (self.keys.len()..).map(|number| format!("{}_{number}", record.name));
        let mut names = names.into_iter().chain(numbered);
        let name = names.find(|name| self.keys.insert(name.clone())).unwrap_or_default();
        self.out.section(&["builtin", &name], None);
        self.out.prose("doc", &documentation(record)?);
        let spellings: Vec<_> = spellings.iter().map(|rest| [start, rest].concat()).collect();
        if spellings != [name] {
            self.out.strings("spellings", spellings);
        }
        prefix.into_iter().for_each(|prefix| self.out.string("prefix", prefix));

        let prototype: &str = record.get("Prototype")?;
        self.out.string("prototype", prototype.trim());
        if let Some(Template { types, affixes, in_front }) = &template {
            self.out.strings("template.types", types);
            let key = if *in_front { "template.prefixes" } else { "template.suffixes" };
            self.out.strings(key, affixes);
        }
        self.out.flag("opencl_long", record.or_default("EnableOpenCLLong")?);
        let attributes = self.attributes(record)?;
        let spelled: Vec<_> = attributes.iter().map(Attribute::spelling).collect();
        self.out.strings_if_any("attributes", &spelled);
        self.kind(record)?;
        let oddities = oddities(prototype, &attributes);
        self.out.string_if_any("exception", &oddities.join("; "));
        Ok(())
    }

    /// The keys that depend on the record's class.
    fn kind(&mut self, record: Record) -> Read<()> {
        use Kind::{Language, Library, Target, TargetLibrary};
        let kind = Kind::of(record);
        for (field, key, default, kinds) in [
            ("Features", "features", "", &[Target][..]),
            ("Header", "header", "", &[Library, TargetLibrary]),
            ("Languages", "languages", "ALL_LANGUAGES", &[Language, Library, TargetLibrary]),
        ] {
            match record.optional::<&str>(field)?.filter(|&value| value != default) {
                Some(value) if kinds.contains(&kind) => self.out.string(key, value),
                Some(value) => {
                    self.out.comment(&format!("TableGen ignores: {key} = {value:?}"));
                    self.warnings.push(record.warning(format!(
                        "has `{field}`, which TableGen ignores in its class; it is now a comment"
                    )));
                }
                None => {}
            }
        }
        self.out.string_if_any("namespace", record.or_default("Namespace")?);
        self.out.flag("library", kind == Library);
        if kind == Library && record.or_default("AddBuiltinPrefixedAlias")? {
            self.out.flag("builtin_alias", true);
            let constexpr = record.or_default("OnlyBuiltinPrefixedAliasIsConstexpr")?;
            self.out.flag("constexpr_alias", constexpr);
        }
        self.out.flag("atomic", kind == Kind::Atomic);
        self.out.flag("undef", record.or_default("RequiresUndef")?);
        Ok(())
    }

    fn attributes(&mut self, builtin: Record) -> Read<Vec<Attribute>> {
        let mut all = Vec::new();
        // A library function that another class outranks is marked like a `__builtin_` alias.
        if builtin.is_a("LibBuiltin") && Kind::of(builtin) != Kind::Library {
            all.push(self.attribute(builtin, "F", Argument::None));
            if builtin.or_default("OnlyBuiltinPrefixedAliasIsConstexpr")? {
                all.push(self.attribute(builtin, "E", Argument::None));
            }
        }
        for record in builtin.or_default::<Vec<Record>>("Attributes")? {
            let argument = if record.is_a("IndexedAttribute") {
                Argument::Index(record.get("Index")?)
            } else if record.is_a("MultiIndexAttribute") {
                Argument::List(record.get("Indices")?)
            } else {
                Argument::None
            };
            all.push(self.attribute(record, record.get("Mangling")?, argument));
        }
        Ok(all)
    }

    /// Goes by the code, which is what clang reads. A new one is declared under the record's name.
    fn attribute(&mut self, record: Record, code: &str, argument: Argument) -> Attribute {
        let name = Attribute::known_name(code, &argument).map(String::from).unwrap_or_else(|| {
            let class = record.classes().next_back().filter(|_| record.is_anonymous());
            let wanted = class.unwrap_or(record.name).replace(|c: char| !c.is_alphanumeric(), "_");
            let numbered = (2..).map(|number| format!("{wanted}{number}"));
            let mut names = std::iter::once(wanted.clone()).chain(numbered);
            let is_free = |name: &String| {
                !Attribute::is_known_name(name)
                    && self.attributes.entry(name.clone()).or_insert_with(|| code.into()) == code
            };
            names.find(is_free).unwrap_or_default()
        });
        Attribute { name, code: code.into(), argument }
    }
}

fn template<'a>(record: Record<'a>) -> Read<Option<Template<'a>>> {
    if !record.is_a("Template") {
        return Ok(None);
    }
    let (types, affixes) = (record.get("Substitutions")?, record.get("Affixes")?);
    Ok(Some(Template { types, affixes, in_front: record.or_default("AsPrefix")? }))
}

/// Clang marks a builtin without documentation by a record that says so.
fn documentation(builtin: Record) -> Read<String> {
    let mut parts = Vec::new();
    for record in builtin.or_default::<Vec<Record>>("Documentation")? {
        if record.name != "Undocumented" {
            parts.push(record.or_default::<&str>("Content")?.trim());
        }
    }
    Ok(parts.join("\n\n"))
}

/// What `dxtab check` would refuse although TableGen accepts it.
fn oddities(prototype: &str, attributes: &[Attribute]) -> Vec<String> {
    let dialect = Dialect { template: Some(""), ..Dialect::default() };
    let slips = dialect.prototype(prototype).map(|encoded| encoded.slips).unwrap_or_default();
    let clashes = Attribute::clashes(attributes).map(|(_, why)| why);
    let mut all: Vec<_> = slips.into_iter().map(|slip| slip.message).chain(clashes).collect();
    all.dedup();
    all
}
