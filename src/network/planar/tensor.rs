//! A matrix of floats: a layer's weights, or a row of channels for each cell of the board.

use std::slice::{ChunksExact, ChunksExactMut};

use super::vector::{Floats, LANES, Vector, with_vector};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tensor {
    /// The length of a row, in vectors.
    pub width: usize,
    pub vectors: Vec<Floats>,
}

impl Tensor {
    /// The number of `columns` must be a multiple of [`LANES`].
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { width: columns / LANES, vectors: bytemuck::zeroed_vec(rows * columns / LANES) }
    }

    pub fn height(&self) -> usize {
        self.vectors.len() / self.width
    }

    pub fn columns(&self) -> usize {
        self.width * LANES
    }

    /// Readies a buffer to be overwritten. What it holds is meaningless until then.
    pub fn reshape(&mut self, rows: usize, width: usize) {
        self.width = width;
        self.vectors.resize(rows * width, Floats::default());
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Floats] {
        &self.vectors[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Floats] {
        &mut self.vectors[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn rows(&self) -> ChunksExact<'_, Floats> {
        self.vectors.chunks_exact(self.width)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, Floats> {
        self.vectors.chunks_exact_mut(self.width)
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.vectors)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.vectors)
    }

    /// The number of rows must be a multiple of [`LANES`].
    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns(), self.height());
        for (column, row) in transposed.values_mut().chunks_exact_mut(self.height()).enumerate() {
            let old = self.values()[column..].iter().step_by(self.columns());
            row.iter_mut().zip(old).for_each(|(new, &old)| *new = old);
        }
        transposed
    }

    /// Multiplies the transpose of this tensor by `right`.
    pub fn transposed_times(&self, right: &Self) -> Self {
        const ROWS: usize = 8;
        let mut out = Self::zeros(self.columns(), right.columns());
        with_vector!(V => for top in (0..self.columns()).step_by(ROWS) {
            for at in 0..right.width {
                let mut sums = [V::splat(0.0); ROWS];
                for (factors, line) in self.values().chunks_exact(self.columns()).zip(right.rows()) {
                    for (sum, &factor) in sums.iter_mut().zip(&factors[top..][..ROWS]) {
                        *sum = sum.plus_product(V::splat(factor), V::load(&line[at]));
                    }
                }
                for (row, sum) in (top..).zip(sums) {
                    out.row_mut(row)[at] = sum.floats();
                }
            }
        });
        out
    }

    pub fn add(&mut self, other: &Self) {
        with_vector!(V => add::<V>(&mut self.vectors, &other.vectors));
    }

    /// Adds each row of `other` to this tensor, which has one row.
    pub fn add_rows(&mut self, other: &Self) {
        with_vector!(V => for (at, total) in self.vectors.iter_mut().enumerate() {
            let mut sum = V::load(total);
            for floats in other.vectors[at..].iter().step_by(other.width) {
                sum = sum.plus(V::load(floats));
            }
            *total = sum.floats();
        });
    }
}

#[inline(always)]
pub fn add<V: Vector>(sums: &mut [Floats], terms: &[Floats]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = V::load(sum).plus(V::load(term)).floats();
    }
}
