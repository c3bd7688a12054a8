//! The order of modules, and why some are refused.

use crate::*;
use tickwright_sim::fixture::MyGame;

macro_rules! module {
    ($module:ident, $name:literal, $dependencies:expr) => {
        struct $module;

        impl Module for $module {
            const NAME: &str = $name;
            const DEPENDENCIES: &[&str] = &$dependencies;
        }
    };
}

module!(Wind, "wind", []);
module!(Sails, "sails", ["wind"]);
module!(Breakfast, "breakfast", ["egg"]);
module!(Egg, "egg", ["hen"]);
module!(Hen, "hen", ["egg"]);

fn refusal(modules: &[ModuleCode]) -> String {
    program::<MyGame>().with_modules(modules).err().unwrap().to_string()
}

#[test]
fn a_module_comes_after_its_dependencies() {
    let modules = [ModuleCode::of::<Sails>(), ModuleCode::of::<Wind>()];
    let program = program::<MyGame>().with_modules(&modules).unwrap();
    let names: Vec<&str> = program.modules().iter().map(|module| module.name).collect();
    assert_eq!(names, ["wind", "sails"]);
}

#[test]
fn a_missing_dependency_is_named() {
    assert_eq!(
        refusal(&[ModuleCode::of::<Sails>()]),
        "the module sails: it needs the module wind, which is not loaded"
    );
}

#[test]
fn a_cycle_is_named_without_what_only_leads_to_it() {
    let modules = [ModuleCode::of::<Breakfast>(), ModuleCode::of::<Egg>(), ModuleCode::of::<Hen>()];
    assert_eq!(
        refusal(&modules),
        "the module egg: its dependencies form a circle: egg needs hen needs egg"
    );
}
