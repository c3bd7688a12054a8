//! The tech tree, upgrades and auto-fire.

use crate::*;

#[test]
fn each_building_unlocks_the_next_only_while_it_stands_finished() {
    let mut table = modded(&[UNLIMITED]).unwrap();
    let site = |table: &Table, name| {
        Siting::plan(&table.world, LEFT, kind(table, name), at(-1350, -230)).verdict
    };
    assert_eq!([site(&table, "munitions"), site(&table, "cannon")], [Err(Refusal::Locked); 2]);
    let workshop = kind(&table, "workshop");
    order(&mut table, LEFT, Command::Place { kind: workshop, at: at(-1150, -230) });
    table.run(3590);
    assert_eq!(
        [site(&table, "workshop"), site(&table, "munitions")],
        [Err(Refusal::Enough), Err(Refusal::Locked)]
    );
    finish_work(&mut table);
    let plant = build(&mut table, LEFT, "munitions", at(-1250, -230));
    assert_eq!([site(&table, "cannon"), site(&table, "laser")], [Ok(()), Err(Refusal::Locked)]);
    order(&mut table, LEFT, Command::Scrap { target: plant });
    assert_eq!(site(&table, "cannon"), Err(Refusal::Locked));
}

#[test]
fn a_prerequisite_may_list_several_ways_each_of_several_devices() {
    let mut table = modded(&[
        UNLIMITED,
        (
            "weapons/weapon_list.lua",
            "FindWeapon('mortar').Prerequisite = { 'factory', { 'store', 'battery' } }",
        ),
    ])
    .unwrap();
    let verdicts = [("store", -1150), ("battery", -1250)].map(|(name, x)| {
        build(&mut table, LEFT, name, at(x, -230));
        Siting::plan(&table.world, LEFT, kind(&table, "mortar"), at(-1350, -230)).verdict
    });
    assert_eq!(verdicts, [Err(Refusal::Locked), Ok(())]);
    assert_eq!(Treasury::of(&table.world, LEFT).capacity, Goods::new(2000.0, 9000.0));
}

#[test]
fn an_upgrade_needs_the_centre_takes_time_and_pays_off() {
    let mut table = modded(&[UNLIMITED]).unwrap();
    let device = build(&mut table, LEFT, "mine", at(-1740, 0));
    let to = kind(&table, "mine2");
    assert_eq!(upgrade_terms(&table.world, LEFT, device, to).err(), Some(Refusal::Locked));
    build(&mut table, LEFT, "upgrade", at(-1150, -230));
    let income = |table: &Table| Treasury::of(&table.world, LEFT).income.metal;
    let before = income(&table);
    order(&mut table, LEFT, Command::Upgrade { device, to });
    table.run(1400);
    assert_eq!(income(&table), before - 5.0);
    table.run(200);
    assert_eq!(
        (income(&table), devices(&table.world, LEFT, "mine2")),
        (before + 4.0, vec![device])
    );
}

#[test]
fn auto_fire_repeats_the_last_shot_until_it_is_turned_off() {
    let mut table = modded(&RANGE).unwrap();
    let weapon = build(&mut table, LEFT, "sniper", at(-1150, -230));
    shoot(&mut table, LEFT, weapon, at(1100, -150));
    let shots = [true, false].map(|on| {
        order(&mut table, LEFT, Command::Automate { weapon, on });
        table.run(2200);
        stats(&table.world).shots_fired
    });
    assert_eq!(shots, [4, 4]);
}

#[test]
fn an_upgraded_weapon_keeps_its_aim_and_goes_on_firing_by_itself() {
    let mut table = modded(&RANGE).unwrap();
    build(&mut table, LEFT, "upgrade", at(-1350, -230));
    let weapon = build(&mut table, LEFT, "mortar", at(-1150, -230));
    order(&mut table, LEFT, Command::Fire { weapon, aim: Aim::raised(1.0, true, 0.3) });
    order(&mut table, LEFT, Command::Automate { weapon, on: true });
    let to = kind(&table, "mortar2");
    order(&mut table, LEFT, Command::Upgrade { device: weapon, to });
    let fired = stats(&table.world).shots_fired;
    finish_work(&mut table);
    table.run(60);
    assert!(
        devices(&table.world, LEFT, "mortar2") == [weapon]
            && stats(&table.world).shots_fired > fired
    );
}
