//! The lock that a project's writers share: `.quiver/lock`.
//!
//! The file is locked for the process as a whole, so a process never waits for itself. Within it,
//! threads take turns, and one that has the lock may take it again.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::interrupt;

/// The lock's path within a project.
pub const FILE: &str = ".quiver/lock";
/// How often a wait looks at the lock and for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(10);
const UNREMARKED_WAIT: Duration = Duration::from_secs(1);

static HELD: Mutex<BTreeMap<PathBuf, Held>> = Mutex::new(BTreeMap::new());
static RELEASED: Condvar = Condvar::new();
static WAS_TAKEN: AtomicBool = AtomicBool::new(false);
static ON_WAIT: OnceLock<fn()> = OnceLock::new();

/// Lasts until it is dropped.
pub struct Lock {
    project: PathBuf,
}

struct Held {
    file: File,
    holder: ThreadId,
    times: usize,
}

/// Names what to call when another process has kept this one waiting for a while.
pub fn on_wait(tell: fn()) {
    let _ = ON_WAIT.set(tell);
}

/// Whether this process has set out to write to a project.
pub fn was_taken() -> bool {
    WAS_TAKEN.load(Ordering::Relaxed)
}

impl Lock {
    /// Waits for the lock. Ctrl-C ends the wait with [`io::ErrorKind::Interrupted`].
    pub fn take(project: &Path) -> io::Result<Self> {
        let project = project.canonicalize()?;
        WAS_TAKEN.store(true, Ordering::Relaxed);
        let holder = thread::current().id();
        let (began, mut has_told) = (Instant::now(), false);
        let mut all = held();
        loop {
            if let Some(held) = all.get_mut(&project) {
                if held.holder == holder {
                    held.times += 1;
                    return Ok(Self { project });
                }
            } else if let Some(file) = try_lock(&project)? {
                all.insert(project.clone(), Held { file, holder, times: 1 });
                return Ok(Self { project });
            } else if began.elapsed() > UNREMARKED_WAIT && !std::mem::replace(&mut has_told, true) {
                ON_WAIT.get().inspect(|tell| tell());
            }
            if interrupt::is_requested() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            all = RELEASED.wait_timeout(all, GLANCE).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut all = held();
        let Some(Held { file, times, .. }) = all.get_mut(&self.project) else { return };
        *times -= 1;
        if *times == 0 {
            // Windows may take its time over the lock of a file that is merely closed.
            let _ = file.unlock();
            all.remove(&self.project);
        }
        RELEASED.notify_all();
    }
}

fn held() -> MutexGuard<'static, BTreeMap<PathBuf, Held>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

fn try_lock(project: &Path) -> io::Result<Option<File>> {
    let path = project.join(FILE);
    fs::create_dir_all(path.parent().unwrap_or(project))?;
    // Windows cannot lock a file that is open only for appending.
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_never_waits_for_itself_and_holds_the_file_until_its_last_lock_goes() {
        let project = tempfile::tempdir().unwrap();
        let root = project.path();
        let first = Lock::take(root).unwrap();
        let again = Lock::take(&root.join(".quiver/..")).unwrap();
        drop(first);
        assert!(try_lock(root).unwrap().is_none());
        drop(again);
        assert!(try_lock(root).unwrap().is_some());
    }

    /// Only Windows itself would refuse the lock, so this looks for the cause.
    #[test]
    fn the_file_is_open_for_writing_and_not_for_appending() {
        use std::io::{Seek, Write};

        let project = tempfile::tempdir().unwrap();
        let mut file = try_lock(project.path()).unwrap().unwrap();
        for _ in 0..2 {
            file.rewind().and_then(|()| file.write_all(b"x")).unwrap();
        }
        assert_eq!(file.metadata().unwrap().len(), 1);
    }
}
