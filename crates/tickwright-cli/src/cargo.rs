//! Finding and building a game with cargo.

use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[derive(clap::Args)]
pub struct Options {
    /// The game's package, in a workspace of several
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Features to build it with
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Build it without its default features, and so with no window
    #[arg(long)]
    no_default_features: bool,
}

pub struct Game<'a> {
    options: &'a Options,
    pub name: String,
    program: String,
    /// Its own and those of the packages that it depends on by path, but not the engine's.
    pub folders: Vec<PathBuf>,
    pub target: PathBuf,
}

pub struct Built {
    pub file: PathBuf,
    /// Whether cargo found nothing to do.
    pub is_unchanged: bool,
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.stdin(Stdio::null());
    command
}

fn list(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn targets<'a>(package: &'a Value, kind: &str) -> impl Iterator<Item = &'a Value> {
    list(&package["targets"]).filter(move |target| list(&target["kind"]).any(|it| it == kind))
}

impl<'a> Game<'a> {
    pub fn find(options: &'a Options) -> Result<Self, String> {
        let output = cargo().args(["metadata", "--format-version=1", "--no-deps"]).output();
        let output = output.map_err(|why| format!("cannot run cargo: {why}"))?;
        let all: Value = serde_json::from_slice(&output.stdout).map_err(|_| {
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ").to_string()
        })?;
        let is_wanted = |package: &&Value| match &options.package {
            Some(name) => package["name"] == **name,
            None => list(&all["workspace_default_members"]).any(|id| *id == package["id"]),
        };
        let games = list(&all["packages"]).filter(|it| targets(it, "bin").next().is_some());
        let [game] = games.clone().filter(is_wanted).collect::<Vec<_>>()[..] else {
            let names: Vec<_> = games.map(|it| text(&it["name"])).collect();
            return Err(format!(
                "choose the game with --package; the programs here are: {}",
                names.join(", ")
            ));
        };
        let name = text(&game["name"]).to_string();
        if targets(game, "lib").chain(targets(game, "rlib")).next().is_none() {
            return Err(format!(
                "{name} has no library to swap; move the game to src/lib.rs, with `tickwright::export_game!`"
            ));
        }
        let own =
            targets(game, "bin").find(|it| it["name"] == game["default_run"] || it["name"] == name);
        let program = own
            .or(targets(game, "bin").next())
            .map(|it| text(&it["name"]).into())
            .unwrap_or_default();
        let folder =
            |package: &Value| PathBuf::from(text(&package["manifest_path"])).with_file_name("");
        let mut folders = vec![folder(game)];
        let mut next = 0;
        while let Some(found) = folders.get(next).cloned() {
            let needs = list(&all["packages"])
                .filter(|it| folder(it) == found)
                .flat_map(|it| list(&it["dependencies"]));
            for it in needs.filter(|it| it["kind"].is_null() && it["name"] != "tickwright") {
                folders.extend(
                    it["path"].as_str().map(PathBuf::from).filter(|path| !folders.contains(path)),
                );
            }
            next += 1;
        }
        Ok(Self { options, name, program, folders, target: text(&all["target_directory"]).into() })
    }

    pub fn build_program(&self) -> Result<Built, String> {
        self.build(&["build", "--bin", &self.program], &[], std::env::consts::EXE_SUFFIX, "bin")
    }

    /// The manifest need not ask for a `cdylib`, which every other build would then link too.
    pub fn build_library(&self) -> Result<Built, String> {
        // Even at `opt-level = 1`, rustc otherwise optimises across all of a crate's parts each time.
        let what = ["rustc", "--lib", "--crate-type=cdylib"];
        self.build(&what, &["--", "-Clto=off"], std::env::consts::DLL_SUFFIX, "cdylib")
    }

    /// Prints what the compiler says. An error is a short form of that.
    fn build(
        &self,
        what: &[&str],
        last: &[&str],
        suffix: &str,
        kind: &str,
    ) -> Result<Built, String> {
        let mut command = cargo();
        command.args(what).args(["--package", &self.name, "--message-format=json"]);
        command.args(self.options.features.iter().map(|list| format!("--features={list}")));
        command
            .args(self.options.no_default_features.then_some("--no-default-features"))
            .args(last);
        let failed = |why: std::io::Error| format!("cannot run cargo: {why}");
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(failed)?;
        let mut built = None;
        let mut errors = String::new();
        for line in
            BufReader::new(child.stdout.take().expect("it is piped")).lines().map_while(Result::ok)
        {
            let message: Value = serde_json::from_str(&line).unwrap_or_default();
            eprint!("{}", text(&message["message"]["rendered"]));
            if message["message"]["level"] == "error" {
                errors += &summary(&message["message"]);
            }
            let file = list(&message["filenames"]).map(text).find(|file| file.ends_with(suffix));
            if let Some(file) =
                file.filter(|_| list(&message["target"]["crate_types"]).any(|it| it == kind))
            {
                built = Some(Built { file: file.into(), is_unchanged: message["fresh"] == true });
            }
        }
        let is_done = child.wait().map_err(failed)?.success();
        let errors =
            Some(errors).filter(|it| !it.is_empty()).unwrap_or("Cargo has printed why.".into());
        built.filter(|_| is_done).ok_or(errors)
    }
}

/// An error's place, message and labels.
fn summary(error: &Value) -> String {
    let primary = list(&error["spans"]).find(|span| span["is_primary"] == true);
    let place =
        primary.map(|span| format!("{}:{}: ", text(&span["file_name"]), span["line_start"]));
    let labels = list(&error["spans"]).filter_map(|span| span["label"].as_str());
    let helps =
        list(&error["children"]).filter(|it| it["level"] == "help").map(|it| text(&it["message"]));
    let more: String = labels.chain(helps).map(|line| format!("      {line}\n")).collect();
    format!("{}{}\n{more}", place.unwrap_or_default(), text(&error["message"]))
}
