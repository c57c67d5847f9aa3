//! Stones, with their chains and liberties kept up to date move by move.

use arrayvec::ArrayVec;

use super::geometry::{Cell, LARGEST_SIZE, POINTS, Point, Surroundings, neighbours, point_at, ring};
use crate::model::{Player, mix};

#[derive(Clone, Copy, Debug, Default)]
pub struct Chain {
    pub stones: u16,
    pub liberties: u16,
    /// The exclusive or of the liberties' points. In atari, that is the last liberty itself.
    liberty_xor: u16,
}

impl Chain {
    #[inline(always)]
    fn add_liberty_if(&mut self, is_new: bool, liberty: Point) {
        self.liberties += u16::from(is_new);
        self.liberty_xor ^= u16::from(is_new) * liberty as u16;
    }

    #[inline(always)]
    pub fn last_liberty(self) -> Option<Point> {
        (self.liberties == 1).then_some(self.liberty_xor.into())
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    cells: [Cell; POINTS],
    surroundings: [Surroundings; POINTS],
    /// For a stone, the head of its chain, which is the stone that represents it. For any other point, 0.
    heads: [u16; POINTS],
    /// For a stone, the next in its chain's circular list. For an empty point, its index in `empties`.
    links: [u16; POINTS],
    /// Each chain's counts, stored at the point of its head.
    chains: [Chain; POINTS],
    empties: [u16; LARGEST_SIZE * LARGEST_SIZE],
    empty_count: usize,
    size: usize,
    key: u64,
}

impl Board {
    pub fn new(size: usize) -> Self {
        let mut board = Self {
            cells: [Cell::Edge; POINTS],
            surroundings: [Surroundings::ALL_EDGE; POINTS],
            heads: [0; POINTS],
            links: [0; POINTS],
            chains: [Chain::default(); POINTS],
            empties: [0; _],
            empty_count: 0,
            size,
            key: mix(!(size as u64)),
        };
        board.points().for_each(|point| board.vacate(point));
        board
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A hash of the stones.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The points of the board, row by row from the bottom left.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| point_at(0, row)..point_at(size, row))
    }

    /// The empty points, in no particular order.
    #[inline(always)]
    pub fn empties(&self) -> &[u16] {
        &self.empties[..self.empty_count]
    }

    #[inline(always)]
    pub fn at(&self, point: Point) -> Cell {
        self.cells[point]
    }

    #[inline(always)]
    pub fn head(&self, stone: Point) -> Point {
        self.heads[stone].into()
    }

    /// A point without a stone has a chain of no stones and no liberties.
    #[inline(always)]
    pub fn chain(&self, stone: Point) -> Chain {
        self.chains[self.head(stone)]
    }

