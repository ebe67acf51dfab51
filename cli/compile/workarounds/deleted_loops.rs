//! Keeps clang's optimizer from deleting a loop that a wave op belongs to.
//!
//! In `for (i = 0;; ++i) { if (i >= n) { Out[t] = WaveActiveSum(1); break; } }` the loop seems to do
//! nothing, so LLVM deletes it. Lanes that would leave in different iterations are then summed
//! together. The one trace of this is that the call's convergence token has become `poison`.

const LOST_TOKEN: &str = "\"convergencectrl\"(token poison)";
const LOOP_TOKEN: &str = " = call token @llvm.experimental.convergence.loop()";

/// Whether optimized IR has a call that belonged to a deleted loop.
pub fn has_deleted_loop(ir: &str) -> bool {
    ir.lines().any(|line| is_instruction(line) && line.contains(LOST_TOKEN))
}

/// Gives each loop of unoptimized IR an effect, which lowering drops again.
pub fn keep_loops(ir: &str) -> String {
    let mut kept = String::with_capacity(ir.len());
    for line in ir.lines() {
        kept += line;
        kept.push('\n');
        if is_instruction(line) && line.contains(LOOP_TOKEN) {
            kept += "  call void @llvm.sideeffect()\n";
        }
    }
    kept + "declare void @llvm.sideeffect()\n"
}

/// Other lines may quote the user's text.
fn is_instruction(line: &str) -> bool {
    line.starts_with("  ")
}
