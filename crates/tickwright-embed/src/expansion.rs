//! The code that the macro expands to.

use crate::folder::File;

/// The custom section that `tickwright ship` reads. The linker joins its records end to end. Each
/// is the line `PATH_BYTES CONTENT_BYTES`, followed by the path and the contents.
const SECTION: &str = "tickwright.files";
const SOUND_FOLDER: &str = "assets/sounds/";
const SOUND_EXTENSIONS: [&str; 3] = [".wav", ".ogg", ".mp3"];
const ICONS: [&str; 2] = ["assets/textures/icon.svg", "assets/textures/icon.png"];

const ON_WASM: &str = r#"#[cfg(target_family = "wasm")]"#;
const ELSEWHERE: &str = r#"#[cfg(not(target_family = "wasm"))]"#;

/// An expression for the list of these files.
pub fn file_list(files: &[File]) -> String {
    let mut entries = String::new();
    let mut records = String::new();
    for file in files {
        let path = &file.path;
        let entry = format!("({path:?}, ::core::include_bytes!({:?})),", file.source);
        if is_sound(path) {
            entries += &format!("{ELSEWHERE} {entry} {ON_WASM} ({path:?}, &[]),");
        } else {
            entries += &entry;
        }
        if is_sound(path) || ICONS.contains(&path.as_str()) {
            records += &record(file);
        }
    }
    // The linker reads a library's object file only if a symbol in it is used. The records share
    // theirs with `FILES`, whose use `black_box` keeps the optimiser from removing.
    format!(
        "{{
            static FILES: &[(&str, &[u8])] = &[{entries}];
            {records}
            ::core::hint::black_box(&FILES).to_vec()
        }}"
    )
}

fn is_sound(path: &str) -> bool {
    let lower_case = path.to_ascii_lowercase();
    path.starts_with(SOUND_FOLDER)
        && SOUND_EXTENSIONS.iter().any(|extension| lower_case.ends_with(extension))
}

/// An item that puts the file into [`SECTION`]. It is not `#[used]`, which would keep a second copy
/// among the module's data.
fn record(file: &File) -> String {
    let header = format!("{} {}\n{}", file.path.len(), file.size, file.path);
    format!(
        "{ON_WASM}
        const _: () = {{
            #[repr(C)]
            struct Record([u8; {header_size}], [u8; {size}]);
            #[unsafe(link_section = {SECTION:?})]
            static RECORD: Record = Record(*b\"{header}\", *::core::include_bytes!({source:?}));
        }};",
        header_size = header.len(),
        header = header.as_bytes().escape_ascii(),
        size = file.size,
        source = file.source,
    )
}