    /// The stones of a chain, starting with `first`.
    #[inline(always)]
    pub fn stones(&self, first: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(first), move |&stone| Some(self.links[stone].into()).filter(|&next| next != first))
    }

    /// The liberties of a chain that has exactly two.
    #[inline]
    pub fn two_liberties(&self, stone: Point) -> Option<[Point; 2]> {
        let chain = Some(self.chain(stone)).filter(|chain| chain.liberties == 2)?;
        let exposed = self.stones(stone).find(|&stone| self.around(stone).beside(Cell::Empty) > 0)?;
        let one = neighbours(exposed).into_iter().find(|&point| self.at(point) == Cell::Empty)?;
        Some([one, one ^ Point::from(chain.liberty_xor)])
    }

    /// The heads of the chains that touch a point, each once.
    #[inline(always)]
    pub fn chains_around(&self, point: Point) -> ArrayVec<Point, 4> {
        let mut heads = ArrayVec::new();
        for neighbour in neighbours(point) {
            let head = self.head(neighbour);
            if head != 0 && !heads.contains(&head) {
                heads.push(head);
            }
        }
        heads
    }

    #[inline(always)]
    pub fn touches(&self, point: Point, head: Point) -> bool {
        let [below, above, left, right] = neighbours(point);
        (self.head(below) == head) | (self.head(above) == head) | (self.head(left) == head) | (self.head(right) == head)
    }

    #[inline(always)]
    pub fn around(&self, point: Point) -> Surroundings {
        self.surroundings[point]
    }

    /// Whether a stone on this empty point would have a liberty, once its captures are made.
    #[inline(always)]
    pub fn would_have_liberty(&self, point: Point, player: Player) -> bool {
        self.around(point).beside(Cell::Empty) > 0
            || neighbours(point).into_iter().any(|neighbour| {
                let cell = self.at(neighbour);
                cell.is_stone() && (cell == Cell::of(player)) != (self.chain(neighbour).liberties == 1)
            })
    }

    /// Plays a stone that [`Board::would_have_liberty`]. Returns the point of the ko that it takes, if any.
    #[inline]
    pub fn play(&mut self, point: Point, player: Player) -> Option<Point> {
        self.put(point, player);
        let mut captured = 0;
        for neighbour in neighbours(point) {
            if (self.at(neighbour) == Cell::of(!player)) & (self.chain(neighbour).liberties == 0) {
                captured += self.chain(neighbour).stones;
                self.remove_chain(neighbour);
            }
        }
        let chain = self.chain(point);
        if captured == 1 && chain.stones == 1 { chain.last_liberty() } else { None }
    }

    /// Puts a stone on an empty point, and captures nothing.
    #[inline]
    pub fn put(&mut self, point: Point, player: Player) {
        let cell = Cell::of(player);
        self.empty_count -= 1;
        let (place, moved) = (self.links[point], self.empties[self.empty_count]);
        self.empties[usize::from(place)] = moved;
        self.links[usize::from(moved)] = place;
        self.key ^= stone_key(point, cell);

        self.set_cell(point, cell);
        (self.heads[point], self.links[point]) = (point as u16, point as u16);

        // Every chain loses the liberty before any joins, while they can still be told apart.
        let (mut chain, mut seen) = (Chain { stones: 1, ..Chain::default() }, [0; 4]);
        for (side, neighbour) in neighbours(point).into_iter().enumerate() {
            chain.add_liberty_if(self.at(neighbour) == Cell::Empty, neighbour);
            let head = self.head(neighbour);
            // A branch here could not be predicted.
            let is_new = u16::from((head != seen[0]) & (head != seen[1]) & (head != seen[2]) & (head != 0));
            self.chains[head].liberties -= is_new;
            self.chains[head].liberty_xor ^= is_new * point as u16;
            seen[side] = head;
        }
        self.chains[point] = chain;
        for neighbour in neighbours(point) {
            if (self.at(neighbour) == cell) & (self.head(neighbour) != self.head(point)) {
                self.join(self.head(neighbour), self.head(point));
            }
        }
    }

    #[inline(always)]
    fn set_cell(&mut self, point: Point, cell: Cell) {
        let change = std::mem::replace(&mut self.cells[point], cell) as u16 ^ cell as u16;
        for (place, near) in ring(point).into_iter().enumerate() {
            // The neighbour has this point in the opposite place of its own ring.
            self.surroundings[near].0 ^= change << (2 * (place ^ 1));
        }
    }

    /// Moves the stones of the smaller chain into the larger, with the liberties that are new to it.
    fn join(&mut self, one: Point, other: Point) {
        let (head, joiner) =
            if self.chains[one].stones >= self.chains[other].stones { (one, other) } else { (other, one) };
        let mut stone = joiner;
        for _ in 0..self.chains[joiner].stones {
            for neighbour in neighbours(stone) {
                if self.at(neighbour) == Cell::Empty {
                    let is_new = !self.touches(neighbour, head);
                    self.chains[head].add_liberty_if(is_new, neighbour);
                }
            }
            self.heads[stone] = head as u16;
            stone = self.links[stone].into();
        }
        self.chains[head].stones += self.chains[joiner].stones;
        self.links.swap(head, joiner);
    }

    pub fn remove_chain(&mut self, mut stone: Point) {
        let head = self.head(stone);
        for _ in 0..self.chains[head].stones {
            let next = self.links[stone].into();
            self.key ^= stone_key(stone, self.at(stone));
            self.vacate(stone);
            for captor in self.chains_around(stone) {
                self.chains[captor].add_liberty_if(captor != head, stone);
            }
            stone = next;
        }
    }

    /// A copy of the board from which the chains of these stones are removed.
    pub fn without(&self, stones: &[Point]) -> Self {
        let mut board = self.clone();
        for &stone in stones {
            if board.at(stone).is_stone() {
                board.remove_chain(stone);
            }
        }
        board
    }

    fn vacate(&mut self, point: Point) {
        self.set_cell(point, Cell::Empty);
        (self.heads[point], self.links[point]) = (0, self.empty_count as u16);
        self.empties[self.empty_count] = point as u16;
        self.empty_count += 1;
    }

    /// Who owns each point by area: its stone, or the only colour that its empty region touches.
    pub fn owners(&self) -> [Cell; POINTS] {
        self.owners_beside(|_| true)
    }

    /// Like [`Board::owners`], but a region is neutral if it touches a stone for which `claims` is false.
    pub fn owners_beside(&self, claims: impl Fn(Point) -> bool) -> [Cell; POINTS] {
        let (mut owners, mut is_seen) = (self.cells, [false; POINTS]);
        let mut region = ArrayVec::<u16, POINTS>::new();
        for &start in self.empties() {
            if std::mem::replace(&mut is_seen[usize::from(start)], true) {
                continue;
            }
            region.push(start);
            let (mut borders, mut is_claimed, mut done) = ([false; 4], true, 0);
            while let Some(&point) = region.get(done) {
                for neighbour in neighbours(point.into()) {
                    borders[self.at(neighbour) as usize] = true;
                    is_claimed &= !self.at(neighbour).is_stone() || claims(neighbour);
                    if self.at(neighbour) == Cell::Empty && !std::mem::replace(&mut is_seen[neighbour], true) {
                        region.push(neighbour as u16);
                    }
                }
                done += 1;
            }
            let owner = match borders {
                [true, false, ..] if is_claimed => Cell::Black,
                [false, true, ..] if is_claimed => Cell::White,
                _ => Cell::Empty,
            };
            region.drain(..).for_each(|point| owners[usize::from(point)] = owner);
        }
        owners
    }

    /// One stone of each chain.
    pub fn heads(&self) -> impl Iterator<Item = Point> {
        self.points().filter(|&point| self.head(point) == point)
    }

    /// Black's area less White's.
    pub fn area_lead(&self) -> i32 {
        let owners = self.owners();
        self.points().map(|point| owners[point].sign()).sum()
    }
}

#[inline(always)]
fn stone_key(point: Point, cell: Cell) -> u64 {
    mix((2 * point + cell as usize) as u64)
}
