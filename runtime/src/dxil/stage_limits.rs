//! Direct3D's limits on the attributes of geometry, tessellation and mesh stages.

use std::ops::RangeInclusive;

use crate::Diagnostic;
use crate::entry::{EntryPoint, Geometry, Hull, Mesh, StageState};
use crate::enums::{
    PrimitiveTopology, SemanticKind, TessellatorDomain, TessellatorOutputPrimitive,
};
use crate::signature::{Element, SignatureKind, Signatures};

const MAX_CONTROL_POINTS: u32 = 32;
const MAX_PAYLOAD_BYTES: u32 = 16 << 10;

fn check_range(what: &str, value: u32, range: RangeInclusive<u32>) -> Result<(), Diagnostic> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(Diagnostic::error(format!("{what} is {value}, and must be from {min} to {max}")))
}

fn scalar_count(elements: &[Element]) -> u32 {
    elements.iter().map(|element| u32::from(element.row_count() * element.columns)).sum()
}

/// Checks an entry point whose signatures are packed.
pub(super) fn check(entry_point: &EntryPoint) -> Result<(), Diagnostic> {
    let signatures = &entry_point.signatures;
    match entry_point.state {
        Some(StageState::Geometry(geometry)) => check_geometry(geometry, signatures),
        Some(StageState::Hull(hull)) => check_hull(hull, signatures),
        Some(StageState::Domain { domain, input_points }) => {
            check_range(
                "the number of input control points",
                input_points,
                0..=MAX_CONTROL_POINTS,
            )?;
            check_factors(domain, signatures)
        }
        Some(StageState::Mesh(mesh)) => check_mesh(mesh, signatures),
        Some(StageState::Amplification { payload_bytes }) => {
            check_range("the payload's size", payload_bytes, 0..=MAX_PAYLOAD_BYTES)
        }
        None if StageState::tag(entry_point.stage).is_some() => {
            let message = format!("nothing gives the {} shader's attributes", entry_point.stage);
            let help = "LLVM has no form for them, so give it a record in `!dx.entryPoints`";
            Err(Diagnostic::error(message).help(help))
        }
        None => Ok(()),
    }
}

fn check_geometry(geometry: Geometry, signatures: &Signatures) -> Result<(), Diagnostic> {
    use PrimitiveTopology::{LineList, PointList, TriangleList};
    if !matches!(geometry.input_primitive, 0..=3 | 6..=39) {
        let message = format!("{} is no input primitive", geometry.input_primitive);
        return Err(Diagnostic::error(message));
    }
    check_range("the greatest number of vertices", geometry.max_vertices, 0..=1024)?;
    check_range("the number of instances", geometry.instances, 1..=32)?;
    check_range("the mask of streams", geometry.stream_mask, 0..=15)?;
    let total = geometry.max_vertices * scalar_count(&signatures[SignatureKind::Output]);
    check_range("the number of scalars in all output vertices", total, 0..=1024)?;
    match geometry.topology {
        None if geometry.stream_mask != 0 => {
            Err(Diagnostic::error("a geometry shader's streams need a topology"))
        }
        Some(LineList | TriangleList) => Err(Diagnostic::error(
            "a geometry shader gives points, or strips of lines or triangles",
        )),
        Some(topology) if topology != PointList && geometry.stream_mask > 1 => {
            Err(Diagnostic::error("a geometry shader with several streams can only give points"))
        }
        _ => Ok(()),
    }
}

fn check_hull(hull: Hull, signatures: &Signatures) -> Result<(), Diagnostic> {
    use TessellatorOutputPrimitive::{Line, Point};
    check_range("the number of input control points", hull.input_points, 0..=MAX_CONTROL_POINTS)?;
    check_range("the number of output control points", hull.output_points, 1..=MAX_CONTROL_POINTS)?;
    if hull.input_points == 0 && !signatures[SignatureKind::Input].is_empty() {
        return Err(Diagnostic::error("a hull shader without input control points has no inputs"));
    }
    if !(1.0..=64.0).contains(&hull.max_factor) {
        return Err(Diagnostic::error("the greatest tessellation factor must be from 1 to 64"));
    }
    let domain = hull.domain.name();
    let is_isoline = hull.domain == TessellatorDomain::IsoLine;
    let suits_domain = match hull.output_primitive {
        Point => true,
        Line => is_isoline,
        _ => !is_isoline,
    };
    if !suits_domain {
        let primitive = hull.output_primitive.name();
        return Err(Diagnostic::error(format!("the domain {domain} cannot give {primitive}")));
    }
    check_factors(hull.domain, signatures)
}

fn check_factors(domain: TessellatorDomain, signatures: &Signatures) -> Result<(), Diagnostic> {
    let [edges, inside] = match domain {
        TessellatorDomain::IsoLine => [2, 0],
        TessellatorDomain::Tri => [3, 1],
        _ => [4, 2],
    };
    let rows = |kind| -> u8 {
        let factors =
            signatures[SignatureKind::PatchConstant].iter().filter(|element| element.is(kind));
        factors.map(Element::row_count).sum()
    };
    if rows(SemanticKind::TessFactor) != edges || rows(SemanticKind::InsideTessFactor) != inside {
        return Err(Diagnostic::error(format!(
            "the domain {} needs {edges} tessellation factors for its edges, and {inside} for its \
             inside",
            domain.name()
        )));
    }
    Ok(())
}

fn check_mesh(mesh: Mesh, signatures: &Signatures) -> Result<(), Diagnostic> {
    check_range("the greatest number of vertices", mesh.max_vertices, 0..=256)?;
    check_range("the greatest number of primitives", mesh.max_primitives, 0..=256)?;
    check_range("the payload's size", mesh.payload_bytes, 0..=MAX_PAYLOAD_BYTES)?;
    let rows =
        |kind: SignatureKind| signatures[kind].iter().map(|it| it.rows().end).max().unwrap_or(0);
    let rows = rows(SignatureKind::Output) + rows(SignatureKind::PatchConstant);
    check_range("the number of rows in both output signatures", rows.into(), 0..=32)?;
    let bytes = |kind: SignatureKind, count: u32| {
        4 * scalar_count(&signatures[kind]) * count.next_multiple_of(32)
    };
    let outputs = bytes(SignatureKind::Output, mesh.max_vertices)
        + bytes(SignatureKind::PatchConstant, mesh.max_primitives);
    check_range("the size of the outputs", outputs, 0..=32 << 10)?;
    check_range(
        "the size of the outputs and the payload",
        outputs + mesh.payload_bytes,
        0..=47 << 10,
    )
}
