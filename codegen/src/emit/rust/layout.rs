//! Breaks one long Rust expression into indented lines.
//!
//! The generated table has a hundred thousand small values. A formatter would give most of them a
//! line each; this fills each line, so that an entry fits on a screen and a change to one entry
//! touches no other.

use std::ops::Range;

const WIDTH: usize = 200;
const INDENT: &str = "  ";

/// An item of a list in the text. A line may start with it.
pub(super) struct Item {
    pub range: Range<usize>,
    /// How many lists it is inside.
    pub depth: usize,
    /// It starts a line even if it would fit on the one before.
    pub starts_line: bool,
}

/// `items` are in the order of their starts.
pub(super) fn fill(text: &str, items: &[Item]) -> String {
    let mut lines = String::with_capacity(text.len() + text.len() / 8);
    let mut line_start = 0;
    let mut line_depth = 0;
    for item in items {
        let width = line_depth * INDENT.len() + (item.range.end - line_start);
        // After an item of several lines, the next would seem to be a part of it.
        let follows_broken_item = item.depth < line_depth;
        if item.starts_line || follows_broken_item || width > WIDTH {
            lines += text[line_start..item.range.start].trim_end();
            lines.push('\n');
            lines.extend(std::iter::repeat_n(INDENT, item.depth));
            line_start = item.range.start;
            line_depth = item.depth;
        }
    }
    lines + &text[line_start..]
}
