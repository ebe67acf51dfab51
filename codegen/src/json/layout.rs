//! Lays JSON out with one entry of the tables on each line.
//!
//! ```text
//! {
//!   "format": 1,
//!   "ops": [
//!     {"name":"A","opcode":0},
//!     {"name":"B","opcode":1}
//!   ]
//! }
//! ```

use std::io::{Result, Write};

use serde_json::ser::Formatter;

/// Breaks lines in the outermost object, and in the arrays directly inside it.
#[derive(Default)]
pub(super) struct Layout {
    /// The number of open objects and arrays.
    depth: usize,
    /// Whether the open array of entries has one.
    has_entries: bool,
}

impl Formatter for Layout {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        if !is_first {
            out.write_all(b",")?;
        }
        if self.depth == 1 {
            out.write_all(b"\n  ")?;
        }
        Ok(())
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}\n" } else { b"}" })
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        if !is_first {
            out.write_all(b",")?;
        }
        if self.depth == 2 {
            out.write_all(b"\n    ")?;
            self.has_entries = true;
        }
        Ok(())
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        if self.depth == 2 && self.has_entries {
            out.write_all(b"\n  ")?;
            self.has_entries = false;
        }
        self.depth -= 1;
        out.write_all(b"]")
    }
}

#[cfg(test)]
mod tests {
    use serde::Serialize;
    use serde_json::{Serializer, json};

    use super::*;

    #[test]
    fn only_the_top_level_and_its_arrays_are_broken() {
        let value = json!({ "a": [{ "b": [1, 2] }, 3], "c": [], "d": { "e": [4] } });
        let mut serializer = Serializer::with_formatter(Vec::new(), Layout::default());
        value.serialize(&mut serializer).unwrap();
        let expected = r#"{
  "a": [
    {"b":[1,2]},
    3
  ],
  "c": [],
  "d": {"e":[4]}
}
"#;
        assert_eq!(String::from_utf8(serializer.into_inner()).unwrap(), expected);
    }
}
