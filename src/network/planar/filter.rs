//! The 5×5 filters: the first layer, and the depthwise convolution of each block.

use std::ops::Range;

use super::tensor::{Tensor, add};
use super::vector::{Floats, Vector, with_vector};
use crate::model::Planes;

const REACH: usize = 2;
const SPAN: usize = 2 * REACH + 1;
/// The number of cells that a filter sees. Reversing their order rotates the filter by 180 degrees.
pub const TAPS: usize = SPAN * SPAN;

/// For each row that a mark's filter covers, visits its vectors on the board and its vectors among the filters.
#[inline(always)]
fn each_strip(planes: &Planes, width: usize, mut visit: impl FnMut(Range<usize>, Range<usize>)) {
    let side = planes.side;
    let around = |line: usize| line.saturating_sub(REACH)..(line + REACH + 1).min(side);
    for &(cell, plane) in &planes.marks {
        let (row, column) = (usize::from(cell) / side, usize::from(cell) % side);
        let (left, length) = (around(column).start, around(column).len() * width);
        for near in around(row) {
            let tap = (near + REACH - row) * SPAN + left + REACH - column;
            let (cells, taps) = ((near * side + left) * width, (usize::from(plane) * TAPS + tap) * width);
            visit(cells..cells + length, taps..taps + length);
        }
    }
}

/// Computes the first layer, in which each mark adds its plane's filter around its cell.
pub fn spread(out: &mut Tensor, planes: &Planes, filters: &Tensor) {
    out.vectors.clear();
    out.reshape(planes.side.pow(2), filters.width);
    with_vector!(V => {
        each_strip(planes, filters.width, #[inline(always)] |cells, taps| {
            add::<V>(&mut out.vectors[cells], &filters.vectors[taps]);
        });
        for sum in &mut out.vectors {
            *sum = V::load(sum).max(V::splat(0.0)).floats();
        }
    })
}

/// Adds the gradients of the first layer's filters, given its `outputs` and their `gradients`.
pub fn gather(filters: &mut Tensor, planes: &Planes, outputs: &Tensor, gradients: &mut Tensor) {
    with_vector!(V => {
        for (gradient, output) in gradients.vectors.iter_mut().zip(&outputs.vectors) {
            *gradient = V::load(gradient).gated(V::load(output)).floats();
        }
        each_strip(planes, gradients.width, #[inline(always)] |cells, taps| {
            add::<V>(&mut filters.vectors[taps], &gradients.vectors[cells]);
        });
    })
}

/// One vector of channels in one column of the board, down which a filter slides. The filter then stays in registers,
/// and each input that is loaded is used five times.
struct Slide<'a> {
    input: &'a [Floats],
    /// The distance from one row to the next.
    stride: usize,
    /// Where the filter's columns are in the first row. A column that is off the board stands in for the middle one.
    places: [usize; SPAN],
    is_on_board: [bool; SPAN],
}

impl<'a> Slide<'a> {
    #[inline(always)]
    fn new(input: &'a Tensor, side: usize, column: usize, at: usize) -> Self {
        let near = |across: usize| (column + across).wrapping_sub(REACH);
        let is_on_board = std::array::from_fn(|across| near(across) < side);
        let places =
            std::array::from_fn(|across| if is_on_board[across] { near(across) } else { column } * input.width + at);
        Self { input: &input.vectors, stride: side * input.width, places, is_on_board }
    }

    #[inline(always)]
    fn input<V: Vector>(&self, row: usize, across: usize) -> V {
        V::load(&self.input[row * self.stride + self.places[across]])
    }

    #[inline(always)]
    fn middle(&self, row: usize) -> usize {
        row * self.stride + self.places[REACH]
    }
}

/// A depthwise filter for one vector of channels.
pub type Filter = [Floats; TAPS];

/// Regroups a tensor that has a row for each tap.
pub fn filters(taps: &Tensor) -> Vec<Filter> {
    (0..taps.width).map(|at| std::array::from_fn(|tap| taps.row(tap)[at])).collect()
}

/// A depthwise convolution: each channel has its own filter, and adds its own entry of `biases`.
pub fn convolve(out: &mut Tensor, input: &Tensor, side: usize, filters: &[Filter], biases: &[Floats]) {
    out.reshape(side * side, input.width);
    let out = &mut out.vectors[..];
    with_vector!(V => for column in 0..side {
        for (at, (filter, bias)) in filters.iter().zip(biases).enumerate() {
            let (slide, mut weights) = (Slide::new(input, side, column, at), [[V::splat(0.0); SPAN]; SPAN]);
            for across in 0..SPAN {
                let gate = V::splat(slide.is_on_board[across].into());
                for down in 0..SPAN {
                    weights[across][down] = V::load(&filter[down * SPAN + across]).gated(gate);
                }
            }
            // These are the outputs that the current row feeds, from the furthest ahead to the one that it completes.
            let mut sums = [V::load(bias); SPAN];
            for row in 0..side {
                for (across, weights) in weights.iter().enumerate() {
                    let input = slide.input(row, across);
                    for (sum, &weight) in sums.iter_mut().zip(weights) {
                        *sum = sum.plus_product(weight, input);
                    }
                }
                // The first rows complete nothing, and what they write is overwritten.
                out[slide.middle(row.saturating_sub(REACH))] = sums[4].floats();
                sums = [V::load(bias), sums[0], sums[1], sums[2], sums[3]];
            }
            (out[slide.middle(side - 2)], out[slide.middle(side - 1)]) = (sums[4].floats(), sums[3].floats());
        }
    })
}

/// Adds the gradients of a convolution's taps, given its input and the gradients of its output.
pub fn correlate(taps: &mut Tensor, input: &Tensor, side: usize, gradients: &Tensor) {
    let (mut filters, gradients, zeros) = (filters(taps), &gradients.vectors[..], Floats::default());
    with_vector!(V => for column in 0..side {
        for (at, filter) in filters.iter_mut().enumerate() {
            let (slide, zero) = (Slide::new(input, side, column, at), V::splat(0.0));
            let gradient = |row: usize| gradients.get(slide.middle(row)).unwrap_or(&zeros);
            let (mut sums, mut window) = ([[zero; SPAN]; SPAN], [V::load(gradient(1)), V::load(gradient(0)), zero, zero, zero]);
            for row in 0..side {
                window = [V::load(gradient(row + REACH)), window[0], window[1], window[2], window[3]];
                for (across, sums) in sums.iter_mut().enumerate() {
                    let input = slide.input(row, across);
                    for (sum, &gradient) in sums.iter_mut().zip(&window) {
                        *sum = sum.plus_product(gradient, input);
                    }
                }
            }
            for across in 0..SPAN {
                let gate = V::splat(slide.is_on_board[across].into());
                for down in 0..SPAN {
                    let total = &mut filter[down * SPAN + across];
                    *total = V::load(total).plus_product(sums[across][down], gate).floats();
                }
            }
        }
    });
    for (tap, row) in taps.rows_mut().enumerate() {
        row.iter_mut().zip(&filters).for_each(|(total, filter)| *total = filter[tap]);
    }
}
