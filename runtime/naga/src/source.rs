//! From naga's spans to lines and columns.

/// The text that a module was made from.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    pub file_name: &'a str,
    /// The offset at which each line starts.
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(file_name: &'a str, text: &str) -> Self {
        let mut line_starts = vec![0];
        for (offset, _) in text.match_indices('\n') {
            line_starts.push(offset + 1);
        }
        Self { file_name, line_starts }
    }

    /// The line and the column, in bytes, at which a span starts. Both count from 1.
    pub fn position(&self, span: naga::Span) -> Option<(u32, u32)> {
        let offset = span.to_range()?.start;
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = offset - self.line_starts[line - 1] + 1;
        Some((line as u32, column as u32))
    }
}
