//! Metadata nodes, named lists and attachments.

use super::scanner::Result;
use super::types::is_type_word;
use super::{Parser, limits};
use crate::ir::{Attachment, Field, Md, MdData};

impl<'a> Parser<'_, 'a> {
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let start = self.scanner.at;
        if !self.scanner.byte(start + 1).is_ascii_digit() {
            return self.named_list();
        }
        let node = self.numbered_node()?;
        if self.undefined_nodes.remove(&node).is_none() {
            let message = format!("`{}` is defined twice", self.scanner.since(start));
            return Err(self.scanner.error_since(start, message));
        }
        self.scanner.expect(b'=')?;
        let distinct = self.scanner.eat_word("distinct");
        self.module.metadata[node] = self.node_contents(distinct)?;
        Ok(())
    }

    /// `!name = !{!1, !2}`
    fn named_list(&mut self) -> Result<()> {
        let name = self.metadata_name()?;
        self.scanner.expect(b'=')?;
        self.scanner.expect(b'!')?;
        self.scanner.expect(b'{')?;
        let nodes = self.collect_list(b'}', Self::node)?;
        self.module.metadata.named.entry(name.into()).or_default().extend(nodes);
        self.check_count(self.module.metadata.named.len(), limits::GLOBALS, "lists")
    }

    fn metadata_name(&mut self) -> Result<&'a str> {
        let start = self.scanner.at + 1;
        let mut end = start + self.scanner.word_at(start).len();
        while self.scanner.byte(end) == b'\\' {
            end += 1 + self.scanner.word_at(end + 1).len();
        }
        if end == start {
            return Err(self.scanner.expected("a metadata name"));
        }
        self.scanner.advance_to(end);
        Ok(self.scanner.since(start))
    }

    fn add_node(&mut self, data: MdData<'a>) -> Result<Md> {
        let node = self.module.metadata.add(data);
        self.check_count(node.as_u32() as usize, limits::CONSTANTS, "metadata items")?;
        Ok(node)
    }

    fn numbered_node(&mut self) -> Result<Md> {
        let start = self.scanner.at;
        self.scanner.expect(b'!')?;
        let number = self.scanner.number()?;
        if let Some(&node) = self.numbered_nodes.get(&number) {
            return Ok(node);
        }
        let node = self.add_node(MdData::Null)?;
        self.numbered_nodes.insert(number, node);
        self.undefined_nodes.insert(node, start);
        Ok(node)
    }

    /// A reference to a node, or a node written in place.
    pub(super) fn node(&mut self) -> Result<Md> {
        if self.scanner.byte(self.scanner.at + 1).is_ascii_digit() {
            return self.numbered_node();
        }
        let distinct = self.scanner.eat_word("distinct");
        let contents = self.nested(|parser| parser.node_contents(distinct))?;
        self.add_node(contents)
    }

    /// A node, a string, a constant or `null`.
    pub(super) fn metadata(&mut self) -> Result<Md> {
        let data = match (self.scanner.peek(), self.scanner.byte(self.scanner.at + 1)) {
            (b'!', b'"') => {
                self.scanner.expect(b'!')?;
                MdData::String(self.scanner.canonical_string()?)
            }
            (b'!', _) => return self.node(),
            _ if self.scanner.eat_word("null") => MdData::Null,
            _ => return self.wrapped_constant(),
        };
        self.add_node(data)
    }

    fn wrapped_constant(&mut self) -> Result<Md> {
        let (ty, pointee) = self.type_and_pointee()?;
        let value = self.constant(ty)?;
        let node = self.add_node(MdData::Value(value))?;
        if let Some(pointee) = pointee {
            self.module.metadata.pointees.insert(node, pointee);
        }
        Ok(node)
    }

    fn node_contents(&mut self, distinct: bool) -> Result<MdData<'a>> {
        self.scanner.expect(b'!')?;
        if self.scanner.eat(b'{') {
            let items = self.collect_list(b'}', Self::metadata)?;
            return Ok(MdData::Tuple { distinct, items });
        }
        if !self.scanner.peek().is_ascii_uppercase() {
            return Err(self.scanner.expected("a metadata node"));
        }
        let kind = self.scanner.take_word();
        self.scanner.expect(b'(')?;
        let mut fields = Vec::new();
        self.list(b')', |parser| {
            fields.push(parser.field()?);
            parser.check_count(fields.len(), limits::CONSTANTS, "metadata fields")
        })?;
        Ok(MdData::Special { distinct, kind, fields })
    }

    fn field(&mut self) -> Result<(&'a str, Field<'a>)> {
        let mut key = self.scanner.word();
        if self.scanner.byte(self.scanner.at + key.len()) == b':' {
            self.scanner.advance_to(self.scanner.at + key.len() + 1);
        } else {
            key = "";
        }
        if self.scanner.peek() == b'!' || is_type_word(self.scanner.word()) {
            return Ok((key, Field::Node(self.metadata()?)));
        }
        let start = self.scanner.at;
        self.scanner.skip_argument()?;
        Ok((key, Field::Text(self.scanner.since(start).into())))
    }

    /// Whether `!kind` comes next.
    pub(super) fn at_attachment(&self) -> bool {
        self.scanner.peek() == b'!' && !self.scanner.byte(self.scanner.at + 1).is_ascii_digit()
    }

    pub(super) fn kind_and_node(&mut self) -> Result<(&'a str, Md)> {
        Ok((self.metadata_name()?, self.node()?))
    }

    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let (kind, node) = self.kind_and_node()?;
        Ok((kind.into(), node))
    }

    pub(super) fn finish_metadata(&self) -> Result<()> {
        let Some(&start) = self.undefined_nodes.values().min() else { return Ok(()) };
        let number = self.scanner.word_at(start + 1);
        let message = format!("the metadata `!{number}` is not defined");
        Err(self.scanner.error(start..start + 1 + number.len(), message))
    }
}
