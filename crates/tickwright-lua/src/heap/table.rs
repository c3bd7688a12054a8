use crate::Value;
use smallvec::SmallVec;

/// With no more fields than this, a search goes through them all.
const FEW: usize = 8;
const VACANT: u32 = u32::MAX;

/// A Lua table. It iterates over 1, 2, 3 and so on, and then over its other keys in the order in
/// which they came. That order and the holes are state, so a copy behaves the same.
pub struct Table {
    /// The last is never nil.
    pub(super) items: SmallVec<[Value; 2]>,
    /// One that was set to nil keeps its place until they are many, so that `next` can go on from it.
    pub(super) fields: SmallVec<[(Value, Value); 6]>,
    /// How many of each are nil.
    holes: usize,
    dead: usize,
    /// Places in `fields`, by the hash of the key.
    index: Vec<u32>,
    pub(crate) metatable: Value,
    /// What `tostring` calls it; 0 until it is asked.
    pub(crate) serial: u32,
    pub(crate) frozen: bool,
}

/// How far an iteration has come: into the items from 0 up, or into the fields from -1 down.
pub(crate) type Position = isize;

#[inline(always)]
fn scatter(key: Value) -> usize {
    let wide = u128::from(key.bits()) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as usize ^ (wide as u64 >> 32) as usize
}

/// The place among the items that a number would have, and the number as a key.
#[inline(always)]
fn locate(key: Value) -> (usize, Value) {
    match key.number() {
        // Adding 0 turns -0 into 0.
        Some(number) => {
            let whole = number as i32;
            let place = if f64::from(whole) == number { whole as usize } else { 0 };
            (place.wrapping_sub(1), (number + 0.0).into())
        }
        None => (usize::MAX, key),
    }
}

/// Not derived, since that would copy one value at a time.
impl Clone for Table {
    #[inline]
    fn clone(&self) -> Self {
        let items = SmallVec::from_slice(&self.items);
        let fields = SmallVec::from_slice(&self.fields);
        Self { items, fields, index: self.index.clone(), ..*self }
    }
}

impl Default for Table {
    fn default() -> Self {
        let (items, fields, index) = Default::default();
        Self {
            items,
            fields,
            holes: 0,
            dead: 0,
            index,
            metatable: Value::NIL,
            serial: 0,
            frozen: false,
        }
    }
}

impl Table {
    pub(crate) fn of(items: Vec<Value>, fields: Vec<(Value, Value)>) -> Self {
        let items = SmallVec::from_slice(&items);
        let fields = SmallVec::from_slice(&fields);
        let mut table = Self { items, fields, ..Self::default() };
        table.holes = table.items.iter().filter(|item| item.is_nil()).count();
        table.dead = table.fields.iter().filter(|(_, value)| value.is_nil()).count();
        table.trim();
        table.reindex();
        table
    }

