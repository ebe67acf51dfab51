//! What the `target(...)` types of handles mean.

use dxtab_runtime::TABLE;
use dxtab_table::model::{RegisterClass, ResourceFacts, Scalar, Ty};

const FLOAT4: Ty = Ty::Vector(Scalar::F32, 4);

fn plain(class: RegisterClass, kind: &str) -> ResourceFacts {
    ResourceFacts::new(class, TABLE.resource_kind_named(kind).unwrap().number)
}

#[test]
fn each_argument_is_read() {
    use RegisterClass::{Sampler, Srv, Uav};
    let read = |name, types: &[Ty], integers: &[u32]| TABLE.resource_facts(name, types, integers);
    assert_eq!(
        read("dx.Texture", &[Ty::Vector(Scalar::I32, 2)], &[1, 1, 1, 7]),
        Ok(ResourceFacts {
            element: Some((Scalar::I32, 2)),
            signed: true,
            rasterizer_ordered: true,
            ..plain(Uav, "Texture2DArray")
        })
    );
    assert_eq!(
        read("dx.MSTexture", &[FLOAT4], &[0, 8, 0, 3]),
        Ok(ResourceFacts {
            element: Some((Scalar::F32, 4)),
            samples: 8,
            ..plain(Srv, "Texture2DMS")
        })
    );
    assert_eq!(
        read("dx.FeedbackTexture", &[], &[1, 18]),
        Ok(ResourceFacts { feedback: 1, ..plain(Uav, "FeedbackTexture2DArray") })
    );
    assert_eq!(
        read("dx.Sampler", &[], &[1]),
        Ok(ResourceFacts { comparison: true, ..plain(Sampler, "Sampler") })
    );
    assert_eq!(
        read("dx.RawBuffer", &[Ty::Scalar(Scalar::I8)], &[0, 0]),
        Ok(plain(Srv, "RawBuffer"))
    );
    assert_eq!(read("dx.RawBuffer", &[FLOAT4], &[1, 0, 0]), Ok(plain(Uav, "StructuredBuffer")));
}

#[test]
fn a_type_that_means_nothing_is_refused() {
    let cases: [(&str, &[Ty], &[u32], &str); 7] = [
        ("dx.Volume", &[], &[], "is not a type of handle"),
        ("dx.Texture", &[FLOAT4], &[0, 0, 0], "and here it has 3"),
        ("dx.Texture", &[FLOAT4], &[0, 0, 0, 10], "cannot have the kind 10"),
        ("dx.Texture", &[FLOAT4], &[1, 0, 0, 5], "a `TextureCube` cannot be writable"),
        ("dx.Texture", &[], &[0, 0, 0, 2], "cannot have the type arguments ()"),
        ("dx.TypedBuffer", &[Ty::Vector(Scalar::F64, 3)], &[0, 0, 0], "or two of 64 bits"),
        ("dx.Sampler", &[], &[2], "may be at most 1"),
    ];
    for (name, types, integers, expected) in cases {
        let refusal = TABLE.resource_facts(name, types, integers).unwrap_err();
        assert!(refusal.message.contains(expected), "{name}: {refusal}");
    }
}
