//! The layers that look across the board: 5×5 filters, and sums over chains.

use std::ops::Range;

use bytemuck::Zeroable;

use super::matrix::ROW_GROUP;
use super::vector::{Floats, Vector, with_vector};
use super::{Channels, WIDTH};
use crate::model::Planes;

const REACH: usize = 2;
const SPAN: usize = 2 * REACH + 1;
/// The number of cells that a filter sees. Reversing their order rotates the filter by 180 degrees.
pub const TAPS: usize = SPAN * SPAN;

/// The layout of a board that is padded with zeros, so that no filter has to test for the edge.
#[derive(Default)]
pub struct Frame {
    side: usize,
    /// For each cell, the first padded cell that its filter sees. The spare rows of a matrix product repeat cell 0.
    corners: Vec<usize>,
}

impl Frame {
    pub fn new(side: usize) -> Self {
        let corner = |cell: usize| if cell < side * side { cell / side * (side + REACH) + cell % side } else { 0 };
        Self { side, corners: (0..(side * side).next_multiple_of(ROW_GROUP)).map(corner).collect() }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Zeros for each cell, and for the spare rows of a product.
    pub fn cells(&self) -> Vec<Channels> {
        vec![Channels::zeroed(); self.corners.len()]
    }

    pub fn framed(&self) -> Vec<Channels> {
        vec![Channels::zeroed(); self.corners[self.side * self.side - 1] + self.offset(TAPS - 1) + 1]
    }

    /// Neighbouring rows share the margin between them.
    #[inline(always)]
    fn offset(&self, tap: usize) -> usize {
        tap / SPAN * (self.side + REACH) + tap % SPAN
    }

    /// Where each row of the board is among the cells, and in the frame.
    fn rows(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        (0..self.side).map(|row| {
            let (cell, place) = (row * self.side, self.corners[row * self.side] + self.offset(TAPS / 2));
            (cell..cell + self.side, place..place + self.side)
        })
    }

    pub fn enclose(&self, framed: &mut [Channels], cells: &[Channels]) {
        self.rows().for_each(|(row, place)| framed[place].copy_from_slice(&cells[row]));
    }

    /// Computes the first layer, in which each mark adds its plane's filter around its cell. `scratch` is a padded
    /// board.
    pub fn spread(&self, out: &mut [Channels], scratch: &mut [Channels], planes: &Planes, filters: &[Channels]) {
        scratch.fill(Channels::zeroed());
        with_vector!(V => {
            for &(cell, plane) in &planes.marks {
                let near = &mut scratch[self.corners[usize::from(cell)]..];
                for (tap, weights) in filters[usize::from(plane) * TAPS..][..TAPS].iter().enumerate() {
                    add::<V>(&mut near[self.offset(tap)], weights);
                }
            }
            for (row, place) in self.rows() {
                for (out, sum) in out[row].as_flattened_mut().iter_mut().zip(scratch[place].as_flattened()) {
                    *out = V::load(sum).rectified().floats();
                }
            }
        })
    }

    /// Adds the gradients of the first layer's filters, given the gradients of its sums.
    pub fn gather(&self, filters: &mut [Channels], planes: &Planes, framed: &[Channels]) {
        with_vector!(V => for &(cell, plane) in &planes.marks {
            let near = &framed[self.corners[usize::from(cell)]..];
            for (tap, gradients) in filters[usize::from(plane) * TAPS..][..TAPS].iter_mut().enumerate() {
                add::<V>(gradients, &near[self.offset(tap)]);
            }
        })
    }

    /// A depthwise convolution: each channel has its own filter.
    pub fn convolve(&self, out: &mut [Channels], framed: &[Channels], taps: &[Channels]) {
        with_vector!(V => match V::REGISTERS {
            32 => self.convolve_by::<V, 4>(out, framed, taps),
            _ => self.convolve_by::<V, 1>(out, framed, taps),
        })
    }

    #[inline(always)]
    fn convolve_by<V: Vector, const CELLS: usize>(&self, out: &mut [Channels], framed: &[Channels], taps: &[Channels]) {
        for (out, corners) in out.as_chunks_mut::<CELLS>().0.iter_mut().zip(self.corners.as_chunks::<CELLS>().0) {
            let mut sums = [[V::splat(0.0); WIDTH]; CELLS];
            for (row, weights) in taps[..TAPS].as_chunks::<SPAN>().0.iter().enumerate() {
                for cell in 0..CELLS {
                    let near = &framed[corners[cell] + row * (self.side + REACH)..][..SPAN];
                    for tap in 0..SPAN {
                        add_product(&mut sums[cell], &weights[tap], &near[tap]);
                    }
                }
            }
            for cell in 0..CELLS {
                out[cell] = floats(sums[cell]);
            }
        }
    }

    /// Adds the gradients of a convolution's taps, given its input and the gradients of its output.
    pub fn correlate(&self, taps: &mut [Channels], framed: &[Channels], gradients: &[Channels]) {
        with_vector!(V => for (row, taps) in taps[..TAPS].as_chunks_mut::<SPAN>().0.iter_mut().enumerate() {
            let mut sums = [[V::splat(0.0); WIDTH]; SPAN];
            for (gradients, corner) in gradients[..self.side * self.side].iter().zip(&self.corners) {
                let near = &framed[corner + row * (self.side + REACH)..][..SPAN];
                for tap in 0..SPAN {
                    add_product(&mut sums[tap], gradients, &near[tap]);
                }
            }
            for tap in 0..SPAN {
                add::<V>(&mut taps[tap], &floats(sums[tap]));
            }
        })
    }
}

/// Sums each chain and divides by the square root of its size, so that one eye still counts in a long chain.
pub fn pool(pooled: &mut Vec<Channels>, cells: &[Channels], planes: &Planes) {
    pooled.clear();
    with_vector!(V => for chain in &planes.chains {
        let (mut sum, share) = ([V::splat(0.0); WIDTH], [Floats::splat(1.0 / (chain.len() as f32).sqrt()); WIDTH]);
        for &cell in chain {
            add_product(&mut sum, &share, &cells[usize::from(cell)]);
        }
        pooled.push(floats(sum));
    })
}

/// Adds to each stone what its chain has pooled, channel by channel.
pub fn share(out: &mut [Channels], pooled: &[Channels], weights: &Channels, planes: &Planes) {
    with_vector!(V => for (chain, pooled) in planes.chains.iter().zip(pooled) {
        let mut product = [V::splat(0.0); WIDTH];
        add_product(&mut product, weights, pooled);
        for &cell in chain {
            add::<V>(&mut out[usize::from(cell)], &floats(product));
        }
    })
}

#[inline(always)]
fn floats<V: Vector>([one, two, three]: [V; WIDTH]) -> Channels {
    [one.floats(), two.floats(), three.floats()]
}

#[inline(always)]
fn add<V: Vector>(sum: &mut Channels, term: &Channels) {
    for at in 0..WIDTH {
        sum[at] = V::load(&sum[at]).plus(V::load(&term[at])).floats();
    }
}

#[inline(always)]
fn add_product<V: Vector>(sum: &mut [V; WIDTH], one: &Channels, other: &Channels) {
    for at in 0..WIDTH {
        sum[at] = sum[at].plus_product(V::load(&one[at]), V::load(&other[at]));
    }
}
