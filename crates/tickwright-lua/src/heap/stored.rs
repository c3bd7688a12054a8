//! A heap as it is stored and sent. docs/formats.md describes it.

use super::mark::Reachable;
use super::{Closure, Field, Function, Heap, ROOT_COUNT, Table, Upvalue};
use crate::value::{Kind, Tag, Value};
use crate::{Chunk, CompileError, library};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Payload, Rng, Value as Cbor};

/// A longer string is stored once, however often it is used.
const INLINE_STRING_LIMIT: usize = 48;
// A damaged allowance is brought within these, so that it neither overflows nor puts off
// collection for ever.
const MIN_ALLOWANCE: i64 = -1 << 40;
const MAX_ALLOWANCE: i64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Stored {
    /// A map, in order, from names that are there only for whoever reads a desync report.
    tables: Cbor,
    /// The upvalues, in a map of the same kind.
    locals: Cbor,
    functions: Vec<StoredFunction>,
    /// The name and the source of each chunk.
    files: Vec<(String, String)>,
    /// The strings that are too long to be stored where they are used.
    strings: Vec<Payload>,
    rng: Rng,
    serials: u32,
    allowance: i64,
}

#[derive(Serialize, Deserialize)]
struct StoredTable {
    items: Vec<Cbor>,
    /// A map, in order.
    fields: Cbor,
    metatable: Cbor,
    serial: u32,
    frozen: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredFunction {
    Lua { file: u32, number: u32, locals: BTreeMap<String, u32> },
    Builtin { name: String, state: u32 },
}

impl Serialize for Heap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reachable = &Reachable::mark(self);
        let mut writer = Writer {
            heap: self,
            reachable,
            long_string_numbers: BTreeMap::new(),
            long_strings: Vec::new(),
        };

        let tables = reachable.tables.indices.iter().map(|&index| writer.table(index));
        let tables = named_map(reachable.names(Tag::Table), tables);
        let upvalues = reachable.upvalues.indices.iter().map(|&index| writer.upvalue(index));
        let upvalue_names = reachable.upvalue_names.iter().map(|name| name.to_string());
        let locals = named_map(upvalue_names, upvalues);
        let closures = reachable.closures.indices.iter().map(|&index| writer.closure(index));
        let functions = closures.collect();
        let chunks = reachable.chunks.indices.iter().map(|&index| self.chunk(index));
        let files = chunks.map(|chunk| (chunk.name.clone(), chunk.source.clone())).collect();

        let stored = Stored {
            tables,
            locals,
            functions,
            files,
            strings: writer.long_strings,
            rng: self.rng.clone(),
            serials: self.serials,
            allowance: self.allowance,
        };
        stored.serialize(serializer)
    }
}

/// A map in which a name that comes again gets its number added.
fn named_map(names: impl Iterator<Item = String>, values: impl Iterator<Item = Cbor>) -> Cbor {
    let mut seen = BTreeSet::new();
    let mut entries = Vec::new();
    for (number, (name, value)) in names.zip(values).enumerate() {
        let is_first = seen.insert(name.clone());
        let key = if is_first { name } else { format!("{name} #{number}") };
        entries.push((key.into(), value));
    }
    Cbor::Map(entries)
}

/// A value that CBOR has no type for is a map with one entry, whose key says what it is.
fn reference(kind: &str, target: impl Into<Cbor>) -> Cbor {
    Cbor::Map(vec![(kind.into(), target.into())])
}

struct Writer<'a> {
    heap: &'a Heap,
    reachable: &'a Reachable<'a>,
    /// From a string's index in the heap to its index in `long_strings`.
    long_string_numbers: BTreeMap<u32, u32>,
    long_strings: Vec<Payload>,
}

