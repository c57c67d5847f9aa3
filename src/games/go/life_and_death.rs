//! Random positions of life and death, from which self-play starts some of its games.
//!
//! Good players settle a group long before its eye space is filled. Their games therefore seldom show a nakade, a seki or
//! a capturing race between big eyes, and a network that learns from those games alone misjudges them.

use super::Go;
use super::board::Board;
use super::geometry::{Cell, POINTS, Point, column_and_row, neighbours, point_at, ring};
use crate::model::{Player, Random};

const SIZES: [usize; 5] = [7, 8, 9, 9, 11];
const MOST_GROUPS: usize = 4;
/// The points in a small eye space. From four to seven, life depends on the shape.
const EYE_SPACES: [usize; 12] = [1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 7, 8];
/// So many percent of the groups have a whole territory instead.
const TERRITORY_PERCENT: usize = 35;
/// At most so many percent of the stones between two groups are left out, which gives outside and shared liberties.
const MOST_GAPS_PERCENT: usize = 20;

/// Divides the board among a few groups. Each point belongs to the nearest of their centres.
fn regions(board: &Board, random: &mut Random) -> Vec<Vec<Point>> {
    let centres: Vec<_> =
        (0..2 + random.below(MOST_GROUPS - 1)).map(|_| [(); 2].map(|()| random.below(board.size()))).collect();
    let mut regions = vec![Vec::new(); centres.len()];
    for point in board.points() {
        let (column, row) = column_and_row(point);
        let distance =
            |&group: &usize| column.abs_diff(centres[group][0]).pow(2) + row.abs_diff(centres[group][1]).pow(2);
        regions[(0..centres.len()).min_by_key(distance).unwrap_or(0)].push(point);
    }
    regions
}

/// Grows a connected space within `inside`. The corner has shapes of its own, so half of the spaces start there if they can.
fn eye_space(board: &Board, inside: &[Point], random: &mut Random) -> Vec<Point> {
    let last = board.size() - 1;
    let corners = [(0, 0), (0, last), (last, 0), (last, last)].map(|(column, row)| point_at(column, row));
    let corner = corners.into_iter().find(|corner| inside.contains(corner)).filter(|_| random.below(2) == 0);
    let mut space: Vec<_> = corner.or_else(|| random.pick(inside)).into_iter().collect();
    for _ in 1..random.pick(&EYE_SPACES).unwrap_or(1) {
        // A point is listed once for each neighbour in the space, which favours compact shapes.
        let is_free = |point: &Point| inside.contains(point) && !space.contains(point);
        let rim: Vec<_> = space.iter().copied().flat_map(neighbours).filter(is_free).collect();
        space.extend(random.pick(&rim));
    }
    space
}

/// Fills a region with a group of `owner`'s, which may have stones of the opponent's in its eye space.
fn draw_group(board: &Board, region: &[Point], owner: Player, cells: &mut [Cell; POINTS], random: &mut Random) {
    let is_inside =
        |&point: &Point| ring(point).iter().all(|near| board.at(*near) == Cell::Edge || region.contains(near));
    let (inside, border): (Vec<_>, Vec<_>) = region.iter().copied().partition(is_inside);
    let gaps = random.below(MOST_GAPS_PERCENT);
    border.iter().filter(|_| random.below(100) >= gaps).for_each(|&point| cells[point] = Cell::of(owner));
    if random.below(100) >= TERRITORY_PERCENT {
        let space = eye_space(board, &inside, random);
        inside.iter().filter(|point| !space.contains(point)).for_each(|&point| cells[point] = Cell::of(owner));
        // The first points of the space are the central ones, where an attacker plays first.
        let attackers = space.iter().take(random.below(space.len()));
        attackers.filter(|_| random.below(8) > 0).for_each(|&point| cells[point] = Cell::of(!owner));
    }
}

impl Go {
    pub(super) fn random_life_and_death(random: &mut Random) -> Self {
        let (mut board, mut cells) =
            (Board::new(random.pick(&SIZES).unwrap_or(Self::USUAL_SIZE)), [Cell::Empty; POINTS]);
        for (region, owner) in regions(&board, random).iter().zip(Player::BOTH.into_iter().cycle()) {
            draw_group(&board, region, owner, &mut cells, random);
        }
        for point in board.points() {
            cells[point].owner().into_iter().for_each(|owner| board.put(point, owner));
        }
        let captured: Vec<_> = board.heads().filter(|&head| board.chain(head).liberties == 0).collect();
        Self::new(board.without(&captured), Player::BOTH[random.below(2)], Self::USUAL_KOMI)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::go::{Ownership, Status};
    use crate::model::{Notation, Style};

    #[test]
    fn the_positions_are_legal_and_many_hold_a_large_group_that_is_not_alive() {
        let (mut random, mut troubled) = (Random::new(1), 0);
        for _ in 0..40 {
            let position = Go::random_life_and_death(&mut random);
            assert_eq!(
                Go::parse(&position.text(Style::PLAIN), Style::PLAIN).unwrap().board.key(),
                position.board.key()
            );
            let sample = Ownership::roughly(&position);
            let chains = [Status::Dead, Status::Seki].map(|status| sample.chains(status)).concat();
            troubled += usize::from(chains.iter().any(|chain| chain.len() >= 8));
        }
        assert!(troubled >= 10, "{troubled}");
    }
}
