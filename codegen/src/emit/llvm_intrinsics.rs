//! `IntrinsicsDirectX.td`. It is TableGen's text, because LLVM's `Intrinsics.td` includes it.
//!
//! An intrinsic is declared as `[llvm.intrinsic]` says, or else as its first rule implies.

use std::collections::BTreeMap;

use dxtab_table::Diagnostic;
use dxtab_table::model::{Body, Elem, Len, Memory, OpFlag, Rule, Scalar, Table, Type, joined};

use super::BANNER;
use crate::catalog::{Item, Paths};
use crate::llvm::{Intrinsic, IntrinsicType, intrinsic_enumerator};

const PREFIX: &str = "dx.";

pub(super) fn render(
    table: &Table,
    declared: &BTreeMap<String, Intrinsic>,
) -> Result<String, Vec<Diagnostic>> {
    let paths = Paths::new(table);
    let mut all = declared.clone();
    let mut errors = Vec::new();
    for forms in table.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic) {
        let name = &*forms[0].intrinsic;
        if !name.starts_with(PREFIX) || all.contains_key(name) {
            continue;
        }
        match forms.iter().find(|rule| matches!(rule.body, Body::Direct(..) | Body::Formula(_))) {
            Some(rule) => {
                all.insert(name.into(), derive(table, &paths, rule));
            }
            None => errors.push(
                Diagnostic::error(format!("no rule gives the types of `llvm.{name}`"))
                    .help("declare it in `[llvm.intrinsic]`"),
            ),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let definitions: String = all.values().map(definition).collect();
    Ok(format!("// {BANNER}\n\nlet TargetPrefix = \"dx\" in {{\n{definitions}}}\n"))
}

fn definition(intrinsic: &Intrinsic) -> String {
    let list = |types: &[IntrinsicType]| joined(types.iter().map(tablegen_type));
    // Unless the name is stated, TableGen makes it from the record's by turning each `_` into a
    // dot.
    let mut name = String::new();
    if intrinsic.name.contains('_') {
        name = format!(", \"llvm.{}\"", intrinsic.name);
    }
    format!(
        "  def int_{}\n      : DefaultAttrsIntrinsic<[{}], [{}], [{}]{name}>;\n",
        intrinsic_enumerator(&intrinsic.name),
        list(&intrinsic.results),
        list(&intrinsic.operands),
        joined(&intrinsic.properties),
    )
}

fn tablegen_type(ty: &IntrinsicType) -> String {
    match ty {
        IntrinsicType::Named(name) => format!("llvm_{name}_ty"),
        IntrinsicType::Same(number) => format!("LLVMMatchType<{number}>"),
        IntrinsicType::Element(number) => format!("LLVMVectorElementType<{number}>"),
        IntrinsicType::Shaped(number, scalar) => {
            format!("LLVMScalarOrSameVectorWidth<{number}, {}>", tablegen_type(scalar))
        }
    }
}

/// The declaration that a rule implies.
fn derive<'t>(table: &'t Table, paths: &Paths<'t>, rule: &'t Rule) -> Intrinsic {
    let mut types = Vec::new();
    for &result in rule.results.iter().filter(|&&ty| ty != Type::Void) {
        match result {
            // An intrinsic yields the fields of a struct as its results.
            Type::Struct(id, None) => {
                types.extend(table[id].forms[0].fields.iter().map(|it| it.ty))
            }
            _ => types.push(result),
        }
    }
    let result_count = types.len();
    types.extend(rule.params.iter().map(|param| param.ty));
    let types: Vec<Type> = types.into_iter().map(|ty| fix_sole_type(rule, ty)).collect();

    let overloaded = overloaded_positions(&types);
    let translator = Translator {
        rule,
        overloaded: overloaded.iter().map(|&position| types[position]).collect(),
    };
    let mut results = Vec::new();
    for (position, &ty) in types.iter().enumerate() {
        if overloaded.contains(&position) {
            results.push(translator.overloaded_type(ty));
        } else {
            results.push(translator.dependent_type(ty, position < result_count));
        }
    }
    let operands = results.split_off(result_count);
    let properties = properties(table, paths, rule);
    Intrinsic { name: rule.intrinsic.to_string(), results, operands, properties }
}

/// A variable that has only one type is that type.
fn fix_sole_type(rule: &Rule, ty: Type) -> Type {
    let Type::Var(variable) = ty else { return ty };
    let scalars: Vec<Scalar> = rule.vars[usize::from(variable)].ever().scalars.iter().collect();
    match scalars[..] {
        [only] => Type::Scalar(only),
        _ => ty,
    }
}

