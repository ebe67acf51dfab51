//! Flattens the parameters of an entry point into the elements of a signature, as DXC does.

use dxtab_runtime::enums::{ComponentType, InterpolationMode};
use dxtab_table::model::{Interpretation, Semantic, SignaturePoint};
use dxtab_table::{Diagnostic, Table};

use super::macros::{RENAMED, annotations};
use crate::compile::ast::Node;
use crate::compile::orientation::Orientation;
use crate::compile::types::{Ty, Types};

/// The registers of a signature.
const MOST_ROWS: usize = 32;

/// One semantic of a signature, with all its rows.
pub struct Element<'t> {
    /// Without its index.
    pub name: String,
    pub semantic: &'t Semantic,
    pub interpretation: Interpretation,
    pub first_index: u32,
    pub ty: ComponentType,
    pub interpolation: InterpolationMode,
    /// For each row, the wrapper's expression for each column.
    pub rows: Vec<Vec<String>>,
}

impl Element<'_> {
    pub fn is_in_signature(&self) -> bool {
        self.interpretation != Interpretation::NotInSignature
    }

    pub fn has_register(&self) -> bool {
        self.is_in_signature() && self.interpretation != Interpretation::Shadow
    }
}

/// The inputs or the outputs.
pub(super) struct Signature<'s, 't> {
    table: &'t Table,
    types: &'s Types<'s>,
    point: SignaturePoint,
    /// The order of a matrix that states none.
    orientation: Orientation,
    pub elements: Vec<Element<'t>>,
}

/// What a declaration passes on to the fields inside it.
#[derive(Clone, Default)]
struct Inherited<'n> {
    /// A semantic on a struct overrides those of its fields, which count on from its index.
    semantic: Option<(&'n str, u32)>,
    modifiers: Vec<&'n str>,
}

impl<'s, 't> Signature<'s, 't> {
    pub fn new(
        table: &'t Table,
        types: &'s Types<'s>,
        point: SignaturePoint,
        orientation: Orientation,
    ) -> Self {
        Self { table, types, point, orientation, elements: Vec::new() }
    }

    /// Adds a parameter or a result, which the wrapper holds in `variable`.
    pub fn add(
        &mut self,
        node: Node<'s>,
        ty: Option<Ty<'s>>,
        variable: &str,
    ) -> Result<(), Diagnostic> {
        self.add_declaration(node, ty, variable, &mut Inherited::default())
    }

    fn add_declaration(
        &mut self,
        node: Node<'s>,
        ty: Option<Ty<'s>>,
        place: &str,
        outer: &mut Inherited<'s>,
    ) -> Result<(), Diagnostic> {
        let refuse = |reason: &str| {
            node.position().attach_to(Diagnostic::error(format!("`{}` {reason}", node.name())))
        };
        let ty = ty.ok_or_else(|| refuse("has a type that an input or output cannot have"))?;
        let mut own = outer.clone();
        if own.semantic.is_none() {
            own.semantic = semantic_of(node);
        }
        if annotations(node).next().is_some() {
            own.modifiers = annotations(node).collect();
        }
        if let Ty::Struct(declaration) = ty {
            self.add_fields(declaration, place, &mut own)?;
        } else {
            let mut rows = Vec::new();
            let scalar = self.flatten(&ty, place, &mut rows).map_err(refuse)?;
            if matches!(scalar, ComponentType::I64 | ComponentType::U64 | ComponentType::F64) {
                return Err(refuse("has 64 bits, which an input or output cannot have"));
            }
            let (name, index) = own.semantic.ok_or_else(|| refuse("has no semantic"))?;
            own.semantic = Some((name, index.saturating_add(rows.len() as u32)));
            self.add_element(name, index, scalar, rows, &own.modifiers)
                .map_err(|error| node.position().attach_to(error))?;
        }
        // The next field of the enclosing struct counts on from here.
        if outer.semantic.is_some() {
            outer.semantic = own.semantic;
        }
        Ok(())
    }

    fn add_fields(
        &mut self,
        declaration: Node<'s>,
        place: &str,
        inherited: &mut Inherited<'s>,
    ) -> Result<(), Diagnostic> {
        for child in declaration.bases_and_fields() {
            if child.kind() == "FieldDecl" {
                let field = format!("{place}.{}", child.name());
                self.add_declaration(child, self.types.of(child), &field, inherited)?;
            } else {
                let Some(Ty::Struct(base)) = self.types.of(child) else {
                    let error = Diagnostic::error("cannot find the base of this struct");
                    return Err(declaration.position().attach_to(error));
                };
                self.add_fields(base, place, inherited)?;
            }
        }
        Ok(())
    }

