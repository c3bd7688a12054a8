use super::{Part, Unread, UnreadField};

/// What a game and its modules declare that earlier versions stored: renamed and dropped state.
#[derive(Clone, Default)]
pub(crate) struct LegacyNames {
    renames: Vec<Rename>,
    dropped_parts: Vec<&'static str>,
    dropped_fields: Vec<DroppedField>,
}

#[derive(Clone)]
struct Rename {
    old: &'static str,
    new: &'static str,
}

#[derive(Clone)]
struct DroppedField {
    part: &'static str,
    field: &'static str,
}

impl LegacyNames {
    pub fn rename(&mut self, old: &'static str, new: &'static str) {
        self.renames.push(Rename { old, new });
    }

    pub fn drop_part(&mut self, part: &'static str) {
        self.dropped_parts.push(part);
    }

    pub fn drop_field(&mut self, part: &'static str, field: &'static str) {
        self.dropped_fields.push(DroppedField { part, field });
    }

    /// The names that `name` has had, itself first.
    pub fn names_of<'a>(&self, name: &'a str) -> Vec<&'a str> {
        let mut names = vec![name];
        loop {
            let adds_a_name =
                |rename: &&Rename| names.contains(&rename.new) && !names.contains(&rename.old);
            match self.renames.iter().find(adds_a_name) {
                Some(rename) => names.push(rename.old),
                None => return names,
            }
        }
    }

    /// The whole of `part`, unless it is declared dropped.
    pub fn unread_part(&self, part: Part) -> Option<Unread> {
        let is_dropped =
            self.dropped_parts.iter().any(|name| self.names_of(name).contains(&part.name()));
        if is_dropped { None } else { Some(Unread { part, field: None }) }
    }

    /// Those of a part's `fields` that are not declared dropped.
    pub fn unread_fields(&self, part: &Part, mut fields: Vec<UnreadField>) -> Vec<Unread> {
        for dropped in &self.dropped_fields {
            if self.names_of(part.name()).contains(&dropped.part) {
                fields.retain(|field| field.name != dropped.field);
            }
        }
        let unread = |field: UnreadField| Unread { part: part.clone(), field: Some(field.path) };
        fields.into_iter().map(unread).collect()
    }
}