impl Writer<'_> {
    fn value(&mut self, value: Value) -> Cbor {
        match value.kind() {
            // The sync test takes a NaN in a world for a fault of the game's.
            Kind::Number(number) if number.is_nan() => reference("nan", Cbor::Null),
            Kind::Number(number) => number.into(),
            Kind::Bool(flag) => flag.into(),
            Kind::Object(Tag::String, index) => self.string(index),
            Kind::Object(Tag::Table, index) => {
                reference("table", self.reachable.tables.number(index))
            }
            Kind::Object(Tag::Closure, index) => {
                reference("function", self.reachable.closures.number(index))
            }
            Kind::Object(Tag::Builtin, index) => reference("builtin", library::builtin(index).name),
            Kind::Object(Tag::HostFunction, name) => {
                let name = String::from_utf8_lossy(self.heap.strings.bytes(name));
                reference("api", name.into_owned())
            }
            Kind::Nil | Kind::Object(..) => Cbor::Null,
        }
    }

    fn string(&mut self, index: u32) -> Cbor {
        let bytes = self.heap.strings.bytes(index);
        if bytes.len() <= INLINE_STRING_LIMIT {
            return match str::from_utf8(bytes) {
                Ok(text) => text.into(),
                Err(_) => bytes.into(),
            };
        }

        let number = self.long_string_numbers.entry(index).or_insert_with(|| {
            self.long_strings.push(bytes.to_vec().into());
            self.long_strings.len() as u32 - 1
        });
        reference("string", *number)
    }

    fn table(&mut self, index: u32) -> Cbor {
        let table = self.heap.table_at(index);
        let items = table.items.iter().map(|&item| self.value(item)).collect();
        let mut fields = Vec::with_capacity(table.fields.len());
        for field in &table.fields {
            fields.push((self.value(field.key), self.value(field.value)));
        }

        let stored = StoredTable {
            items,
            fields: Cbor::Map(fields),
            metatable: self.value(table.metatable),
            serial: table.serial,
            frozen: table.frozen,
        };
        Cbor::serialized(&stored).expect("it is plain data")
    }

    fn upvalue(&mut self, index: u32) -> Cbor {
        self.value(self.heap.closed_value(index))
    }

    fn closure(&self, index: u32) -> StoredFunction {
        let closure = self.heap.closures[index as usize];
        let upvalues = self.heap.upvalues_of(closure);
        match closure.function {
            Function::Lua { chunk, prototype } => {
                let names = &self.heap.prototype(chunk, prototype).upvalue_names;
                let numbers = upvalues.iter().map(|&index| self.reachable.upvalues.number(index));
                StoredFunction::Lua {
                    file: self.reachable.chunks.number(chunk),
                    number: prototype,
                    locals: names.iter().cloned().zip(numbers).collect(),
                }
            }
            Function::Builtin(builtin) => StoredFunction::Builtin {
                name: library::builtin(builtin).name.into(),
                state: self.reachable.upvalues.number(upvalues[0]),
            },
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("something is wrong with a script's tables")]
    Tables,
    #[error("something is wrong with a script's locals")]
    Locals,
    #[error("something is wrong with a script's functions")]
    Functions,
    #[error(transparent)]
    Compile(#[from] CompileError),
}

impl<'de> Deserialize<'de> for Heap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        restore(stored).map_err(serde::de::Error::custom)
    }
}

fn restore(stored: Stored) -> Result<Heap, RestoreError> {
    let tables = stored.tables.as_map().ok_or(RestoreError::Tables)?;
    if tables.len() < ROOT_COUNT as usize {
        return Err(RestoreError::Tables);
    }
    let locals = stored.locals.as_map().ok_or(RestoreError::Locals)?;

    let mut heap = Heap::empty(stored.rng);
    heap.serials = stored.serials;
    heap.allowance = stored.allowance.clamp(MIN_ALLOWANCE, MAX_ALLOWANCE);
    for (name, source) in &stored.files {
        heap.link(&Chunk::compile_verbatim(name, source)?);
    }
    let long_strings = stored.strings.iter().map(|text| heap.string(text)).collect();

    let mut reader = Reader {
        heap,
        long_strings,
        table_count: tables.len(),
        closure_count: stored.functions.len(),
        upvalue_count: locals.len(),
    };
    for (_name, table) in tables {
        let table = reader.table(table).ok_or(RestoreError::Tables)?;
        reader.heap.add_table(table);
    }
    for (_name, local) in locals {
        let value = reader.value(local).ok_or(RestoreError::Locals)?;
        reader.heap.add_upvalue(Upvalue::Closed(value));
    }
    for function in &stored.functions {
        let closure = reader.closure(function).ok_or(RestoreError::Functions)?;
        reader.heap.add_closure(closure);
    }

    let mut heap = reader.heap;
    heap.strings.promote();
    heap.tables.share_large_tables();
    Ok(heap)
}

