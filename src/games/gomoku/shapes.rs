//! What a stone on an empty cell would make: a shape along each of its four lines, and a threat from them all.

use std::sync::LazyLock;

use super::ordering::{Ranks, ranks_of};

/// Each shape is one stone short of a later one. Only fives through the cell itself count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Shape {
    Nothing,
    ClosedTwo,
    /// One or two cells would make an open three.
    SplitTwo,
    OpenTwo,
    ClosedThree,
    /// Only one cell would make an open four.
    SplitThree,
    OpenThree,
    /// One cell would make five.
    ClosedFour,
    /// Two cells would make five, so the opponent cannot block both.
    OpenFour,
    Five,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    DoubleThree,
    Four,
    /// An open four, or two fours at once.
    OpenFour,
    Five,
    /// These last two only order the moves.
    Three,
    None,
}

/// The threats whose cells a position keeps track of are the first so many.
pub const TRACKED_THREATS: usize = 4;
const SHAPES: usize = Shape::Five as usize + 1;
/// The number of ways to choose four shapes, in any order and with repeats.
pub const COMBINATIONS: usize = 715;
/// A line is read this far to each side of a cell. The last cell on each side tells a five from an overline.
pub const REACH: usize = 5;
const WINDOW: usize = 2 * REACH + 1;
/// Each cell of a window but the middle one is blocked, empty or the player's own.
const WINDOWS: usize = 3usize.pow(2 * REACH as u32);

/// The value of a window's bits as digits in base 3, without the middle one.
static TERNARY: [u16; 1 << WINDOW] = {
    let (mut values, mut bits) = ([0; 1 << WINDOW], 1usize);
    while bits < 1 << WINDOW {
        let lowest = bits.trailing_zeros();
        let digit = if lowest == REACH as u32 { 0 } else { 3u16.pow(lowest - (lowest > REACH as u32) as u32) };
        values[bits] = values[bits & (bits - 1)] + digit;
        bits += 1;
    }
    values
};

/// All that follows from a cell's four shapes.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    /// The number of the combination of shapes, or 0 if it is too slight to be an input of the network.
    pub input: u16,
    pub threat: Threat,
}

pub struct Tables {
    shapes: Box<[Shape; WINDOWS]>,
    /// The index holds four shapes, in four bits each.
    patterns: Box<[Pattern; 1 << 16]>,
    ranks: Box<[Ranks; 1 << 16]>,
}

fn shape_of(window: usize, is_exact: bool, later: &[Shape]) -> Shape {
    let digit = |place: usize| window / 3usize.pow(place as u32) % 3;
    let run = (0..REACH).rev().take_while(|&at| digit(at) == 2).count()
        + (REACH..2 * REACH).take_while(|&at| digit(at) == 2).count();
    if run == 4 || run > 4 && !is_exact {
        return Shape::Five;
    }
    let mut counts = [0; SHAPES];
    (0..2 * REACH)
        .filter(|&at| digit(at) == 1)
        .for_each(|at| counts[later[window + 3usize.pow(at as u32)] as usize] += 1);
    let count = |shape: Shape| counts[shape as usize];
    match (count(Shape::Five), count(Shape::OpenFour), count(Shape::OpenThree) + count(Shape::SplitThree)) {
        (2.., ..) => Shape::OpenFour,
        (1, ..) => Shape::ClosedFour,
        (_, 2.., _) => Shape::OpenThree,
        (_, 1, _) => Shape::SplitThree,
        _ if count(Shape::ClosedFour) > 0 => Shape::ClosedThree,
        (.., 3..) => Shape::OpenTwo,
        (.., 1..) => Shape::SplitTwo,
        _ if count(Shape::ClosedThree) > 0 => Shape::ClosedTwo,
        _ => Shape::Nothing,
    }
}

/// `shapes` must be in rising order.
fn pattern_of(shapes: [usize; 4]) -> Pattern {
    let count = |least: Shape| shapes.iter().filter(|&&shape| shape >= least as usize).count();
    let threat = match (count(Shape::ClosedFour), count(Shape::SplitThree)) {
        _ if count(Shape::Five) > 0 => Threat::Five,
        (fours, _) if fours > 1 || count(Shape::OpenFour) > 0 => Threat::OpenFour,
        (1, _) => Threat::Four,
        (_, 2..) => Threat::DoubleThree,
        (_, 1) => Threat::Three,
        _ => Threat::None,
    };
    // Every stone gives dozens of cells a lone two, and leaving those out halves the network's work.
    let is_slight = count(Shape::ClosedTwo) <= 1 && count(Shape::ClosedThree) == 0;
    // This is the combinatorial number system, for sets with repeats.
    let choose = |n: usize, k: usize| (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) / (taken + 1));
    let number: usize = shapes.iter().enumerate().map(|(place, shape)| choose(shape + place, place + 1)).sum();
    Pattern { input: if is_slight { 0 } else { number as u16 }, threat }
}

impl Tables {
    /// With `is_exact`, a line of more than five does not win.
    pub fn of(is_exact: bool) -> &'static Self {
        static BOTH: [LazyLock<Tables>; 2] =
            [LazyLock::new(|| Tables::new(false)), LazyLock::new(|| Tables::new(true))];
        &BOTH[usize::from(is_exact)]
    }

    fn new(is_exact: bool) -> Self {
        // A further stone raises a digit, so the windows that a shape depends on come later.
        let mut shapes = vec![Shape::Nothing; WINDOWS];
        for window in (0..WINDOWS).rev() {
            shapes[window] = shape_of(window, is_exact, &shapes);
        }
        let (mut patterns, mut ranks) = (vec![Pattern::NONE; 1 << 16], bytemuck::zeroed_box::<[Ranks; 1 << 16]>());
        for four in (0..SHAPES.pow(4)).map(|number| [0, 1, 2, 3].map(|place| number / SHAPES.pow(place) % SHAPES)) {
            let (index, mut sorted) = (four.iter().fold(0, |index, shape| index << 4 | shape), four);
            sorted.sort_unstable();
            patterns[index] = pattern_of(sorted);
            ranks[index] = ranks_of(sorted, patterns[index].threat);
        }
        let sized = shapes.try_into().ok().zip(patterns.try_into().ok());
        sized.map(|(shapes, patterns)| Self { shapes, patterns, ranks }).expect("the tables have their sizes")
    }

    /// The shape at the middle of a window, which begins at the lowest bit of both sets. `free` holds the cells that are
    /// empty or the player's `own`.
    #[inline(always)]
    pub fn shape(&self, free: u32, own: u32) -> Shape {
        let digits = |bits: u32| usize::from(TERNARY[bits as usize % (1 << WINDOW)]);
        self.shapes[digits(free) + digits(own)]
    }

    #[inline(always)]
    pub fn pattern(&self, shapes: u16) -> Pattern {
        self.patterns[usize::from(shapes)]
    }

    #[inline(always)]
    pub fn ranks(&self, shapes: u16) -> &Ranks {
        &self.ranks[usize::from(shapes)]
    }
}

impl Pattern {
    const NONE: Self = Self { input: 0, threat: Threat::None };
}
