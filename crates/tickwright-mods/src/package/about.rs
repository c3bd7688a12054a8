//! What a mod says about itself, in `mod.lua` and `displayname.lua`.

use super::Mod;
use super::listing::{ABOUT, TITLE};
use crate::text::one_line;
use crate::{Error, Finding, LuaData};
use serde_json::Value;
use tickwright_sim::Layer;

impl Mod {
    pub(super) fn read_about(&mut self) -> Result<(), Error> {
        let lua = LuaData::new(&*self, None);
        let about = lua.run(&[ABOUT])?;
        let names = lua.run(&[TITLE]);
        for (name, value) in &about {
            self.set(name, value);
        }
        match names {
            Ok(names) => {
                for (name, value) in &names {
                    self.set_title(name, value);
                }
            }
            Err(error) => self.findings.push(Finding::Mistake(error.to_string())),
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &Value) {
        match (name, value) {
            ("Priority", _) => {
                let number = value.as_f64().or(value.as_str().and_then(|it| it.parse().ok()));
                match number {
                    Some(number) if !number.is_nan() => self.priority = number,
                    _ => self.refuse(ABOUT, name, "a number"),
                }
            }
            ("Category", Value::String(category)) => self.category = Some(one_line(category)),
            ("Category", _) => self.refuse(ABOUT, name, "a string"),
            ("Selectable", Value::Bool(selectable)) => self.selectable = *selectable,
            ("Selectable", _) => self.refuse(ABOUT, name, "true or false"),
            _ => self.ignore(ABOUT, name, &["Priority", "Category", "Selectable"]),
        }
    }

    fn set_title(&mut self, name: &str, value: &Value) {
        match value.as_str().or(value["English"].as_str()) {
            _ if name != "DisplayName" => self.ignore(TITLE, name, &["DisplayName"]),
            Some(title) => self.title = one_line(title),
            None => self.refuse(TITLE, name, "a string, or a table with `English`"),
        }
    }

    fn refuse(&mut self, file: &str, name: &str, expected: &str) {
        let text =
            format!("{}/{file}: `{name}` is ignored, since it is not {expected}", self.name());
        self.findings.push(Finding::Mistake(text));
    }

    fn ignore(&mut self, file: &str, name: &str, known: &[&str]) {
        let text = format!("{}/{file}: `{name}` is not supported, and is ignored", self.name());
        self.findings.push(Finding::unknown(&text, name, known.iter().copied()));
    }
}
