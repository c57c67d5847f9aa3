//! Matrices of bytes. Each row of a left factor has its own scale, and so has each column of a right factor.

use super::tensor::Tensor;
use super::vector::{Floats, LANES, Vector, ZERO_BYTE, with_vector};
use crate::model::Random;

/// The largest magnitude in a left factor.
pub const LEFT_LIMIT: f32 = 127.0;
/// The largest magnitude in a right factor. See [`Vector::plus_dots`].
pub const RIGHT_LIMIT: f32 = 63.0;
/// A smaller magnitude counts as this, so that no scale is zero, and no product of scales is a slow subnormal.
const TINY: f32 = 1e-12;
/// This is added to a row's mean square, so that a row of zeros can be normalised.
pub const EPSILON: f32 = 1e-4;

/// The activations of a layer, or their gradients: the left factor of a product.
#[derive(Default)]
pub struct Rows {
    /// The length of a row, in vectors.
    pub width: usize,
    pub bytes: Vec<[u8; LANES]>,
    pub scales: Vec<f32>,
}

impl Rows {
    pub fn quantise(&mut self, floats: &Tensor) {
        self.width = floats.width;
        self.bytes.resize(floats.vectors.len(), [0; LANES]);
        self.scales.resize(floats.height(), 0.0);
        with_vector!(V => {
            // Two loops let the rows' long chains of dependent instructions overlap.
            for (row, scale) in floats.rows().zip(&mut self.scales) {
                let mut largest = V::splat(TINY);
                for floats in row {
                    largest = largest.max(V::load(floats).abs());
                }
                *scale = largest.largest() * (1.0 / LEFT_LIMIT);
            }
            for ((row, bytes), scale) in floats.rows().zip(self.bytes.chunks_exact_mut(self.width)).zip(&self.scales) {
                let factor = V::splat(1.0 / scale);
                for (floats, bytes) in row.iter().zip(bytes) {
                    *bytes = V::load(floats).rounded_to_byte(factor, ZERO_BYTE).low_bytes();
                }
            }
        })
    }

    /// RMSNorm (Zhang and Sennrich, 2019). It need only change the scales, and it leaves each row's factor in `factors`.
    pub fn normalise(&mut self, floats: &Tensor, factors: &mut Vec<f32>) {
        factors.resize(self.scales.len(), 0.0);
        with_vector!(V => {
            for (row, factor) in floats.rows().zip(&mut *factors) {
                let mut squares = V::splat(0.0);
                for floats in row {
                    squares = squares.plus_product(V::load(floats), V::load(floats));
                }
                *factor = squares.total();
            }
            for (scale, factor) in self.scales.iter_mut().zip(factors) {
                *factor = 1.0 / (*factor / floats.columns() as f32 + EPSILON).sqrt();
                *scale *= *factor;
            }
        })
    }

    /// Turns the gradients of these normalised rows into those of the rows that they were.
    pub fn backpropagate_norm(&self, gradients: &mut Tensor, factors: &[f32]) {
        let (rows, columns) = (self.bytes.chunks_exact(self.width).zip(&self.scales), gradients.columns() as f32);
        with_vector!(V => for ((gradients, factor), (bytes, scale)) in gradients.rows_mut().zip(factors).zip(rows) {
            let mut along = V::splat(0.0);
            for (gradient, &bytes) in gradients.iter().zip(bytes) {
                along = along.plus_product(V::load(gradient), V::from_bytes(bytes));
            }
            // A change along the row itself would only be normalised away.
            let along = V::splat(-along.total() * scale * scale / columns);
            for (gradient, &bytes) in gradients.iter_mut().zip(bytes) {
                *gradient = V::load(gradient).plus_product(along, V::from_bytes(bytes)).times(V::splat(*factor)).floats();
            }
        })
    }

    /// Multiplies each row's bytes by its factor, and interleaves the rows in fours. `zero` is the byte for zero.
    ///
    /// The rounding is stochastic. Rounding to the nearest would drop the many small rows and keep the few large ones, and
    /// that bias ruins a network within a few thousand steps.
    pub(super) fn interleave(&self, quads: &mut Tensor, factors: &[f32], zero: u8, random: &mut Random) {
        quads.reshape(factors.len().div_ceil(4), self.width);
        with_vector!(V => for (quad, out) in quads.rows_mut().enumerate() {
            // The rows that fill up the last four have a factor of zero.
            let mut rows = [(&self.bytes[..out.len()], V::splat(0.0), V::splat(0.0)); 4];
            for ((row, &factor), place) in factors.iter().enumerate().skip(4 * quad).zip(&mut rows) {
                let dither = V::splat(0.98 * (random.fraction() - 0.5));
                *place = (&self.bytes[row * self.width..][..out.len()], V::splat(factor), dither);
            }
            for (at, out) in out.iter_mut().enumerate() {
                let mut quad = V::splat(0.0);
                for (bytes, factor, dither) in rows {
                    let scaled = dither.plus_product(V::from_bytes(bytes[at]), factor);
                    quad = quad.shift_in(scaled.rounded_to_byte(V::splat(1.0), zero));
                }
                *out = quad.floats();
            }
        })
    }
}

/// The weights of a layer: the right factor of a product.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// Each lane holds four consecutive bytes of one column.
    pub(super) quads: Tensor,
    /// The product with a row of [`ZERO_BYTE`], which every other product includes.
    pub(super) offsets: Vec<Floats>,
    pub(super) scales: Vec<Floats>,
}

impl Columns {
    /// The number of rows must be a multiple of four.
    pub fn quantised(floats: &Tensor) -> Self {
        let scales = column_scales(floats, RIGHT_LIMIT);
        let factors: Vec<_> = scales.iter().map(|scales| Floats(scales.0.map(f32::recip))).collect();
        let mut quads = Tensor::zeros(floats.height() / 4, floats.columns());
        with_vector!(V => for (index, row) in floats.rows().enumerate() {
            for ((quad, floats), factors) in quads.row_mut(index / 4).iter_mut().zip(row).zip(&factors) {
                *quad = V::load(quad).shift_in(V::load(floats).rounded_to_byte(V::load(factors), 0)).floats();
            }
        });
        let mut columns = Self { quads, offsets: Vec::new(), scales };
        columns.find_offsets();
        columns
    }

    pub(super) fn find_offsets(&mut self) {
        self.offsets.clear();
        self.offsets.resize(self.quads.width, Floats::default());
        with_vector!(V => {
            let zeros = V::splat(f32::from_le_bytes([ZERO_BYTE; 4]));
            for row in self.quads.rows() {
                for (offset, quad) in self.offsets.iter_mut().zip(row) {
                    *offset = V::load(offset).plus_dots(zeros, V::load(quad)).floats();
                }
            }
            for offset in &mut self.offsets {
                *offset = V::load(offset).converted().floats();
            }
        })
    }
}

/// For each column, the scale at which its largest magnitude is `limit`.
pub fn column_scales(floats: &Tensor, limit: f32) -> Vec<Floats> {
    let mut largest = vec![Floats([TINY; LANES]); floats.width];
    with_vector!(V => for row in floats.rows() {
        for (largest, floats) in largest.iter_mut().zip(row) {
            *largest = V::load(largest).max(V::load(floats).abs()).floats();
        }
    });
    largest.into_iter().map(|largest| Floats(largest.0.map(|largest| largest / limit))).collect()
}
