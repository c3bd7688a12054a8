//! Files in the system's file system.

mod lock;
mod new_file;
mod overwrite;
mod path;
mod protection;
mod reading;
mod stream;
mod target;
mod temp_file;
mod whole_file;

use crate::error::Cause;
pub use lock::Lock;
pub use new_file::{create_folder, create_new, create_new_folder, create_secret};
pub use protection::{protect, protected_as};
pub use reading::{details, exists, is_file, is_folder, list_folder, open, real_path, touch};
use std::path::Path;
use std::time::Duration;
pub use stream::Stream;
pub use temp_file::remove_stale_temp_files;
pub use whole_file::{check, check_folder, remove, replace, reserve};

/// An update takes milliseconds, so only a process that was suspended in one takes this long.
const UPDATE_TIMEOUT: Duration = Duration::from_secs(10);

/// Makes the file's folder, and waits for any other update of it.
pub(crate) fn lock_for_update(file: &Path) -> Result<Lock, Cause> {
    std::fs::create_dir_all(path::folder_of(file))?;
    Lock::wait_for(file, UPDATE_TIMEOUT)
}
