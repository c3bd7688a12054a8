//! Puts a module's functions in the order that compresses best.
//!
//! gzip finds a repeat only within 32 kB. Sorted by name, the copies of a generic function lie
//! side by side, which takes about a tenth off the download.

use std::collections::BTreeMap;
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

pub type Error = reencode::Error<Infallible>;

/// A shorter function has more in common with those of the same bytes than of the same name.
const SHORT_BYTES: usize = 120;

/// The same program, without the names of its functions.
pub fn sort_and_strip(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = Module::new();
    Order::of(wasm)?.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// A function's index counts the imported ones, which come first and stay. Its place does not.
struct Order {
    imported: usize,
    /// For each new place, the old one.
    old_places: Vec<usize>,
    /// For each old place, the new one.
    new_places: Vec<usize>,
}

impl Order {
    fn of(wasm: &[u8]) -> Result<Self, Error> {
        let mut imported = 0;
        let mut bodies = Vec::new();
        let mut names = BTreeMap::new();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
                Payload::CustomSection(section) => read_names(&section, &mut names)?,
                _ => {}
            }
        }

        let mut old_places: Vec<usize> = (0..bodies.len()).collect();
        old_places.sort_by_key(|&place| {
            let body = bodies[place];
            let name = names.get(&(imported + place)).copied();
            (if body.len() < SHORT_BYTES { None } else { name }, body)
        });
        let mut new_places = vec![0; bodies.len()];
        for (new_place, &old_place) in old_places.iter().enumerate() {
            new_places[old_place] = new_place;
        }
        Ok(Self { imported, old_places, new_places })
    }
}

/// Adds the names of functions, by index, if the section has them.
fn read_names<'a>(
    section: &CustomSectionReader<'a>,
    names: &mut BTreeMap<usize, &'a str>,
) -> Result<(), Error> {
    let KnownCustom::Name(subsections) = section.as_known() else { return Ok(()) };
    for subsection in subsections {
        let Name::Function(functions) = subsection? else { continue };
        for function in functions {
            let function = function?;
            // The hash at its end is all that tells copies apart.
            let (name, _hash) = function.name.rsplit_once("::h").unwrap_or((function.name, ""));
            names.insert(function.index as usize, name);
        }
    }
    Ok(())
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        match (index as usize).checked_sub(self.imported) {
            Some(place) => Ok((self.imported + self.new_places[place]) as u32),
            None => Ok(index),
        }
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types: Vec<u32> = section.into_iter().collect::<Result<_, _>>()?;
        for &place in &self.old_places {
            functions.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for place in self.old_places.clone() {
            self.parse_function_body(code, bodies[place].clone())?;
        }
        Ok(())
    }

    /// A browser needs none of them.
    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::sort_and_strip;
    use wasm_encoder::{
        CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection,
        ImportSection, Module, NameMap, NameSection, TypeSection, ValType,
    };

    /// It imports function 0. Each of its own is a type, and the function that it calls.
    fn module(own: [(u32, u32); 2], exported: u32, names: &[&str]) -> Vec<u8> {
        let mut types = TypeSection::new();
        types.ty().function([], []);
        types.ty().function([ValType::I32], []);
        let mut imports = ImportSection::new();
        imports.import("page", "log", EntityType::Function(0));
        let mut exports = ExportSection::new();
        exports.export("main", ExportKind::Func, exported);

        let mut functions = FunctionSection::new();
        let mut code = CodeSection::new();
        for (type_index, callee) in own {
            functions.function(type_index);
            let mut body = Function::new([]);
            for _ in 0..100 {
                body.instructions().call(callee);
            }
            body.instructions().end();
            code.function(&body);
        }

        let mut module = Module::new();
        module.section(&types).section(&imports).section(&functions).section(&exports);
        module.section(&code);
        if !names.is_empty() {
            let mut map = NameMap::new();
            for (index, name) in (1..).zip(names) {
                map.append(index, name);
            }
            let mut section = NameSection::new();
            section.functions(&map);
            module.section(&section);
        }
        module.finish()
    }

    #[test]
    fn functions_take_their_types_calls_and_exports_with_them() {
        let before = module([(0, 0), (1, 1)], 2, &["zebra::h01", "ant::h02"]);
        assert_eq!(sort_and_strip(&before).unwrap(), module([(1, 2), (0, 0)], 1, &[]));
    }
}
