//! Writes a target's `Builtin` records as `[builtin.*]` entries.
//!
//! One record is one entry, in the order that gives each builtin the number that it has today.

use std::collections::BTreeMap;

use dxtab_codegen::clang::attribute::{Argument, Attribute};
use dxtab_codegen::clang::prototype::Dialect;
use dxtab_table::Diagnostic;
use rustc_hash::FxHashSet;

use super::Result;
use super::document::{Document, dotted};
use super::records::{Record, Records, warn_of_unused_fields};

/// The fields that are imported.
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
    /// A record may derive from several of the classes. The first of them counts.
    fn of(record: Record) -> Self {
        let classes = [
            ("AtomicBuiltin", Self::Atomic),
            ("LangBuiltin", Self::Language),
            ("TargetLibBuiltin", Self::TargetLibrary),
            ("TargetBuiltin", Self::Target),
            ("LibBuiltin", Self::Library),
        ];
        let found = classes.into_iter().find(|(class, _)| record.is_a(class));
        found.map_or(Self::Plain, |(_, kind)| kind)
    }
}

/// A record that stands for several builtins: one for each type, with an affix on its name.
struct Template<'a> {
    types: Vec<&'a str>,
    affixes: Vec<&'a str>,
    are_prefixes: bool,
}

impl<'a> Template<'a> {
    fn of(record: Record<'a>) -> Result<Option<Self>> {
        if !record.is_a("Template") {
            return Ok(None);
        }
        Ok(Some(Self {
            types: record.get("Substitutions")?,
            affixes: record.get("Affixes")?,
            are_prefixes: record.or_default("AsPrefix")?,
        }))
    }

    /// The name of the first builtin that the template makes of `spelling`.
    fn first_name(&self, spelling: &str) -> Option<String> {
        let affix = self.affixes.first()?;
        let parts = if self.are_prefixes { [affix, spelling] } else { [spelling, affix] };
        Some(parts.concat())
    }
}

/// Atomic builtins are a class of their own, which the generator lists first.
pub(super) fn records<'a>(records: &'a Records<'a>) -> Result<Vec<Record<'a>>> {
    let others = records.of_class("Builtin")?;
    let mut all = records.of_class("AtomicBuiltin")?;
    all.extend(others.into_iter().filter(|record| !record.is_a("AtomicBuiltin")));
    Ok(all)
}

pub(super) fn write(
    records: &[Record],
    out: &mut Document,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    warnings.extend(warn_of_unused_fields(records, FIELDS));
    let mut writer =
        Writer { out, warnings, entry_names: FxHashSet::default(), attributes: BTreeMap::new() };
    for &record in records {
        writer.write_entry(record)?;
    }
    writer.declare_attributes();
    Ok(())
}

struct Writer<'a> {
    out: &'a mut Document,
    warnings: &'a mut Vec<Diagnostic>,
    entry_names: FxHashSet<String>,
    /// The attributes that the table must declare, with their codes.
    attributes: BTreeMap<String, String>,
}

