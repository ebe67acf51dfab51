//! The inputs and outputs of an entry point.

use dxtab_table::model::{self, Interpretation};

use super::module::Owner;
use super::{Comparison, Error, FunctionBuilder, Value};
use crate::enums::InterpolationMode;
use crate::sema::{Element, Type};
use crate::signature::SignatureKind;

/// One of the lists of values through which an entry point is connected to other stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Signature {
    /// What it reads.
    Input,
    /// What it writes.
    Output,
    /// What a hull shader writes and a domain shader reads for a whole patch, or what a mesh shader
    /// writes for each primitive.
    PatchConstant,
}

impl Signature {
    fn kind(self) -> SignatureKind {
        match self {
            Self::Input => SignatureKind::Input,
            Self::Output => SignatureKind::Output,
            Self::PatchConstant => SignatureKind::PatchConstant,
        }
    }
}

/// A variable with a semantic, such as `float2 uv : TEXCOORD1`. Start from [`Semantic::new`], and
/// set the fields that differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Semantic {
    /// A system value such as `SV_Position`, or a name of your own.
    pub name: String,
    /// The index that follows the name. Further rows have the next ones.
    pub index: u32,
    /// A scalar, or a vector of up to four.
    pub ty: Type,
    /// More than 1 for an array.
    pub rows: u8,
    /// `Undefined` stands for what is usual: floats are interpolated, and integers are not.
    pub interpolation: InterpolationMode,
    /// For an output of a geometry shader.
    pub stream: u8,
}

impl Semantic {
    /// A variable of one row, with the usual interpolation.
    pub fn new(name: impl Into<String>, index: u32, ty: impl Into<Type>) -> Self {
        Self {
            name: name.into(),
            index,
            ty: ty.into(),
            rows: 1,
            interpolation: InterpolationMode::Undefined,
            stream: 0,
        }
    }
}

/// An input or an output that an entry point has declared.
#[derive(Clone, Copy, Debug)]
pub struct SignatureElement {
    function: Owner,
    signature: Signature,
    ty: Type,
    id: Option<u32>,
    /// The op that reads it, if `LoadInput` does not.
    opcode: Option<u32>,
}

impl SignatureElement {
    /// The id that ops such as `load_input` and `eval_centroid` take. `None` for a system value
    /// that is in no signature, such as `SV_DispatchThreadID`.
    pub fn id(self) -> Option<u32> {
        self.id
    }

    fn signature_id(self) -> Result<u32, Error> {
        self.id.ok_or_else(|| Error::new("the system value is not in a signature"))
    }
}

impl FunctionBuilder<'_, '_> {
    /// Gives the entry point an input or an output. They are packed in the order of these calls,
    /// so two stages agree if they declare what they share in the same order.
    ///
    /// ```
    /// # use dxtab_runtime::Stage;
    /// # use dxtab_runtime::builder::{ModuleBuilder, Semantic, Signature};
    /// # use dxtab_runtime::sema::Element;
    /// let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.0-pixel".parse().unwrap());
    /// module.shader("main", Stage::Pixel, |f| {
    ///     let float4 = Element::Float.vector(4);
    ///     let color = f.declare(Signature::Input, Semantic::new("COLOR", 0, float4))?;
    ///     let target = f.declare(Signature::Output, Semantic::new("SV_Target", 0, float4))?;
    ///     let value = f.read_input(color)?;
    ///     f.write_output(target, value)
    /// })?;
    /// # Ok::<(), dxtab_runtime::builder::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the function is not an entry point. Lowering refuses what the stage cannot have.
    pub fn declare(
        &mut self,
        signature: Signature,
        semantic: Semantic,
    ) -> Result<SignatureElement, Error> {
        let ty = semantic.ty;
        self.parent.numeric_ir_type(ty)?;
        let table = self.parent.facts_table();
        let known = table.semantic(&semantic.name);
        let interpretation = known.and_then(|known| self.interpretation(signature, known));
        let has_own_op =
            matches!(interpretation, Some(Interpretation::Shadow | Interpretation::NotInSignature));
        let opcode = match known.and_then(|known| known.op) {
            Some(op) if has_own_op => Some(table[op].opcode),
            _ => None,
        };

        let function = self.function_scope();
        let elements = &mut self.interface()?.signatures[signature.kind() as usize];
        // A shadow element is listed in the signature, although an op of its own reads it.
        let mut id = None;
        if opcode.is_none() || interpretation == Some(Interpretation::Shadow) {
            id = Some(elements.len() as u32);
            elements.push(semantic);
        }
        Ok(SignatureElement { function, signature, ty, id, opcode })
    }

