//! The names that one `[builtin.*]` entry gives clang.
//!
//! There is one for each type of its template with each of its spellings. For example, the
//! spelling `__builtin_fabs` with the suffixes `""` and `"f"` gives two.

use dxtab_table::model::Builtin;

use super::{Vocabulary, error_in_string, text_without_zero};
use crate::clang::attribute::Attribute;
use crate::clang::prototype::{Dialect, Encoded};
use crate::clang::{Declaration, ParseError, derived};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::names::c_identifier;
use crate::syntax::{BuiltinEntry, Located, Word};

/// Far above any real entry, and low enough that a small table cannot fill the memory.
const MAX_NAMES: usize = 1024;

/// What one type of a template makes of a spelling and of the prototype.
struct Instance<'a> {
    before: &'a str,
    after: &'a str,
    type_code: String,
}

/// Each comes with the place that spells it. Reports the entry's errors.
pub(super) fn declarations(
    cx: &mut Context<'_>,
    vocabulary: &Vocabulary,
    builtin: &Builtin,
    name: &Word,
    entry: &BuiltinEntry,
) -> Vec<(Span, Declaration)> {
    let parse = |name: &str| Attribute::parse(name, &vocabulary.attributes).ok();
    let attributes: Vec<_> = builtin.attributes.iter().filter_map(|name| parse(name)).collect();
    let implied = derived::declaration(builtin, attributes.clone());
    let mut reader = Reader { cx, vocabulary, builtin, name, entry, oddities: Vec::new() };
    let instances = reader.instances(&implied);
    let spellings = reader.spellings();
    let mut base = implied;
    if entry.prototype.is_some() {
        // With a prototype, clang checks the types itself, and no attribute is implied.
        base.attribute_code = attributes.iter().map(Attribute::encoded).collect();
    }
    let common = reader.common(base);
    for oddity in reader.oddities {
        cx.report(oddity);
    }
    let (Some(instances), Some(spellings), Some(common)) =
        (cx.ok(instances), cx.ok(spellings), cx.ok(common))
    else {
        return Vec::new();
    };
    if instances.len() * spellings.len() > MAX_NAMES {
        cx.report(name.error(format!("`{name}` makes more than {MAX_NAMES} builtins")));
        return Vec::new();
    }
    if entry.prototype.is_none() && !derived::is_for_target(builtin) {
        return Vec::new();
    }

    let mut all = Vec::new();
    for Instance { before, after, type_code } in &instances {
        for &(span, spelling) in &spellings {
            let name = [before, spelling, after].concat();
            let own = Declaration { name, type_code: type_code.clone(), ..common.clone() };
            if is_set(&entry.builtin_alias) {
                all.push((span, alias(&own, entry)));
            }
            all.push((span, own));
        }
    }
    all
}

fn is_set(flag: &Option<Located<bool>>) -> bool {
    flag.as_ref().is_some_and(|flag| flag.value)
}

/// The `__builtin_` form of a library function, which needs no header and is in every language.
fn alias(function: &Declaration, entry: &BuiltinEntry) -> Declaration {
    let mark = if is_set(&entry.constexpr_alias) { "FE" } else { "F" };
    Declaration {
        name: format!("__builtin_{}", function.name),
        attribute_code: function.attribute_code.replacen('f', mark, 1),
        header: None,
        languages: Builtin::ALL_LANGUAGES.into(),
        ..function.clone()
    }
}

struct Reader<'r, 'c> {
    cx: &'c Context<'c>,
    vocabulary: &'r Vocabulary,
    builtin: &'r Builtin,
    name: &'r Word,
    entry: &'r BuiltinEntry,
    /// Errors that TableGen lets through. They do not stop the reading.
    oddities: Vec<Diagnostic>,
}

