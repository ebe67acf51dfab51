//! The reference pages mention every word that a table may use.

use dxtab_codegen::{Loader, Output};
use dxtab_table::Stage;
use dxtab_table::model::{
    AtomicOp, Contents, Conversion, Fact, HandleArgument, Memory, Native, OpFlag, OperandTest,
    Predicate, Property, ResourceProperty, Role,
};

use crate::support::format_reference;

#[test]
fn every_word_of_the_format_is_on_the_page() {
    let page = format_reference();
    let on_page: Vec<_> = page.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let tables = Loader::new().table("empty.toml", "format = 1").load().unwrap();
    let schema: serde_json::Value =
        serde_json::from_str(&tables.emit(Output::Schema).unwrap()).unwrap();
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
    let pages = format_reference();
    let on_pages: Vec<_> = pages.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let arguments = HandleArgument::ALL.iter().filter(|&&word| word != HandleArgument::Rest);
    let words = (Role::ALL.iter().map(|word| word.name()))
        .chain(Fact::ALL.iter().map(|word| word.name()))
        .chain(OperandTest::ALL.iter().map(|word| word.name()))
        .chain(Contents::ALL.iter().map(|word| word.name()))
        .chain(arguments.map(|word| word.name()));
    assert_eq!(words.filter(|word| !on_pages.contains(word)).collect::<Vec<_>>(), [""; 0]);
}
