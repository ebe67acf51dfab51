//! Uses the code that `build.rs` generated.

/// The ops of `ops.toml`.
pub mod ops {
    include!(concat!(env!("OUT_DIR"), "/ops.rs"));
}

fn main() {
    let op = ops::OpCode::Median3;
    println!("{op:?} has opcode {:#x}", op as u32);
}
