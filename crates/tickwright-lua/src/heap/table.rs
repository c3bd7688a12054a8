//! Lua's tables: an array part, and a hash part that keeps its order.

use crate::{Value, size};
use smallvec::SmallVec;

/// With no more fields than this, a table has no buckets and a search goes through them all.
const LINEAR_SEARCH_LIMIT: usize = 8;
/// No more dead fields than this are ever swept.
const TOLERATED_DEAD_FIELDS: usize = 8;
/// No more holes than this ever split the array part.
const TOLERATED_HOLES: usize = 64;
const VACANT: u32 = u32::MAX;

/// A Lua table. It iterates over 1, 2, 3 and so on, and then over its other keys in the order in
/// which they came. That order and the holes are state, so a copy behaves the same.
pub struct Table {
    /// The array part: the values at 1, 2, 3 and so on. The last is never nil.
    pub(super) items: SmallVec<[Value; 2]>,
    /// The hash part. A dead field keeps its position until they are many, so that `next` can go on
    /// from it.
    pub(super) fields: SmallVec<[Field; 6]>,
    /// How many of `items` are nil.
    holes: usize,
    dead_fields: usize,
    /// A hash table of indices into `fields`, with linear probing.
    buckets: Vec<u32>,
    pub(crate) metatable: Value,
    /// What `tostring` shows in place of an address; 0 until it is asked.
    pub(crate) serial: u32,
    pub(crate) frozen: bool,
}

/// A key of a table, and its value.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub key: Value,
    pub value: Value,
}

impl Field {
    /// Whether it has been set to nil.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.value.is_nil()
    }
}

/// How far an iteration has come: into the items from 0 up, or into the fields from -1 down. It is
/// a plain number so that a loop can keep it in a register.
pub(crate) type Cursor = isize;
const FIRST_FIELD: Cursor = -1;

/// Multiplies by 2⁶⁴ over the golden ratio, and folds the product.
#[inline(always)]
fn hash_key(key: Value) -> usize {
    let product = u128::from(key.bits()) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as usize ^ (product as u64 >> 32) as usize
}

/// The index that a key would have in the array part. For a key that is not a positive integer, it
/// is past the end of any array.
#[inline(always)]
fn array_index(key: Value) -> usize {
    let Some(number) = key.number() else { return usize::MAX };
    let integer = number as i32;
    let position = if f64::from(integer) == number { integer as usize } else { 0 };
    position.wrapping_sub(1)
}

/// A key as the hash part has it, where keys are compared by their bits.
#[inline(always)]
fn normalise(key: Value) -> Value {
    match key.number() {
        // Adding 0 turns -0 into 0.
        Some(number) => (number + 0.0).into(),
        None => key,
    }
}

/// Stores `value` in `slot`, and keeps a count of the slots that are nil up to date.
#[inline]
fn overwrite(slot: &mut Value, value: Value, nil_count: &mut usize) {
    *nil_count += usize::from(value.is_nil());
    *nil_count -= usize::from(slot.is_nil());
    *slot = value;
}

/// Not derived, since that would copy one value at a time.
impl Clone for Table {
    #[inline]
    fn clone(&self) -> Self {
        let items = SmallVec::from_slice(&self.items);
        let fields = SmallVec::from_slice(&self.fields);
        Self { items, fields, buckets: self.buckets.clone(), ..*self }
    }
}

impl Default for Table {
    fn default() -> Self {
        Self {
            items: SmallVec::new(),
            fields: SmallVec::new(),
            holes: 0,
            dead_fields: 0,
            buckets: Vec::new(),
            metatable: Value::NIL,
            serial: 0,
            frozen: false,
        }
    }
}

impl Table {
    pub(crate) fn from_parts(items: &[Value], fields: &[Field]) -> Self {
        let mut table = Self {
            items: SmallVec::from_slice(items),
            fields: SmallVec::from_slice(fields),
            holes: items.iter().filter(|item| item.is_nil()).count(),
            dead_fields: fields.iter().filter(|field| field.is_dead()).count(),
            ..Self::default()
        };
        table.trim_trailing_holes();
        table.rehash();
        table
    }

