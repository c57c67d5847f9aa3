//! Products of matrices of bytes, where most of the network's time goes.

use super::quantised::{Columns, LEFT_LIMIT, RIGHT_LIMIT, Rows};
use super::tensor::Tensor;
use super::vector::{Floats, LANES, Vector, ZERO_BYTE, with_vector};
use crate::model::Random;

/// How a product is written to the output.
#[derive(Clone, Copy)]
pub enum Store<'a> {
    Plain,
    Added,
    /// Adds these biases, and applies a ReLU.
    Rectified(&'a Tensor),
    /// Backpropagates through the ReLU that gave these outputs.
    Gated(&'a Rows),
}

pub fn multiply(out: &mut Tensor, left: &Rows, right: &Columns, store: Store) {
    assert_eq!(left.width * LANES, 4 * right.quads.height());
    out.reshape(left.scales.len(), right.quads.width);
    let (quads, strides) = (bytemuck::cast_slice(&left.bytes), [left.width * LANES / 4, 1]);
    Product { quads, strides, scales: &left.scales, right, store }.write(out);
}

/// The buffers for the gradient of a dense layer's weights.
#[derive(Default)]
pub struct OuterProducts {
    inputs: Tensor,
    gradients: Columns,
    factors: Vec<f32>,
}

impl OuterProducts {
    /// Adds the outer product of each row of `inputs` with the same row of `gradients`.
    ///
    /// The sum runs over the rows, so they must share one scale. Their magnitudes differ a thousandfold, which is more than
    /// a byte can hold. Each side therefore takes the square root of its row's share.
    pub fn add(&mut self, out: &mut Tensor, inputs: &Rows, gradients: &Rows) {
        let factors = &mut self.factors;
        factors.clear();
        factors.extend(inputs.scales.iter().zip(&gradients.scales).map(|(input, gradient)| input * gradient));
        let largest = factors.iter().copied().fold(0.0, f32::max);
        factors.iter_mut().for_each(|factor| *factor = (*factor / largest).sqrt());
        let random = &mut Random::new(largest.to_bits().into());
        inputs.interleave(&mut self.inputs, factors, ZERO_BYTE, random);
        factors.iter_mut().for_each(|factor| *factor *= RIGHT_LIMIT / LEFT_LIMIT);
        gradients.interleave(&mut self.gradients.quads, factors, 0, random);
        self.gradients.find_offsets();
        self.gradients.scales.resize(gradients.width, Floats([LEFT_LIMIT / RIGHT_LIMIT; LANES]));

        factors.clear();
        factors.resize(self.inputs.columns(), largest);
        let (quads, strides) = (bytemuck::cast_slice(&self.inputs.vectors), [1, self.inputs.columns()]);
        Product { quads, strides, scales: factors, right: &self.gradients, store: Store::Added }.write(out);
    }
}

struct Product<'a> {
    /// The left factor is read four bytes at a time, so that it can be stored by rows or by columns.
    quads: &'a [[u8; 4]],
    /// The distances in `quads` from one row to the next, and from four columns to the next four.
    strides: [usize; 2],
    /// The scale of each row of the left factor.
    scales: &'a [f32],
    right: &'a Columns,
    store: Store<'a>,
}