impl<'r> Reader<'r, '_> {
    fn instances(&mut self, implied: &Declaration) -> Checked<Vec<Instance<'r>>> {
        let Self { entry, vocabulary, name, .. } = *self;
        let plain = |type_code| Ok(vec![Instance { before: "", after: "", type_code }]);
        let Some(prototype) = &entry.prototype else {
            if self.builtin.forms.is_empty() {
                return Err(name
                    .error(format!("`{name}` needs a `prototype` or a `sig`"))
                    .help("add a line such as `prototype = \"float(float, int)\"`"));
            }
            return plain(implied.type_code.clone());
        };
        let dialect =
            Dialect { types: &vocabulary.types, opencl_long: entry.opencl_long, template: None };
        let Some(template) = &entry.template else {
            let code = self.code(prototype, dialect.prototype(prototype))?;
            self.check_against_sig(prototype, &code)?;
            return plain(code);
        };
        let (affixes, in_front) = match (&template.suffixes, &template.prefixes) {
            (Some(suffixes), None) => (suffixes, false),
            (None, Some(prefixes)) => (prefixes, true),
            _ => {
                return Err(template.types.error("a template has either `suffixes` or `prefixes`"));
            }
        };
        if template.types.is_empty() || affixes.len() != template.types.len() {
            let counts =
                format!("{} type(s) and {} affix(es)", template.types.len(), affixes.len());
            return Err(affixes
                .error(format!("the template of `{name}` has {counts}"))
                .help("list at least one type, and one affix for each; an affix may be \"\""));
        }
        let mut instances = Vec::new();
        for (ty, affix) in template.types.iter().zip(affixes.iter()).take(MAX_NAMES + 1) {
            // TableGen's templates have an empty type where the prototype has no `T`.
            let code =
                if ty.is_empty() { None } else { Some(self.code(ty, dialect.lone_type(ty))?) };
            let dialect = Dialect { template: code.as_deref(), ..dialect };
            let type_code = self.code(prototype, dialect.prototype(prototype))?;
            if in_front {
                instances.push(Instance { before: affix, after: "", type_code });
            } else {
                instances.push(Instance { before: "", after: affix, type_code });
            }
        }
        Ok(instances)
    }

    /// The type string that `text` was encoded as.
    fn code(&mut self, text: &Word, encoded: Result<Encoded, ParseError>) -> Checked<String> {
        let locate = |error| {
            error_in_string(self.cx, text, error)
                .note(format!("in the prototype of `{}`", self.name))
        };
        let Encoded { code, oddities } = encoded.map_err(locate)?;
        if self.entry.exception.is_none() {
            self.oddities.extend(oddities.into_iter().map(locate));
        }
        Ok(code)
    }

    fn check_against_sig(&self, prototype: &Word, code: &str) -> Checked<()> {
        if self.entry.exception.is_none()
            && let Some(implied) = derived::prototype(self.builtin)
            && derived::type_code(&implied) != code
        {
            return Err(prototype
                .error(format!("the prototype of `{}` does not fit its `sig`", self.name))
                .note(format!("the `sig` is `{implied}` in C"))
                .help("remove `prototype`; if the difference is meant, say why in `exception`"));
        }
        Ok(())
    }

    /// Each spelling with its place, and without the entry's prefix.
    fn spellings(&self) -> Checked<Vec<(Span, &'r str)>> {
        let Self { entry, name, .. } = *self;
        let template_types = entry.template.as_ref().map(|template| &template.types);
        if !self.builtin.forms.is_empty()
            && let Some(list) = entry.spellings.as_ref().or(template_types)
        {
            return Err(list.error(format!("`{name}` has a `sig`, so it has one name")).help(
                "write an entry for each name; `spellings` and `template` go with `prototype` alone",
            ));
        }
        let written = match &entry.spellings {
            None => std::slice::from_ref(name),
            Some(list) if list.is_empty() => {
                return Err(list
                    .error(format!("`{name}` needs at least one spelling"))
                    .help("list its names, or leave the line out to use the entry's own"));
            }
            Some(list) => list,
        };
        let mut spellings = Vec::new();
        for spelling in written {
            let mut rest = spelling.as_str();
            if let Some(prefix) = &entry.prefix {
                rest = spelling.strip_prefix(prefix.as_str()).ok_or_else(|| {
                    let message = format!("`{spelling}` does not start with its prefix");
                    spelling.error(message).also(prefix.span, "the prefix")
                })?;
            }
            spellings.push((spelling.span, rest));
        }
        Ok(spellings)
    }

    /// What all of the entry's names share.
    fn common(&self, base: Declaration) -> Checked<Declaration> {
        let entry = self.entry;
        check_flags(entry)?;
        if let Some(namespace) = &entry.namespace
            && namespace.value != "std"
        {
            return Err(namespace.error("the only namespace that clang's builtins have is `std`"));
        }
        if let Some(languages) = &entry.languages {
            check_languages(languages)?;
        }
        let features = match &entry.features {
            Some(features) => text_without_zero(features)?,
            None => String::new(),
        };
        let library = if is_set(&entry.library) { Declaration::LIBRARY } else { "" };
        let namespace = if entry.namespace.is_some() { Declaration::IN_STD } else { "" };
        Ok(Declaration {
            prefix: entry.prefix.as_ref().map(|prefix| prefix.value.clone()),
            attribute_code: [library, namespace, &base.attribute_code].concat(),
            features,
            header: entry.header.as_ref().map(header).transpose()?,
            atomic: is_set(&entry.atomic),
            undefine: entry.undef,
            ..base
        })
    }
}

/// Refuses a flag that is set without what it depends on.
fn check_flags(entry: &BuiltinEntry) -> Checked<()> {
    let require = |flag: &Option<Located<bool>>, holds: bool, message: &str| match flag {
        Some(flag) if flag.value && !holds => Err(flag.error(message)),
        _ => Ok(()),
    };
    let is_library = is_set(&entry.library);
    let has_alias = is_set(&entry.builtin_alias);
    require(&entry.library, entry.header.is_some(), "a library function needs a `header`")?;
    require(&entry.builtin_alias, is_library, "`builtin_alias` needs `library = true`")?;
    require(&entry.constexpr_alias, has_alias, "`constexpr_alias` needs `builtin_alias = true`")?;
    require(&entry.atomic, entry.prefix.is_none(), "an atomic builtin cannot have a `prefix`")
}

/// `objc/objc-auto.h` is `OBJC_OBJC_AUTO_H` in clang's `HeaderDesc`.
fn header(file: &Word) -> Checked<String> {
    let name = file.to_ascii_uppercase().replace(['.', '/', '-'], "_");
    if c_identifier(file.span, &name).is_err() {
        let error = file.error(format!("`{file}` is not the name of a header"));
        return Err(error.help("write it like \"stdio.h\""));
    }
    Ok(name)
}

/// The names of languages go into the generated C++ as they are written.
fn check_languages(languages: &Word) -> Checked<()> {
    if languages.split('|').all(|name| c_identifier(languages.span, name.trim_matches(' ')).is_ok())
    {
        return Ok(());
    }
    Err(languages
        .error(format!("`{languages}` does not name languages"))
        .help("write names from clang's `LanguageID` with `|` between them, such as \"C_LANG\""))
}
