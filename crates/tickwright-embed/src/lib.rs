//! The macro behind `tickwright::embed!`, which builds a game's files into its program.

mod argument;
mod error;
mod expansion;
mod folder;

use error::Error;
use proc_macro::{Delimiter, TokenStream, TokenTree};

/// Every file in a folder and below it, as a `Vec<(&'static str, &'static [u8])>` of paths and
/// contents. A folder's files come in order of name, and before those of its subfolders.
///
/// `$NAME` in the folder's path stands for that environment variable.
///
/// ```
/// let files = tickwright_embed::embed_folder!("$CARGO_MANIFEST_DIR/src");
/// assert_eq!(files[0].0, "argument.rs");
/// ```
///
/// In WebAssembly, sounds are listed with no contents. They go into a custom section of
/// the module instead, from which `tickwright ship` makes files that a page fetches once it runs.
#[proc_macro]
pub fn embed_folder(input: TokenStream) -> TokenStream {
    let code = match expand(input) {
        Ok(code) => code,
        Err(error) => format!("::core::compile_error!({:?})", error.to_string()),
    };
    code.parse().expect("the expansion is valid Rust")
}

fn expand(input: TokenStream) -> Result<String, Error> {
    let text = argument::unquote(&only_literal(input)?)?;
    let root = argument::expand_variables(&text)?;
    let files = folder::list(root.as_ref())?;
    Ok(expansion::file_list(&files))
}

/// The literal's source text.
fn only_literal(input: TokenStream) -> Result<String, Error> {
    let tokens: Vec<_> = input.into_iter().collect();
    match &tokens[..] {
        [TokenTree::Literal(literal)] => Ok(literal.to_string()),
        // This is how `macro_rules!` passes on a `literal` or an `expr`.
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            only_literal(group.stream())
        }
        _ => Err(Error::NotAString),
    }
}
