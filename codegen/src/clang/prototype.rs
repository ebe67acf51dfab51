//! C prototypes as clang's builtin tables spell them, and the type strings that clang reads.
//!
//! `float(_ExtVector<2, _Float16>, int const*)` becomes `fE2xiC*`: the result, then each
//! parameter. The letters are those of clang's `Builtins.def`.

use std::ops::Range;

use super::ParseError;
use crate::diagnostic::nearest;

const TYPES: &[(&str, &str)] = &[
    ("void", "v"),
    ("bool", "b"),
    ("char", "c"),
    ("short", "s"),
    ("int", "i"),
    ("float", "f"),
    ("double", "d"),
    ("_Float16", "x"),
    ("__fp16", "h"),
    ("__bf16", "y"),
    ("__float128", "LLd"),
    ("int8_t", "Bi"),
    ("int16_t", "Ti"),
    ("int32_t", "Zi"),
    ("int64_t", "Wi"),
    ("__int128_t", "LLLi"),
    ("uint8_t", "UBi"),
    ("uint16_t", "UTi"),
    ("uint32_t", "UZi"),
    ("uint64_t", "UWi"),
    ("__uint128_t", "ULLLi"),
    ("msint32_t", "Ni"),
    ("msuint32_t", "UNi"),
    ("size_t", "z"),
    ("ptrdiff_t", "Y"),
    ("wchar_t", "w"),
    ("pid_t", "p"),
    ("FILE", "P"),
    ("jmp_buf", "J"),
    ("sigjmp_buf", "SJ"),
    ("ucontext_t", "K"),
    ("__builtin_va_list", "a"),
    ("__builtin_va_list_ref", "A"),
    ("constant_CFString", "F"),
    ("id", "G"),
    ("SEL", "H"),
    ("objc_super", "M"),
    ("__hlsl_resource_t", "Qr"),
    ("__amdgpu_buffer_rsrc_t", "Qb"),
    ("__amdgpu_feature_predicate_t", "Qc"),
    ("__amdgpu_texture_t", "Qt"),
];
const PREFIXES: &[(&str, &str)] =
    &[("long", "L"), ("signed", "S"), ("unsigned", "U"), ("_Complex", "X"), ("_Constant", "I")];
const QUALIFIERS: &[(&str, &str)] = &[("const", "C"), ("volatile", "D"), ("restrict", "R")];
const VECTORS: &[(&str, &str)] = &[("_ExtVector", "E"), ("_Vector", "V")];

/// Scalars of shader languages, which people write here by habit.
const SHADER_TYPES: &[(&str, &str)] =
    &[("half", "_Float16"), ("float16_t", "_Float16"), ("uint", "unsigned int")];

/// Clang keeps a vector's length in 29 bits.
const MAX_LANES: u32 = (1 << 29) - 1;

fn code_of(words: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    let &(_, code) = words.iter().find(|&&(known, _)| known == word)?;
    Some(code)
}

/// What the words of a prototype mean for one builtin.
#[derive(Clone, Copy, Default)]
pub struct Dialect<'a> {
    /// The table's own type names, with their codes.
    pub types: &'a [(String, String)],
    /// `long long` is OpenCL's `long`.
    pub opencl_long: bool,
    /// The code of the type that `T` stands for.
    pub template: Option<&'a str>,
}

/// A type string, and the errors that clang's own generator lets through.
#[derive(Debug, Default)]
pub struct Encoded {
    pub code: String,
    pub oddities: Vec<ParseError>,
}

impl Dialect<'_> {
    pub fn prototype(self, text: &str) -> Result<Encoded, ParseError> {
        let mut parser = Parser::new(self, text);
        if parser.token.is_empty() {
            let help = "write the result and the parameters, as in `float(float, int)`";
            parser.oddity(ParseError::new(0..text.len(), "the prototype is empty").help(help));
        } else {
            parser.function()?;
        }
        parser.finish()
    }

    /// One type, as a template lists them.
    pub fn lone_type(self, text: &str) -> Result<Encoded, ParseError> {
        let mut parser = Parser::new(self, text);
        parser.ty(false)?;
        parser.finish()
    }
}

struct Parser<'a> {
    dialect: Dialect<'a>,
    text: &'a str,
    /// Empty at the end of the text.
    token: &'a str,
    start: usize,
    previous_end: usize,
    out: Encoded,
}

