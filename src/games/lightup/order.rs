//! The decision order: a linked list of cells, in which those of the latest conflict move to the front (VMTF).

/// Cell 0 is a wall of the border, so it can stand for both ends of the list.
const END: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Entry {
    earlier: u32,
    later: u32,
    /// Ranks rise towards the front of the list. A cell that is not in the list has rank 0.
    rank: u64,
}

pub struct DecisionOrder {
    entries: Vec<Entry>,
    /// Every cell in front of this one is assigned.
    cursor: u32,
    top_rank: u64,
}

impl DecisionOrder {
    pub fn new(cells: usize) -> Self {
        Self { entries: Vec::with_capacity(cells), cursor: END, top_rank: 0 }
    }

    pub fn add_cell(&mut self) {
        self.entries.push(Entry::default());
    }

    pub fn rank(&self, cell: usize) -> u64 {
        self.entries[cell].rank
    }

    /// Moves a cell to the front. It counts as assigned until [`DecisionOrder::reopen`] is called for it.
    pub fn promote(&mut self, cell: usize) {
        let Entry { earlier, later, rank } = self.entries[cell];
        if rank > 0 {
            self.entries[earlier as usize].later = later;
            self.entries[later as usize].earlier = earlier;
        }
        if self.cursor == cell as u32 {
            self.cursor = later;
        }
        let front = std::mem::replace(&mut self.entries[END as usize].later, cell as u32);
        self.entries[front as usize].earlier = cell as u32;
        self.top_rank += 1;
        self.entries[cell] = Entry { earlier: END, later: front, rank: self.top_rank };
    }

    pub fn reopen(&mut self, cell: usize) {
        if self.rank(cell) > self.rank(self.cursor as usize) {
            self.cursor = cell as u32;
        }
    }

    pub fn first_open(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        while self.cursor != END && !is_open(self.cursor as usize) {
            self.cursor = self.entries[self.cursor as usize].later;
        }
        (self.cursor != END).then_some(self.cursor as usize)
    }
}
