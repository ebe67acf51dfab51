//! Mends or refuses the ordinary HLSL that clang 23 compiles wrongly. Each workaround has a test
//! in `tests/tools/compile.rs` that fails once clang no longer needs it.

mod comparisons;
mod deleted_loops;
mod ir;
mod matrix_order;
mod matrix_uses;
mod packing;
mod templates;

pub(super) use self::deleted_loops::{has_deleted_loop, keep_loops};
pub(super) use self::ir::mend_ir;
pub(super) use self::matrix_order::{orientation_after_pragmas, safe_orientation};
pub(super) use self::templates::default_template_arguments;
use super::Result;
use super::ast::Ast;
use super::types::Types;

/// Refuses the code that clang gets wrong whatever its flags are, and that its IR does not show.
pub(super) fn check(ast: &Ast<'_>, types: &Types<'_>, entry: &str) -> Result<()> {
    let code = ast.used_code(entry);
    let mut found = comparisons::check(&code);
    found.extend(packing::check(&code, types));
    found.extend(matrix_uses::check_casts(&code));

    // The tree repeats an expression for each instance of a template, and for each lane it fills.
    let mut errors = Vec::new();
    for error in found {
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
