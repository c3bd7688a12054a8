use super::bits::{Reader, Writer, cost};
use tickwright_sim::Rng;

#[test]
fn numbers_of_every_size_survive_and_cost_what_is_said() {
    let mut rng = Rng::new(1);
    let wide = |_| ((u64::from(rng.bits()) << 32 | u64::from(rng.bits())) >> rng.below(64)) as i64;
    let (numbers, mut bits) = (
        (0..2000).map(wide).chain([0, -1, i64::MIN, i64::MAX]).collect::<Vec<_>>(),
        Writer::default(),
    );
    for &number in &numbers {
        let before = bits.length;
        bits.number((number as u32).into());
        assert_eq!(bits.length - before, cost(number as u32));
        bits.signed(number);
    }
    let mut bits = Reader::new(&bits.bytes);
    assert!(numbers.iter().all(|&it| (bits.number().unwrap(), bits.signed().unwrap()) == ((it as u32).into(), it)));
}
