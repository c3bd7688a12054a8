//! A page's address as a command line: `?host&players=3` is `host --players=3`.

/// `join` takes its value as the argument.
const COMMANDS: [&str; 4] = ["play", "host", "join", "sim"];
/// Anyone can send a link, so none of these names a file to write or agrees to a download.
const RUN_OPTIONS: [&str; 9] =
    ["relay", "name", "local-players", "mod", "bot", "ticks", "json", "volume", "mute"];
const COMMAND_OPTIONS: [&str; 13] = [
    "map",
    "variant",
    "option",
    "seed",
    "players",
    "bots",
    "skill",
    "net",
    "input-delay",
    "password",
    "spectate",
    "room",
    "open",
];

/// One `name=value` of an address. The value may be empty.
struct Key<'a> {
    name: &'a str,
    value: &'a str,
}

/// The words after the program's name. Each of `keys` is `name=value`. Those that mean nothing to
/// the engine are passed over, since sites add their own.
///
/// After a reload, `last_match` takes the place of the address's command and its options.
pub fn command_line(keys: &[String], last_match: Option<&[String]>) -> Vec<String> {
    let mut keys = split(keys);
    if let Some(last_match) = last_match {
        keys.retain(|key| RUN_OPTIONS.contains(&key.name));
        keys.extend(split(last_match));
    }

    let mut words = Vec::new();
    let command = keys.iter().rfind(|key| COMMANDS.contains(&key.name));
    words.extend(command.map(|command| command.name.to_owned()));
    for (index, key) in keys.iter().enumerate() {
        let is_for_command = command.is_some() && COMMAND_OPTIONS.contains(&key.name);
        // The fragment, which comes last, overrules the query.
        let is_overruled = !matches!(key.name, "mod" | "option")
            && keys[index + 1..].iter().any(|later| later.name == key.name);
        if (is_for_command || RUN_OPTIONS.contains(&key.name)) && !is_overruled {
            words.push(key.to_option());
        }
    }
    if let Some(Key { name: "join", value }) = command {
        // After `--`, the value cannot be taken for an option.
        words.extend(["--".to_owned(), value.to_string()]);
    }
    words
}

fn split(keys: &[String]) -> Vec<Key<'_>> {
    let mut split_keys = Vec::new();
    for key in keys {
        let (name, value) = key.split_once('=').unwrap_or((key, ""));
        split_keys.push(Key { name, value });
    }
    split_keys
}

impl Key<'_> {
    fn to_option(&self) -> String {
        match self.value {
            "" => format!("--{}", self.name),
            value => format!("--{}={value}", self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::command_line;

    fn words(address: &str, last_match: Option<&str>) -> String {
        let keys = |text: &str| text.split('&').map(String::from).collect::<Vec<_>>();
        command_line(&keys(address), last_match.map(keys).as_deref()).join(" ")
    }

    #[test]
    fn keys_are_a_command_and_its_options() {
        assert_eq!(words("bot=&host=&players=3", None), "host --bot --players=3");
        assert_eq!(words("sim=&mod=a&mod=b&seed=1&seed=2", None), "sim --mod=a --mod=b --seed=2");
        assert_eq!(words("play=&join=ABCD-EFGH/den", None), "join -- ABCD-EFGH/den");
    }

    #[test]
    fn a_link_can_neither_name_a_file_nor_accept_mods() {
        let address = "v=3&accept-mods=&save=identity&home=x&join=--accept-mods";
        assert_eq!(words(address, None), "join -- --accept-mods");
        assert_eq!(words("map=cliffs&utm_source=chat", None), "");
    }

    #[test]
    fn a_reload_goes_back_to_the_last_match_or_to_the_menu() {
        let address = "host=&players=3&name=Ann";
        let last_match = Some("join=ABCD-EFGH&password=a=b");
        assert_eq!(words(address, last_match), "join --name=Ann --password=a=b -- ABCD-EFGH");
        assert_eq!(words(address, Some("")), "--name=Ann");
    }
}
