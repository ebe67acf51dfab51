//! Reads the syntax tree that `clang -ast-dump` prints. Its JSON form lacks the semantics.
//!
//! A line has a node's kind, its id, its range in the source, and details that depend on the kind.
//! The indentation gives the tree.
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
    id: &'t str,
    details: &'t str,
    position: Position<'t>,
    parent: Option<usize>,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'n> {
    ast: &'n Ast<'n>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Ast<'t> {
    pub fn parse(dump: &'t str) -> Self {
        let mut entries: Vec<Entry<'t>> = Vec::new();
        let mut ancestors: Vec<usize> = Vec::new();
        let mut positions = Positions::default();
        for line in dump.lines() {
            let text = line.trim_start_matches(['|', '`', '-', ' ']);
            let depth = (line.len() - text.len()) / 2;
            for index in ancestors.drain(depth.min(ancestors.len())..) {
                entries[index].end = entries.len();
            }
            let (kind, rest) = split_word(text);
            let (id, _) = split_word(rest);
            let (position, details) = positions.read_from_line(rest);
            let parent = ancestors.last().copied();
            ancestors.push(entries.len());
            entries.push(Entry { kind, id, details, position, parent, end: 0 });
        }
        for index in ancestors {
            entries[index].end = entries.len();
        }
        Self { entries }
    }

    /// The declarations at the top of the source.
    pub fn declarations(&self) -> impl Iterator<Item = Node<'_>> {
        let root = self.entries.first().map(|_| Node { ast: self, index: 0 });
        root.into_iter().flat_map(Node::children)
    }

    /// Every node of the user's, in order, except the functions that nothing calls.
    pub fn used_code(&self, entry: &str) -> Vec<Node<'_>> {
        let is_unused = |node: Node<'_>| {
            matches!(node.kind(), "FunctionDecl" | "CXXMethodDecl")
                && !node.has_word("used")
                && node.name() != entry
        };
        let roots = self.declarations().filter(|node| node.position().is_users());
        roots.flat_map(|root| root.walk(is_unused)).collect()
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Reads positions. Clang leaves out of each what it has in common with the one before.
#[derive(Default)]
struct Positions<'t> {
    last: Position<'t>,
}

impl<'t> Positions<'t> {
    /// Takes the id and the positions from the start of `text`. Returns the node's position, and
    /// the rest.
    fn read_from_line(&mut self, text: &'t str) -> (Position<'t>, &'t str) {
        let Some((range, rest)) = split_range(text) else { return (self.last, text) };
        let (start, end) = range.split_once(", ").unwrap_or((range, ""));
        let start = self.read(start).unwrap_or(self.last);
        self.read(end);

        // A declaration also has the position of its name, which is the better one.
        let (word, after) = split_word(rest);
        match self.read(word) {
            Some(name) => (name, after),
            None => (start, rest),
        }
    }

    /// Reads `file:3:7`, `line:3:7` or `col:7`.
    fn read(&mut self, text: &'t str) -> Option<Position<'t>> {
        if let Some(column) = text.strip_prefix("col:") {
            self.last.column = column.parse().ok()?;
            return Some(self.last);
        }
        let mut position = Position::parse(text)?;
        if position.file == "line" {
            position.file = self.last.file;
        }
        self.last = position;
        Some(position)
    }
}

/// Splits `0x55f0 <range> rest`. The range may have brackets of its own, as in `<invalid sloc>`.
fn split_range(text: &str) -> Option<(&str, &str)> {
    let (_, text) = text.strip_prefix("0x")?.split_once(" <")?;
    let mut depth = 1;
    let (range, rest) = text.split_once(|character| {
        match character {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    Some((range, rest.trim_start()))
}

/// Moving around the tree.
impl<'n> Node<'n> {
    fn entry(self) -> &'n Entry<'n> {
        &self.ast.entries[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { ast: self.ast, index }
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.at(self.entry().parent?))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            if next >= self.entry().end {
                return None;
            }
            let child = self.at(next);
            next = child.entry().end;
            Some(child)
        })
    }

    pub fn children_of_kind(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// This node, and all below it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }

    /// The same, without the nodes for which `skip` holds, and without what is below them.
    pub fn walk(self, skip: impl Fn(Self) -> bool) -> Vec<Self> {
        let mut nodes = Vec::new();
        let mut next = self.index;
        while next < self.entry().end {
            let node = self.at(next);
            if skip(node) {
                next = node.entry().end;
            } else {
                nodes.push(node);
                next += 1;
            }
        }
        nodes
    }

    pub fn without_parentheses(self) -> Self {
        self.descendants().find(|inner| inner.kind() != "ParenExpr").unwrap_or(self)
    }

    /// The members of a struct that take up memory, in order.
    pub fn bases_and_fields(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| matches!(child.kind(), "public" | "FieldDecl"))
    }
}

/// Reading a node's line.
impl<'n> Node<'n> {
    pub fn kind(self) -> &'n str {
        self.entry().kind
    }

    /// The address by which other nodes refer to this one.
    pub fn id(self) -> &'n str {
        self.entry().id
    }

