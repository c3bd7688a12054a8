//! The tech tree, upgrades and auto-fire.

use crate::*;

/// Whether the left seat could place a device at the back of its roof.
fn verdict(table: &Table, name: &str) -> Result<(), Refusal> {
    siting_verdict(table, LEFT, name, at(-1350, -230))
}

#[test]
fn each_building_unlocks_the_next_only_while_it_stands_finished() {
    let mut table = modded(&[UNLIMITED]);
    assert_eq!(verdict(&table, "munitions"), Err(Refusal::Locked));
    assert_eq!(verdict(&table, "cannon"), Err(Refusal::Locked));

    // The workshop is not quite built.
    place(&mut table, LEFT, "workshop", LEFT_ROOF);
    table.run(3590);
    assert_eq!(verdict(&table, "workshop"), Err(Refusal::LimitReached));
    assert_eq!(verdict(&table, "munitions"), Err(Refusal::Locked));

    finish_work(&mut table);
    let plant = build(&mut table, LEFT, "munitions", at(-1250, -230));
    assert_eq!(verdict(&table, "cannon"), Ok(()));
    assert_eq!(verdict(&table, "laser"), Err(Refusal::Locked));

    order(&mut table, LEFT, Command::Scrap { target: plant });
    assert_eq!(verdict(&table, "cannon"), Err(Refusal::Locked));
}

#[test]
fn a_prerequisite_may_list_several_ways_each_of_several_devices() {
    let prerequisite = "FindWeapon('mortar').Prerequisite = { 'factory', { 'store', 'battery' } }";
    let mut table = modded(&[UNLIMITED, ("weapons/weapon_list.lua", prerequisite)]);

    build(&mut table, LEFT, "store", LEFT_ROOF);
    assert_eq!(verdict(&table, "mortar"), Err(Refusal::Locked));

    build(&mut table, LEFT, "battery", at(-1250, -230));
    assert_eq!(verdict(&table, "mortar"), Ok(()));
    assert_eq!(Treasury::of(&table.world, LEFT).capacity, Resources::new(2000.0, 9000.0));
}

#[test]
fn an_upgrade_needs_the_centre_takes_time_and_pays_off() {
    let mut table = modded(&[UNLIMITED]);
    let mine = build(&mut table, LEFT, "mine", at(-1740, 0));
    let better_mine = device_id(&table, "mine2");
    assert_eq!(check_upgrade(&table.world, LEFT, mine, better_mine).err(), Some(Refusal::Locked));

    build(&mut table, LEFT, "upgrade", LEFT_ROOF);
    let income = |table: &Table| Treasury::of(&table.world, LEFT).income.metal;
    let before = income(&table);
    order(&mut table, LEFT, Command::Upgrade { device: mine, to: better_mine });
    table.run(1400);
    assert_eq!(income(&table), before - 5.0, "it yields nothing meanwhile");

    table.run(200);
    assert_eq!(income(&table), before + 4.0);
    assert_eq!(devices(&table.world, LEFT, "mine2"), [mine]);
}

#[test]
fn auto_fire_repeats_the_last_shot_until_it_is_turned_off() {
    let mut table = firing_range();
    let weapon = build(&mut table, LEFT, "sniper", LEFT_ROOF);
    shoot(&mut table, LEFT, weapon, at(1100, -150));

    order(&mut table, LEFT, Command::Automate { weapon, on: true });
    table.run(2200);
    assert_eq!(stats(&table.world).shots_fired, 4);

    order(&mut table, LEFT, Command::Automate { weapon, on: false });
    table.run(2200);
    assert_eq!(stats(&table.world).shots_fired, 4);
}

#[test]
fn an_upgraded_weapon_keeps_its_aim_and_goes_on_firing_by_itself() {
    let mut table = firing_range();
    build(&mut table, LEFT, "upgrade", at(-1350, -230));
    let weapon = build(&mut table, LEFT, "mortar", LEFT_ROOF);
    order(&mut table, LEFT, Command::Fire { weapon, aim: Aim::raised(1.0, true, 0.3) });
    order(&mut table, LEFT, Command::Automate { weapon, on: true });

    let better_mortar = device_id(&table, "mortar2");
    order(&mut table, LEFT, Command::Upgrade { device: weapon, to: better_mortar });
    let fired_before = stats(&table.world).shots_fired;
    finish_work(&mut table);
    table.run(60);

    assert_eq!(devices(&table.world, LEFT, "mortar2"), [weapon]);
    assert!(stats(&table.world).shots_fired > fired_before);
}