    /// Its values at 1 to `#table`.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// Every key and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Value)> {
        let items = (1_usize..).map(Value::from).zip(self.items.iter().copied());
        items.chain(self.fields.iter().copied()).filter(|(_, value)| !value.is_nil())
    }

    /// Whether copying it allocates.
    pub(super) fn is_large(&self) -> bool {
        self.items.len() > self.items.inline_size() || self.fields.len() > self.fields.inline_size()
    }

    /// The bytes that it counts as.
    pub(crate) fn size(&self) -> usize {
        96 + 8 * self.items.len() + 24 * self.fields.len()
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: Value) -> Option<usize> {
        if self.index.is_empty() {
            return self.fields.iter().position(|field| field.0 == key);
        }
        let mut at = scatter(key);
        let mask = self.index.len() - 1;
        loop {
            let place = self.index[at & mask] as usize;
            if self.fields.get(place)?.0 == key {
                return Some(place);
            }
            at = at.wrapping_add(1);
        }
    }

    /// For a key that is not a number.
    #[inline(always)]
    pub(crate) fn field(&self, key: Value) -> Value {
        self.find(key).map_or(Value::NIL, |place| self.fields[place].1)
    }

    /// As `rawget`.
    #[inline(always)]
    pub fn get(&self, key: Value) -> Value {
        let (place, key) = locate(key);
        self.items.get(place).copied().unwrap_or_else(|| self.field(key))
    }

    /// Replaces one value with another, if neither is nil and the table is not frozen.
    #[inline(always)]
    pub(crate) fn replace(&mut self, key: Value, value: Value) -> bool {
        let (place, key) = locate(key);
        let old = match self.items.get_mut(place) {
            Some(item) => item,
            None => match self.find(key) {
                Some(place) => &mut self.fields[place].1,
                None => return false,
            },
        };
        let can = !old.is_nil() && !value.is_nil() && !self.frozen;
        if can {
            *old = value;
        }
        can
    }

    /// `key` is neither nil nor NaN.
    pub(crate) fn set(&mut self, key: Value, value: Value) {
        let (place, key) = locate(key);
        let swap = |old: &mut Value, nils: &mut usize| {
            *nils = *nils + usize::from(value.is_nil()) - usize::from(old.is_nil());
            *old = value;
        };
        if let Some(item) = self.items.get_mut(place) {
            swap(item, &mut self.holes);
            self.trim();
        } else if place == self.items.len() && !value.is_nil() {
            self.append(&[value]);
            self.shed_holes();
        } else if let Some(place) = self.find(key) {
            swap(&mut self.fields[place].1, &mut self.dead);
        } else if !value.is_nil() {
            self.add_field(key, value);
        }
    }

    /// Sets the keys after `#table`, and takes over the fields that then follow on.
    pub(crate) fn append(&mut self, values: &[Value]) {
        for &value in values {
            self.take_next();
            self.holes += usize::from(value.is_nil());
            self.items.push(value);
        }
        while let Some(value) = self.take_next() {
            self.items.push(value);
        }
        self.trim();
    }

    fn take_next(&mut self) -> Option<Value> {
        let place = self.find((self.items.len() + 1).into())?;
        let (_, value) = std::mem::replace(&mut self.fields[place], (Value::NIL, Value::NIL));
        self.dead += usize::from(!value.is_nil());
        Some(value).filter(|value| !value.is_nil())
    }

    /// Changes the items as a list.
    pub(crate) fn edit_items<R>(&mut self, edit: impl FnOnce(&mut Vec<Value>) -> R) -> R {
        let mut items = std::mem::take(&mut self.items).into_vec();
        let result = edit(&mut items);
        self.items = items.into();
        self.holes = self.items.iter().filter(|item| item.is_nil()).count();
        self.append(&[]);
        result
    }

    fn trim(&mut self) {
        while self.items.last().is_some_and(|last| last.is_nil()) {
            self.items.pop();
            self.holes -= 1;
        }
    }

    /// A queue that is filled at one end and emptied at the other would otherwise grow for ever.
    fn shed_holes(&mut self) {
        if self.holes > 64 && self.holes > self.items.len() / 2 {
            let first = self.items.iter().position(|item| item.is_nil()).unwrap_or(0);
            self.holes = 0;
            (first + 1..)
                .zip(self.items.drain(first..).collect::<Vec<_>>())
                .for_each(|(key, item)| self.set(key.into(), item));
        }
    }

    fn add_field(&mut self, key: Value, value: Value) {
        let sweeps = self.dead > FEW && self.dead > self.fields.len() / 2;
        if sweeps {
            self.fields.retain(|(_, value)| !value.is_nil());
            self.dead = 0;
        }
        self.fields.push((key, value));
        if sweeps || 2 * self.fields.len() > self.index.len() {
            self.reindex();
        } else {
            self.enter(self.fields.len() - 1);
        }
    }

    fn reindex(&mut self) {
        self.index.clear();
        if self.fields.len() > FEW {
            self.index.resize((2 * self.fields.len() + 1).next_power_of_two(), VACANT);
            (0..self.fields.len()).for_each(|place| self.enter(place));
        }
    }

    fn enter(&mut self, place: usize) {
        let key = self.fields[place].0;
        let mask = self.index.len() - 1;
        let mut at = scatter(key) & mask;
        if !key.is_nil() {
            while self.index[at] != VACANT {
                at = (at + 1) & mask;
            }
            self.index[at] = place as u32;
        }
    }

    /// Where `next` goes on from after `key`.
    pub(crate) fn position_after(&self, key: Value) -> Option<Position> {
        let (place, key) = locate(key);
        match self.find(key) {
            _ if key.is_nil() => Some(0),
            _ if place < self.items.len() => Some(place as isize + 1),
            Some(place) => Some(-2 - place as isize),
            // It was the last item, and has been set to nil.
            None => (place < i32::MAX as usize).then_some(-1),
        }
    }

    /// The next key and value. Each hole that is passed over takes a step from `fuel`.
    #[inline]
    pub(crate) fn step(&self, position: &mut Position, fuel: &mut i64) -> Option<(Value, Value)> {
        while *position >= 0 {
            let Some(&item) = self.items.get(*position as usize) else {
                *position = -1;
                break;
            };
            *position += 1;
            if !item.is_nil() {
                return Some(((*position as f64).into(), item));
            }
            *fuel -= 1;
        }
        loop {
            let field = *self.fields.get(!*position as usize)?;
            *position -= 1;
            if !field.1.is_nil() {
                return Some(field);
            }
            *fuel -= 1;
        }
    }
}
