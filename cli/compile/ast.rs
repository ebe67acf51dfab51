//! Reads the syntax tree that `clang -ast-dump` prints. Its JSON form lacks the semantics.
//!
//! ```text
//! |-FunctionDecl 0x55f0 <a.hlsl:3:1, col:60> col:8 main 'float4 (float2)'
//! | |-ParmVarDecl 0x55f1 <col:13, col:20> col:20 used uv 'float2':'vector<float, 2>'
//! | | `-HLSLParsedSemanticAttr 0x55f2 <col:25> "TEXCOORD" 0
//! ```

use super::messages::Position;

pub(super) struct Ast<'t> {
    /// In the order of the text, so each is followed by its descendants.
    entries: Vec<Entry<'t>>,
}

struct Entry<'t> {
    kind: &'t str,
    details: &'t str,
    position: Position<'t>,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'n> {
    ast: &'n Ast<'n>,
    index: usize,
}

impl<'t> Ast<'t> {
    pub fn parse(dump: &'t str) -> Self {
        let mut entries: Vec<Entry<'t>> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut last = Position::default();
        for line in dump.lines() {
            let text = line.trim_start_matches(['|', '`', '-', ' ']);
            let depth = (line.len() - text.len()) / 2;
            for index in open.drain(depth.min(open.len())..) {
                entries[index].end = entries.len();
            }
            let (kind, rest) = text.split_once(' ').unwrap_or((text, ""));
            let (details, position) = read_positions(rest, &mut last);
            open.push(entries.len());
            entries.push(Entry { kind, details, position, end: 0 });
        }
        for index in open {
            entries[index].end = entries.len();
        }
        Self { entries }
    }

    /// The declarations at the top of the source.
    pub fn declarations(&self) -> impl Iterator<Item = Node<'_>> {
        let root = self.entries.first().map(|_| Node { ast: self, index: 0 });
        root.into_iter().flat_map(Node::children)
    }
}

/// Takes the address, the range and the position from the start of a node's line. Clang leaves out
/// of each position what it has in common with the `last` one that it printed.
fn read_positions<'t>(text: &'t str, last: &mut Position<'t>) -> (&'t str, Position<'t>) {
    let Some((_, rest)) = text.split_once(" <").filter(|_| text.starts_with("0x")) else {
        return (text, *last);
    };
    let mut depth = 1;
    let is_end = |it: char| {
        depth += i32::from(it == '<') - i32::from(it == '>');
        depth == 0
    };
    let Some((range, mut rest)) = rest.split_once(is_end) else { return (text, *last) };
    let (start, end) = range.split_once(", ").unwrap_or((range, ""));
    advance(last, start);
    let mut position = *last;
    advance(last, end);

    // A declaration also has the position of its name.
    rest = rest.trim_start();
    let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
    if advance(last, word) {
        position = *last;
        rest = after;
    }
    (rest, position)
}

fn advance<'t>(last: &mut Position<'t>, text: &'t str) -> bool {
    if let Some(Ok(column)) = text.strip_prefix("col:").map(str::parse) {
        last.column = column;
        return true;
    }
    let Some(position) = Position::parse(text) else { return false };
    *last =
        if position.file == "line" { Position { file: last.file, ..position } } else { position };
    true
}

impl<'n> Node<'n> {
    fn entry(self) -> &'n Entry<'n> {
        &self.ast.entries[self.index]
    }

    pub fn kind(self) -> &'n str {
        self.entry().kind
    }

    /// What follows the kind, the address and the positions.
    pub fn details(self) -> &'n str {
        self.entry().details
    }

    pub fn position(self) -> Position<'n> {
        self.entry().position
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let child = Some(Self { index: next, ..self }).filter(|_| next < self.entry().end)?;
            next = child.entry().end;
            Some(child)
        })
    }

    pub fn children_of_kind(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// This node, and all below it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// The words before a declaration's type, such as `used` and the name.
    pub fn words(self) -> impl DoubleEndedIterator<Item = &'n str> {
        self.details().split('\'').next().unwrap_or_default().split_whitespace()
    }

    /// The name of a declaration that has a type.
    pub fn name(self) -> &'n str {
        self.words().next_back().unwrap_or_default()
    }

    /// The type as the source spells it.
    pub fn written_type(self) -> &'n str {
        self.details().split('\'').nth(1).unwrap_or_default()
    }

    /// The type with its outermost names resolved.
    pub fn resolved_type(self) -> &'n str {
        let mut parts = self.details().split('\'').skip(2);
        if parts.next() == Some(":") {
            parts.next().unwrap_or_default()
        } else {
            self.written_type()
        }
    }

    /// The text between an attribute's double quotes, and what follows.
    pub fn quoted(self) -> Option<(&'n str, &'n str)> {
        self.details().split_once('"')?.1.rsplit_once('"')
    }
}
