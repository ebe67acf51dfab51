//! What sema gives a front end beyond the verdict, which `tests/sema` covers.

use dxtab_runtime::sema::{Argument, Checker, Element, Language, Problem, Type};
use dxtab_runtime::{Builtin, Stage, TABLE, Target, Version};

fn checker(minor: u8, stage: Stage) -> Checker<'static> {
    Checker::new(Target::new(Version::from_minor(minor), stage))
}

fn variables<const N: usize>(types: [&str; N]) -> [Argument; N] {
    types.map(|text| Argument::parse(text, &TABLE).unwrap())
}

#[test]
fn a_call_lists_its_conversions() {
    let args = variables(["int4", "half2", "double3"]);
    let call = checker(4, Stage::Pixel).check(Builtin::DxDot2add, &args).unwrap();
    let steps = call
        .conversions()
        .map(|c| (c.argument, c.to.to_string(), c.truncates(), c.converts_element(), c.splats()));
    assert_eq!(
        steps.collect::<Vec<_>>(),
        [(0, "half2".into(), true, true, false), (2, "float".into(), true, true, false)]
    );
    assert_eq!(call.symbol(), "__builtin_dx_dot2add.half2.half2.float");

    let call =
        checker(0, Stage::Pixel).check(Builtin::DxFMax, &variables(["1", "float3"])).unwrap();
    assert!(call.conversions().map(|c| (c.argument, c.splats())).eq([(0, true)]));
}

#[test]
fn an_error_says_which_argument_and_what_was_expected() {
    let args = variables(["bool3", "float3", "int3"]);
    let error = checker(0, Stage::Pixel).check(Builtin::HlslSelect, &args).unwrap_err();
    let Problem::Type { found, expected, .. } = error.problem() else { panic!("{error}") };
    assert_eq!((error.argument(), *found), (Some(2), Element::Int.vector(3)));
    assert_eq!(expected.only(), Some(Element::Float.vector(3)));
    assert!(expected.allows_lanes(Some(3)) && !expected.allows_lanes(None));
    assert_eq!(error.candidates().len(), 5);
}

#[test]
fn only_a_variable_can_be_written_to() {
    let args = [Element::Double.into(), Element::UInt.into(), Argument::value(Element::UInt)];
    let error =
        checker(0, Stage::Pixel).check(Builtin::HlslElementwiseSplitdouble, &args).unwrap_err();
    assert_eq!((error.argument(), error.problem()), (Some(2), &Problem::NotAssignable));
}

#[test]
fn a_target_has_a_builtin_by_version_stage_language_and_16_bit_types() {
    let pixel = checker(4, Stage::Pixel);
    assert!(
        pixel.has_builtin(Builtin::DxDot2add) && pixel.has_builtin(Builtin::HlslElementwiseClip)
    );
    assert!(!checker(3, Stage::Pixel).has_builtin(Builtin::DxDot2add));
    assert!(!pixel.native_16_bit(false).has_builtin(Builtin::DxDot2add));
    assert!(!checker(4, Stage::Compute).has_builtin(Builtin::HlslElementwiseClip));
    assert!(!pixel.language(Language::C).has_builtin(Builtin::HlslElementwiseClip));
    assert!(!pixel.has_builtin("__builtin_dx_nothing"));
}

#[test]
fn types_read_as_they_display() {
    for &element in Element::ALL {
        for ty in [element.into(), element.vector(1), element.vector(16), element.vector(1024)] {
            assert_eq!(ty.to_string().parse(), Ok(ty));
        }
    }
    for wrong in
        ["", "float0", "float03", "float1025", "vector<float,>", "vector<int3, 2>", "4", "é"]
    {
        assert!(wrong.parse::<Type>().is_err(), "{wrong}");
    }
}

#[test]
fn the_enum_has_every_builtin_of_the_table() {
    assert!(
        Builtin::all()
            .iter()
            .map(|each| each.name())
            .eq(TABLE.builtins.iter().map(|each| &each.name))
    );
    assert!(Builtin::all().iter().all(|&each| Builtin::from_name(each.name()) == Some(each)));
}