impl Writer<'_> {
    fn write_entry(&mut self, record: Record) -> Result<()> {
        let prefix = match record.optional::<Record>("RequiredNamePrefix")? {
            Some(prefix) => Some(prefix.get::<&str>("Spelling")?),
            None => None,
        };
        let prefixed = |name: &str| format!("{}{name}", prefix.unwrap_or_default());
        let spellings: Vec<&str> = record.get("Spellings")?;
        let template = Template::of(record)?;
        let first_name = spellings.first().and_then(|&spelling| match &template {
            Some(template) => template.first_name(spelling),
            None => Some(spelling.to_owned()),
        });
        let Some(first_name) = first_name else {
            self.warnings.push(record.warning("gives clang no name, so it is left out"));
            return Ok(());
        };

        // Records with different templates may share a spelling, but not a builtin's name.
        let name = self.new_entry_name([prefixed(spellings[0]), prefixed(&first_name)], record);
        self.out.section(&["builtin", &name]);
        self.out.string_if_any("doc", documentation(record)?.trim());
        let spellings: Vec<_> = spellings.into_iter().map(prefixed).collect();
        if spellings != [name] {
            self.out.strings("spellings", spellings);
        }
        if let Some(prefix) = prefix {
            self.out.string("prefix", prefix);
        }

        let prototype: &str = record.get("Prototype")?;
        self.out.string("prototype", prototype.trim());
        if let Some(Template { types, affixes, are_prefixes }) = template {
            self.out.strings("template.types", types);
            let key = if are_prefixes { "template.prefixes" } else { "template.suffixes" };
            self.out.strings(key, affixes);
        }
        self.out.flag("opencl_long", record.or_default("EnableOpenCLLong")?);
        let attributes = self.read_attributes(record)?;
        self.out.strings_if_any("attributes", attributes.iter().map(Attribute::spelling));
        self.write_keys_of_kind(record)?;
        self.out.string_if_any("exception", &exceptions(prototype, &attributes).join("; "));
        Ok(())
    }

    /// The first of `preferred` that no entry has, or else one made from the record's name.
    fn new_entry_name(&mut self, preferred: [String; 2], record: Record) -> String {
        let numbered = (self.entry_names.len()..).map(|number| format!("{}_{number}", record.name));
        let mut names = preferred.into_iter().chain([record.name.to_owned()]).chain(numbered);
        let name = names.find(|name| !self.entry_names.contains(name)).unwrap_or_default();
        self.entry_names.insert(name.clone());
        name
    }

    fn write_keys_of_kind(&mut self, record: Record) -> Result<()> {
        use Kind::{Atomic, Language, Library, Target, TargetLibrary};
        let kind = Kind::of(record);
        // Each field with its key, its default, and the kinds for which the generator reads it.
        let fields: [(_, _, _, &[Kind]); 3] = [
            ("Features", "features", "", &[Target]),
            ("Header", "header", "", &[Library, TargetLibrary]),
            ("Languages", "languages", "ALL_LANGUAGES", &[Language, Library, TargetLibrary]),
        ];
        for (field, key, default, kinds) in fields {
            let value = record.optional(field)?.unwrap_or(default);
            if value == default {
                continue;
            }
            if kinds.contains(&kind) {
                self.out.string(key, value);
            } else {
                self.out.comment(&format!("TableGen ignores: {key} = {value:?}"));
                self.warnings.push(record.warning(format!(
                    "has `{field}`, which TableGen ignores in its class; it is now a comment"
                )));
            }
        }
        self.out.string_if_any("namespace", record.or_default("Namespace")?);
        self.out.flag("library", kind == Library);
        if kind == Library && record.or_default("AddBuiltinPrefixedAlias")? {
            self.out.flag("builtin_alias", true);
            let is_constexpr = record.or_default("OnlyBuiltinPrefixedAliasIsConstexpr")?;
            self.out.flag("constexpr_alias", is_constexpr);
        }
        self.out.flag("atomic", kind == Atomic);
        self.out.flag("undef", record.or_default("RequiresUndef")?);
        Ok(())
    }

    fn read_attributes(&mut self, builtin: Record) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        // A library function whose kind is another class gets the codes of a `__builtin_` alias.
        if builtin.is_a("LibBuiltin") && Kind::of(builtin) != Kind::Library {
            attributes.push(self.attribute(builtin, "F", Argument::None));
            if builtin.or_default("OnlyBuiltinPrefixedAliasIsConstexpr")? {
                attributes.push(self.attribute(builtin, "E", Argument::None));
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
            attributes.push(self.attribute(record, record.get("Mangling")?, argument));
        }
        Ok(attributes)
    }

    /// An attribute is known by its code, which is what clang reads, and not by its record's name.
    fn attribute(&mut self, record: Record, code: &str, argument: Argument) -> Attribute {
        let name = match Attribute::known_name(code, &argument) {
            Some(name) => name.to_owned(),
            None => self.name_attribute(record, code),
        };
        Attribute { name, code: code.into(), argument }
    }

    /// Names a new attribute after its record, or after its class if the record is anonymous.
    fn name_attribute(&mut self, record: Record, code: &str) -> String {
        let class = if record.is_anonymous() { record.classes().next_back() } else { None };
        let stem = class.unwrap_or(record.name).replace(|c: char| !c.is_alphanumeric(), "_");
        let is_taken = |name: &str| {
            Attribute::is_known_name(name) || self.attributes.get(name).is_some_and(|it| it != code)
        };
        let mut name = stem.clone();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            name = format!("{stem}{number}");
        }
        self.attributes.insert(name.clone(), code.into());
        name
    }

    fn declare_attributes(&mut self) {
        if self.attributes.is_empty() {
            return;
        }
        let comment = "Attributes that dxtab has no name for, with the letters that clang reads.";
        self.out.commented_section(&["clang", "attributes"], comment);
        for (name, code) in &self.attributes {
            self.out.string(&dotted(&[name]), code);
        }
    }
}

fn documentation(builtin: Record) -> Result<String> {
    let mut paragraphs = Vec::new();
    for record in builtin.or_default::<Vec<Record>>("Documentation")? {
        // Clang gives this record to a builtin that has no documentation.
        if record.name != "Undocumented" {
            paragraphs.push(record.or_default::<&str>("Content")?.trim());
        }
    }
    Ok(paragraphs.join("\n\n"))
}

/// What `dxtab check` would refuse although TableGen accepts it.
fn exceptions(prototype: &str, attributes: &[Attribute]) -> Vec<String> {
    let mut messages = Vec::new();
    let dialect = Dialect { template: Some(""), ..Dialect::default() };
    if let Ok(encoded) = dialect.prototype(prototype) {
        messages.extend(encoded.oddities.into_iter().map(|error| error.message));
    }
    messages.extend(Attribute::clashes(attributes).map(|(_, message)| message));
    messages.dedup();
    messages
}
