//! Data mods, written as they are in the wild, and the tools for making them.

use crate::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tickwright_testkit::Folder;

/// Writes as Notepad saves "Unicode": UTF-16 with its mark, and Windows line endings.
fn write_utf16(folder: &Folder, path: &str, text: &str) {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write(path, bytes);
}

/// The entry called `name` in a list of what `data` prints, or null.
fn entry<'a>(data: &'a Value, list: &str, name: &str) -> &'a Value {
    let entries = data[list].as_array().unwrap();
    entries.iter().find(|entry| entry["SaveName"] == name).unwrap_or(&Value::Null)
}

fn example_mod(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("mods").join(name)
}

/// Writes the mods `Wild` and `early`, with the habits and slips of mods that were made for Forts.
fn write_wild_mods(folder: &Folder) {
    for (path, text) in [
        ("Wild/Mod.lua", "Selectable = True\nPriority = 7.25\nCategory = 'Weapons'"),
        ("Wild/displayname.lua", "DisplayName = { English = L\"Wild things\", German = L\"Wilde Dinge\" }"),
        ("Wild/DB/Constants.lua", "dofile('ui/uihelper.lua')\nPhysics.Gravity = 900\nPhysics.Oversamples = 14"),
        ("Wild/materials/Building_Materials.lua", "
            for _, material in pairs(Materials) do
                if material.SaveName ~= 'bracing' then continue end
                material.HitPoints = material.HitPoints * 2 material.ScrapTime = material.ScrapTime / 2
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
        write_utf16(folder, path, text);
    }
    image::RgbaImage::new(8, 8).save(folder.path("Wild/weapons/base.TGA")).unwrap();
}

#[test]
fn mods_as_the_wild_writes_them_show_in_the_data_and_warn_once() {
    let folder = folder();
    write_wild_mods(&folder);
    let ended = folder.run("data --mod Wild --mod early").ok();

    let data: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!(data["Mods"], json!(["early", "Wild"]));
    assert_eq!(data["Constants"]["Physics"]["Gravity"], 900);
    assert_eq!(entry(&data, "Materials", "bracing")["HitPoints"], 200);
    assert_eq!(entry(&data, "Weapons", "pea")["MaxFireSpeed"], 7700);
    assert_eq!(*entry(&data, "Weapons", "ghost"), Value::Null);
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
        "no image `nowhere`",
        "ghost is left out",
        "hud-pea-icon",
    ] {
        let lines: Vec<_> = ended.stderr.lines().filter(|line| line.contains(warning)).collect();
        assert_eq!(lines.len(), 1, "{warning}: {}", ended.stderr);
        assert_contains(lines[0], "Wild");
    }

    let without_mods = folder.run("data").ok();
    assert_eq!(
        without_mods.stderr, "",
        "the game's own data has no unknown field or missing sprite"
    );
}

#[test]
fn a_player_builds_and_uses_a_wild_mods_material_and_weapon() {
    let folder = folder();
    write_wild_mods(&folder);
    let mut table = cliffs_with_mods(&[folder.path("Wild")]).unwrap();

    let beams_before = beam_count(&table.world, LEFT);
    lay(&mut table, LEFT, "jelly", at(-1400, -200), at(-1400, -300));
    assert_eq!(beam_count(&table.world, LEFT), beams_before + 2);

    let pea = build(&mut table, LEFT, "pea", LEFT_ROOF);
    let wall = beam_near(&table.world, RIGHT, at(1100, -150));
    shoot(&mut table, LEFT, pea, at(1100, -150));
    // Three rounds of 70, doubled, against 760.
    let expected_health = 1.0 - 420.0 / 760.0;
    let wall_health = health(&table.world, wall);
    assert!((wall_health - expected_health).abs() < 1e-4, "{wall_health}");

    let data = table.world.data::<Data>();
    let pea = data.device(device_id(&table, "pea"));
    assert_eq!(&*pea.sprite, "mods/wild/weapons/base");
    assert_eq!(pea.overlays, redoubt::data::Overlays { team: false, damage: false });
    assert_eq!(pea.upgrades.len(), 1);

    // Others stand in for the sprites that the mod lacks.
    let jelly = data.material(material_id(&table, "jelly"));
    assert_eq!(&*pea.icon, "icon_machinegun");
    assert_eq!(&*jelly.sprite, "bracing");
}

#[test]
fn absurd_numbers_and_runaway_files_get_a_message_that_names_the_mod() {
    let materials = "materials/building_materials.lua";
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
        let folder = folder();
        folder.write(&format!("innocent/{materials}"), "Materials[1].Mass = 0.3");
        folder.write(&format!("culprit/{path}"), text);

        let ended = folder.run("sim --ticks 120 --mod innocent --mod culprit");
        assert_ended(&ended, code, message);
        let line = ended.stderr.lines().find(|line| line.contains(message)).unwrap();
        assert_contains(line, "culprit");
    }
}

