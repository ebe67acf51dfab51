//! A builtin's attributes, named as in clang's `BuiltinsBase.td`, and the letters that clang reads.
//!
//! An attribute is `Name`, `Name<3>` with an index, or `Name<[2, 3]>` with a list of them.

use rustc_hash::FxHashSet;

use super::ParseError;
use crate::diagnostic::nearest;

/// What follows an attribute's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    Index(i64),
    List(Vec<i64>),
}

/// Each attribute with its code and an example of its argument.
const KNOWN: &[(&str, &str, &str)] = &[
    ("Const", "c", ""),
    ("Pure", "U", ""),
    ("NoThrow", "n", ""),
    ("NoReturn", "r", ""),
    ("ReturnsTwice", "j", ""),
    ("Constexpr", "E", ""),
    ("Consteval", "EG", ""),
    ("ConstIgnoringErrnoAndExceptions", "e", ""),
    ("ConstIgnoringExceptions", "g", ""),
    ("CustomTypeChecking", "t", ""),
    ("IgnoreSignature", "T", ""),
    ("UnevaluatedArguments", "u", ""),
    ("FunctionWithBuiltinPrefix", "F", ""),
    ("FunctionWithoutBuiltinPrefix", "f", ""),
    ("RequireDeclaration", "h", ""),
    ("RuntimeLibraryFunction", "i", ""),
    ("RequiredVectorWidth", "V", "<128>"),
    ("PrintfFormat", "p", "<0>"),
    ("VPrintfFormat", "P", "<0>"),
    ("ScanfFormat", "s", "<0>"),
    ("VScanfFormat", "S", "<0>"),
    ("Callback", "C", "<[2, 3]>"),
    ("NonNull", "N:0:", "<[0, 1]>"),
    ("NonNullOptimizing", "N:1:", "<[0, 1]>"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub code: String,
    pub argument: Argument,
}

impl Attribute {
    /// Reads an attribute. `own` has the table's own names, with their codes.
    pub fn parse(text: &str, own: &[(String, String)]) -> Result<Self, ParseError> {
        let (name, rest) = text.split_at(text.find('<').unwrap_or(text.len()));
        let argument = Argument::parse(rest);
        let wrong = |message: String| {
            ParseError::new(if rest.is_empty() { 0 } else { name.len() }..text.len(), message)
        };
        let code = match (own.iter().find(|own| own.0 == name), KNOWN.iter().find(|k| k.0 == name))
        {
            (Some((_, code)), _) => code,
            (None, Some(&(_, code, example))) if fits(argument.as_ref(), example) => code,
            (None, Some((_, _, ""))) => return Err(wrong(format!("`{name}` takes no argument"))),
            (None, Some((_, _, example))) => {
                return Err(wrong(format!("`{name}` is written as in `{name}{example}`")));
            }
            (None, None) => return Err(unknown(name, own)),
        };
        let malformed = || wrong("an attribute's argument is written `<3>` or `<[2, 3]>`".into());
        Ok(Self { name: name.into(), code: code.into(), argument: argument.ok_or_else(malformed)? })
    }

    /// The name of clang's attribute that has this code and such an argument.
    pub fn known_name(code: &str, argument: &Argument) -> Option<&'static str> {
        KNOWN.iter().find(|known| known.1 == code && fits(Some(argument), known.2)).map(|k| k.0)
    }

    pub fn is_known_name(name: &str) -> bool {
        KNOWN.iter().any(|known| known.0 == name)
    }

    /// As a table spells it.
    pub fn spelling(&self) -> String {
        match &self.argument {
            Argument::None => self.name.clone(),
            Argument::Index(index) => format!("{}<{index}>", self.name),
            Argument::List(indices) => format!("{}<[{}]>", self.name, list(indices, ", ")),
        }
    }

    /// As clang reads it.
    pub fn encoded(&self) -> String {
        match &self.argument {
            Argument::None => self.code.clone(),
            Argument::Index(index) => format!("{}:{index}:", self.code),
            Argument::List(indices) => format!("{}<{}>", self.code, list(indices, ",")),
        }
    }

    /// The attributes that an earlier one makes needless, by index and with the reason.
    pub fn clashes(all: &[Self]) -> impl Iterator<Item = (usize, String)> {
        let mut seen = FxHashSet::default();
        all.iter().enumerate().filter_map(move |(at, attribute)| {
            let spelling = attribute.spelling();
            if !seen.insert(spelling.clone()) {
                return Some((at, format!("`{spelling}` is listed twice")));
            }
            let both = ["Const", "Pure"];
            let clash = both.contains(&&*spelling) && both.iter().all(|name| seen.contains(*name));
            clash.then(|| (at, "`Const` implies `Pure`".into()))
        })
    }
}

impl Argument {
    fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::None);
        }
        let inside = text.strip_prefix('<')?.strip_suffix('>')?.trim();
        let Some(items) = inside.strip_prefix('[') else {
            return inside.parse().ok().map(Self::Index);
        };
        let items = items.strip_suffix(']')?.trim().split_terminator(',');
        items.map(|item| item.trim().parse().ok()).collect::<Option<_>>().map(Self::List)
    }
}

/// Whether the argument is of the same kind as the example.
fn fits(argument: Option<&Argument>, example: &str) -> bool {
    argument.map(std::mem::discriminant)
        == Argument::parse(example).as_ref().map(std::mem::discriminant)
}

fn list(indices: &[i64], separator: &str) -> String {
    indices.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}

fn unknown(name: &str, own: &[(String, String)]) -> ParseError {
    let names = KNOWN.iter().map(|known| known.0).chain(own.iter().map(|own| &*own.0));
    let help = nearest(name, names).map_or_else(
        || "an attribute that is new in clang is declared in `[clang.attributes]`".into(),
        |nearest| format!("did you mean `{nearest}`?"),
    );
    ParseError::new(0..name.len(), format!("unknown attribute `{name}`")).help(help)
}
