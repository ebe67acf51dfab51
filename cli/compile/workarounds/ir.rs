//! Mends clang's unoptimized IR, line by line.

pub fn mend_ir(ir: &str, strict_floats: bool) -> String {
    let mut mended = String::with_capacity(ir.len());
    for line in ir.lines() {
        // A global or a metadata node may quote the user's text, which must stay as it is.
        if line.starts_with(['@', '!']) {
            mended += line;
        } else {
            mended += &mend_floats(&mend_comparison(line), strict_floats);
        }
        mended.push('\n');
    }
    mended
}

/// Clang makes a true vector comparison -1, by a sign extension, and a vector `?:` tests the sign
/// of its condition. This makes true 1, and has `?:` test for zero. The names that clang gives the
/// two instructions tell them from others.
fn mend_comparison(line: &str) -> String {
    if line.starts_with("  %sext") && line.contains(" x i1> ") {
        line.replacen(" = sext <", " = zext <", 1)
    } else if line.starts_with("  %vector_cond") {
        line.replacen(" = icmp slt <", " = icmp ne <", 1)
    } else {
        line.into()
    }
}

/// Clang promises that no argument is a NaN, so `isnan(x)` in a helper would always be false. It
/// also has no flag that turns off fast math.
fn mend_floats(line: &str, strict_floats: bool) -> String {
    let line = line.replace(" nofpclass(nan inf)", "");
    if !strict_floats {
        return line;
    }
    let line = line.replace(" reassoc nnan ninf nsz arcp afn", "");
    line.replace(" \"no-signed-zeros-fp-math\"=\"true\"", "")
}