    /// What a semantic means at this place. A stage may have inputs that are in no signature.
    fn interpretation(
        &self,
        signature: Signature,
        known: &model::Semantic,
    ) -> Option<Interpretation> {
        let stage = self.target.stage;
        if let Some(found) = signature.kind().point(stage).and_then(|point| known.at(point)) {
            return Some(found.interpretation);
        }
        let is_read_by_op = |found: &model::SemanticUse| {
            found.point.stage() == stage && found.interpretation == Interpretation::NotInSignature
        };
        let is_input = signature == Signature::Input && known.uses.iter().any(is_read_by_op);
        if is_input { Some(Interpretation::NotInSignature) } else { None }
    }

    /// The value of an input, or of its first row. The op methods reach the other rows, and the
    /// vertices of a patch or a primitive.
    ///
    /// # Errors
    ///
    /// If the element is not an input of this function.
    pub fn read_input(&mut self, input: SignatureElement) -> Result<Value, Error> {
        self.check_element(input, Signature::Input)?;
        let element = input.ty.element();
        let mut lanes = Vec::new();
        for column in 0..input.ty.lanes().unwrap_or(1) {
            let mut lane = match input.opcode {
                Some(opcode) => self.read_by_op(opcode, column)?,
                None => {
                    let id = input.signature_id()?;
                    let ty = stored_element(element);
                    self.ops().load_input(id, 0, column as u8, Value::UNUSED, ty)?
                }
            };
            if element == Element::Bool {
                lane = self.compare(Comparison::NotEqual, lane, 0)?;
            }
            lanes.push(self.convert(lane, element)?);
        }
        if input.ty.lanes().is_some() { self.vector(&lanes) } else { Ok(lanes[0]) }
    }

    /// An op for a vector, such as `ThreadId`, takes the number of a component.
    fn read_by_op(&mut self, opcode: u32, column: u16) -> Result<Value, Error> {
        let takes_component = self.parent.table.op(opcode).is_some_and(|op| !op.params.is_empty());
        let component = [u32::from(column).into()];
        let operands: &[Value] = if takes_component { &component } else { &[] };
        super::promised(self.call_op(opcode, operands, &[]))
    }

    /// Gives an output, or its first row, its value.
    ///
    /// # Errors
    ///
    /// If the element is not an output of this function, or the value has another type.
    pub fn write_output(
        &mut self,
        output: SignatureElement,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        self.check_element(output, Signature::Output)?;
        let checked = self.typed_operand(value.into(), output.ty, "the output's value")?;
        let lanes = self.members(self.value(output.ty, checked))?;
        for (column, lane) in (0..).zip(lanes) {
            let lane = self.convert(lane, stored_element(output.ty.element()))?;
            self.ops().store_output(output.signature_id()?, 0, column, lane)?;
        }
        Ok(())
    }

    fn check_element(&self, element: SignatureElement, wanted: Signature) -> Result<(), Error> {
        if element.function != self.function_scope() {
            return Err(Error::new("the element belongs to another entry point"));
        }
        if element.signature != wanted {
            let noun = wanted.kind().noun(self.target.stage);
            return Err(Error::new(format!("the element is no {noun}")));
        }
        Ok(())
    }
}

/// A signature holds a `bool` as a `uint`.
fn stored_element(element: Element) -> Element {
    if element == Element::Bool { Element::UInt } else { element }
}
