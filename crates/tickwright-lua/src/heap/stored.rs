//! A heap as it is stored and sent. docs/formats.md describes it.

use super::census::Census;
use super::{Cell, Closure, Heap, ROOTS, Table};
use crate::value::{Kind, Tag, Value};
use crate::{Chunk, library};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Payload, Rng, Value as Cbor};

/// A longer string is stored once, however often it is used.
const SHORT: usize = 48;

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Maps, in order, from names that are there for whoever reads a desync report.
    tables: Cbor,
    locals: Cbor,
    functions: Vec<StoredFunction>,
    files: Vec<(String, String)>,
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

struct Writer<'a> {
    heap: &'a Heap,
    census: &'a Census<'a>,
    /// The number of each long string.
    long: BTreeMap<u32, u32>,
    strings: Vec<Payload>,
}

impl Writer<'_> {
    fn value(&mut self, value: Value) -> Cbor {
        let link = |kind: &str, to: Cbor| Cbor::Map(vec![(kind.into(), to)]);
        match value.kind() {
            // The sync test takes a NaN in a world for a fault of the game's.
            Kind::Number(number) if number.is_nan() => link("nan", Cbor::Null),
            Kind::Number(number) => number.into(),
            Kind::Bool(flag) => flag.into(),
            Kind::Indexed(Tag::String, place) => match self.heap.strings.get(place).1 {
                text if text.len() <= SHORT => {
                    str::from_utf8(text).map_or_else(|_| text.into(), Cbor::from)
                }
                text => {
                    let number = self.long.entry(place).or_insert_with(|| {
                        self.strings.push(text.to_vec().into());
                        self.strings.len() as u32 - 1
                    });
                    link("string", (*number).into())
                }
            },
            Kind::Indexed(Tag::Table, place) => {
                link("table", self.census.tables.number(place).into())
            }
            Kind::Indexed(Tag::Closure, place) => {
                link("function", self.census.closures.number(place).into())
            }
            Kind::Indexed(Tag::Builtin, place) => link("builtin", library::builtin(place).0.into()),
            Kind::Indexed(Tag::Api, place) => {
                link("api", (*String::from_utf8_lossy(self.heap.strings.get(place).1)).into())
            }
            Kind::Nil | Kind::Indexed(..) => Cbor::Null,
        }
    }

    fn table(&mut self, table: &Table) -> Cbor {
        let stored = StoredTable {
            items: table.items.iter().map(|&item| self.value(item)).collect(),
            fields: Cbor::Map(
                table
                    .fields
                    .iter()
                    .map(|&(key, value)| (self.value(key), self.value(value)))
                    .collect(),
            ),
            metatable: self.value(table.metatable),
            serial: table.serial,
            frozen: table.frozen,
        };
        Cbor::serialized(&stored).expect("it is plain data")
    }

    fn function(&self, place: u32) -> StoredFunction {
        let mut cells = self
            .heap
            .captured(place)
            .map(|(name, cell)| (name.into(), self.census.cells.number(cell)));
        match self.heap.closures[place as usize] {
            Closure { code: Some(code), function, .. } => StoredFunction::Lua {
                file: self.census.code.number(code),
                number: function,
                locals: cells.collect(),
            },
            Closure { function, .. } => StoredFunction::Builtin {
                name: library::builtin(function).0.into(),
                state: cells.next().map_or(0, |(_, cell)| cell),
            },
        }
    }
}

/// A map in which a name that comes again gets its place added.
fn named(names: impl Iterator<Item = String>, values: impl Iterator<Item = Cbor>) -> Cbor {
    let mut seen = BTreeSet::new();
    let unique = |(at, name): (usize, String)| {
        if seen.insert(name.clone()) { name } else { format!("{name} #{at}") }
    };
    Cbor::Map(names.enumerate().map(unique).map(Cbor::from).zip(values).collect())
}

impl Serialize for Heap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let census = &Census::of(self);
        let mut writer = Writer { heap: self, census, long: BTreeMap::new(), strings: Vec::new() };
        let chunks = census.code.places.iter().map(|&code| &self.code[code as usize].chunk);
        let stored = Stored {
            tables: named(
                census.names(Tag::Table),
                census.tables.places.iter().map(|&table| writer.table(self.table_at(table))),
            ),
            locals: named(
                census.cell_names.iter().map(|name| name.to_string()),
                census.cells.places.iter().map(|&cell| writer.value(self.closed(cell))),
            ),
            functions: census.closures.places.iter().map(|&place| writer.function(place)).collect(),
            files: chunks.map(|chunk| (chunk.name.clone(), chunk.source.clone())).collect(),
            strings: writer.strings,
            rng: self.rng.clone(),
            serials: self.serials,
            allowance: self.allowance,
        };
        stored.serialize(serializer)
    }
}

