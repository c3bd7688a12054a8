//! A heap's tables, laid out so that a copy is cheap and changing the copy is too.
//!
//! Copies share pages of tables until one changes a page. A small table lies in its page, so that
//! many are copied with one allocation. A large one is shared by itself, so that it is not copied
//! for its neighbour's sake.

use super::Table;
use std::sync::Arc;

const PAGE: usize = 16;

#[derive(Clone)]
enum Slot {
    Small(Table),
    Large(Arc<Table>),
}

#[derive(Clone, Default)]
pub struct Pages {
    pages: Vec<Arc<Vec<Slot>>>,
    count: usize,
}

impl Pages {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> &Table {
        match &self.pages[index as usize / PAGE][index as usize % PAGE] {
            Slot::Small(table) => table,
            Slot::Large(table) => table,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> &mut Table {
        match &mut Arc::make_mut(&mut self.pages[index as usize / PAGE])[index as usize % PAGE] {
            Slot::Small(table) => table,
            Slot::Large(table) => Arc::make_mut(table),
        }
    }

    pub fn add(&mut self, table: Table) -> u32 {
        if self.count.is_multiple_of(PAGE) {
            self.pages.push(Arc::new(Vec::with_capacity(PAGE)));
        }
        Arc::make_mut(&mut self.pages[self.count / PAGE]).push(Slot::Small(table));
        self.count += 1;
        self.count as u32 - 1
    }

    /// Moves out the tables that have grown. Call it before a copy is made.
    pub fn share(&mut self) {
        for slot in self.pages.iter_mut().filter_map(Arc::get_mut).flatten() {
            if let Slot::Small(table) = slot
                && table.is_large()
            {
                *slot = Slot::Large(Arc::new(std::mem::take(table)));
            }
        }
    }
}
