//! What the builder makes, judged by Microsoft's validator and by running it.

mod every_op;
mod programs;
mod stages;
