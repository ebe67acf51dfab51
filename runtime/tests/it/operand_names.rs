//! Lowering finds an operand by its role, never by its name.

use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Emit, Options, lower};

use crate::support::{files_in, read};

#[test]
fn renaming_every_operand_changes_no_output() {
    let mut renamed = TABLE.clone();
    for op in renamed.ops.to_mut() {
        for (position, param) in op.params.to_mut().iter_mut().enumerate() {
            param.name = format!("operand{position}").into();
        }
    }
    let mut modules: Vec<_> = files_in("tests/dxil/accepted", "ll").iter().map(read).collect();
    modules.push(read("tests/tables/needs-new-facts.ll"));
    for module in modules {
        let mut options = Options::default();
        options.emit = Emit::Dxil;
        let expected = lower(&module, &options).unwrap().output;
        options.table = &renamed;
        assert!(lower(&module, &options).unwrap().output == expected, "{module}");
    }
}
