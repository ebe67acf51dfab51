//! Mends or refuses the ordinary HLSL that clang 23 compiles wrongly. Each workaround has a test
//! in `tests/tools/compile.rs` that fails once clang no longer needs it.

use dxtab_table::{Diagnostic, Severity};

/// Lowering only warns of a struct that clang has packed, since IR may mean what it says. HLSL
/// means DXC's layout.
pub fn refuse_packed_structs(diagnostic: &mut Diagnostic) {
    if diagnostic.message.ends_with("otherwise than DXC does") {
        diagnostic.severity = Severity::Error;
    }
}

/// Mends clang's unoptimized IR, line by line.
pub(super) fn mend(ir: &str, strict_floats: bool) -> String {
    let mut mended = String::with_capacity(ir.len());
    for line in ir.lines() {
        // Such a line may quote the user's text.
        if line.starts_with(['@', '!']) {
            mended += line;
        } else {
            mended += &mend_floats(&mend_comparison(line), strict_floats);
        }
        mended.push('\n');
    }
    mended
}

/// Clang makes a true vector comparison -1, by a sign extension. Once it is 1, a vector `?:` can no
/// longer test the sign of its condition.
fn mend_comparison(line: &str) -> String {
    if line.starts_with("  %sext") && line.contains(" x i1> ") {
        line.replacen(" = sext <", " = zext <", 1)
    } else if line.starts_with("  %vector_cond") {
        line.replacen(" = icmp slt <", " = icmp ne <", 1)
    } else {
        line.into()
    }
}

/// Clang promises that no argument is a NaN, so `isnan(x)` in a helper would always be false. And
/// it has no flag that turns off fast math.
fn mend_floats(line: &str, strict_floats: bool) -> String {
    let line = line.replace(" nofpclass(nan inf)", "");
    if !strict_floats {
        return line;
    }
    let line = line.replace(" reassoc nnan ninf nsz arcp afn", "");
    line.replace(" \"no-signed-zeros-fp-math\"=\"true\"", "")
}
