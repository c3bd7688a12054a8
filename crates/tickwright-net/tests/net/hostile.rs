//! Truncated, flipped and oversized bytes, with an eye on memory.
#![expect(unsafe_code, reason = "a counting allocator")]

use crate::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

thread_local! {
    /// Bytes held by this thread, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn count(change: isize) {
    HELD.with(|held| held.set((held.get().0 + change, held.get().1.max(held.get().0 + change))));
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[track_caller]
pub fn within_memory<R>(mib: isize, work: impl FnOnce() -> R) -> R {
    HELD.set((0, 0));
    let result = work();
    assert!(HELD.get().1 < mib << 20, "it held {} bytes", HELD.get().1);
    result
}

pub fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.below(bytes.len() as u32) as usize;
    match rng.below(4) {
        0 => bytes.truncate(at),
        1 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << rng.below(8)),
        // As a length or a tick, this is enormous.
        2 => {
            _ = bytes
                .splice(at..at, vec![0xff; 1 + rng.below(9) as usize].into_iter().chain([0x01]))
        }
        _ => *bytes = (0..rng.below(3000)).map(|_| rng.bits() as u8).collect(),
    }
}

#[test]
fn damaged_messages_cost_the_guest_at_most_and_never_the_host() {
    assert!(matches!(tamper(&toy(), world(2), Mode::Rollback, |_| {}), (Tick(80..), None)));
    let mut causes = std::collections::BTreeSet::new();
    for seed in 0..3000 {
        let mut rng = Rng::new(seed);
        let mut count = 0;
        // Half the cases aim at the first few messages, which are of the most kinds.
        let victim = rng.below(if seed % 4 < 2 { 8 } else { 200 });
        let meddle = |bytes: &mut Vec<u8>| {
            count += 1;
            if count == victim {
                damage(bytes, &mut rng);
            }
        };
        let (tick, failure) =
            within_memory(8, || tamper(&toy(), world(2), MODES[seed as usize % 2], meddle));
        assert!(tick > Tick(0), "seed {seed}");
        causes
            .extend(failure.map(|error| error.to_string().split(':').next().unwrap().to_string()));
    }
    assert!(
        ["bad message", "damaged world", "the host refused"]
            .iter()
            .all(|cause| causes.contains(*cause)),
        "{causes:?}"
    );
}

#[test]
fn noise_and_damaged_packets_on_the_socket_change_nothing() {
    let mut options = hosting(Mode::Rollback, 120);
    let mut rng = Rng::new(1);
    let mut packet = Vec::new();
    options.online = true;
    let addresses = ["127.0.0.1:1", "127.0.0.1:2"].map(|text| text.parse().unwrap());
    let host = Session::host(toy(), world(2), options).unwrap();
    let mut sessions =
        [host, Session::join(toy(), Duration::ZERO, addresses[0], guest(1)).unwrap()];
    within_memory(8, || {
        for now in (0..1000).map(|round| Duration::from_millis(5 * round)) {
            for (from, to) in [(0, 1), (1, 0)] {
                sessions[from].update(now, &mut ());
                while sessions[from].transmit(now, &mut packet).is_some() {
                    sessions[to].handle(now, addresses[from], &packet);
                    for _ in 0..8 {
                        damage(&mut packet, &mut rng);
                        sessions[to].handle(now, addresses[from], &packet);
                    }
                }
            }
        }
    });
    let ends = sessions.map(|session| {
        (
            session.failure().is_none(),
            session.confirmed_world().map(|world| (world.tick(), world.hash())),
        )
    });
    assert!(ends[0] == ends[1] && matches!(ends[0], (true, Some((Tick(120), _)))), "{ends:?}");
}

/// Changes one value somewhere in a tree, looking inside the CBOR that a world nests.
pub fn mutate(value: &mut Value, rng: &mut Rng) {
    let pick = |count: usize, rng: &mut Rng| rng.below(count as u32) as usize;
    match value {
        Value::Array(items) if !items.is_empty() && rng.chance(0.9) => {
            let at = pick(items.len(), rng);
            mutate(&mut items[at], rng);
        }
        Value::Map(entries) if !entries.is_empty() && rng.chance(0.95) => {
            let at = pick(entries.len(), rng);
            mutate(&mut entries[at].1, rng);
        }
        Value::Bytes(bytes) => damage(bytes, rng),
        _ => {
            *value = [
                Value::Null,
                0.into(),
                3.into(),
                u32::MAX.into(),
                u64::MAX.into(),
                Value::Array(vec![]),
            ][pick(6, rng)]
            .clone()
        }
    }
}

#[test]
fn a_damaged_world_with_a_right_checksum_is_refused_or_runs() {
    let world = Replay::read(toy(), &crate::replays::record(toy(), 50).0)
        .unwrap()
        .world_at(Tick(50))
        .unwrap();
    let program = toy();
    let document = unpack::<Value>(&world.encode()).unwrap();
    let mut refused = 0;
    for seed in 0..3000 {
        let mut document = document.clone();
        mutate(&mut document, &mut Rng::new(seed));
        within_memory(8, || match program.decode(world.content(), &pack(&document)) {
            Ok(mut world) => {
                (0..9).for_each(|_| program.step(&mut world, &holding(SPAWN)).unwrap())
            }
            Err(error) => refused += usize::from(error.to_string().starts_with("damaged world: ")),
        });
        within_memory(8, || diff(&world.encode(), &pack(&document)).map(drop).unwrap_or_default());
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn damaged_replays_and_saves_are_refused_or_play_within_bounded_memory() {
    let files = [crate::replays::record(toy(), 130).0, encode_save(toy(), &world(2))];
    let refused = (0..2000).filter(|&seed| {
        let mut file = files[seed as usize % 2].clone();
        damage(&mut file, &mut Rng::new(seed));
        within_memory(8, || crate::replays::verify(toy(), &file).is_err())
    });
    assert!(refused.count() > 1500);
}

#[test]
fn an_oversized_message_is_refused_on_its_length_alone() {
    let mut splitter = Splitter::default();
    let mut messages = Vec::new();
    let stream = [&[2, 0, 0, 0, 7, 8][..], &u32::MAX.to_le_bytes()].concat();
    let error = within_memory(1, || splitter.feed(&stream, 1000, |message| messages.push(message)))
        .unwrap_err();
    assert_eq!(
        (messages.concat(), &*error),
        (vec![7, 8], "sent a message of 4294967295 bytes; the limit is 1000")
    );
}