    /// What follows the kind, the id and the positions.
    pub fn details(self) -> &'n str {
        self.entry().details
    }

    pub fn position(self) -> Position<'n> {
        self.entry().position
    }

    /// The words before a declaration's type, such as `used` and the name.
    pub fn words(self) -> impl DoubleEndedIterator<Item = &'n str> {
        self.details().split('\'').next().unwrap_or_default().split_whitespace()
    }

    pub fn has_word(self, wanted: &str) -> bool {
        self.words().any(|word| word == wanted)
    }

    /// The name of a declaration that has a type.
    pub fn name(self) -> &'n str {
        self.words().next_back().unwrap_or_default()
    }

    /// The type as the source spells it.
    pub fn written_type(self) -> &'n str {
        self.details().split('\'').nth(1).unwrap_or_default()
    }

    /// The type with its outermost names resolved, which clang prints as `'written':'resolved'`.
    pub fn resolved_type(self) -> &'n str {
        let mut parts = self.details().split('\'').skip(2);
        if parts.next() == Some(":") {
            parts.next().unwrap_or_default()
        } else {
            self.written_type()
        }
    }

    /// The last text in single quotes: an operator's symbol, or the type in a `sizeof`.
    pub fn last_quoted(self) -> &'n str {
        self.details().rsplit('\'').nth(1).unwrap_or_default()
    }

    /// The text between an attribute's double quotes, and what follows.
    pub fn string_argument(self) -> Option<(&'n str, &'n str)> {
        self.details().split_once('"')?.1.rsplit_once('"')
    }

    /// What a cast does, such as `IntegralToBoolean`.
    pub fn cast_kind(self) -> Option<&'n str> {
        if !self.kind().ends_with("CastExpr") {
            return None;
        }
        let (_, kind) = self.details().rsplit_once(" <")?;
        Some(kind.split_once('>')?.0)
    }

    /// The kind and the id of the declaration that a name refers to, such as `Var` and `0x55f1`.
    pub fn referenced_declaration(self) -> Option<(&'n str, &'n str)> {
        if self.kind() != "DeclRefExpr" {
            return None;
        }
        let (before, id) = self.details().split_at(self.details().find(" 0x")?);
        Some((before.rsplit(' ').next()?, split_word(id.trim_start()).0))
    }

    /// The name of the function that a call is of.
    pub fn callee_name(self) -> Option<&'n str> {
        let name = self.children().next()?.descendants().find(|it| it.kind() == "DeclRefExpr")?;
        name.details().split_once(" Function 0x")?.1.split('\'').nth(1)
    }

    pub fn has_initializer(self) -> bool {
        let after_type = self.details().rsplit('\'').next().unwrap_or_default();
        after_type.split(' ').any(|word| matches!(word, "cinit" | "callinit" | "listinit"))
    }

    /// The width of a field that is a bit-field.
    pub fn bit_width(self) -> Option<u64> {
        let value = self.children_of_kind("ConstantExpr").next()?.children().next()?;
        value.details().strip_prefix("Int ")?.parse().ok()
    }
}
