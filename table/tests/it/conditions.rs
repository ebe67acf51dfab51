//! The meaning of conditions, on calls that are described rather than lowered.

use dxtab_codegen::{Loader, Tables};
use dxtab_runtime::TABLE;
use dxtab_table::condition::{CallFacts, Known};
use dxtab_table::model::{Op, Scalar, Ty};
use dxtab_table::{Stage, Table, Target, Version};

fn call<'a>(table: &'a Table, operands: &'a [Known]) -> CallFacts<'a> {
    CallFacts {
        table,
        target: Target::new(Version::from_minor(6), Stage::Compute),
        validator: Version::from_minor(8),
        native_16_bit: false,
        threads: Some([8, 4, 1]),
        overload: &[Ty::Scalar(Scalar::I64)],
        operands,
        used_fields: 0b101,
    }
}

/// A table whose only op requires the condition, and sets a flag by it.
fn table_with(condition: &str, message: &str) -> Tables {
    let text = format!(
        r#"format = 1
        [enum.ShaderFlag]
        values = {{ Set = 1 }}
        [op.Probe]
        opcode = 0
        sig = "(x: i32 @offset, y: i32 @offset, z: f32) -> T"
        overloads.T = ["i64"]
        shader_flags.Set = '{condition}'
        requires = [{{ that = '{condition}', else = '{message}' }}]"#
    );
    Loader::new().table("probe.toml", text).load().unwrap()
}

/// `None` if the condition neither sets the flag nor refuses the call.
fn truth(condition: &str, operands: [Known; 3]) -> Option<bool> {
    let tables = table_with(condition, "false");
    let op = &tables.table().ops[0];
    let call = call(tables.table(), &operands);
    match (op.apply_shader_flags(&call, 0), op.check_requirements(&call)) {
        (1, Ok(())) => Some(true),
        (0, Err(_)) => Some(false),
        (0, Ok(())) => None,
        other => panic!("`{condition}` is both true and false: {other:?}"),
    }
}

#[test]
fn a_condition_is_true_false_or_unknown() {
    use Known::{Float, Int, Undef, Unknown};
    let operands = [Int(-3), Unknown, Float(-0.0)];
    let cases = [
        ("x == -3 && x * 2 + 7 == 1 && x - 1 < x", Some(true)),
        ("x & 3 | 8 == 9 && 7 % 4 == 3", Some(true)),
        ("y == 0", None),
        ("!(y == 0)", None),
        ("y == 0 || x < 0", Some(true)),
        ("y == 0 || x > 0", None),
        ("y == 0 && x > 0", Some(false)),
        ("1 % (x + 3) == 0", None),
        ("is_constant(@offset[0])", Some(true)),
        ("is_constant(@offset)", Some(false)),
        ("within(@offset, -3, 0)", Some(true)),
        ("within(@offset, -2, 0)", Some(false)),
        ("is_zero(z) && z >= 0 && !is_infinite(operands[2])", Some(true)),
        (r#"version == "1.6" && validator > "1.7" && validator < "1.10""#, Some(true)),
        ("in_stage(pixel, compute) && !in_stage(mesh)", Some(true)),
        ("threads.x * threads.y * threads.z == 32", Some(true)),
        ("T::BITS == 64 && result.used == 5 && !native_16_bit", Some(true)),
    ];
    for (condition, expected) in cases {
        assert_eq!(truth(condition, operands), expected, "{condition}");
    }

    let operands = [Undef, Int(1), Float(f64::NAN)];
    assert_eq!(truth("defined(operands) == first(3) - 1", operands), Some(true));
    assert_eq!(truth("is_constant(@offset) && !is_undef(@offset)", operands), Some(true));
    assert_eq!(truth("z != z && !(z <= 0.0) && within(z, 0, 1)", operands), Some(true));
}

#[test]
fn a_message_has_its_blanks_filled() {
    let tables =
        table_with("false", "{name} in a {stage} shader for {version}: {x + 1}, {y}, {z}.");
    let operands = [Known::Int(1), Known::Unknown, Known::Float(0.5)];
    let refusal = tables.table().ops[0].check_requirements(&call(tables.table(), &operands));
    let expected = "`Probe` in a compute shader for 6.6: 2, not a constant, 0.5.";
    assert_eq!(refusal.unwrap_err().message, expected);
}

fn flag(name: &str) -> u64 {
    TABLE.enum_named(Op::SHADER_FLAGS).unwrap().value(name).unwrap()
}

#[test]
fn low_precision_is_one_feature_or_the_other() {
    let low = flag("LowPrecision");
    let native = flag("NativeLowPrecision");
    assert_eq!(TABLE.features(low), 0x10);
    assert_eq!(TABLE.features(low | native), 0x4_0000);
    assert_eq!(TABLE.features(native | flag("AllResourcesBound")), 0);
}

#[test]
fn a_validator_gets_only_the_flags_that_it_counts() {
    let flags = flag("Barycentrics") | flag("Doubles");
    assert_eq!(TABLE.counted_flags(flags, Version::from_minor(5)), flag("Doubles"));
    assert_eq!(TABLE.counted_flags(flags, Version::from_minor(6)), flags);
}
