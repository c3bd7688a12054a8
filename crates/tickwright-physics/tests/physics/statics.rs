use crate::{GRAVITY, earth, free_node, pinned_node, run};
use tickwright_physics::towers::{TowerScene, Towers};
use tickwright_physics::{Spring, Terrain, Truss};

#[test]
fn forces_in_a_determinate_cantilever_match_the_method_of_joints() {
    // Three square bays on a wall, with 10 kN at the tip and 1 kN at each other joint.
    let mut truss = Truss::default();
    let top = [
        pinned_node(&mut truss, 0.0, 2.0),
        free_node(&mut truss, 2.0, 2.0),
        free_node(&mut truss, 4.0, 2.0),
    ];
    let bottom = [
        pinned_node(&mut truss, 0.0, 0.0),
        free_node(&mut truss, 2.0, 0.0),
        free_node(&mut truss, 4.0, 0.0),
        free_node(&mut truss, 6.0, 0.0),
    ];
    let tip_load = 10_000.0;
    let joint_load = 1_000.0;
    for joint in [top[1], top[2], bottom[1], bottom[2]] {
        truss.add_mass(joint, joint_load / GRAVITY);
    }
    truss.add_mass(bottom[3], tip_load / GRAVITY);

    // Joint by joint from the tip: each bay's diagonal carries the shear of all beyond it.
    let shear = [tip_load + 4.0 * joint_load, tip_load + 2.0 * joint_load, tip_load];
    let root2 = 2.0_f32.sqrt();
    let ends_and_forces = [
        ([top[2], bottom[3]], shear[2] * root2),
        ([bottom[2], bottom[3]], -shear[2]),
        ([top[1], top[2]], shear[2]),
        ([top[2], bottom[2]], -(shear[2] + joint_load)),
        ([top[1], bottom[2]], shear[1] * root2),
        ([bottom[1], bottom[2]], -(shear[2] + shear[1])),
        ([top[0], top[1]], shear[2] + shear[1]),
        ([top[1], bottom[1]], -(shear[1] + joint_load)),
        ([top[0], bottom[1]], shear[0] * root2),
        ([bottom[0], bottom[1]], -(shear[2] + shear[1] + shear[0])),
    ];
    for (ends, _) in ends_and_forces {
        truss.add_link(ends, Spring::new(2.5e7, 0.0), None).unwrap();
    }

    run(&mut truss, &Terrain::default(), &earth(4.0), 600);

    for ([a, b], expected) in ends_and_forces {
        let link = truss.link_between(a, b).unwrap();
        let force = truss.force(link);
        assert!((force / expected - 1.0).abs() < 0.005, "{link:?}: {force} N, not {expected} N");
    }
}

#[test]
fn a_thirty_storey_tower_stands_still_at_the_converged_sag() {
    let towers = Towers::new(1);
    let TowerScene { mut truss, nodes, terrain, environment } = towers.build();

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
        for (&node, &position) in nodes.iter().zip(&settled) {
            let moved = truss.position(node).distance(position);
            assert!(moved < 5e-5, "{node:?} moved more than 0.05 mm");
        }
    }
}
