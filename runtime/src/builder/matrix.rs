//! Linear algebra on matrices, which are lists of columns.

use super::types::Definition;
use super::{BinaryOp, Error, FunctionBuilder, Value};
use crate::sema::Type;

/// A matrix's type, taken apart.
#[derive(Clone, Copy)]
struct Shape {
    column: Type,
    columns: u32,
}

impl Shape {
    fn rows(self) -> u32 {
        self.column.lanes().map_or(1, u32::from)
    }
}

impl FunctionBuilder<'_, '_> {
    /// The product of two matrices, of a matrix and a column vector, or of a row vector and a
    /// matrix.
    ///
    /// # Errors
    ///
    /// If neither operand is a matrix, or their sizes do not fit each other.
    pub fn matrix_product(&mut self, left: Value, right: Value) -> Result<Value, Error> {
        match (self.shape(left), self.shape(right)) {
            (Some(shape), None) => self.matrix_times_column(left, shape, right),
            (None, Some(shape)) => {
                // A row times a matrix is its transpose times that row as a column.
                let transposed = self.transpose(right)?;
                let column = shape.column.element().vector(shape.columns as u16);
                self.matrix_times_column(transposed, Shape { column, columns: shape.rows() }, left)
            }
            (Some(left_shape), Some(right_shape)) => {
                let mut columns = self.members(right)?;
                for column in &mut columns {
                    *column = self.matrix_times_column(left, left_shape, *column)?;
                }
                let element = left_shape.column.element();
                let ty =
                    self.parent.matrix_type(element, right_shape.columns, left_shape.rows())?;
                self.compose(ty, &columns)
            }
            (None, None) => Err(Error::new("neither operand of the product is a matrix")),
        }
    }

    /// The matrix whose columns are the rows of this one.
    ///
    /// # Errors
    ///
    /// If the value is not a matrix.
    pub fn transpose(&mut self, matrix: Value) -> Result<Value, Error> {
        let Some(shape) = self.shape(matrix) else {
            return Err(Error::new("only a matrix can be transposed"));
        };
        let columns = self.members(matrix)?;
        let mut rows = Vec::new();
        for row in 0..shape.rows() {
            let lanes = columns.iter().map(|&column| self.member(column, row));
            let lanes: Vec<Value> = lanes.collect::<Result<_, _>>()?;
            rows.push(self.vector(&lanes)?);
        }
        let ty = self.parent.matrix_type(shape.column.element(), shape.rows(), shape.columns)?;
        self.compose(ty, &rows)
    }

    fn shape(&self, value: Value) -> Option<Shape> {
        match *self.parent.definition(value.ty?)? {
            Definition::Matrix { column, columns } => Some(Shape { column, columns }),
            _ => None,
        }
    }

    /// The sum of the columns, each scaled by its lane of `vector`.
    fn matrix_times_column(
        &mut self,
        matrix: Value,
        shape: Shape,
        vector: Value,
    ) -> Result<Value, Error> {
        let vector_type = shape.column.element().vector(shape.columns as u16);
        self.typed_operand(vector, vector_type, "the matrix's other factor")?;
        let columns = self.members(matrix)?;
        let scales = self.members(vector)?;
        let mut sum = self.binary(BinaryOp::Mul, columns[0], scales[0])?;
        for (&column, &scale) in columns.iter().zip(&scales).skip(1) {
            let scale = self.convert(scale, shape.column)?;
            sum = self.builtins().hlsl_mad(column, scale, sum)?;
        }
        Ok(sum)
    }
}
