//! Data mods, written as they are in the wild, and the tools for making them.

use crate::*;
use serde_json::Value;
use tickwright_testkit::Folder;

/// As Notepad saves "Unicode".
fn write_wide(folder: &Folder, path: &str, text: &str) {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write(path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
}

fn entry<'a>(data: &'a Value, list: &str, name: &str) -> &'a Value {
    data[list].as_array().unwrap().iter().find(|it| it["SaveName"] == name).unwrap_or(&Value::Null)
}

fn write_wild_mods(folder: &Folder) {
    for (path, text) in [
        ("Wild/Mod.lua", "Selectable = True\nPriority = 7.25\nCategory = 'Weapons'"),
        ("Wild/displayname.lua", "DisplayName = { English = L\"Wild things\", German = L\"Wilde Dinge\" }"),
        ("Wild/DB/Constants.lua", "dofile('ui/uihelper.lua')\nPhysics.Gravity = 900\nPhysics.Oversamples = 14"),
        ("Wild/materials/Building_Materials.lua", "
            for _, it in pairs(Materials) do
                if it.SaveName ~= 'bracing' then continue end
                it.HitPoints = it.HitPoints * 2 it.ScrapTime = it.ScrapTime / 2
            end
            table.insert(Materials, { SaveName = 'jelly', Sprite = 'nowhere', Stiffness = 50000, Wobble = 3, Node = StandardNode })"),
        ("Wild/weapons/weapons_list.lua", "
            dofile(path .. '/Missing.lua')
            table.insert(Sprites, ButtonSprite('hud-pea-icon', 'HUD/HUD-Pea', nil, ButtonSpriteBottom, nil, nil, path))
            table.insert(Sprites, DetailSprite('hud-detail-pea', 'Pea', path))
            table.insert(Weapons, IndexOfWeapon('sniper') + 1, {
                Enabled = True, SaveName = 'pea', FileName = path .. '\\\\Weapons\\\\PEA.lua', Icon = 'hud-pea-icon',
                MetalCost = 10, EnergyCost = 10, BuildTimeComplete = 1, MaxUpAngle = StandardMaxUpAngle, Prerequisite = '',
                Upgrades = { cannon = { MetalCost = 5, EnergyCost = 5, BuildDuration = 1 }, absent = { SaveName = 'absent' } },
                SelectEffect = 'ui/hud/weapons/ui_weapons',
            })
            table.insert(Weapons, { SaveName = 'ghost', FileName = path .. '/weapons/ghost.lua' })
            FindUpgrade(FindWeapon('machinegun'), 'minigun').MetalCost = 1"),
        ("Wild/weapons/pea.lua", "
            dofile('effects/device_smoke.lua') SmokeEmitter = StandardDeviceSmokeEmitter
            Projectile = 'pea' RoundsEachBurst = 1.5 * 2 FireStdDev = 0 MinFireSpeed = 7700 MaxFireSpeed = 7700
            Sprites = { { Name = 'pea-base', States = { Normal = { Frames = { { texture = path .. '/Weapons/Base' }, mipmap = true } } } } }
            Root = { Name = 'Pea', Sprite = 'pea-base', ChildrenInFront = {} }"),
        ("Wild/weapons/projectile_list.lua", "
            local pea = DeepCopy(FindProjectile('sniper'))
            pea.SaveName, pea.ProjectileMass, pea.Effects = 'pea', 0, { Impact = { default = 'effects/mortar_hit.lua', armour = 'x' } }
            table.insert(Projectiles, pea)
            function ApplyMod() SetDamageMultiplier('pea', { SaveName = 'bracing', Direct = 2 }) end"),
        ("Wild/devices/device_list.lua", "InsertDeviceBehind('battery', InheritType(FindDevice('battery'), nil, { SaveName = 'cell' }))"),
        ("early/mod.lua", "Priority = -3"),
        ("early/materials/building_materials.lua", "FindMaterial('bracing').HitPoints = 100"),
    ] {
        write_wide(folder, path, text);
    }
    image::RgbaImage::new(8, 8).save(folder.path("Wild/weapons/base.TGA")).unwrap();
}

#[test]
fn mods_as_the_wild_writes_them_show_in_the_data_and_warn_once() {
    let folder = folder();
    write_wild_mods(&folder);
    let ended = folder.run("data --mod Wild --mod early").ok();
    let data: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!(data["Mods"], serde_json::json!(["early", "Wild"]));
    assert!(
        data["Constants"]["Physics"]["Gravity"] == 900
            && entry(&data, "Materials", "bracing")["HitPoints"] == 200
    );
    assert!(
        entry(&data, "Weapons", "pea")["MaxFireSpeed"] == 7700
            && entry(&data, "Weapons", "ghost").is_null()
    );
    assert_eq!(entry(&data, "Projectiles", "pea")["DamageMultiplier"][2]["Direct"], 2);
    assert_eq!(entry(&data, "Weapons", "machinegun")["Upgrades"][0]["MetalCost"], 1);
    assert_eq!(
        entry(&data, "Devices", "cell")["EnergyStorageCapacity"],
        entry(&data, "Devices", "battery")["EnergyStorageCapacity"]
    );
    for warning in [
        "Missing.lua",
        "`Oversamples`",
        "`Wobble`",
        "`SelectEffect`",
        "no picture `nowhere`",
        "ghost is left out",
        "hud-pea-icon",
    ] {
        let lines: Vec<_> = ended.stderr.lines().filter(|line| line.contains(warning)).collect();
        assert!(lines.len() == 1 && lines[0].contains("Wild"), "{warning}: {}", ended.stderr);
    }
    assert_eq!(
        folder.run("data").ok().stderr,
        "",
        "the game's own data has no unknown field or missing picture"
    );
}

#[test]
fn a_player_builds_and_uses_a_wild_mods_material_and_weapon() {
    let folder = folder();
    write_wild_mods(&folder);
    let mut table =
        Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, &[folder.path("Wild")]).unwrap();
    let jelly = material(&table, "jelly");
    let before = beam_count(&table.world, LEFT);
    order(
        &mut table,
        LEFT,
        Command::Lay { material: jelly, from: at(-1400, -200), to: at(-1400, -300) },
    );
    assert_eq!(beam_count(&table.world, LEFT), before + 2);
    let pea = build(&mut table, LEFT, "pea", at(-1150, -230));
    let target = beam(&table.world, RIGHT, at(1100, -150));
    shoot(&mut table, LEFT, pea, at(1100, -150));
    // Three rounds of 70, doubled, against 760.
    assert!(
        (health(&table.world, target) - (1.0 - 420.0 / 760.0)).abs() < 1e-4,
        "{}",
        health(&table.world, target)
    );
    let data = table.world.data::<Data>();
    let pea = data.device(kind(&table, "pea"));
    assert_eq!(
        (&*pea.sprite, pea.coats, pea.upgrades.len()),
        ("mods/wild/weapons/base", [false; 2], 1)
    );
    assert_eq!((&*pea.icon, &*data.material(jelly).sprite), ("icon_machinegun", "bracing"));
}

#[test]
fn absurd_numbers_and_runaway_files_get_a_message_that_names_the_mod() {
    let folder = folder();
    let materials = "materials/building_materials.lua";
    folder.write("innocent/materials/building_materials.lua", "Materials[1].Mass = 0.3");
    for (path, text, code, message) in [
        (materials, "Materials[2].Mass = 0", 1, "backbracing: Mass is 0"),
        (materials, "Materials[2].HitPoints = 0 / 0", 1, "NaN"),
        (materials, "Materials[2].Stiffness = 1e30", 0, "Stiffness is 1e+30"),
        ("db/rules.lua", "while true do end", 1, "rules.lua:1: it runs for too long"),
        (
            "mod.lua",
            "local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end",
            1,
            "too much memory",
        ),
        (
            "weapons/cannon.lua",
            "('a'):rep(50):find(('a*'):rep(25) .. 'b')",
            1,
            "cannon.lua:1: a pattern takes too long",
        ),
        ("devices/device.lua", "function f() f() end f()", 1, "device.lua:1: stack overflow"),
        ("db/rules.lua", "dofile(path .. '/../../../secret.lua')", 0, "is outside the game's"),
        ("script.lua", "\nfunction (", 1, "script.lua:2:"),
    ] {
        let _ = std::fs::remove_dir_all(folder.path("culprit"));
        folder.write(&format!("culprit/{path}"), text);
        let ended = folder.run("sim --ticks 120 --mod innocent --mod culprit");
        let line = ended.stderr.lines().find(|line| line.contains(message)).unwrap_or_default();
        assert!(ended.code == Some(code) && line.contains("culprit"), "{text}: {}", ended.stderr);
    }
}

#[test]
fn the_example_mods_check_clean_and_do_what_they_say() {
    let folder = folder();
    for name in ["heavy_shells", "railgun", "bamboo", "meteor_storm"] {
        let ended = folder.run(&format!("mod check {}", example_mod(name).display())).ok();
        assert!(!ended.stderr.contains("warning"), "{}", ended.stderr);
    }
    let free = mod_folder(&RANGE);
    let mods = [
        example_mod("heavy_shells"),
        example_mod("railgun"),
        example_mod("bamboo"),
        free.path().into(),
    ];
    let mut table = Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, &mods).unwrap();
    let bamboo = material(&table, "bamboo");
    order(
        &mut table,
        LEFT,
        Command::Lay { material: bamboo, from: at(-1400, -200), to: at(-1400, -430) },
    );
    assert!(joint_at(&table.world, LEFT, at(-1400, -430), 5.0).is_some());
    let workshop = kind(&table, "workshop");
    order(&mut table, LEFT, Command::Place { kind: workshop, at: at(-1150, -130) });
    finish_work(&mut table);
    let railgun = build(&mut table, LEFT, "railgun", at(-1150, -230));
    let walls = [1100, 1200].map(|x| beam(&table.world, RIGHT, at(x, -150)));
    shoot(&mut table, LEFT, railgun, at(1100, -150));
    assert!(walls.iter().all(|&wall| health(&table.world, wall) < 1.0));
    assert_eq!(
        table
            .world
            .data::<Data>()
            .device(kind(&table, "railgun"))
            .gun
            .as_ref()
            .unwrap()
            .reload_time,
        25.0
    );

    let mut table =
        Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, &[example_mod("meteor_storm")])
            .unwrap();
    [LEFT, RIGHT].into_iter().for_each(|seat| table.add_bot(seat, 1));
    table.run(6000);
    assert_eq!(table.log, ["Storm 1 is here", "Storm 2 is here"]);
    let Stats { shells_shot_down, hits_by_projectile, .. } = stats(&table.world);
    let meteor = table.world.data::<Data>().projectiles.len() - 1;
    assert!(shells_shot_down > 0 && hits_by_projectile[meteor] > 0);
}

#[test]
fn a_new_mod_works_and_the_check_names_what_is_wrong_or_unsupported() {
    let folder = folder();
    folder.run("mod new mine").ok();
    assert!(folder.run("mod check mine").ok().stderr.starts_with("hello from mods/mine"));
    assert!(folder.text("mine/.luals/definitions.lua").contains("function CreateDevice("));
    assert_eq!(
        entry(
            &serde_json::from_str(&folder.run("data --mod mine").stdout).unwrap(),
            "Weapons",
            "cannon"
        )["ReloadTime"],
        13.5
    );
    folder.write(
        "mine/script.lua",
        "function OnDeviceCreate() end\nfunction OnRestart() GetDevicePositon(1) end",
    );
    assert!(
        folder.run("mod new mine").code == Some(1)
            && folder.text("mine/script.lua").starts_with("function")
    );
    let ended = folder.run("mod check mine");
    assert_eq!(ended.code, Some(1));
    let said = ended.stderr;
    assert!(said.contains("mine/script.lua:2: `GetDevicePositon` is not supported, and is nil; did you mean `GetDevicePosition`?"), "{said}");
    assert!(said.contains("`OnDeviceCreate` is not supported, and is never called; did you mean `OnDeviceCreated`?"), "{said}");
    folder.write(
        "mine/script.lua",
        "function Update(frame)\nif frame == 99 then error('late') end end",
    );
    let ended = folder.run("mod check mine");
    assert!(
        ended.code == Some(1) && ended.stderr.contains("mine/script.lua:2: late"),
        "{}",
        ended.stderr
    );
}

#[test]
fn every_entry_has_the_effects_and_the_cap_that_mods_take_for_granted() {
    let table = modded(&[
        (
            "weapons/projectile_list.lua",
            "for _, it in Projectiles do it.Effects.Impact.armour, it.Effects.Age.t200, it.Effects.Deflect.default = 'x', 'y', 'thud' end",
        ),
        ("devices/device_list.lua", "for _, it in Devices do it.PopulationCap *= 2.5 end"),
    ])
    .unwrap();
    let data = table.world.data::<Data>();
    assert!(data.projectiles.iter().all(|it| it.effects.deflect == "thud"));
    let cap = |name| data.device(kind(&table, name)).population_cap;
    assert_eq!([cap("workshop"), cap("mine")], [Some(2), None]);
}
