//! Writes a module of LLVM IR around one call.

use std::collections::BTreeSet;

use dxtab_table::Table;
use dxtab_table::model::{Scalar, Ty, joined};

use super::handles;

/// The address space of groupshared memory.
pub(super) const GROUPSHARED: u32 = 3;

pub(super) struct Call {
    pub callee: String,
    pub operands: Vec<Operand>,
    pub result: Ty,
}

pub(super) struct Operand {
    pub ty: Ty,
    /// As IR spells it: a constant, a `%local` or a `@global`.
    pub value: String,
}

impl Call {
    /// A module with one function, which makes the call. The function binds the resources that the
    /// call takes, and has its other local operands as parameters.
    pub fn module(&self, table: &Table) -> Option<String> {
        let mut definitions = Vec::new();
        let mut declarations = BTreeSet::new();
        let mut params = Vec::new();
        let mut types = Vec::new();
        let mut operands = Vec::new();
        let mut body = String::new();
        for (position, Operand { ty, value }) in self.operands.iter().enumerate() {
            define_struct(table, ty, &mut definitions);
            let mut spelling = spell(ty);
            if let Ty::Resource(resource) = *ty {
                let handle = handles::bind(table, resource, value, position, spell)?;
                body += &format!("  {}\n", handle.instruction);
                declarations.insert(handle.declaration);
                spelling = handle.ty;
            } else if value.starts_with('@') {
                definitions.push(self.groupshared_variable(value)?);
            } else if value.starts_with('%') {
                params.push(format!("{spelling} {value}"));
            }
            operands.push(format!("{spelling} {value}"));
            types.push(spelling);
        }
        define_struct(table, &self.result, &mut definitions);

        let result = spell(&self.result);
        let callee = format!("{result} @{}", self.callee);
        let call = format!("call {callee}({})", joined(operands));
        if self.result == Ty::Void {
            body += &format!("  {call}\n  ret void\n");
        } else {
            // The result has a number, since a name could clash with an operand's.
            body += &format!("  %1 = {call}\n  ret {result} %1\n");
        }
        let mut module = definitions.concat();
        module += &format!("define {result} @example({}) {{\n{body}}}\n", joined(params));
        module += &format!("declare {callee}({})\n", joined(types));
        module.extend(declarations);
        Some(module)
    }

    /// The variable has the type of the first operand that is a number.
    fn groupshared_variable(&self, name: &str) -> Option<String> {
        let element = self.operands.iter().find_map(|operand| operand.ty.elem())?;
        let ty = spell(&Ty::Scalar(element));
        Some(format!("{name} = addrspace({GROUPSHARED}) global {ty} undef\n"))
    }
}

fn define_struct(table: &Table, ty: &Ty, definitions: &mut Vec<String>) {
    let Ty::Named(name) = ty else { return };
    let fields = table.struct_fields(name).unwrap_or_else(|| vec![Ty::Pointer(0)]);
    let definition = format!("%{name} = type {}\n", spell(&Ty::Tuple(fields)));
    if !definitions.contains(&definition) {
        definitions.push(definition);
    }
}

/// The type as LLVM writes it.
fn spell(ty: &Ty) -> String {
    match *ty {
        Ty::Scalar(Scalar::F16) => "half".into(),
        Ty::Scalar(Scalar::F32) => "float".into(),
        Ty::Scalar(Scalar::F64) => "double".into(),
        Ty::Vector(scalar, lanes) => format!("<{lanes} x {}>", spell(&Ty::Scalar(scalar))),
        Ty::Tuple(ref fields) => format!("{{ {} }}", joined(fields.iter().map(spell))),
        _ => ty.to_string(),
    }
}
