//! Gives elements their rows and columns.
//!
//! The validator takes any legal layout, but two stages that are compiled apart must agree. So
//! this is DXC's default: elements are placed in order, each as early as it fits, and a signature
//! that is a prefix of another gets a prefix of its layout.

use std::ops::Range;

use dxtab_table::model::{Interpretation, SignaturePoint};

use super::element::{COLUMNS, Element, ROWS, STREAMS};
use crate::enums::InterpolationMode;

/// Clip and cull distances share this many rows.
const DISTANCE_ROWS: u8 = 2;

/// What packing needs to know of an element.
#[derive(Clone, Copy, Debug)]
struct Rectangle {
    row: u8,
    column: u8,
    height: u8,
    width: u8,
    interpretation: Interpretation,
    interpolation: InterpolationMode,
    has_16_bits: bool,
}

fn overlap(a: Range<u8>, b: Range<u8>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Rectangle {
    fn of(element: &Element, native_16_bit: bool) -> Self {
        let (row, column) = element.start.unwrap_or_default();
        Self {
            row,
            column,
            height: element.row_count(),
            width: element.columns,
            interpretation: element.interpretation,
            interpolation: element.interpolation,
            has_16_bits: native_16_bit && element.has_16_bits(),
        }
    }

    fn rows(self) -> Range<u8> {
        self.row..self.row + self.height
    }

    fn columns(self) -> Range<u8> {
        self.column..self.column + self.width
    }

    /// The order within a row: a user's values, then system values, then generated values.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// Whether `other` may share a row with this one. An element of several rows can be indexed at
    /// run time, and such an index must not reach a system value.
    fn allows_indexing_of(self, other: Self) -> bool {
        match self.interpretation {
            Interpretation::SystemValue | Interpretation::Generated => other.height == 1,
            Interpretation::TessFactor => {
                self.row <= other.row && other.rows().end <= self.rows().end
            }
            _ => true,
        }
    }

    fn conflicts_with(self, other: Self) -> bool {
        if !overlap(self.rows(), other.rows()) {
            return false;
        }
        let [left, right] = if self.column < other.column { [self, other] } else { [other, self] };
        overlap(self.columns(), other.columns())
            || self.interpolation != other.interpolation
            || self.has_16_bits != other.has_16_bits
            || left.rank() > right.rank()
            || !self.allows_indexing_of(other)
            || !other.allows_indexing_of(self)
    }
}

#[derive(Default)]
struct Grid(Vec<Rectangle>);

impl Grid {
    /// Puts `new` in the first place within `rows` where it fits, trying each row from the left.
    fn place(&mut self, new: Rectangle, rows: Range<u8>) -> Option<Rectangle> {
        let is_factor_array = new.interpretation == Interpretation::TessFactor && new.height > 1;
        let last_column = COLUMNS - new.width;
        let first_column = if is_factor_array { last_column } else { 0 };
        let last_row = rows.end.min(ROWS).checked_sub(new.height)?;
        for row in rows.start..=last_row {
            for column in first_column..=last_column {
                let placed = Rectangle { row, column, ..new };
                if !self.0.iter().any(|&old| placed.conflicts_with(old)) {
                    self.0.push(placed);
                    return Some(placed);
                }
            }
        }
        None
    }
}

/// The grid of one stream.
#[derive(Default)]
struct Packer {
    grid: Grid,
    /// Distances are packed among themselves first. Each of their rows then claims a whole row.
    distances: Grid,
    claimed_rows: Vec<u8>,
    next_vertex_row: u8,
}

impl Packer {
    fn place(&mut self, new: Rectangle) -> Option<(u8, u8)> {
        if new.interpretation == Interpretation::ClipOrCull {
            return self.place_distance(new);
        }
        self.grid.place(new, 0..ROWS).map(|placed| (placed.row, placed.column))
    }

    /// The input assembler fills whole rows.
    fn place_vertex_input(&mut self, new: Rectangle) -> Option<(u8, u8)> {
        let row = self.next_vertex_row;
        if row + new.height > ROWS {
            return None;
        }
        self.next_vertex_row += new.height;
        Some((row, 0))
    }

    fn place_distance(&mut self, new: Rectangle) -> Option<(u8, u8)> {
        let placed = self.distances.place(new, 0..DISTANCE_ROWS)?;
        let missing = placed.rows().end.saturating_sub(self.claimed_rows.len() as u8);
        if missing > 0 {
            let rows = match self.claimed_rows[..] {
                [first] if new.height > 1 => first + 1..first + 2,
                _ => 0..ROWS,
            };
            let whole_rows = Rectangle { height: missing, width: COLUMNS, ..new };
            self.claimed_rows.extend(self.grid.place(whole_rows, rows)?.rows());
        }
        let first = self.claimed_rows[usize::from(placed.row)];
        let last = self.claimed_rows[usize::from(placed.rows().end - 1)];
        let rows_are_adjacent = last + 1 == first + new.height;
        rows_are_adjacent.then_some((first, placed.column))
    }
}

pub(super) fn needs_place(element: &Element) -> bool {
    !matches!(element.interpretation, Interpretation::NotPacked | Interpretation::Shadow)
}

/// Places every element that needs a place. The error is the id of one that does not fit.
pub(super) fn pack(
    elements: &mut [Element],
    point: SignaturePoint,
    native_16_bit: bool,
) -> Result<(), usize> {
    let mut packers: [Packer; STREAMS as usize] = Default::default();
    for (id, element) in elements.iter_mut().enumerate() {
        if !needs_place(element) {
            continue;
        }
        let packer = &mut packers[usize::from(element.stream)];
        let rectangle = Rectangle::of(element, native_16_bit);
        let start = if point == SignaturePoint::VSIn {
            packer.place_vertex_input(rectangle)
        } else if element.interpretation == Interpretation::Target {
            Some((element.indices[0] as u8, 0))
        } else {
            packer.place(rectangle)
        };
        element.start = Some(start.ok_or(id)?);
    }
    Ok(())
}

/// Two elements that have been given places which they cannot both have.
pub(super) fn find_conflict(elements: &[Element], native_16_bit: bool) -> Option<[&Element; 2]> {
    let placed: Vec<_> = elements.iter().filter(|element| element.start.is_some()).collect();
    for (index, &second) in placed.iter().enumerate() {
        let rectangle = Rectangle::of(second, native_16_bit);
        for &first in placed[..index].iter().filter(|first| first.stream == second.stream) {
            if rectangle.conflicts_with(Rectangle::of(first, native_16_bit)) {
                return Some([first, second]);
            }
        }
    }
    None
}
