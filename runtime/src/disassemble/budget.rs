//! The bound on the text that a module may expand to.
//!
//! A record names a type or a constant in a few bits, and the text spells it out each time. So
//! every such use is charged before it is copied.

use std::cell::Cell;

use crate::limits;
use crate::llvm37::reader::{Record, Result};

#[derive(Debug, Default)]
pub(super) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn charge(&self, bytes: usize, record: &Record) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(record.error(format!("the module's text passes the limit of {limit} MiB")));
        }
        Ok(())
    }
}
