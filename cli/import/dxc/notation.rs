//! The database's notation for types, overloads and attributes, in a table's terms.

use dxtab_table::model::{Memory, OpFlag};

/// The names of an op's type variables, in order.
pub(super) const VARIABLES: [&str; 4] = ["T", "U", "V", "W"];

/// What the type of an operand or a result stands for.
pub(super) enum Type {
    /// Already as a table spells it.
    Spelled(String),
    Struct(&'static str),
    /// A struct that takes the first variable as its argument.
    GenericStruct(&'static str),
    /// A scalar result with as many lanes as the overload.
    Lanewise(&'static str),
}

pub(super) fn read_type(code: &str) -> Option<Type> {
    let spelled = |text: &str| Type::Spelled(text.into());
    let ty = match code {
        "v" => spelled("void"),
        "h" => spelled("f16"),
        "f" => spelled("f32"),
        "d" => spelled("f64"),
        "i1" | "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" => spelled(code),
        "int2" => spelled("[i32; 2]"),
        "pf32" => spelled("Ptr<f32>"),
        "$o" | "$udt" | "$obj" | "udt" | "obj" => spelled("T"),
        "$elt" => spelled("Elem<T>"),
        "$o_i1" => Type::Lanewise("i1"),
        "$o_i32" => Type::Lanewise("i32"),
        "$r" => Type::GenericStruct("ResRet"),
        "$cb" => Type::GenericStruct("CBufRet"),
        // Unlike the other lengths, this one is a struct.
        "$vec4" => Type::GenericStruct("Four"),
        "res" => Type::Struct("Handle"),
        "resbind" => Type::Struct("ResBind"),
        "resproperty" => Type::Struct("ResourceProperties"),
        "dims" => Type::Struct("Dimensions"),
        "SamplePos" => Type::Struct("SamplePos"),
        "i32c" => Type::Struct("WithCarry"),
        "twoi32" => Type::Struct("TwoWords"),
        "fouri32" => Type::Struct("FourWords"),
        "splitdouble" => Type::Struct("DoubleWords"),
        "nodehandle" => Type::Struct("NodeHandle"),
        "nodeproperty" => Type::Struct("NodeInfo"),
        "noderecordhandle" => Type::Struct("NodeRecordHandle"),
        "noderecordproperty" => Type::Struct("NodeRecordInfo"),
        "hit_object" => Type::Struct("HitObject"),
        _ => Type::Spelled(numbered_type(code)?),
    };
    Some(ty)
}

/// `$x1` is the second variable, `$x_gs1` points to one in groupshared memory, and `$vec9` is a
/// vector of the first.
fn numbered_type(code: &str) -> Option<String> {
    let stem = code.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: usize = code[stem.len()..].parse().ok()?;
    match stem {
        "$x" => Some(VARIABLES.get(number)?.to_string()),
        "$x_gs" => Some(format!("Ptr<{}, 3>", VARIABLES.get(number)?)),
        "$vec" => Some(format!("[T; {number}]")),
        _ => None,
    }
}

/// Whether a type mentions one of the op's variables.
pub(super) fn is_overloaded(code: &str) -> bool {
    code.starts_with('$') || code == "udt" || code == "obj"
}

/// The types that one variable stands for.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Overloads {
    pub scalars: Vec<&'static str>,
    /// The elements of the vectors.
    pub vectors: Vec<&'static str>,
}

/// Reads text such as `o,hf<hf`. The error is a letter that stands for no type.
pub(super) fn read_overloads(text: &str) -> Result<Vec<Overloads>, char> {
    if text == "v" || text.is_empty() {
        return Ok(Vec::new());
    }
    let mut variables = Vec::new();
    for variable in text.split(',') {
        let (scalars, vectors) = match variable.split_once('<') {
            None => (variable, ""),
            Some((scalars, "")) => (scalars, scalars),
            Some(both) => both,
        };
        variables.push(Overloads { scalars: letters(scalars)?, vectors: letters(vectors)? });
    }
    Ok(variables)
}

fn letters(text: &str) -> Result<Vec<&'static str>, char> {
    const TYPES: [(char, &str); 10] = [
        ('h', "f16"),
        ('f', "f32"),
        ('d', "f64"),
        ('1', "i1"),
        ('8', "i8"),
        ('w', "i16"),
        ('i', "i32"),
        ('l', "i64"),
        ('u', "udt"),
        ('o', "object"),
    ];
    let is_known = |letter: &char| TYPES.iter().any(|(known, _)| known == letter);
    if let Some(unknown) = text.chars().find(|letter| !is_known(letter)) {
        return Err(unknown);
    }
    let named = TYPES.into_iter().filter(|(letter, _)| text.contains(*letter));
    Ok(named.map(|(_, name)| name).collect())
}

pub(super) fn read_attribute(code: &str) -> Option<(Memory, Option<OpFlag>)> {
    match code {
        "" => Some((Memory::Any, None)),
        "rn" => Some((Memory::None, None)),
        "ro" => Some((Memory::Read, None)),
        "amo" => Some((Memory::Arguments, None)),
        "nd" => Some((Memory::Any, Some(OpFlag::NoDuplicate))),
        "nr" => Some((Memory::Any, Some(OpFlag::NoReturn))),
        _ => None,
    }
}

/// The properties that are flags in a table.
pub(super) const PROPERTIES: [(&str, OpFlag); 6] = [
    ("is_convergent", OpFlag::Convergent),
    ("is_wave", OpFlag::Wave),
    ("is_barrier", OpFlag::Barrier),
    ("is_gradient", OpFlag::Gradient),
    ("is_deriv", OpFlag::Derivative),
    ("is_feedback", OpFlag::Feedback),
];

/// The properties that every op has, and that say nothing.
pub(super) const PLAIN_PROPERTIES: [&str; 2] = ["is_allowed", "is_dxil_op"];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_vector_mark_repeats_the_scalars() {
        let read = read_overloads("fh<,<d,o").unwrap();
        assert_eq!(read[0], Overloads { scalars: vec!["f16", "f32"], vectors: vec!["f16", "f32"] });
        assert_eq!(read[1], Overloads { scalars: vec![], vectors: vec!["f64"] });
        assert_eq!(read[2], Overloads { scalars: vec!["object"], vectors: vec![] });
        assert_eq!(read_overloads("hq"), Err('q'));
    }
}
