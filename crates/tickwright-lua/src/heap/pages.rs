//! A heap's tables, laid out so that a copy is cheap and changing the copy is too.
//!
//! Copies share pages of tables until one changes a page. A small table lies in its page, so that
//! many are copied with one allocation. A large one is shared by itself, so that it is not copied
//! for its neighbour's sake.

use super::Table;
use std::sync::Arc;

const TABLES_PER_PAGE: usize = 16;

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
        let page = &self.pages[index as usize / TABLES_PER_PAGE];
        match &page[index as usize % TABLES_PER_PAGE] {
            Slot::Small(table) => table,
            Slot::Large(table) => table,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> &mut Table {
        let page = Arc::make_mut(&mut self.pages[index as usize / TABLES_PER_PAGE]);
        match &mut page[index as usize % TABLES_PER_PAGE] {
            Slot::Small(table) => table,
            Slot::Large(table) => Arc::make_mut(table),
        }
    }

    /// Adds a table, and returns its index.
    pub fn add(&mut self, table: Table) -> u32 {
        let index = self.count;
        if index.is_multiple_of(TABLES_PER_PAGE) {
            self.pages.push(Arc::new(Vec::with_capacity(TABLES_PER_PAGE)));
        }
        let page = Arc::make_mut(&mut self.pages[index / TABLES_PER_PAGE]);
        page.push(Slot::Small(table));
        self.count += 1;
        index as u32
    }

    /// Moves the tables that have grown out of their pages. Call it before a copy is made.
    pub fn share_large_tables(&mut self) {
        for page in &mut self.pages {
            // A page that is still shared has not changed.
            let Some(page) = Arc::get_mut(page) else { continue };
            for slot in page {
                if let Slot::Small(table) = slot
                    && table.is_large()
                {
                    *slot = Slot::Large(Arc::new(std::mem::take(table)));
                }
            }
        }
    }
}
