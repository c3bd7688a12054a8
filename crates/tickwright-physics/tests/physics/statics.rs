use crate::{earth, node, run};
use tickwright_physics::towers::Towers;
use tickwright_physics::{Spring, Terrain, Truss};

#[test]
fn forces_in_a_determinate_cantilever_match_the_method_of_joints() {
    // Three square bays on a wall, with 10 kN at the tip and 1 kN at each other joint.
    let mut truss = Truss::default();
    let top = [0.0, 2.0, 4.0].map(|x| node(&mut truss, x, 2.0, x == 0.0));
    let bottom = [0.0, 2.0, 4.0, 6.0].map(|x| node(&mut truss, x, 0.0, x == 0.0));
    let tip = 10_000.0;
    let own = 1_000.0;
    for joint in [top[1], top[2], bottom[1], bottom[2]] {
        truss.add_mass(joint, own / 10.0);
    }
    truss.add_mass(bottom[3], tip / 10.0);
    // Joint by joint from the tip: each bay's diagonal carries the shear of all beyond it.
    let shear = [tip + 4.0 * own, tip + 2.0 * own, tip];
    let root2 = 2.0_f32.sqrt();
    let expected = [
        (top[2], bottom[3], shear[2] * root2),
        (bottom[2], bottom[3], -shear[2]),
        (top[1], top[2], shear[2]),
        (top[2], bottom[2], -(shear[2] + own)),
        (top[1], bottom[2], shear[1] * root2),
        (bottom[1], bottom[2], -(shear[2] + shear[1])),
        (top[0], top[1], shear[2] + shear[1]),
        (top[1], bottom[1], -(shear[1] + own)),
        (top[0], bottom[1], shear[0] * root2),
        (bottom[0], bottom[1], -(shear[2] + shear[1] + shear[0])),
    ];
    let links =
        expected.map(|(a, b, _)| truss.add_link([a, b], Spring::new(2.5e7, 0.0), None).unwrap());

    run(&mut truss, &Terrain::default(), &earth(4.0), 600);

    for (link, (_, _, force)) in links.into_iter().zip(expected) {
        let measured = truss.force(link);
        assert!((measured / force - 1.0).abs() < 0.005, "{link:?}: {measured} N, not {force} N");
    }
}

#[test]
fn a_thirty_storey_tower_stands_still_at_the_converged_sag() {
    let towers = Towers::new(1);
    let (mut truss, nodes, terrain, environment) = towers.build();

    for _ in 0..3600 {
        truss.step(&terrain, &environment);
        assert_eq!(truss.overstrained(), []);
    }

    let sag = towers.sag(|joint| truss.position(nodes[joint]).y.into());
    let converged = Towers::converged_sag();
    assert!((sag / converged - 1.0).abs() < 0.02, "{sag} m, not {converged} m");
    let settled: Vec<_> = nodes.iter().map(|&node| truss.position(node)).collect();
    for _ in 0..600 {
        truss.step(&terrain, &environment);
        for (&node, &at) in nodes.iter().zip(&settled) {
            assert!(truss.position(node).distance(at) < 5e-5, "{node:?} moved more than 0.05 mm");
        }
    }
}
