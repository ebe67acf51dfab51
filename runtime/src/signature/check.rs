//! Resolves each element's semantic, checks the element as the validator would, and packs it.

use dxtab_table::model::{Interpretation, Semantic, SignaturePoint, joined};
use rustc_hash::FxHashSet;

use super::element::{Element, SignatureKind, Signatures};
use super::packing;
use crate::enums::{ComponentType, InterpolationMode, SemanticKind};
use crate::{Diagnostic, Stage, Table, Target};

const RENDER_TARGETS: u32 = 8;

/// Fills in each element's kind, its interpolation if that is left open, and its place. The
/// stage of `target` is the entry point's.
pub(crate) fn complete(
    signatures: &mut Signatures,
    table: &Table,
    target: Target,
    native_16_bit: bool,
) -> Result<(), Diagnostic> {
    for kind in SignatureKind::ALL {
        let elements = &mut signatures[kind];
        let Some(first) = elements.first() else { continue };
        let noun = kind.noun(target.stage);
        let Some(point) = kind.point(target.stage) else {
            let message = format!("a {} shader cannot have the {noun} {first}", target.stage);
            return Err(Diagnostic::error(message));
        };
        let checker = SignatureChecker { table, target, point, noun };
        for element in elements.iter_mut() {
            checker.resolve(element)?;
        }
        checker.check_duplicates(elements)?;
        checker.pack(elements, native_16_bit)?;
    }
    Ok(())
}

/// Checks one signature of one stage.
struct SignatureChecker<'t> {
    table: &'t Table,
    target: Target,
    point: SignaturePoint,
    noun: &'static str,
}

