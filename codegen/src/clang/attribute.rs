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
            let start = if rest.is_empty() { 0 } else { name.len() };
            ParseError::new(start..text.len(), message)
        };
        let code = if let Some((_, code)) = own.iter().find(|(own, _)| own == name) {
            code
        } else {
            let Some(&(_, code, example)) = KNOWN.iter().find(|&&(known, ..)| known == name) else {
                return Err(unknown(name, own));
            };
            if !fits(argument.as_ref(), example) {
                return Err(wrong(match example {
                    "" => format!("`{name}` takes no argument"),
                    _ => format!("`{name}` is written as in `{name}{example}`"),
                }));
            }
            code
        };
        let Some(argument) = argument else {
            return Err(wrong("an attribute's argument is written `<3>` or `<[2, 3]>`".into()));
        };
        Ok(Self { name: name.into(), code: code.into(), argument })
    }

    /// The name of clang's attribute that has this code and such an argument.
    pub fn known_name(code: &str, argument: &Argument) -> Option<&'static str> {
        for &(name, known_code, example) in KNOWN {
            if known_code == code && fits(Some(argument), example) {
                return Some(name);
            }
        }
        None
    }

    pub fn is_known_name(name: &str) -> bool {
        KNOWN.iter().any(|&(known, ..)| known == name)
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
        let mut clashes = Vec::new();
        for (index, attribute) in all.iter().enumerate() {
            let spelling = attribute.spelling();
            let is_const_or_pure = spelling == "Const" || spelling == "Pure";
            if !seen.insert(spelling.clone()) {
                clashes.push((index, format!("`{spelling}` is listed twice")));
            } else if is_const_or_pure && seen.contains("Const") && seen.contains("Pure") {
                clashes.push((index, "`Const` implies `Pure`".into()));
            }
        }
        clashes.into_iter()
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
    let built_in = KNOWN.iter().map(|&(name, ..)| name);
    let help = match nearest(name, built_in.chain(own.iter().map(|(name, _)| name.as_str()))) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "an attribute that is new in clang is declared in `[clang.attributes]`".into(),
    };
    ParseError::new(0..name.len(), format!("unknown attribute `{name}`")).help(help)
}
