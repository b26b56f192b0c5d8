//! Replacing a file whole or not at all, whatever stops the process or the machine.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

/// Makes or replaces a file, and the folders that lead to it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = make_folder_of(path)?;
    // Tempfile's own way to open a file would hide it from other users.
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    let (file, draft) = draft.into_parts();
    fill(file, bytes)?;
    rename(&draft, path)
}

/// [`replace`], for the holder of a lock. The draft has a fixed name, on the same disk as `path`,
/// so that the next writer clears up after a killed one.
pub fn replace_through(draft: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = make_folder_of(path)?;
    write_draft(draft, bytes).and_then(|()| rename(draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(draft);
    })?;
    // Not every system can sync a folder, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Writes a file that is on the disk by the time it is renamed.
pub fn write_draft(draft: &Path, bytes: &[u8]) -> io::Result<()> {
    // What stands there may be a link, which must not be followed.
    let file = File::create_new(draft).or_else(|error| match error.kind() {
        ErrorKind::AlreadyExists => fs::remove_file(draft).and_then(|()| File::create_new(draft)),
        _ => Err(error),
    })?;
    fill(file, bytes)
}

/// On Windows a file cannot be renamed or replaced while another program has it open, as virus
/// scanners and indexers do for a moment after each write. So there it is tried for a second.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = (0..10).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        let result = fs::rename(from, to);
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        let is_in_use = cfg!(windows) && matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION));
        match pauses.next() {
            Some(pause) if is_in_use => std::thread::sleep(pause),
            _ => return result,
        }
    }
}

fn make_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}

fn fill(mut file: File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.sync_data()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_leaves_the_file_alone_in_its_folder_and_a_failed_one_leaves_nothing() {
        let root = tempfile::tempdir().unwrap();
        let (folder, draft) = (root.path().join("a/b"), root.path().join("a/b/.draft"));
        let path = folder.join("file");
        replace(&path, b"one").unwrap();
        fs::write(&draft, "left by a killed writer").unwrap();
        replace_through(&draft, &path, b"two").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"two");

        assert!(replace(&folder, b"over a folder").is_err());
        assert!(replace_through(&draft, &folder, b"over a folder").is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(fs::read_dir(root.path().join("a")).unwrap().count(), 1);
    }
}