impl<'a> Parser<'a> {
    fn new(dialect: Dialect<'a>, text: &'a str) -> Self {
        let out = Encoded::default();
        let mut parser = Self { dialect, text, token: "", start: 0, previous_end: 0, out };
        parser.advance();
        parser
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.token.len()
    }

    fn advance(&mut self) {
        self.previous_end = self.span().end;
        let rest = self.text[self.previous_end..].trim_start();
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let length = match word.unwrap_or(rest.len()) {
            0 if rest.starts_with("...") => 3,
            0 => rest.chars().next().map_or(0, char::len_utf8),
            length => length,
        };
        self.start = self.text.len() - rest.len();
        self.token = &rest[..length];
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    /// Encodes the token if it is one of `words`.
    fn eat_word(&mut self, words: &[(&str, &'static str)]) -> bool {
        let Some(code) = code_of(words, self.token) else { return false };
        self.out.code += code;
        self.advance();
        true
    }

    fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.span(), message)
    }

    fn oddity(&mut self, error: ParseError) {
        self.out.oddities.push(error);
    }

    fn finish(self) -> Result<Encoded, ParseError> {
        if self.token.is_empty() {
            return Ok(self.out);
        }
        Err(self.error(format!("unexpected `{}` after the end of the type", self.token)))
    }

    fn function(&mut self) -> Result<(), ParseError> {
        self.ty(false)?;
        if !self.eat("(") {
            let help = "write `()` after it if there are no parameters";
            return Err(self.error("a parameter list must follow the result type").help(help));
        }
        let params = self.parameters()?;
        let count = params.len();
        for (index, span) in params.into_iter().enumerate() {
            match &self.text[span.clone()] {
                "void" if count > 1 => {
                    self.oddity(ParseError::new(span, "`void` is a parameter only when alone"))
                }
                "..." if index + 1 < count => {
                    self.oddity(ParseError::new(span, "`...` must come last"))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads through the closing parenthesis, and gives the place of each parameter.
    fn parameters(&mut self) -> Result<Vec<Range<usize>>, ParseError> {
        let mut params = Vec::new();
        // The comma that the next parameter follows.
        let mut comma = None;
        loop {
            match self.token {
                "" => {
                    let error = self.error("the parameter list is not closed");
                    return Err(error.help("end the prototype with `)`"));
                }
                ")" => break,
                "," => {
                    if params.is_empty() || comma.is_some() {
                        self.oddity(self.error("a parameter is missing before this comma"));
                    }
                    comma = Some(self.span());
                    self.advance();
                }
                _ => {
                    let start = self.start;
                    if comma.take().is_none() && !params.is_empty() {
                        self.missing_comma()?;
                    }
                    if !self.eat_word(&[("...", ".")]) {
                        self.ty(false)?;
                    }
                    params.push(start..self.previous_end);
                }
            }
        }
        if let Some(comma) = comma {
            self.oddity(ParseError::new(comma, "a parameter is missing after this comma"));
        }
        self.advance();
        Ok(params)
    }

    fn missing_comma(&mut self) -> Result<(), ParseError> {
        let error = self.error(format!("expected `,` or `)` before `{}`", self.token));
        if self.text[..self.previous_end].ends_with('>') {
            self.oddity(error.help("put a comma between the parameters"));
            return Ok(());
        }
        Err(error.help("parameters are types without names, with commas between them"))
    }

    fn ty(&mut self, in_vector: bool) -> Result<(), ParseError> {
        while self.eat_word(PREFIXES) {
            if self.dialect.opencl_long && self.out.code.ends_with('L') && self.eat("long") {
                self.out.code.pop();
                self.out.code.push('O');
            }
        }
        match code_of(VECTORS, self.token) {
            Some(_) if in_vector => return Err(self.error("a vector cannot hold vectors")),
            Some(_) => self.vector()?,
            None => self.named_type()?,
        }
        self.suffixes()
    }

    fn named_type(&mut self) -> Result<(), ParseError> {
        let own = self.dialect.types.iter().find(|(name, _)| name == self.token);
        self.out.code += match (self.dialect.template, own) {
            (Some(code), _) if self.token == "T" => code,
            (_, Some((_, code))) => code,
            _ => code_of(TYPES, self.token).ok_or_else(|| self.not_a_type())?,
        };
        self.advance();
        Ok(())
    }

    fn not_a_type(&self) -> ParseError {
        let word = self.token;
        if word == "T" {
            let help = "list its types in `template`";
            return self.error("`T` stands for nothing here").help(help);
        }
        if code_of(QUALIFIERS, word).is_some() {
            let help = format!("write it after the type, as in `char {word}*`");
            return self.error(format!("`{word}` cannot start a type")).help(help);
        }
        if !word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            let help = "`long`, `signed` and `unsigned` need a type after them, such as `int`";
            let before = self.text[..self.previous_end].rsplit([' ', ',', '(']).next();
            let error = self.error("expected a type");
            if before.is_some_and(|before| code_of(PREFIXES, before).is_some()) {
                return error.help(help);
            }
            return error;
        }
        let error = self.error(format!("unknown type `{word}`"));
        let known = [TYPES, PREFIXES, VECTORS].into_iter().flatten().map(|&(name, _)| name);
        let own = self.dialect.types.iter().map(|(name, _)| name.as_str());
        match c_spelling(word).or_else(|| nearest(word, known.chain(own)).map(String::from)) {
            Some(spelling) => error.help(format!("did you mean `{spelling}`?")),
            None => error.help("a type that is new in clang is declared in `[clang.types]`"),
        }
    }

    fn vector(&mut self) -> Result<(), ParseError> {
        let help = format!("a vector is written `{}<4, float>`", self.token);
        self.eat_word(VECTORS);
        let open = self.span();
        if !self.eat("<") {
            return Err(self.error("expected `<`").help(help));
        }
        let span = self.span();
        if !(1..=MAX_LANES).contains(&self.number("a number of lanes")?) {
            self.oddity(ParseError::new(span, format!("a vector has from 1 to {MAX_LANES} lanes")));
        }
        if !self.eat(",") {
            return Err(self.error("expected `,` after the number of lanes").help(help));
        }
        self.ty(true)?;
        if !self.eat(">") {
            let help = "put `>` after the type of the lanes";
            return Err(ParseError::new(open, "this `<` is not closed").help(help));
        }
        Ok(())
    }

    /// Reads a number and encodes it.
    fn number(&mut self, what: &str) -> Result<u32, ParseError> {
        let found = |_| self.error(format!("expected {what}, found `{}`", self.token));
        let number: u32 = self.token.parse().map_err(found)?;
        self.out.code += &number.to_string();
        self.advance();
        Ok(number)
    }

    fn suffixes(&mut self) -> Result<(), ParseError> {
        loop {
            let rest = self.text[self.span().end..].trim_start();
            if self.token == "address_space" {
                self.address_space()?;
            } else if self.token == ")" && rest.starts_with([')', ',']) {
                self.oddity(self.error("stray `)`, which clang's generator reads as `&`"));
                self.eat_word(&[(")", "&")]);
            } else if !self.eat_word(QUALIFIERS) && !self.eat_word(&[("*", "*"), ("&", "&")]) {
                return Ok(());
            }
        }
    }

    /// The space is written before its pointer, and encoded after it.
    fn address_space(&mut self) -> Result<(), ParseError> {
        let malformed = self.error("an address space is written `address_space<3>*`");
        let start = self.out.code.len();
        self.advance();
        if !self.eat("<") {
            return Err(malformed);
        }
        self.number("the number of an address space")?;
        if !self.eat(">") || !matches!(self.token, "*" | "&") {
            return Err(malformed);
        }
        self.out.code.insert_str(start, self.token);
        self.advance();
        Ok(())
    }
}

/// How a prototype spells a shader type such as `half` or `float4`.
fn c_spelling(word: &str) -> Option<String> {
    if let Some(spelling) = code_of(SHADER_TYPES, word) {
        return Some(spelling.into());
    }
    let scalar = word.strip_suffix(['2', '3', '4'])?;
    let lanes = &word[scalar.len()..];
    let scalar = match code_of(TYPES, scalar) {
        Some(_) => scalar,
        None => code_of(SHADER_TYPES, scalar)?,
    };
    Some(format!("_ExtVector<{lanes}, {scalar}>"))
}
