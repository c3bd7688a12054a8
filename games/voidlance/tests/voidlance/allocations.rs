//! That a tick does not allocate.

use crate::*;
use tickwright_testkit::{TrackingAllocator, warm_allocations};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator;

#[test]
fn a_warm_flight_is_stepped_saved_and_restored_without_allocating() {
    let mut table = Table::new(MapChoice::Any, 4, 1).unwrap();
    table.run(1);
    let (allocated, last_world) = warm_allocations(table.program.clone(), &table.world, 1800);
    assert!(allocated.is_empty(), "{} allocations, first:\n{}", allocated.len(), allocated[0]);
    assert!(stats(&last_world).kills > 20);
}
