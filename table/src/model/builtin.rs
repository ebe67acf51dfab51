//! Builtins: the functions that a front end offers in source code.

use super::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Builtin {
    pub name: Text,
    pub doc: Text,
}