    /// Its values at 1 to `#table`.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// Every key and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Value)> {
        let items = (1_usize..).map(Value::from).zip(self.items.iter().copied());
        let fields = self.fields.iter().map(|field| (field.key, field.value));
        items.chain(fields).filter(|(_, value)| !value.is_nil())
    }

    /// Whether copying it allocates.
    pub(super) fn is_large(&self) -> bool {
        self.items.len() > self.items.inline_size() || self.fields.len() > self.fields.inline_size()
    }

    /// The bytes that it counts as.
    pub(crate) fn size(&self) -> usize {
        size::TABLE + size::VALUE * self.items.len() + size::FIELD * self.fields.len()
    }

    /// The index in `fields` of a normalised key.
    #[inline(always)]
    fn find(&self, key: Value) -> Option<usize> {
        if self.buckets.is_empty() {
            return self.fields.iter().position(|field| field.key == key);
        }

        let mask = self.buckets.len() - 1;
        let mut bucket = hash_key(key);
        loop {
            let index = self.buckets[bucket & mask] as usize;
            // A vacant bucket is past the end of the fields, which ends the search.
            if self.fields.get(index)?.key == key {
                return Some(index);
            }
            bucket = bucket.wrapping_add(1);
        }
    }

    /// Looks in the hash part alone, which is enough for a key that is not a number.
    #[inline(always)]
    pub(crate) fn field(&self, key: Value) -> Value {
        match self.find(key) {
            Some(index) => self.fields[index].value,
            None => Value::NIL,
        }
    }

    /// As `rawget`.
    #[inline(always)]
    pub fn get(&self, key: Value) -> Value {
        match self.items.get(array_index(key)) {
            Some(&item) => item,
            None => self.field(normalise(key)),
        }
    }

    /// The fast path of an assignment: replaces one value with another, if neither is nil and the
    /// table is not frozen. Returns whether it did.
    #[inline(always)]
    pub(crate) fn try_replace(&mut self, key: Value, value: Value) -> bool {
        let slot = match self.items.get_mut(array_index(key)) {
            Some(item) => item,
            None => match self.find(normalise(key)) {
                Some(index) => &mut self.fields[index].value,
                None => return false,
            },
        };
        if slot.is_nil() || value.is_nil() || self.frozen {
            return false;
        }
        *slot = value;
        true
    }

    /// As `rawset`, for a key that is neither nil nor NaN.
    pub(crate) fn set(&mut self, key: Value, value: Value) {
        let index = array_index(key);
        let key = normalise(key);
        if let Some(item) = self.items.get_mut(index) {
            overwrite(item, value, &mut self.holes);
            self.trim_trailing_holes();
        } else if index == self.items.len() && !value.is_nil() {
            self.append(&[value]);
            self.split_if_sparse();
        } else if let Some(index) = self.find(key) {
            overwrite(&mut self.fields[index].value, value, &mut self.dead_fields);
        } else if !value.is_nil() {
            self.add_field(Field { key, value });
        }
    }

    /// Sets the keys after `#table`, and moves the fields that then follow on into the array part.
    pub(crate) fn append(&mut self, values: &[Value]) {
        for &value in values {
            self.take_field_after_items();
            self.holes += usize::from(value.is_nil());
            self.items.push(value);
        }
        while let Some(value) = self.take_field_after_items() {
            self.items.push(value);
        }
        self.trim_trailing_holes();
    }

    /// Removes the key `#table + 1` from the hash part, and returns its value unless that is nil.
    fn take_field_after_items(&mut self) -> Option<Value> {
        let index = self.find((self.items.len() + 1).into())?;
        let field = self.fields[index];
        self.fields[index] = Field { key: Value::NIL, value: Value::NIL };
        if field.is_dead() {
            return None;
        }
        self.dead_fields += 1;
        Some(field.value)
    }

    /// Changes the array part as a list.
    pub(crate) fn edit_items<R>(&mut self, edit: impl FnOnce(&mut Vec<Value>) -> R) -> R {
        let mut items = std::mem::take(&mut self.items).into_vec();
        let result = edit(&mut items);
        self.items = items.into();
        self.holes = self.items.iter().filter(|item| item.is_nil()).count();
        self.append(&[]);
        result
    }

    fn trim_trailing_holes(&mut self) {
        while self.items.last().is_some_and(|last| last.is_nil()) {
            self.items.pop();
            self.holes -= 1;
        }
    }

    /// If the array part is mostly holes, moves all after the first hole to the hash part. A queue
    /// that is filled at one end and emptied at the other would otherwise grow for ever.
    fn split_if_sparse(&mut self) {
        let is_sparse = self.holes > TOLERATED_HOLES && self.holes > self.items.len() / 2;
        if !is_sparse {
            return;
        }

        let first_hole = self.items.iter().position(|item| item.is_nil()).unwrap_or(0);
        let tail: Vec<Value> = self.items.drain(first_hole..).collect();
        self.holes = 0;
        for (key, item) in (first_hole + 1..).zip(tail) {
            self.set(key.into(), item);
        }
    }

    fn add_field(&mut self, field: Field) {
        let must_sweep =
            self.dead_fields > TOLERATED_DEAD_FIELDS && self.dead_fields > self.fields.len() / 2;
        if must_sweep {
            self.fields.retain(|field| !field.is_dead());
            self.dead_fields = 0;
        }

        self.fields.push(field);
        if must_sweep || 2 * self.fields.len() > self.buckets.len() {
            self.rehash();
        } else {
            self.put_in_bucket(self.fields.len() - 1);
        }
    }

    fn rehash(&mut self) {
        self.buckets.clear();
        if self.fields.len() > LINEAR_SEARCH_LIMIT {
            self.buckets.resize((2 * self.fields.len() + 1).next_power_of_two(), VACANT);
            for index in 0..self.fields.len() {
                self.put_in_bucket(index);
            }
        }
    }

    fn put_in_bucket(&mut self, index: usize) {
        let key = self.fields[index].key;
        if key.is_nil() {
            return;
        }

        let mask = self.buckets.len() - 1;
        let mut bucket = hash_key(key) & mask;
        while self.buckets[bucket] != VACANT {
            bucket = (bucket + 1) & mask;
        }
        self.buckets[bucket] = index as u32;
    }

    /// Where `next` goes on from after `key`, or `None` if the table does not have it.
    pub(crate) fn cursor_after(&self, key: Value) -> Option<Cursor> {
        if key.is_nil() {
            return Some(0);
        }
        let index = array_index(key);
        if index < self.items.len() {
            return Some(index as isize + 1);
        }
        if let Some(index) = self.find(normalise(key)) {
            return Some(FIRST_FIELD - (index as isize + 1));
        }

        // It may have been the last item, and have been set to nil.
        let could_be_an_item = index < i32::MAX as usize;
        could_be_an_item.then_some(FIRST_FIELD)
    }

    /// The next key and value. Each nil that is passed over takes one from `steps_left`.
    #[inline]
    pub(crate) fn next(&self, cursor: &mut Cursor, steps_left: &mut i64) -> Option<Field> {
        while *cursor >= 0 {
            let Some(&value) = self.items.get(*cursor as usize) else {
                *cursor = FIRST_FIELD;
                break;
            };
            *cursor += 1;
            if !value.is_nil() {
                return Some(Field { key: (*cursor as f64).into(), value });
            }
            *steps_left -= 1;
        }

        loop {
            let field = *self.fields.get((FIRST_FIELD - *cursor) as usize)?;
            *cursor -= 1;
            if !field.is_dead() {
                return Some(field);
            }
            *steps_left -= 1;
        }
    }
}
