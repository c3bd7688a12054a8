//! Messages about a name that does not exist.

use crate::text::one_line;

/// The most names that a message lists.
const LISTED: usize = 60;
/// Comparing two names is quadratic, so no more of one is looked at.
const LONGEST: usize = 100;

/// Of `names`, the one that `wrong` most likely was meant to be.
fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let short = |name: &str| name.chars().take(LONGEST).collect::<String>().to_lowercase();
    let wrong = short(wrong);
    let distance = |name: &&str| strsim::damerau_levenshtein(&wrong, &short(name));
    names.into_iter().min_by_key(distance).filter(|name| distance(name) <= name.len().div_ceil(2))
}

/// The end of a message that suggests the nearest of `names`, with `prefix` before it. It is empty
/// if none is near.
pub fn suggestion<'a>(
    wrong: &str,
    prefix: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> String {
    nearest(wrong, names)
        .map(|name| format!("; did you mean `{prefix}{name}`?"))
        .unwrap_or_default()
}

/// A message that there is no `what` called `name`. It suggests the nearest of the `known` names,
/// or else lists them.
pub fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> String {
    let mut hint = suggestion(name, "", known.clone());
    if hint.is_empty() {
        let mut known = known.into_iter();
        let listed = known.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
        hint = match known.count() {
            0 if listed.is_empty() => String::new(),
            0 => format!("; there are {listed}"),
            more => format!("; there are {listed} and {more} more"),
        };
    }
    format!("there is no {what} `{}`{hint}", one_line(name))
}

/// Whether `wrong` is a slip of the hand from `right`, and not just a name that is like it: it
/// differs by letter case, by one edit, or in a long name by two.
pub(crate) fn is_misspelling(wrong: &str, right: &str) -> bool {
    let allowed = match right.len() {
        0..4 => 0,
        4..14 => 1,
        _ => 2,
    };
    if wrong == right || wrong.len().abs_diff(right.len()) > allowed || right.len() > LONGEST {
        return false;
    }
    // `mine2` is another thing than `mine`.
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    strsim::osa_distance(&wrong.to_lowercase(), &right.to_lowercase()) <= allowed
        && letters(wrong) != letters(right)
}

/// Of `names`, the one that `wrong` is a misspelling of.
pub(crate) fn misspelling_of<'a>(
    wrong: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    nearest(wrong, names.into_iter().filter(|right| is_misspelling(wrong, right)))
}
