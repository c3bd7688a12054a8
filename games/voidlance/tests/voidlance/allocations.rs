use crate::*;
use tickwright_testkit::{Watchful, warm_allocations};

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

#[test]
fn a_warm_flight_is_stepped_saved_and_restored_without_allocating() {
    let mut table = Table::new(MapChoice::Any, 4, 1).unwrap();
    table.run(1);
    let (made, end) = warm_allocations(table.program.clone(), &table.world, 1800);
    assert!(made.is_empty(), "{} allocations, first:\n{}", made.len(), made[0]);
    assert!(stats(&end).kills > 20);
}
