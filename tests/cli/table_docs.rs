//! The reference of the table format names every field, and its examples are valid.

use dxtab_table::Stage;
use dxtab_table::model::{
    AtomicOp, Contents, Conversion, Fact, HandleArgument, Memory, Native, OpFlag, OperandTest,
    Predicate, Property, ResourceProperty, Role,
};

use crate::support::{Scratch, dxtab, read};

/// The pages that describe the format, as one text.
fn reference() -> String {
    let names = ["tables", "ops", "rules", "resources", "formulas", "meanings", "conditions"];
    names.map(|name| read(format!("docs/reference/{name}.md"))).concat()
}

#[test]
fn the_examples_extend_the_built_in_tables() {
    let page = reference()
        + &read("docs/reference/hlsl-library.md")
        + &read("docs/reference/llvm-tables.md")
        + &read("docs/guides/changing-tables.md");
    let examples: Vec<_> =
        page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 10);
    let scratch = Scratch::new();
    let files = examples.iter().enumerate().flat_map(|(number, example)| {
        [
            "--extend".into(),
            scratch.write(format!("{number}.toml"), format!("format = 1\n{example}")),
        ]
    });
    dxtab(["check"]).args(files).succeeds();
}

#[test]
fn every_word_of_the_format_is_on_the_page() {
    let page = reference();
    let on_page: Vec<_> = page.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let schema = dxtab(["emit", "schema"]).succeeds().json();
    let entries = ["OpEntry", "RuleEntry", "EnumEntry", "StructEntry"]
        .map(|name| &schema["definitions"][name]);
    let fields = entries
        .into_iter()
        .chain([&schema])
        .flat_map(|entry| entry["properties"].as_object().unwrap().keys());
    let words = (fields.map(String::as_str))
        .chain(Stage::ALL.iter().map(|word| word.name()))
        .chain(Memory::ALL.iter().map(|word| word.name()))
        .chain(OpFlag::ALL.iter().map(|word| word.name()))
        .chain(Native::ALL.iter().map(|word| word.name()))
        .chain(AtomicOp::ALL.iter().map(|word| word.name()))
        .chain(ResourceProperty::ALL.iter().map(|word| word.name()))
        .chain(Conversion::ALL.iter().map(|word| word.name()))
        .chain(Predicate::ALL.iter().map(|word| word.name()))
        .chain(Property::ALL.iter().map(|word| word.name()));
    assert_eq!(words.filter(|word| !on_page.contains(word)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_word_of_conditions_and_handles_is_documented() {
    let pages = reference();
    let on_pages: Vec<_> = pages.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let arguments = HandleArgument::ALL.iter().filter(|&&word| word != HandleArgument::Rest);
    let words = (Role::ALL.iter().map(|word| word.name()))
        .chain(Fact::ALL.iter().map(|word| word.name()))
        .chain(OperandTest::ALL.iter().map(|word| word.name()))
        .chain(Contents::ALL.iter().map(|word| word.name()))
        .chain(arguments.map(|word| word.name()));
    assert_eq!(words.filter(|word| !on_pages.contains(word)).collect::<Vec<_>>(), [""; 0]);
}
