//! The product of two matrices, where nearly all of the network's time goes.

use super::vector::{Floats, LANES, Vector, with_vector};

/// A product's rows are a multiple of this.
pub const ROW_GROUP: usize = 8;

/// The left factor, read a number at a time, so that transposing it costs nothing.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    values: &'a [f32],
    /// From one row to the next, and from one column to the next.
    strides: [usize; 2],
}

impl<'a> Left<'a> {
    /// Rows of `width` vectors.
    pub fn rows(matrix: &'a [Floats], width: usize) -> Self {
        Self { values: bytemuck::cast_slice(matrix), strides: [width * LANES, 1] }
    }

    pub fn transposed(self) -> Self {
        Self { strides: [self.strides[1], self.strides[0]], ..self }
    }
}

/// What becomes of the product.
#[derive(Clone, Copy)]
pub enum Store<'a> {
    Plain,
    Added,
    /// With these biases, through a ReLU.
    Rectified(&'a [Floats]),
    /// Back through the ReLU that gave these outputs.
    Gated(&'a [Floats]),
}

/// `out` and `right` have rows of `width` vectors.
pub fn multiply(out: &mut [Floats], left: Left, right: &[Floats], width: usize, store: Store) {
    let (rows, depth) = (out.len() / width, right.len() / width);
    assert!(rows > 0 && depth > 0 && out.len().is_multiple_of(ROW_GROUP * width));
    assert!((rows - 1) * left.strides[0] + (depth - 1) * left.strides[1] < left.values.len());
    with_vector!(V => match (width.is_multiple_of(3), V::ROWS) {
        (true, 8) => by_tiles::<V, 8, 3>(out, left, right, width, store),
        (true, 2) => by_tiles::<V, 2, 3>(out, left, right, width, store),
        (true, _) => by_tiles::<V, 1, 3>(out, left, right, width, store),
        (false, _) => by_tiles::<V, 4, 1>(out, left, right, width, store),
    })
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "counted loops unroll, so that the sums stay in registers")]
fn by_tiles<V: Vector, const ROWS: usize, const COLUMNS: usize>(
    out: &mut [Floats],
    left: Left,
    right: &[Floats],
    width: usize,
    store: Store,
) {
    for top in (0..out.len() / width).step_by(ROWS) {
        for first in (0..width).step_by(COLUMNS) {
            let mut sums = [[V::splat(0.0); COLUMNS]; ROWS];
            for step in 0..right.len() / width {
                for row in 0..ROWS {
                    // SAFETY: `multiply` has checked the furthest place in `left`, and the last column is within `width`.
                    let (factor, line) = unsafe {
                        let at = (top + row) * left.strides[0] + step * left.strides[1];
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
            for (row, sums) in sums.into_iter().enumerate() {
                for (column, sum) in sums.into_iter().enumerate() {
                    let at = (top + row) * width + first + column;
                    out[at] = match store {
                        Store::Plain => sum,
                        Store::Added => sum.plus(V::load(&out[at])),
                        Store::Rectified(biases) => {
                            let sum = sum.plus(V::load(&biases[first + column]));
                            sum.gated(sum)
                        }
                        Store::Gated(outputs) => sum.gated(V::load(&outputs[at])),
                    }
                    .floats();
                }
            }
        }
    }
}

/// A matrix with rows of `width` vectors, and a whole number of vectors in each column.
pub fn transpose(matrix: &[Floats], width: usize) -> Vec<Floats> {
    let (values, rows, columns) = (bytemuck::cast_slice::<_, f32>(matrix), matrix.len() / width, width * LANES);
    let value = |at: usize| values[at % rows * columns + at / rows];
    (0..matrix.len()).map(|vector| Floats(std::array::from_fn(|lane| value(vector * LANES + lane)))).collect()
}
