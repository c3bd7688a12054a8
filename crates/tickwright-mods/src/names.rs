//! Messages about a name that does not exist.

use crate::messages::one_line;

/// How many names a message lists.
const LIST_LIMIT: usize = 60;
/// Comparing two names is quadratic, so no more of one is looked at.
const LENGTH_LIMIT: usize = 100;

/// Of `names`, the one that `wrong` most likely was meant to be.
fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let comparable =
        |name: &str| name.chars().take(LENGTH_LIMIT).collect::<String>().to_lowercase();
    let wrong = comparable(wrong);
    let distance_to = |name: &str| strsim::damerau_levenshtein(&wrong, &comparable(name));

    let best = names.into_iter().min_by_key(|name| distance_to(name))?;
    let is_near = distance_to(best) <= best.len().div_ceil(2);
    is_near.then_some(best)
}

/// The end of a message that suggests the nearest of `names`, with `prefix` before it. It is empty
/// if none is near.
pub fn suggestion<'a>(
    wrong: &str,
    prefix: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> String {
    match nearest(wrong, names) {
        Some(name) => format!("; did you mean `{prefix}{name}`?"),
        None => String::new(),
    }
}

/// The end of a message that lists `names`, or the first of them if they are many.
fn enumeration<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let listed = names.by_ref().take(LIST_LIMIT).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 if listed.is_empty() => String::new(),
        0 => format!("; there are {listed}"),
        more => format!("; there are {listed} and {more} more"),
    }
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
        hint = enumeration(known);
    }
    format!("there is no {what} `{}`{hint}", one_line(name))
}

/// Whether `wrong` is a typo for `right`, and not just a name that is like it: it differs by letter
/// case, by one edit, or in a long name by two.
pub(crate) fn is_misspelling(wrong: &str, right: &str) -> bool {
    let allowed_edits = match right.len() {
        0..4 => 0,
        4..14 => 1,
        _ => 2,
    };
    let length_difference = wrong.len().abs_diff(right.len());
    if wrong == right || length_difference > allowed_edits || right.len() > LENGTH_LIMIT {
        return false;
    }

    let edits = strsim::osa_distance(&wrong.to_lowercase(), &right.to_lowercase());
    // `mine2` is another thing than `mine`.
    let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    edits <= allowed_edits && without_digits(wrong) != without_digits(right)
}

/// Of `names`, the one that `wrong` is a misspelling of.
pub(crate) fn misspelling_of<'a>(
    wrong: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    nearest(wrong, names.into_iter().filter(|right| is_misspelling(wrong, right)))
}
