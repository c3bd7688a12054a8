//! Gamepads that a test plays, by adding lines to a file.

use super::{Pad, Report};
use crate::Control;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// The environment variable that names the file.
pub const VARIABLE: &str = "TICKWRIGHT_PADS";
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Reports each line of the file as it arrives.
pub fn follow(path: &Path, reports: &Sender<Report>) {
    if let Err(error) = report_lines(path, reports) {
        let warning = format!("{VARIABLE}: cannot read {}: {error}", path.display());
        let _ = reports.send(Report::Warning(warning));
    }
}

fn report_lines(path: &Path, reports: &Sender<Report>) -> std::io::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    let mut line = String::new();
    loop {
        file.read_line(&mut line)?;
        if !line.ends_with('\n') {
            std::thread::sleep(POLL_INTERVAL);
            continue;
        }
        let report = parse(&line).unwrap_or_else(|| {
            Report::Warning(format!(
                "{VARIABLE}: {:?} is not like \"1 PadSouth 1\", \"1 plugged\" or \"1 unplugged\"",
                line.trim()
            ))
        });
        if reports.send(report).is_err() {
            return Ok(());
        }
        line.clear();
    }
}

fn parse(line: &str) -> Option<Report> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (number, event) = words.split_first()?;
    let pad = number.parse().ok()?;
    match *event {
        ["plugged"] => Some(Report::Plugged(pad)),
        ["unplugged"] => Some(Report::Unplugged(pad)),
        [name, value] => {
            let part = part_named(name)?;
            let value = value.parse().ok()?;
            (0.0..=1.0).contains(&value).then_some(Report::Moved { pad, part, value })
        }
        _ => None,
    }
}

fn part_named(name: &str) -> Option<Pad> {
    match name.parse() {
        Ok(Control::Pad(part)) => Some(part),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_names_a_pad_and_what_it_does() {
        assert!(matches!(parse("2 plugged\n"), Some(Report::Plugged(2))));
        let pressed = parse("1 PadSouth 1\n");
        assert!(matches!(pressed, Some(Report::Moved { pad: 1, part: Pad::South, value: 1.0 })));
        for line in ["", "1", "x plugged", "1 KeyW 1", "1 PadSouth 2", "1 PadSouth NaN"] {
            assert!(parse(line).is_none(), "{line}");
        }
    }
}