#[test]
fn the_example_mods_check_clean() {
    let folder = folder();
    for name in ["heavy_shells", "railgun", "bamboo", "meteor_storm"] {
        let ended = folder.run(&format!("mod check {}", example_mod(name).display())).ok();
        assert_lacks(&ended.stderr, "warning");
    }
}

#[test]
fn the_example_data_mods_do_what_they_say() {
    let free = mod_folder(&FIRING_RANGE);
    let mods = [
        example_mod("heavy_shells"),
        example_mod("railgun"),
        example_mod("bamboo"),
        free.path().into(),
    ];
    let mut table = cliffs_with_mods(&mods).unwrap();

    let far_above = at(-1400, -430);
    lay(&mut table, LEFT, "bamboo", at(-1400, -200), far_above);
    assert!(joint_at(&table.world, LEFT, far_above, 5.0).is_some());

    place(&mut table, LEFT, "workshop", at(-1150, -130));
    finish_work(&mut table);
    let railgun = build(&mut table, LEFT, "railgun", LEFT_ROOF);
    let outer_wall = beam_near(&table.world, RIGHT, at(1100, -150));
    let inner_wall = beam_near(&table.world, RIGHT, at(1200, -150));
    shoot(&mut table, LEFT, railgun, at(1100, -150));
    assert!(health(&table.world, outer_wall) < 1.0);
    assert!(health(&table.world, inner_wall) < 1.0);

    let railgun = table.world.data::<Data>().device(device_id(&table, "railgun"));
    assert_eq!(railgun.gun.as_ref().unwrap().reload_time, 25.0);
}

#[test]
fn the_example_script_mod_sends_meteors_that_can_be_shot_down() {
    let mut table = cliffs_with_mods(&[example_mod("meteor_storm")]).unwrap();
    add_bots(&mut table, 1);
    table.run(6000);

    assert_eq!(table.log, ["Storm 1 is here", "Storm 2 is here"]);
    let stats = stats(&table.world);
    let meteor = table.world.data::<Data>().projectiles.len() - 1;
    assert!(stats.shells_shot_down > 0);
    assert!(stats.hits_by_projectile[meteor] > 0);
}

#[test]
fn a_new_mod_works_and_the_check_names_what_is_wrong_or_unsupported() {
    let folder = folder();
    folder.run("mod new mine").ok();
    assert!(folder.run("mod check mine").ok().stderr.starts_with("hello from mods/mine"));
    assert_contains(&folder.text("mine/.luals/definitions.lua"), "function CreateDevice(");
    let data = serde_json::from_str(&folder.run("data --mod mine").stdout).unwrap();
    assert_eq!(entry(&data, "Weapons", "cannon")["ReloadTime"], 13.5);

    let misspelt = "function OnDeviceCreate() end\nfunction OnRestart() GetDevicePositon(1) end";
    folder.write("mine/script.lua", misspelt);
    assert_eq!(folder.run("mod new mine").code, Some(1));
    assert_eq!(folder.text("mine/script.lua"), misspelt, "it is not written over");

    let ended = folder.run("mod check mine");
    assert_eq!(ended.code, Some(1));
    assert_contains(
        &ended.stderr,
        "mine/script.lua:2: `GetDevicePositon` is not supported, and is nil; did you mean `GetDevicePosition`?",
    );
    assert_contains(
        &ended.stderr,
        "`OnDeviceCreate` is not supported, and is never called; did you mean `OnDeviceCreated`?",
    );

    let fails_late = "function Update(frame)\nif frame == 99 then error('late') end end";
    folder.write("mine/script.lua", fails_late);
    assert_ended(&folder.run("mod check mine"), 1, "mine/script.lua:2: late");
}

#[test]
fn every_entry_has_the_effects_and_the_cap_that_mods_take_for_granted() {
    let set_effects = "
        for _, projectile in Projectiles do
            projectile.Effects.Impact.armour = 'x'
            projectile.Effects.Age.t200 = 'y'
            projectile.Effects.Deflect.default = 'thud'
        end";
    let raise_caps = "for _, device in Devices do device.PopulationCap *= 2.5 end";
    let table = modded(&[
        ("weapons/projectile_list.lua", set_effects),
        ("devices/device_list.lua", raise_caps),
    ]);

    let data = table.world.data::<Data>();
    for projectile in &data.projectiles {
        assert_eq!(projectile.effects.deflect, "thud");
    }
    assert_eq!(data.device(device_id(&table, "workshop")).population_cap, Some(2));
    assert_eq!(data.device(device_id(&table, "mine")).population_cap, None);
}
