//! The names that one `[builtin.*]` entry gives clang: each type of its template with each spelling.

use dxtab_table::model::Builtin;

use super::{Vocabulary, inside, text_without_zero};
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
    let mut reader = Reader { cx, vocabulary, builtin, name, entry, slips: Vec::new() };
    let (instances, spellings) = (reader.instances(&implied), reader.spellings());
    let common = reader.common(if entry.prototype.is_some() {
        Declaration {
            attribute_code: attributes.iter().map(Attribute::encoded).collect(),
            ..implied
        }
    } else {
        implied
    });
    reader.slips.into_iter().for_each(|slip| cx.report(slip));
    let (Some(instances), Some(spellings), Some(common)) =
        (cx.ok(instances), cx.ok(spellings), cx.ok(common))
    else {
        return Vec::new();
    };
    if instances.len() * spellings.len() > MAX_NAMES {
        cx.report(Diagnostic::new(
            name.span,
            format!("`{name}` makes more than {MAX_NAMES} builtins"),
        ));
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
            all.extend(is_set(&entry.builtin_alias).then(|| (span, alias(&own, entry))));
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
    /// Errors that do not stop the reading.
    slips: Vec<Diagnostic>,
}

impl<'r> Reader<'r, '_> {
    fn instances(&mut self, implied: &Declaration) -> Checked<Vec<Instance<'r>>> {
        let Self { entry, vocabulary, name, .. } = *self;
        let plain = |type_code| Ok(vec![Instance { before: "", after: "", type_code }]);
        let Some(prototype) = &entry.prototype else {
            if self.builtin.forms.is_empty() {
                return Err(Diagnostic::new(
                    name.span,
                    format!("`{name}` needs a `prototype` or a `sig`"),
                )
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
                return Err(Diagnostic::new(
                    template.types.span,
                    "a template has either `suffixes` or `prefixes`",
                ));
            }
        };
        if template.types.is_empty() || affixes.len() != template.types.len() {
            let counts =
                format!("{} type(s) and {} affix(es)", template.types.len(), affixes.len());
            return Err(Diagnostic::new(
                affixes.span,
                format!("the template of `{name}` has {counts}"),
            )
            .help("list at least one type, and one affix for each; an affix may be \"\""));
        }
        let instance = |(ty, affix): (&Word, &'r Word)| {
            // TableGen's templates have an empty type where the prototype has no `T`.
            let code =
                (!ty.is_empty()).then(|| self.code(ty, dialect.lone_type(ty))).transpose()?;
            let dialect = Dialect { template: code.as_deref(), ..dialect };
            let (before, after) =
                if in_front { (affix.as_str(), "") } else { ("", affix.as_str()) };
            Ok(Instance {
                before,
                after,
                type_code: self.code(prototype, dialect.prototype(prototype))?,
            })
        };
        template.types.iter().zip(affixes.iter()).take(MAX_NAMES + 1).map(instance).collect()
    }

    fn code(&mut self, text: &Word, encoded: Result<Encoded, ParseError>) -> Checked<String> {
        let locate = |error| {
            inside(self.cx, text, error).note(format!("in the prototype of `{}`", self.name))
        };
        let Encoded { code, slips } = encoded.map_err(locate)?;
        if self.entry.exception.is_none() {
            self.slips.extend(slips.into_iter().map(locate));
        }
        Ok(code)
    }

    fn check_against_sig(&self, prototype: &Word, code: &str) -> Checked<()> {
        match derived::prototype(self.builtin).filter(|_| self.entry.exception.is_none()) {
            Some(implied) if derived::type_code(&implied) != code => Err(Diagnostic::new(
                prototype.span,
                format!("the prototype of `{}` does not fit its `sig`", self.name),
            )
            .note(format!("the `sig` is `{implied}` in C"))
            .help("remove `prototype`; if the difference is meant, say why in `exception`")),
            _ => Ok(()),
        }
    }

    /// Without the entry's prefix.
    fn spellings(&self) -> Checked<Vec<(Span, &'r str)>> {
        let Self { entry, name, .. } = *self;
        let several = entry.spellings.as_ref().map(|all| all.span);
        let several = several.or(entry.template.as_ref().map(|template| template.types.span));
        if let Some(span) = several.filter(|_| !self.builtin.forms.is_empty()) {
            return Err(Diagnostic::new(span, format!("`{name}` has a `sig`, so it has one name"))
                .help("write an entry for each name; `spellings` and `template` go with `prototype` alone"));
        }
        if let Some(none) = entry.spellings.as_ref().filter(|all| all.is_empty()) {
            return Err(Diagnostic::new(
                none.span,
                format!("`{name}` needs at least one spelling"),
            )
            .help("list its names, or leave the line out to use the entry's own"));
        }
        let all = entry.spellings.as_deref().map_or(std::slice::from_ref(name), Vec::as_slice);
        let rest = |spelling: &'r Word| match &entry.prefix {
            None => Ok((spelling.span, spelling.as_str())),
            Some(prefix) => spelling
                .strip_prefix(prefix.as_str())
                .map(|rest| (spelling.span, rest))
                .ok_or_else(|| {
                    Diagnostic::new(
                        spelling.span,
                        format!("`{spelling}` does not start with its prefix"),
                    )
                    .also(prefix.span, "the prefix")
                }),
        };
        all.iter().map(rest).collect()
    }

    /// What all of the entry's names share.
    fn common(&self, base: Declaration) -> Checked<Declaration> {
        let entry = self.entry;
        for (flag, is_allowed, message) in [
            (&entry.library, entry.header.is_some(), "a library function needs a `header`"),
            (
                &entry.builtin_alias,
                is_set(&entry.library),
                "`builtin_alias` needs `library = true`",
            ),
            (
                &entry.constexpr_alias,
                is_set(&entry.builtin_alias),
                "`constexpr_alias` needs `builtin_alias = true`",
            ),
            (&entry.atomic, entry.prefix.is_none(), "an atomic builtin cannot have a `prefix`"),
        ] {
            if let Some(flag) = flag.as_ref().filter(|flag| flag.value && !is_allowed) {
                return Err(Diagnostic::new(flag.span, message));
            }
        }
        if let Some(other) = entry.namespace.as_ref().filter(|name| name.value != "std") {
            return Err(Diagnostic::new(
                other.span,
                "the only namespace that clang's builtins have is `std`",
            ));
        }
        entry.languages.iter().try_for_each(check_languages)?;
        let library = if is_set(&entry.library) { Declaration::LIBRARY } else { "" };
        let namespace = if entry.namespace.is_some() { Declaration::IN_STD } else { "" };
        Ok(Declaration {
            prefix: entry.prefix.as_ref().map(|prefix| prefix.value.clone()),
            attribute_code: [library, namespace, &base.attribute_code].concat(),
            features: entry
                .features
                .as_ref()
                .map(text_without_zero)
                .transpose()?
                .unwrap_or_default(),
            header: entry.header.as_ref().map(header).transpose()?,
            atomic: is_set(&entry.atomic),
            undefine: entry.undef,
            ..base
        })
    }
}

/// `objc/objc-auto.h` is `OBJC_OBJC_AUTO_H` in clang's `HeaderDesc`.
fn header(file: &Word) -> Checked<String> {
    let name = file.to_ascii_uppercase().replace(['.', '/', '-'], "_");
    c_identifier(file.span, &name).map(|()| name).map_err(|_| {
        Diagnostic::new(file.span, format!("`{file}` is not the name of a header"))
            .help("write it like \"stdio.h\"")
    })
}

/// They become C++ as they are written.
fn check_languages(languages: &Word) -> Checked<()> {
    if languages.split('|').all(|name| c_identifier(languages.span, name.trim_matches(' ')).is_ok())
    {
        return Ok(());
    }
    Err(Diagnostic::new(languages.span, format!("`{languages}` does not name languages"))
        .help("write names from clang's `LanguageID` with `|` between them, such as \"C_LANG\""))
}