    /// Adds the rows of a value, and returns the type of its scalars.
    fn flatten(
        &self,
        ty: &Ty<'_>,
        place: &str,
        rows: &mut Vec<Vec<String>>,
    ) -> Result<ComponentType, &'static str> {
        if rows.len() >= MOST_ROWS {
            return Err("has more rows than a signature");
        }
        match *ty {
            Ty::Scalar(scalar) => {
                rows.push(vec![place.into()]);
                Ok(scalar)
            }
            Ty::Vector(scalar, length) => {
                rows.push((0..length).map(|lane| format!("{place}[{lane}]")).collect());
                Ok(scalar)
            }
            Ty::Matrix { scalar, rows: height, columns: width, stated } => {
                let element = |row, column| format!("{place}[{row}][{column}]");
                match stated.unwrap_or(self.orientation) {
                    Orientation::RowMajor => {
                        for row in 0..height {
                            rows.push((0..width).map(|column| element(row, column)).collect());
                        }
                    }
                    Orientation::ColumnMajor => {
                        for column in 0..width {
                            rows.push((0..height).map(|row| element(row, column)).collect());
                        }
                    }
                }
                Ok(scalar)
            }
            Ty::Array(ref element, length) => {
                let mut scalar = Err("is empty");
                for index in 0..length {
                    scalar = Ok(self.flatten(element, &format!("{place}[{index}]"), rows)?);
                }
                scalar
            }
            Ty::Struct(_) => Err("is an array of structs, which is not supported in a signature"),
        }
    }

    fn add_element(
        &mut self,
        name: &str,
        first_index: u32,
        mut ty: ComponentType,
        rows: Vec<Vec<String>>,
        modifiers: &[&str],
    ) -> Result<(), Diagnostic> {
        let unknown = || Diagnostic::error(format!("`{name}` is not a system value"));
        let semantic = self.table.semantic(name).ok_or_else(unknown)?;
        let Some(usage) = semantic.at(self.point) else {
            let is_input = matches!(self.point, SignaturePoint::VSIn | SignaturePoint::PSIn);
            let role = if is_input { "an input" } else { "an output" };
            let stage = self.point.stage().name();
            return Err(Diagnostic::error(format!(
                "`{name}` cannot be {role} of a {stage} shader"
            )));
        };
        let allows =
            |ty: ComponentType| semantic.types.is_empty() || semantic.types.contains(&(ty as u8));
        // DXC records `int SV_VertexID` and `bool SV_IsFrontFace` as unsigned.
        if matches!(ty, ComponentType::I1 | ComponentType::I32)
            && !allows(ty)
            && allows(ComponentType::U32)
        {
            ty = ComponentType::U32;
        }
        let is_interpolated = matches!(self.point, SignaturePoint::VSOut | SignaturePoint::PSIn);
        let interpolation = if is_interpolated {
            interpolation(semantic, ty, modifiers)
        } else {
            InterpolationMode::Undefined
        };
        self.elements.push(Element {
            name: name.into(),
            semantic,
            interpretation: usage.interpretation,
            first_index,
            ty,
            interpolation,
            rows,
        });
        Ok(())
    }
}

fn semantic_of(declaration: Node<'_>) -> Option<(&str, u32)> {
    let (name, index) =
        declaration.children_of_kind("HLSLParsedSemanticAttr").next()?.string_argument()?;
    Some((name.strip_prefix(RENAMED).unwrap_or(name), index.trim().parse().ok()?))
}

fn interpolation(semantic: &Semantic, ty: ComponentType, modifiers: &[&str]) -> InterpolationMode {
    let has = |modifier| modifiers.contains(&modifier);
    if has("nointerpolation") || !matches!(ty, ComponentType::F16 | ComponentType::F32) {
        return InterpolationMode::Constant;
    }
    // A position is in screen space already.
    let has_perspective = !has("noperspective") && semantic.name != "Position";
    match (has_perspective, has("sample"), has("centroid")) {
        (true, true, _) => InterpolationMode::LinearSample,
        (true, false, true) => InterpolationMode::LinearCentroid,
        (true, false, false) => InterpolationMode::Linear,
        (false, true, _) => InterpolationMode::LinearNoperspectiveSample,
        (false, false, true) => InterpolationMode::LinearNoperspectiveCentroid,
        (false, false, false) => InterpolationMode::LinearNoperspective,
    }
}
