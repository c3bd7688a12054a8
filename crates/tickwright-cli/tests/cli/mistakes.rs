//! What the compiler says of a beginner's mistakes.

use crate::*;

/// Each mistake, with the advice that it should get.
const MISTAKES: [(&str, &str); 7] = [
    ("step.spawn(Duck);", "a tuple of one needs its comma: `step.spawn((component,))`"),
    ("step.query::<Duck>();", "write `&Duck` to read a component, or `&mut Duck` to change it"),
    ("step.query::<(Entity, Goose)>();", "write `&Goose` to read a component"),
    ("view.query::<&mut Duck>();", "only a system can ask for `&mut T`"),
    ("rules.component::<Bare>(\"bare\");", "give it `#[derive(Clone, Serialize, Deserialize)]`"),
    ("rules.state::<Duck>(\"duck\");", "register it with `rules.resource`"),
    ("rules.stage(\"one\", system::<G>);", "`rules.stage(\"name\", (system,))`"),
];

#[test]
fn the_compiler_says_what_to_write_instead() {
    let project = Project::new();
    let mut source = String::from(
        "use tickwright::*;
        #[derive(Clone, Serialize, Deserialize)] struct Duck;
        #[derive(Clone, Serialize, Deserialize)] struct Goose;
        struct Bare;
        fn system<G>(_: &Step<G>) {}",
    );
    for (number, (mistake, _)) in MISTAKES.iter().enumerate() {
        let arguments = "step: &Step<G>, view: &View, rules: &mut Rules<G>";
        source += &format!("\nfn mistake_{number}<G: Game>({arguments}) {{ {mistake} }}");
    }
    project.write("src/lib.rs", source);

    let mut build = project.command(env!("CARGO"), "build --no-default-features");
    let stderr = String::from_utf8(build.output().unwrap().stderr).unwrap();
    for (mistake, advice) in MISTAKES {
        assert!(stderr.contains(advice), "nothing helps with {mistake}\n{stderr}");
    }
}