impl SignatureChecker<'_> {
    fn error(&self, element: &Element, reason: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("the {} {element} {reason}", self.noun))
    }

    fn resolve(&self, element: &mut Element) -> Result<(), Diagnostic> {
        let Some(semantic) = self.table.semantic(&element.name) else {
            let error = self.error(element, "is no system value");
            return Err(error.help("only the names of system values may start with `SV_`"));
        };
        element.interpretation = self.interpretation(element, semantic)?;
        if !semantic.hlsl.is_empty() {
            element.name = semantic.hlsl.to_string();
        }
        let has_32_bits = element.is_float()
            || matches!(
                element.component,
                ComponentType::I1 | ComponentType::I32 | ComponentType::U32
            );
        if !has_32_bits && !element.has_16_bits() {
            let error = self.error(element, format!("has the type {}", element.component.name()));
            return Err(error.note("a signature holds values of 16 and 32 bits"));
        }
        if element.stream != 0 && self.point != SignaturePoint::GSOut {
            return Err(self.error(element, "has a stream, which only a geometry shader's may"));
        }
        if element.interpretation != Interpretation::Arbitrary {
            element.kind = semantic.kind;
            self.check_type(element, semantic)?;
            self.check_indices(element)?;
        }
        element.interpolation = self.interpolation(element)?;
        Ok(())
    }

    fn interpretation(
        &self,
        element: &Element,
        semantic: &Semantic,
    ) -> Result<Interpretation, Diagnostic> {
        let stage = self.target.stage;
        // Geometry and hull shaders also have inputs that belong to no vertex, such as the
        // primitive's id. DXIL lists those in the same signature.
        let related = match self.point {
            SignaturePoint::GSVIn => semantic.at(SignaturePoint::GSIn),
            SignaturePoint::HSCPIn => semantic.at(SignaturePoint::HSIn),
            _ => None,
        };
        let Some(meaning) = semantic.at(self.point).or(related) else {
            return Err(self.error(element, format!("is not one that a {stage} shader can have")));
        };
        if self.target.version < semantic.since {
            let model = semantic.since.shader_model();
            return Err(self.error(element, format!("needs shader model {model}")));
        }
        if meaning.interpretation == Interpretation::NotInSignature {
            let mut error = self.error(element, "does not belong in a signature");
            if let Some(op) = semantic.op {
                error = error.help(format!("read it with `{}`", self.table[op].name));
            }
            return Err(error);
        }
        Ok(meaning.interpretation)
    }

    fn check_type(&self, element: &mut Element, semantic: &Semantic) -> Result<(), Diagnostic> {
        let allows = |ty: ComponentType| {
            semantic.types.is_empty() || semantic.types.contains(&(ty.number() as u8))
        };
        let plain = match element.component {
            ComponentType::SNormF16 | ComponentType::UNormF16 => ComponentType::F16,
            ComponentType::SNormF32 | ComponentType::UNormF32 => ComponentType::F32,
            other => other,
        };
        // A `bool` is held in 32 bits anyway. DXC writes `SV_IsFrontFace` so.
        if plain == ComponentType::I1 && !allows(plain) && allows(ComponentType::U32) {
            element.component = ComponentType::U32;
        } else if !allows(plain) {
            let types =
                semantic.types.iter().filter_map(|&ty| ComponentType::from_number(ty.into()));
            let error = self.error(element, format!("has the type {}", plain.name()));
            return Err(error.help(format!("it may have {}", joined(types.map(|ty| ty.name())))));
        }
        if let Some(columns) = semantic.columns
            && columns != element.columns
        {
            let reason = format!("has {} components, and must have {columns}", element.columns);
            return Err(self.error(element, reason));
        }
        Ok(())
    }

    fn check_indices(&self, element: &Element) -> Result<(), Diagnostic> {
        let limit = match element.interpretation {
            Interpretation::TessFactor if element.indices.first() != Some(&0) => {
                return Err(self.error(element, "must start at the index 0"));
            }
            Interpretation::ClipOrCull | Interpretation::TessFactor => return Ok(()),
            Interpretation::Target => RENDER_TARGETS,
            // A shader may take them both with and without perspective correction.
            _ if element.is(SemanticKind::Barycentrics) => 2,
            _ => 1,
        };
        match element.indices[..] {
            [index] if index < limit => Ok(()),
            [_] => Err(self.error(element, format!("must have an index below {limit}"))),
            _ => Err(self.error(element, "must have one row")),
        }
    }

    fn interpolation(&self, element: &Element) -> Result<InterpolationMode, Diagnostic> {
        use InterpolationMode as Mode;
        use SignaturePoint::{DSIn, MSPOut, PCOut, PSOut, VSIn};
        // These signatures never reach the rasterizer.
        if matches!(self.point, VSIn | PSOut | PCOut | DSIn) {
            return Ok(Mode::Undefined);
        }
        let can_be_interpolated = element.is_float() && self.point != MSPOut;
        let mode = match element.interpolation {
            Mode::Undefined if can_be_interpolated => Mode::Linear,
            Mode::Undefined | Mode::Constant => return Ok(Mode::Constant),
            mode if can_be_interpolated => mode,
            _ => {
                let error = self.error(element, "cannot be interpolated");
                return Err(error.help("make it `nointerpolation`, which is mode 1"));
            }
        };
        if !element.is(SemanticKind::Position) {
            return Ok(mode);
        }
        // A position is in screen space by then, so it has no perspective to correct.
        Ok(match mode {
            Mode::Linear => Mode::LinearNoperspective,
            Mode::LinearCentroid => Mode::LinearNoperspectiveCentroid,
            Mode::LinearSample => Mode::LinearNoperspectiveSample,
            _ => mode,
        })
    }

    fn check_duplicates(&self, elements: &[Element]) -> Result<(), Diagnostic> {
        let mut seen = FxHashSet::default();
        for element in elements {
            for &index in &element.indices {
                if !seen.insert((element.stream, element.name.to_ascii_uppercase(), index)) {
                    return Err(self.error(element, format!("repeats `{}{index}`", element.name)));
                }
            }
        }
        match elements.iter().filter(|element| element.is_depth()).nth(1) {
            Some(second) => Err(self.error(second, "is a second depth")),
            None => Ok(()),
        }
    }

    /// Packs the elements if the input gives no places. Otherwise it checks and keeps the input's,
    /// which may be tighter, and which another stage may rely on.
    fn pack(&self, elements: &mut [Element], native_16_bit: bool) -> Result<(), Diagnostic> {
        for element in elements.iter_mut().filter(|element| !packing::needs_place(element)) {
            element.start = None;
        }
        let lacks_place = |it: &&Element| packing::needs_place(it) && it.start.is_none();
        if elements.iter().all(|element| element.start.is_none()) {
            return packing::pack(elements, self.point, native_16_bit).map_err(|id| {
                let error = self.error(&elements[id], "does not fit in the signature");
                error.note("it has 32 rows of 4 columns, and clip and cull distances share 2 rows")
            });
        }
        if let Some(element) = elements.iter().find(lacks_place) {
            let error = self.error(element, "has no place, though others have");
            return Err(error.help("give every element a row and a column, or none"));
        }
        if self.target.stage == Stage::Pixel {
            let is_misplaced = |it: &&Element| {
                it.is(SemanticKind::Target) && it.start != Some((it.indices[0] as u8, 0))
            };
            if let Some(element) = elements.iter().find(is_misplaced) {
                return Err(self.error(element, "must be at the start of the row of its index"));
            }
        }
        match packing::find_conflict(elements, native_16_bit) {
            Some([first, second]) => {
                Err(self.error(second, format!("cannot be where it is in a row with {first}")))
            }
            None => Ok(()),
        }
    }
}
