//! The product of two matrices, where nearly all of the network's time goes.

use super::vector::{Floats, LANES, Vector, with_vector};

/// The number of rows in a product must be a multiple of this.
pub const ROW_GROUP: usize = 8;

/// The left factor, read a number at a time, so that transposing it costs nothing.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    values: &'a [f32],
    /// The distances from one row to the next, and from one column to the next.
    strides: [usize; 2],
}

impl<'a> Left<'a> {
    /// Views a matrix whose rows have `width` vectors each.
    pub fn rows(matrix: &'a [Floats], width: usize) -> Self {
        Self { values: bytemuck::cast_slice(matrix), strides: [width * LANES, 1] }
    }

    pub fn transposed(self) -> Self {
        Self { strides: [self.strides[1], self.strides[0]], ..self }
    }
}

/// How the product is written to the output.
#[derive(Clone, Copy)]
pub enum Store<'a> {
    Plain,
    Added,
    /// Adds these biases, and applies a ReLU.
    Rectified(&'a [Floats]),
    /// Backpropagates through the ReLU that gave these outputs.
    Gated(&'a [Floats]),
}

/// `out` and `right` have rows of `width` vectors.
pub fn multiply(out: &mut [Floats], left: Left, right: &[Floats], width: usize, store: Store) {
    let (rows, depth) = (out.len() / width, right.len() / width);
    assert!(rows > 0 && depth > 0 && out.len().is_multiple_of(ROW_GROUP * width));
    assert!((rows - 1) * left.strides[0] + (depth - 1) * left.strides[1] < left.values.len());
    let product = Product { left, right, width, store };
    with_vector!(V => if V::REGISTERS >= 32 && width.is_multiple_of(3) {
        (0..rows).step_by(8).for_each(#[inline(always)] |top| product.band::<V, 8, 3>(out, top));
    } else {
        let wide = if V::REGISTERS >= 8 { rows / 6 * 6 } else { 0 };
        (0..wide).step_by(6).for_each(#[inline(always)] |top| product.band::<V, 6, 1>(out, top));
        (wide..rows).step_by(2).for_each(#[inline(always)] |top| product.band::<V, 2, 1>(out, top));
    })
}

struct Product<'a> {
    left: Left<'a>,
    right: &'a [Floats],
    width: usize,
    store: Store<'a>,
}

#[expect(clippy::needless_range_loop, reason = "counted loops unroll, so that the sums stay in registers")]
impl Product<'_> {
    /// Computes `ROWS` rows from `top`, one tile at a time. A tile that outgrew the registers would take twice as long.
    #[inline(always)]
    fn band<V: Vector, const ROWS: usize, const COLUMNS: usize>(&self, out: &mut [Floats], top: usize) {
        for first in (0..self.width).step_by(COLUMNS) {
            let sums = self.tile::<V, ROWS, COLUMNS>(top, first);
            macro_rules! store {
                (|$sum:ident, $at:ident, $column:ident| $value:expr) => {
                    for row in 0..ROWS {
                        for offset in 0..COLUMNS {
                            let ($sum, $column) = (sums[row][offset], first + offset);
                            let $at = (top + row) * self.width + $column;
                            out[$at] = $value.floats();
                        }
                    }
                };
            }
            match self.store {
                Store::Plain => store!(|sum, at, column| sum),
                Store::Added => store!(|sum, at, column| sum.plus(V::load(&out[at]))),
                Store::Rectified(biases) => store!(|sum, at, column| sum.plus(V::load(&biases[column])).rectified()),
                Store::Gated(outputs) => store!(|sum, at, column| sum.gated(V::load(&outputs[at]))),
            }
        }
    }

    #[inline(always)]
    fn tile<V: Vector, const ROWS: usize, const COLUMNS: usize>(
        &self,
        top: usize,
        first: usize,
    ) -> [[V; COLUMNS]; ROWS] {
        let &Self { left, right, width, .. } = self;
        let mut sums = [[V::splat(0.0); COLUMNS]; ROWS];
        for step in 0..right.len() / width {
            for row in 0..ROWS {
                let at = (top + row) * left.strides[0] + step * left.strides[1];
                // SAFETY: `multiply` has checked the furthest place in `left`, and the last column is within `width`.
                let (factor, line) = unsafe {
                    (
                        *left.values.as_ptr().add(at),
                        &*right.as_ptr().add(step * width + first).cast::<[Floats; COLUMNS]>(),
                    )
                };
                for column in 0..COLUMNS {
                    sums[row][column] = sums[row][column].plus_product(V::splat(factor), V::load(&line[column]));
                }
            }
        }
        sums
    }
}

/// Transposes a matrix whose rows have `width` vectors. Its number of rows must be a multiple of [`LANES`].
pub fn transpose(matrix: &[Floats], width: usize) -> Vec<Floats> {
    let (values, rows, columns) = (bytemuck::cast_slice::<_, f32>(matrix), matrix.len() / width, width * LANES);
    let value = |at: usize| values[at % rows * columns + at / rows];
    (0..matrix.len()).map(|vector| Floats(std::array::from_fn(|lane| value(vector * LANES + lane)))).collect()
}