/// The positions of the types that no other one determines.
fn overloaded_positions(types: &[Type]) -> Vec<usize> {
    let has_vector_of =
        |element| types.iter().any(|&ty| matches!(ty, Type::Vector(it, _) if it == element));
    let has_variable_with =
        |len| types.iter().any(|&ty| matches!(ty, Type::Vector(Elem::Var(_), it) if it == len));
    let is_overloaded = |&position: &usize| {
        let earlier = &types[..position];
        match types[position] {
            Type::Void | Type::Scalar(_) | Type::Pointer(..) | Type::ElemOf(_) => false,
            Type::Vector(Elem::Scalar(_), Len::Fixed(_)) => false,
            Type::Var(variable) if has_vector_of(Elem::Var(variable)) => false,
            Type::Vector(Elem::Scalar(_), len) if has_variable_with(len) => false,
            ty @ (Type::Var(_) | Type::Vector(Elem::Var(_), _)) => !earlier.contains(&ty),
            _ => true,
        }
    };
    (0..types.len()).filter(is_overloaded).collect()
}

/// Turns a rule's types into LLVM's. An overloaded type, such as `llvm_anyint_ty`, is chosen by the
/// call. A dependent one is fixed, or refers to an overloaded one by its number.
struct Translator<'r> {
    rule: &'r Rule,
    overloaded: Vec<Type>,
}

fn scalar(scalar: Scalar) -> IntrinsicType {
    IntrinsicType::named(match scalar {
        Scalar::F16 => "half".into(),
        Scalar::F32 => "float".into(),
        Scalar::F64 => "double".into(),
        other => other.to_string(),
    })
}

impl Translator<'_> {
    fn overloaded_type(&self, ty: Type) -> IntrinsicType {
        let scalars: Vec<Scalar> = match ty {
            Type::AnyPointer(_) => return IntrinsicType::named("anyptr"),
            Type::Vector(Elem::Scalar(scalar), _) => vec![scalar],
            Type::Var(variable) | Type::Vector(Elem::Var(variable), _) => {
                self.rule.vars[usize::from(variable)].ever().scalars.iter().collect()
            }
            _ => Vec::new(),
        };
        let all_are =
            |is_float| !scalars.is_empty() && scalars.iter().all(|it| it.is_float() == is_float);
        if all_are(true) {
            IntrinsicType::named("anyfloat")
        } else if all_are(false) {
            IntrinsicType::named("anyint")
        } else {
            IntrinsicType::named("any")
        }
    }

    /// The number of the first overloaded type that `is_wanted`.
    fn number_of(&self, is_wanted: impl Fn(Type) -> bool) -> usize {
        self.overloaded.iter().position(|&ty| is_wanted(ty)).unwrap_or(0)
    }

    fn dependent_type(&self, ty: Type, is_result: bool) -> IntrinsicType {
        if let Some(number) = self.overloaded.iter().position(|&overloaded| overloaded == ty) {
            return IntrinsicType::Same(number);
        }
        // An op that is called for each lane gives a result for each lane.
        let is_for_each_lane = matches!(self.rule.body, Body::Direct(..))
            && matches!(self.overloaded[..], [Type::Var(_)]);
        match ty {
            Type::Scalar(it) if is_result && is_for_each_lane => {
                IntrinsicType::Shaped(0, scalar(it).into())
            }
            Type::Scalar(it) => scalar(it),
            Type::Vector(Elem::Scalar(it), Len::Fixed(len)) => {
                IntrinsicType::named(format!("v{len}{it}"))
            }
            Type::Vector(Elem::Scalar(it), len) => {
                let shape = self.number_of(|ty| matches!(ty, Type::Vector(_, its) if its == len));
                IntrinsicType::Shaped(shape, scalar(it).into())
            }
            Type::Var(variable) | Type::ElemOf(variable) => {
                IntrinsicType::Element(self.number_of(|ty| {
                    ty == Type::Var(variable)
                        || matches!(ty, Type::Vector(Elem::Var(it), _) if it == variable)
                }))
            }
            _ => IntrinsicType::named("ptr"),
        }
    }
}

/// What holds for all the ops that the intrinsic lowers to.
fn properties<'t>(table: &'t Table, paths: &Paths<'t>, rule: &'t Rule) -> Vec<String> {
    let ops = paths.ops(Item::Intrinsic(&rule.intrinsic)).map(|id| &table[id]);
    let ops: Vec<_> = ops.collect();
    let mut properties = Vec::new();
    // LLVM leaves derivatives out, and clang gives their calls no convergence token.
    let needs_neighbours = [OpFlag::Convergent, OpFlag::Wave, OpFlag::Barrier];
    if ops.iter().any(|op| needs_neighbours.iter().any(|&flag| op.has(flag))) {
        properties.push("IntrConvergent".into());
    }
    if rule.takes_pointers() {
        return properties;
    }
    // DXIL keeps a wave op from moving by giving it effects on memory. In LLVM, `convergent` does
    // that.
    let effects = || ops.iter().filter(|op| !op.has(OpFlag::Wave)).map(|op| op.memory);
    if effects().all(|memory| memory == Memory::None) {
        properties.push("IntrNoMem".into());
    } else if effects().all(|memory| matches!(memory, Memory::None | Memory::Read)) {
        properties.push("IntrReadMem".into());
    }
    properties
}
