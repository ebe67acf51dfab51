//! The `dxtab` command.

fn main() {}
