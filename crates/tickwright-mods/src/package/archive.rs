//! Mods as zip files. Nothing is ever unpacked onto the disk.

use super::{Contents, check_sizes, is_wanted};
use crate::{text::one_line, vfs::normalise};
use std::io::{Cursor, Read, Seek, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Past its first megabytes, a zip may not unpack to more than this many times its size.
const RATIO_LIMIT: u64 = 100;
const SMALL: u64 = 16 << 20;

pub fn read(mut file: impl Read + Seek) -> Result<Contents, String> {
    let packed = file.seek(std::io::SeekFrom::End(0)).map_err(|why| why.to_string())?;
    let mut zip = ZipArchive::new(file)
        .map_err(|why| format!("it is neither a folder nor a zip file ({why})"))?;
    let mut listed = Vec::new();
    for at in 0..zip.len() {
        let entry = zip.by_index_raw(at).map_err(|why| why.to_string())?;
        // UTF-8, or else the code page of DOS, which Windows writes.
        let written = entry.name().map_err(|why| why.to_string())?;
        let path = normalise(&written);
        if path.starts_with("../") || written.starts_with(['/', '\\']) || written.contains(':') {
            return Err(format!("its file {} would lie outside it", one_line(&written)));
        }
        listed.extend((entry.is_file() && is_wanted(&path)).then(|| (at, path, entry.size())));
    }
    check_sizes(listed.iter().map(|(_, path, size)| (&**path, *size)))?;
    if listed.iter().map(|(.., size)| size).sum::<u64>() > SMALL.max(RATIO_LIMIT * packed) {
        return Err(format!("it unpacks to over {RATIO_LIMIT} times its size, as a zip bomb does"));
    }
    let read = |(at, path, size): (usize, String, u64)| {
        let (mut bytes, failed) =
            (Vec::new(), |why: &dyn ToString| format!("{}: {}", one_line(&path), why.to_string()));
        let entry = zip.by_index(at).map_err(|why| failed(&why))?;
        match entry.take(size + 1).read_to_end(&mut bytes).map_err(|why| failed(&why))? as u64
            == size
        {
            true => Ok((path, bytes)),
            false => Err(failed(&"it is not of the size that the zip says")),
        }
    };
    listed.into_iter().map(read).collect()
}

/// People zip a mod's folder as often as its contents.
pub fn unwrap_folder(files: Contents, name: &str) -> Contents {
    let top = files
        .keys()
        .next()
        .and_then(|path| path.split_inclusive('/').next())
        .unwrap_or_default()
        .to_string();
    let is_a_mod = top == format!("{}/", name.to_lowercase())
        || ["mod.lua", "displayname.lua", "script.lua"]
            .iter()
            .any(|mark| files.contains_key(&format!("{top}{mark}")));
    match is_a_mod && files.keys().all(|path| path.starts_with(&top)) {
        true => files.into_iter().map(|(path, bytes)| (path[top.len()..].into(), bytes)).collect(),
        false => files,
    }
}

/// Not compressed: pictures and sounds are already, and the host has ticks to close.
pub fn write(files: &Contents) -> Vec<u8> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            zip.start_file(
                path,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            zip.write_all(bytes)?;
        }
        zip.finish()
    };
    write().map(Cursor::into_inner).unwrap_or_default()
}
