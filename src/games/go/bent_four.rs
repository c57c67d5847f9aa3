//! The bent four in the corner. It looks like a seki, because the defender cannot move. The attacker, however, can start
//! a ko whenever it likes, which is after every ko threat has been removed. The rules therefore call the defender dead.

use super::board::Board;
use super::geometry::{Cell, Point, neighbours, point_at};

/// A defender's eye space, in which the attacker's stones can become a bent four.
pub struct BentFour {
    pub attacker: Cell,
    pub space: Vec<Point>,
    /// The heads of the defender's chains round that space.
    pub walls: Vec<Point>,
}

impl Board {
    pub fn bent_fours(&self) -> impl Iterator<Item = BentFour> {
        let images = (0..8).filter(|_| self.size() >= 5);
        images.flat_map(move |image: usize| {
            let at = move |along: usize, up: usize| {
                let flip = |line: usize, bit: usize| if image & bit == 0 { line } else { self.size() - 1 - line };
                let (column, row) = if image & 4 == 0 { (along, up) } else { (up, along) };
                point_at(flip(column, 1), flip(row, 2))
            };
            let four = [at(0, 1), at(0, 0), at(1, 0), at(2, 0)];
            [at(0, 2), at(3, 0)].into_iter().filter_map(move |last_liberty| self.bent_four(four, last_liberty))
        })
    }

    /// The walls of a bent four that have no liberty outside it. A playout leaves these standing, as if in seki.
    pub fn dead_by_bent_four(&self) -> Option<Vec<Point>> {
        let is_surrounded = |BentFour { space, walls, .. }: &BentFour| {
            let beside = walls.iter().flat_map(|&head| self.stones(head)).flat_map(neighbours);
            beside.filter(|&point| self.at(point) == Cell::Empty).all(|liberty| space.contains(&liberty))
        };
        self.bent_fours().find(is_surrounded).map(|corner| corner.walls)
    }

    fn bent_four(&self, four: [Point; 4], last_liberty: Point) -> Option<BentFour> {
        // The stone beside the corner on the long arm is the vital point, without which the defender makes two eyes.
        let attacker = Some(self.at(four[2])).filter(|cell| cell.is_stone())?;
        let defender = if attacker == Cell::Black { Cell::White } else { Cell::Black };
        let count = |cell| four.iter().filter(|&&point| self.at(point) == cell).count();
        let is_ready = count(attacker) == 3 || count(attacker) == 2 && self.at(four[0]) == attacker;
        if !is_ready || count(defender) > 0 || self.at(last_liberty) != Cell::Empty {
            return None;
        }
        let space: Vec<_> = four.into_iter().chain([last_liberty]).collect();
        let rim = space
            .iter()
            .copied()
            .flat_map(neighbours)
            .filter(|&near| self.at(near) != Cell::Edge && !space.contains(&near));
        let walls = rim.map(|near| (self.at(near) == defender).then(|| self.head(near))).collect::<Option<_>>()?;
        Some(BentFour { attacker, space, walls })
    }
}