struct Reader {
    heap: Heap,
    strings: Vec<Value>,
    tables: usize,
    functions: usize,
    locals: usize,
}

impl Reader {
    fn value(&mut self, stored: &Cbor) -> Option<Value> {
        let below = |to: &Cbor, count: usize| {
            u32::try_from(to.as_integer()?).ok().filter(|&to| (to as usize) < count)
        };
        match stored {
            Cbor::Null => Some(Value::NIL),
            Cbor::Bool(flag) => Some((*flag).into()),
            Cbor::Float(number) if !number.is_nan() => Some((*number).into()),
            Cbor::Text(text) => Some(self.heap.string(text.as_bytes())),
            Cbor::Bytes(text) => Some(self.heap.string(text)),
            other => match other
                .as_map()?
                .first()
                .and_then(|(kind, to)| Some((kind.as_text()?, to)))?
            {
                ("nan", _) => Some(f64::NAN.into()),
                ("string", to) => Some(self.strings[below(to, self.strings.len())? as usize]),
                ("table", to) => Some(Value::tagged(Tag::Table, below(to, self.tables)?)),
                ("function", to) => Some(Value::tagged(Tag::Closure, below(to, self.functions)?)),
                ("builtin", to) => Some(Value::tagged(Tag::Builtin, library::find(to.as_text()?)?)),
                ("api", to) => Some(Value::tagged(
                    Tag::Api,
                    self.heap.strings.intern(to.as_text()?.as_bytes()),
                )),
                _ => None,
            },
        }
    }

    fn table(&mut self, stored: &Cbor) -> Option<Table> {
        let stored: StoredTable = stored.deserialized().ok()?;
        let items = stored.items.iter().map(|item| self.value(item)).collect::<Option<_>>()?;
        let fields = stored
            .fields
            .as_map()?
            .iter()
            .map(|(key, value)| Some((self.value(key)?, self.value(value)?)));
        let mut table = Table::of(items, fields.collect::<Option<_>>()?);
        table.metatable = self.value(&stored.metatable)?;
        table.serial = stored.serial;
        table.frozen = stored.frozen;
        Some(table)
    }

    fn function(&mut self, stored: &StoredFunction) -> Option<Closure> {
        let (code, function, cells) = match stored {
            StoredFunction::Builtin { name, state } => (None, library::find(name)?, vec![*state]),
            StoredFunction::Lua { file, number, locals } => {
                let names = &self
                    .heap
                    .code
                    .get(*file as usize)?
                    .chunk
                    .functions
                    .get(*number as usize)?
                    .captures;
                (
                    Some(*file),
                    *number,
                    names.iter().map(|name| locals.get(name).copied()).collect::<Option<_>>()?,
                )
            }
        };
        let captures = self.heap.captures.len() as u32;
        self.heap.captures.extend(&cells);
        cells.iter().all(|&cell| (cell as usize) < self.locals).then_some(Closure {
            code,
            function,
            captures,
        })
    }
}

fn restore(stored: Stored) -> Result<Heap, String> {
    let wrong = |what: &str| format!("something is wrong with a script's {what}");
    let tables = stored
        .tables
        .as_map()
        .filter(|all| all.len() >= ROOTS as usize)
        .ok_or_else(|| wrong("tables"))?;
    let locals = stored.locals.as_map().ok_or_else(|| wrong("locals"))?;
    let mut heap = Heap::empty(stored.rng);
    heap.serials = stored.serials;
    heap.allowance = stored.allowance.clamp(-1 << 40, 1 << 30);
    for (name, source) in &stored.files {
        heap.link(&Chunk::restore(name, source)?);
    }
    let strings = stored.strings.iter().map(|text| heap.string(text)).collect();
    let mut reader = Reader {
        heap,
        strings,
        tables: tables.len(),
        functions: stored.functions.len(),
        locals: locals.len(),
    };
    for (_, table) in tables {
        let table = reader.table(table).ok_or_else(|| wrong("tables"))?;
        reader.heap.add_table(table);
    }
    for (_, local) in locals {
        let value = reader.value(local).ok_or_else(|| wrong("locals"))?;
        reader.heap.add_cell(Cell::Closed(value));
    }
    for function in &stored.functions {
        let closure = reader.function(function).ok_or_else(|| wrong("functions"))?;
        reader.heap.add_closure(closure);
    }
    reader.heap.strings.age();
    reader.heap.tables.share();
    Ok(reader.heap)
}

impl<'de> Deserialize<'de> for Heap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Stored::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
