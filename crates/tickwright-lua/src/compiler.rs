//! Luau's compiler, as ported to Rust, held to limits that fit the platform's stack.
//!
//! Every platform uses this one compiler, since a script can see both how many steps its bytecode
//! takes and the text of a syntax error.

use crate::CompileError;
use luau_bytecode::builder::BytecodeBuilder;
use luau_compiler::{CompileOptions, Compiler};
use luau_syntax::allocator::AstArena;
use luau_syntax::ast::{AstVisitor, Expression, Type, TypePack};
use luau_syntax::ast_names::AstNameTable;
use luau_syntax::lexer::{Lexer, Token};
use luau_syntax::location::Location;
use luau_syntax::parser::{self, ParseError, ParseOptions, ParseResult};

/// How deep blocks and expressions may nest. Each `elseif` and each operator of a chain is a level.
/// A level takes up to 2 kB of a browser's 1 MB call stack, so there Luau's own 1,000 is too many.
const NESTING_LIMIT: usize = if cfg!(target_family = "wasm") { 200 } else { 1000 };
/// The most `@[` in a file. The parser does not count one within another as a level.
const ATTRIBUTE_LIST_LIMIT: usize = if cfg!(target_family = "wasm") { 50 } else { 1000 };

/// Checks the syntax of the file `name`.
pub fn check(name: &str, source: &str) -> Result<(), CompileError> {
    with_enough_stack(name, || {
        let arena = AstArena::new();
        let mut names = AstNameTable::new(&arena);
        parse(name, source, &arena, &mut names)?;
        Ok(())
    })
}

/// Compiles the file `name` to Luau's bytecode.
pub fn compile(name: &str, source: &str) -> Result<Vec<u8>, CompileError> {
    with_enough_stack(name, || {
        let arena = AstArena::new();
        let mut names = AstNameTable::new(&arena);
        let tree = parse(name, source, &arena, &mut names)?;

        // Optimising would fold `^` and `%` with the system's maths.
        let options =
            CompileOptions { optimization_level: 0, debug_level: 2, ..Default::default() };
        let mut builder = BytecodeBuilder::new();
        match Compiler::new(options).compile_into(&tree, &mut names, &mut builder) {
            Ok(()) => Ok(builder.get_bytecode().to_vec()),
            Err(error) => Err(syntax_error(name, error.location(), error.what())),
        }
    })
}

fn parse<'ast>(
    name: &str,
    source: &str,
    arena: &'ast AstArena,
    names: &mut AstNameTable<'ast>,
) -> Result<ParseResult<'ast>, CompileError> {
    // After a first statement, a `--!optimize` comment is only a comment.
    let source = format!("do end {source}");
    if let Some(location) = excess_attribute_list(&source) {
        let message = format!("it has more than {ATTRIBUTE_LIST_LIMIT} lists of attributes");
        return Err(syntax_error(name, location, message.as_bytes()));
    }

    luau_common::flags::LuauRecursionLimit.set(NESTING_LIMIT as i32);
    let convert = |error: &ParseError| syntax_error(name, error.location, error.message.as_bytes());
    let tree = match parser::parse(&source, arena, names, ParseOptions::default()) {
        Ok(tree) => tree,
        Err(errors) => return Err(convert(errors.first())),
    };
    if let Some(error) = tree.metadata.errors.first() {
        return Err(convert(error));
    }

    let mut depth_check = DepthCheck::default();
    tree.root.visit(&mut depth_check);
    if let Some(location) = depth_check.too_deep {
        let message =
            b"Exceeded allowed recursion depth; simplify your expression to make the code compile";
        return Err(syntax_error(name, location, message));
    }
    Ok(tree)
}

fn syntax_error(name: &str, location: Location, message: &[u8]) -> CompileError {
    let line = u64::from(location.begin.line) + 1;
    let message = format!("{line}: {}", String::from_utf8_lossy(message));
    CompileError::Syntax { name: name.into(), message }
}

/// Where the first `@[` beyond the limit is, if there is one.
fn excess_attribute_list(source: &str) -> Option<Location> {
    if !source.contains("@[") {
        return None;
    }

    let arena = AstArena::new();
    let mut names = AstNameTable::new(&arena);
    let mut lexer = Lexer::new(source.as_bytes(), &mut names);
    let skip_comments = true;
    let mut count = 0;
    while count <= ATTRIBUTE_LIST_LIMIT {
        lexer.advance_lexeme(skip_comments);
        match lexer.current_token() {
            Token::Eof => return None,
            Token::AttributeOpen => count += 1,
            _ => {}
        }
    }
    Some(lexer.current_location())
}

/// Looks for an expression that is too deep in the tree. The parser's own count misses some: in
/// `((a + b + c) + d + e) + f`, it counts each chain alone, and the compiler recurses through all.
#[derive(Default)]
struct DepthCheck {
    depth: usize,
    /// Whether the next expression to be visited has been counted already.
    is_counted: bool,
    too_deep: Option<Location>,
}

impl<'ast> AstVisitor<'ast> for DepthCheck {
    /// A visitor is not told when it leaves a node, so this visits each one a second time, and
    /// goes into its children only then.
    fn visit_expression(&mut self, expression: Expression<'ast>) -> bool {
        if self.is_counted {
            self.is_counted = false;
            return true;
        }
        if self.depth == NESTING_LIMIT {
            self.too_deep.get_or_insert(expression.location());
            return false;
        }

        self.depth += 1;
        self.is_counted = true;
        expression.visit(self);
        self.depth -= 1;
        false
    }

    fn visit_type(&mut self, _: Type<'ast>) -> bool {
        true
    }

    fn visit_type_pack(&mut self, _: TypePack<'ast>) -> bool {
        true
    }
}

/// Runs `work` on a thread of its own. Unoptimised, the compiler needs more stack at
/// [`NESTING_LIMIT`] than the caller's thread is sure to have.
#[cfg(not(target_family = "wasm"))]
fn with_enough_stack<T: Send>(
    name: &str,
    work: impl FnOnce() -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    // Only what is used of it takes memory.
    const STACK_BYTES: usize = 256 << 20;

    let failure = |message| CompileError::Compiler { name: name.into(), message };
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("lua compiler".into());
        let thread = match builder.stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(thread) => thread,
            Err(error) => return Err(failure(format!("the compiler could not start: {error}"))),
        };
        match thread.join() {
            Ok(result) => result,
            Err(_) => Err(failure("the compiler failed on it".into())),
        }
    })
}

/// Runs `work` where it is: a page has no threads, and its one stack is large enough.
#[cfg(target_family = "wasm")]
fn with_enough_stack<T>(
    _name: &str,
    work: impl FnOnce() -> Result<T, CompileError>,
) -> Result<T, CompileError> {
    work()
}