#[expect(clippy::needless_range_loop, reason = "counted loops unroll, so that the sums stay in registers")]
impl Product<'_> {
    fn write(&self, out: &mut Tensor) {
        let (rows, width, depth) = (self.scales.len(), self.right.quads.width, self.right.quads.height());
        assert!((out.height(), out.width) == (rows, width) && rows > 0 && depth > 0);
        assert!((rows - 1) * self.strides[0] + (depth - 1) * self.strides[1] < self.quads.len());
        // A tile that outgrew the registers would take twice as long.
        with_vector!(V => match V::REGISTERS {
            32 if width.is_multiple_of(3) => self.write_by::<V, 8, 3>(out),
            32 if width.is_multiple_of(2) => self.write_by::<V, 8, 2>(out),
            32 => self.write_by::<V, 8, 1>(out),
            8 => self.write_by::<V, 4, 1>(out),
            _ => self.write_by::<V, 2, 1>(out),
        })
    }

    #[inline(always)]
    fn write_by<V: Vector, const ROWS: usize, const COLUMNS: usize>(&self, out: &mut Tensor) {
        let (rows, width) = (self.scales.len(), out.width);
        let whole = rows / ROWS * ROWS;
        for top in (0..whole).step_by(ROWS) {
            for first in (0..width).step_by(COLUMNS) {
                self.write_tile::<V, ROWS, COLUMNS>(out, top, first);
            }
        }
        for top in whole..rows {
            for first in (0..width).step_by(COLUMNS) {
                self.write_tile::<V, 1, COLUMNS>(out, top, first);
            }
        }
    }

    #[inline(always)]
    fn write_tile<V: Vector, const ROWS: usize, const COLUMNS: usize>(
        &self,
        out: &mut Tensor,
        top: usize,
        first: usize,
    ) {
        let (sums, width) = (self.tile::<V, ROWS, COLUMNS>(top, first), out.width);
        let (offsets, scales) = (&self.right.offsets[first..][..COLUMNS], &self.right.scales[first..][..COLUMNS]);
        let row_scales = &self.scales[top..][..ROWS];
        // The sums are parked first, because the compiler would not keep so many in registers through the `match`.
        let mut parked = [[Floats::default(); COLUMNS]; ROWS];
        for row in 0..ROWS {
            for column in 0..COLUMNS {
                parked[row][column] = sums[row][column].floats();
            }
        }
        macro_rules! store {
            (|$sum:ident, $scale:ident, $old:ident, $at:ident, $column:ident| $value:expr) => {
                for row in 0..ROWS {
                    let ($scale, $at) = (V::splat(row_scales[row]), (top + row) * width + first);
                    let out = &mut out.vectors[$at..][..COLUMNS];
                    for $column in 0..COLUMNS {
                        let dots = V::load(&parked[row][$column]).converted().minus(V::load(&offsets[$column]));
                        let ($sum, $old) = (dots.times(V::load(&scales[$column])), &out[$column]);
                        out[$column] = $value.floats();
                    }
                }
            };
        }
        match self.store {
            Store::Plain => store!(|sum, scale, _old, at, column| sum.times(scale)),
            Store::Added => store!(|sum, scale, old, at, column| V::load(old).plus_product(sum, scale)),
            Store::Rectified(biases) => {
                let (biases, zero) = (&biases.vectors[first..][..COLUMNS], V::splat(0.0));
                store!(|sum, scale, _old, at, column| V::load(&biases[column]).plus_product(sum, scale).max(zero));
            }
            Store::Gated(outputs) => {
                store!(|sum, scale, _old, at, column| sum
                    .times(scale)
                    .gated(V::from_bytes(outputs.bytes[at + column])));
            }
        }
    }

    #[inline(always)]
    fn tile<V: Vector, const ROWS: usize, const COLUMNS: usize>(
        &self,
        top: usize,
        first: usize,
    ) -> [[V; COLUMNS]; ROWS] {
        let mut sums = [[V::splat(0.0); COLUMNS]; ROWS];
        let right = &self.right.quads;
        for step in 0..right.height() {
            for row in 0..ROWS {
                let at = (top + row) * self.strides[0] + step * self.strides[1];
                // SAFETY: `write` has checked the furthest place in `quads`, and `COLUMNS` divides the width.
                let (quad, line) = unsafe {
                    let line = right.vectors.as_ptr().add(step * right.width + first);
                    (*self.quads.as_ptr().add(at), &*line.cast::<[Floats; COLUMNS]>())
                };
                let quad = V::splat(f32::from_le_bytes(quad));
                for column in 0..COLUMNS {
                    sums[row][column] = sums[row][column].plus_dots(quad, V::load(&line[column]));
                }
            }
        }
        sums
    }
}