/// Each method gives `None` for something damaged, such as a reference to nothing.
struct Reader {
    heap: Heap,
    long_strings: Vec<Value>,
    table_count: usize,
    closure_count: usize,
    upvalue_count: usize,
}

impl Reader {
    fn value(&mut self, stored: &Cbor) -> Option<Value> {
        match stored {
            Cbor::Null => Some(Value::NIL),
            Cbor::Bool(flag) => Some((*flag).into()),
            Cbor::Float(number) if !number.is_nan() => Some((*number).into()),
            Cbor::Text(text) => Some(self.heap.string(text.as_bytes())),
            Cbor::Bytes(bytes) => Some(self.heap.string(bytes)),
            Cbor::Map(entries) => {
                let (kind, target) = entries.first()?;
                self.reference(kind.as_text()?, target)
            }
            _ => None,
        }
    }

    fn reference(&mut self, kind: &str, target: &Cbor) -> Option<Value> {
        let value = match kind {
            "nan" => f64::NAN.into(),
            "string" => self.long_strings[index_below(target, self.long_strings.len())? as usize],
            "table" => Value::tagged(Tag::Table, index_below(target, self.table_count)?),
            "function" => Value::tagged(Tag::Closure, index_below(target, self.closure_count)?),
            "builtin" => Value::tagged(Tag::Builtin, library::find(target.as_text()?)?),
            "api" => {
                let name = self.heap.strings.intern(target.as_text()?.as_bytes());
                Value::tagged(Tag::HostFunction, name)
            }
            _ => return None,
        };
        Some(value)
    }

    fn table(&mut self, stored: &Cbor) -> Option<Table> {
        let stored: StoredTable = stored.deserialized().ok()?;
        let mut items = Vec::new();
        for item in &stored.items {
            items.push(self.value(item)?);
        }
        let mut fields = Vec::new();
        for (key, value) in stored.fields.as_map()? {
            fields.push(Field { key: self.value(key)?, value: self.value(value)? });
        }

        let mut table = Table::from_parts(&items, &fields);
        table.metatable = self.value(&stored.metatable)?;
        table.serial = stored.serial;
        table.frozen = stored.frozen;
        Some(table)
    }

    fn closure(&mut self, stored: &StoredFunction) -> Option<Closure> {
        let first_capture = self.heap.captures.len();
        let function = match stored {
            StoredFunction::Builtin { name, state } => {
                self.heap.captures.push(*state);
                Function::Builtin(library::find(name)?)
            }
            StoredFunction::Lua { file, number, locals } => {
                let chunk = &self.heap.chunks.get(*file as usize)?.chunk;
                let prototype = chunk.prototypes.get(*number as usize)?;
                for name in &prototype.upvalue_names {
                    self.heap.captures.push(*locals.get(name)?);
                }
                Function::Lua { chunk: *file, prototype: *number }
            }
        };

        let upvalues = &self.heap.captures[first_capture..];
        if upvalues.iter().any(|&upvalue| upvalue as usize >= self.upvalue_count) {
            return None;
        }
        Some(Closure { function, first_capture: first_capture as u32 })
    }
}

/// `stored` as an index into a list of `count` objects.
fn index_below(stored: &Cbor, count: usize) -> Option<u32> {
    let index = u32::try_from(stored.as_integer()?).ok()?;
    ((index as usize) < count).then_some(index)
}
