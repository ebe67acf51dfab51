//! Metadata. A node gets its number when it is first mentioned.

use super::Printer;
use crate::ir::{Attachment, Field, Md, MdData};

impl Printer<'_, '_> {
    #[inline]
    pub(super) fn attachments(&mut self, before: &str, attachments: &[Attachment]) {
        for (kind, node) in attachments {
            self.put_all([before, "!", kind, " "]);
            self.metadata(*node);
        }
    }

    pub(super) fn metadata(&mut self, node: Md) {
        let module = self.module;
        let is_removed = |value| module.as_global(value).is_some_and(|g| !module[g].is_live());
        match &module.metadata[node] {
            MdData::Value(value) if !is_removed(*value) => self.typed_constant(*value),
            MdData::Null | MdData::Value(_) => self.put("null"),
            MdData::String(text) => self.put_all(["!\"", text, "\""]),
            MdData::Special { kind: "DIExpression", distinct: false, fields }
                if fields.iter().all(|field| matches!(field.1, Field::Text(_))) =>
            {
                self.node_contents(node);
            }
            _ => {
                self.put("!");
                let (number, _) = self.nodes.insert_full(node);
                self.number(number);
            }
        }
    }

    fn node_contents(&mut self, node: Md) {
        match &self.module.metadata[node] {
            MdData::Special { distinct, kind, fields } => {
                self.put_all([if *distinct { "distinct !" } else { "!" }, kind, "("]);
                self.list(fields, |printer, (key, field)| {
                    if !key.is_empty() {
                        printer.put_all([key, ": "]);
                    }
                    match field {
                        Field::Node(node) => printer.metadata(*node),
                        Field::Text(text) => printer.put(text),
                    }
                });
                self.put(")");
            }
            data => {
                let distinct = matches!(data, MdData::Tuple { distinct: true, .. });
                self.put(if distinct { "distinct !{" } else { "!{" });
                self.list(self.module.metadata.items(node).iter().copied(), Self::metadata);
                self.put("}");
            }
        }
    }

    pub(super) fn metadata_definitions(&mut self) {
        self.section(&self.module.metadata.named, |printer, (name, nodes)| {
            printer.put_all(["!", name, " = !{"]);
            printer.list(nodes.iter().copied(), Self::metadata);
            printer.put("}");
        });
        let mut number = 0;
        while let Some(&node) = self.nodes.get_index(number) {
            self.put(if number == 0 { "\n!" } else { "!" });
            self.number(number);
            self.put(" = ");
            self.node_contents(node);
            self.put("\n");
            number += 1;
        }
    }
}
