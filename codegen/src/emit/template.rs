//! Renders a user's tera template, with the JSON model as its context.

use std::path::{Path, PathBuf};

use dxtab_table::Diagnostic;
use dxtab_table::source::Source;
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use tera::{ErrorKind, Kwargs, State, Tera, TeraResult};

use super::c_text;
use crate::json::Model;
use crate::{Error, Tables, files};

/// The most digits that `hex` pads a number to.
const MAX_HEX_WIDTH: usize = 64;

/// What a template rendered to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rendering {
    /// The whole output.
    pub text: String,
    /// The template, and each file that it includes or extends. A build depends on these.
    pub files: Vec<PathBuf>,
}

struct Template {
    /// As other templates name it: its path from the folder of the first.
    name: String,
    path: PathBuf,
    text: String,
}

impl Tables {
    /// Renders the [tera](https://keats.github.io/tera/) template in a file. Its variables are the
    /// fields of [`Output::Json`](crate::Output::Json), and it can include files from its folder.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or a template has an error.
    pub fn render_template(&self, path: impl AsRef<Path>) -> Result<Rendering, Error> {
        let templates = read_with_includes(path.as_ref()).map_err(|error| Error(vec![error]))?;
        let text =
            run(self, &templates).map_err(|error| Error(to_diagnostics(&error, &templates)))?;
        Ok(Rendering { text, files: templates.into_iter().map(|it| it.path).collect() })
    }
}

fn run(tables: &Tables, templates: &[Template]) -> TeraResult<String> {
    let mut tera = Tera::new();
    // The output is source code, whatever the template's file is called.
    tera.autoescape_on(Vec::<&str>::new());
    add_filters(&mut tera);
    tera.add_raw_templates(templates.iter().map(|it| (&it.name, &it.text)))?;
    tera.render(&templates[0].name, &tera::Context::from_serialize(&Model::new(tables))?)
}

fn read_with_includes(path: &Path) -> Result<Vec<Template>, Diagnostic> {
    let read = |name: String, path: PathBuf| {
        files::read(&path, files::LARGEST_TABLE).map(|text| Template { name, path, text })
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut templates = vec![read(name.into(), path.into())?];
    let mut next = 0;
    while let Some(template) = templates.get(next) {
        let names: Vec<String> = named_files(&template.text).map(String::from).collect();
        for name in names {
            // Tera reports a missing file at its line, unless the tag is in a comment.
            let path = folder.join(&name);
            if templates.iter().all(|known| known.name != name) && path.is_file() {
                templates.push(read(name, path)?);
            }
        }
        next += 1;
    }
    Ok(templates)
}

/// The files in the `include` and `extends` tags. Tera needs them all before it parses one.
fn named_files(text: &str) -> impl Iterator<Item = &str> {
    text.split("{%").skip(1).filter_map(|tag| {
        let tag = tag.trim_start_matches('-').trim_start();
        let argument = tag.strip_prefix("include").or(tag.strip_prefix("extends"))?.trim_start();
        let quote = argument.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
        Some(argument[1..].split_once(quote)?.0)
    })
}

type TextFilter = fn(&str) -> String;

fn add_filters(tera: &mut Tera) {
    let text_filters: [(&str, TextFilter); _] = [
        ("snake_case", str::to_snake_case),
        ("upper_snake_case", str::to_shouty_snake_case),
        ("kebab_case", str::to_kebab_case),
        ("camel_case", str::to_lower_camel_case),
        ("pascal_case", str::to_upper_camel_case),
        ("c_string", c_text::string),
        ("c_comment", c_text::comment),
        ("markdown", markdown),
    ];
    for (name, filter) in text_filters {
        tera.register_filter(name, move |text: &str, _: Kwargs, _: &State<'_>| filter(text));
    }
    tera.register_filter("hex", hex);
    tera.register_filter("json", json);
}

fn hex(number: u64, arguments: Kwargs, _: &State<'_>) -> TeraResult<String> {
    let width = arguments.get::<usize>("width")?.unwrap_or(0);
    if width > MAX_HEX_WIDTH {
        return Err(tera::Error::message(format!("`width` is at most {MAX_HEX_WIDTH}")));
    }
    Ok(format!("0x{number:0width$X}"))
}

fn json(value: &tera::Value, _: Kwargs, _: &State<'_>) -> TeraResult<String> {
    serde_json::to_string(value).map_err(tera::Error::message)
}

/// One line that Markdown shows as it is, also in a table's cell.
fn markdown(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for next in text.chars() {
        if "\\`*_[]<>|&~#".contains(next) {
            line.push('\\');
        }
        line.push(if next.is_control() { ' ' } else { next });
    }
    line
}

/// Turns tera's error into diagnostics that point into the templates.
fn to_diagnostics(error: &tera::Error, templates: &[Template]) -> Vec<Diagnostic> {
    let source = |name: &str| templates.iter().find(|template| template.name == name);
    let error_at = |message: &str, template: &Template, span| {
        let file = template.path.to_string_lossy();
        Diagnostic::error(message).label(Source::new(&file, &template.text).label(span, ""))
    };
    if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind()
        && let Some(template) = source(report.filename())
    {
        return vec![error_at(report.message(), template, report.span().range.clone())];
    }

    // Unknown filters and files come only as text: `error: WHAT`, and then ` --> FILE:LINE:COLUMN`.
    let text = error.to_string();
    let lines: Vec<&str> = text.lines().collect();
    let mut diagnostics = Vec::new();
    for pair in lines.windows(2) {
        if let Some(message) = pair[0].strip_prefix("error: ")
            && let Some((name, line, column)) = parse_position(pair[1])
            && let Some(template) = source(name)
        {
            let offset = offset_of(&template.text, line, column);
            diagnostics.push(error_at(message, template, offset..offset + 1));
        }
    }
    if diagnostics.is_empty() {
        let file = templates[0].path.display();
        diagnostics.push(Diagnostic::error(format!("in `{file}`: {text}")));
    }
    diagnostics
}

fn parse_position(line: &str) -> Option<(&str, usize, usize)> {
    let (rest, column) = line.trim_start().strip_prefix("--> ")?.rsplit_once(':')?;
    let (name, line) = rest.rsplit_once(':')?;
    Some((name, line.parse().ok()?, column.parse().ok()?))
}

/// Both are counted from 1, and the column in characters.
fn offset_of(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let within: usize =
        text[start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum();
    start + within
}
