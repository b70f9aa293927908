//! File locks that keep other threads and processes out. A wait for one ends if its holder stops
//! making progress.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Result, or_absent};
use crate::{Error, Holder};

/// How often a holder shows that it is making progress, and how often a waiter looks.
const BEAT_INTERVAL: Duration = Duration::from_secs(1);

/// An advisory lock on a file, released when dropped or when its process dies.
#[derive(Debug)]
pub struct Lock {
    file: Option<File>,
    /// Whether the file names this process, and is to be emptied again.
    is_signed: bool,
}

/// How long to wait for a lock. Giving up is an error that [`is_locked`](Error::is_locked).
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    /// Give up once the lock has neither changed hands nor had a [`Heartbeat`] for this long.
    pub stalled: Duration,
    /// Give up after this long, even if its holder is making progress.
    pub limit: Duration,
    /// Is told who holds the lock, once the wait is long enough for a person to notice.
    pub notify: &'a dyn Fn(&Holder),
}

/// Lets the holder of a lock show those who wait that it is making progress.
#[derive(Debug)]
pub struct Heartbeat {
    path: PathBuf,
    last: Mutex<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Shared,
    Exclusive,
}

impl Lock {
    /// Waits until nobody writes, as [`Wait::default`] does.
    pub fn shared(path: &Path) -> Result<Self> {
        Wait::default().shared(path)
    }

    /// Waits until nobody reads or writes, as [`Wait::default`] does.
    pub fn exclusive(path: &Path) -> Result<Self> {
        Wait::default().exclusive(path)
    }

    /// Like [`exclusive`](Self::exclusive), but gives `None` instead of waiting.
    pub fn try_exclusive(path: &Path) -> Result<Option<Self>> {
        let at_once = Wait { limit: Duration::ZERO, ..Wait::default() };
        match at_once.exclusive(path) {
            Err(error) if error.is_locked() => Ok(None),
            taken => taken.map(Some),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let Some(file) = &self.file else { return };
        if self.is_signed {
            let _ = file.set_len(0);
        }
        // Closing it is not enough: a process that was forked meanwhile has it open too.
        let _ = file.unlock();
    }
}

impl Default for Wait<'_> {
    /// Silently, and for as long as the holder is never still for 15 seconds.
    fn default() -> Self {
        Self { stalled: Duration::from_secs(15), limit: Duration::MAX, notify: &|_| {} }
    }
}

impl Wait<'_> {
    /// Waits until nobody writes.
    pub fn shared(self, path: &Path) -> Result<Lock> {
        self.take(path, Mode::Shared)
    }

    /// Waits until nobody reads or writes.
    pub fn exclusive(self, path: &Path) -> Result<Lock> {
        self.take(path, Mode::Exclusive)
    }

    fn take(self, path: &Path, mode: Mode) -> Result<Lock> {
        let create = OpenOptions::new().create(true).truncate(false).write(true).open(path);
        // A read-only directory can still be locked; one that lacks the file has no writers.
        let file = or_absent(create.or_else(|_| File::open(path)).map(Some));
        let Some(file) = file.map_err(Error::during("open", path))? else {
            return Ok(Lock { file: None, is_signed: false });
        };
        let locked = match mode.try_lock(&file) {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => self.queue(path, file, mode),
            Err(TryLockError::Error(error)) => Err(error),
        };
        let mut file = locked.map_err(Error::during("lock", path))?;
        // A link may lead to a file that is not ours to write in.
        let is_signed = mode == Mode::Exclusive
            && !path.is_symlink()
            && file.write_all(Holder::signature().as_bytes()).is_ok();
        Ok(Lock { file: Some(file), is_signed })
    }

    /// The system's wait has no timeout, so a thread does it. One that is left behind lets go of
    /// the lock as soon as it gets it.
    fn queue(self, path: &Path, file: File, mode: Mode) -> io::Result<File> {
        let give_up = |waited: Duration| {
            let (holder, seconds) = (Holder::of(path), waited.as_secs());
            let why = format!("it is held by {holder}; gave up after {seconds} s");
            io::Error::new(ErrorKind::TimedOut, why)
        };
        if self.limit.is_zero() {
            return Err(give_up(Duration::ZERO));
        }
        let (sender, locked) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(mode.lock(&file).map(|()| file)))?;

        let modified = || path.metadata().and_then(|metadata| metadata.modified()).ok();
        let started = Instant::now();
        let (mut last_modified, mut last_change) = (modified(), started);
        let mut notify = Some(self.notify);
        loop {
            if let Ok(outcome) =
                locked.recv_timeout(BEAT_INTERVAL.min(self.stalled).min(self.limit))
            {
                return outcome;
            }
            if let Some(notify) = notify.take() {
                notify(&Holder::of(path));
            }
            if modified() != last_modified {
                (last_modified, last_change) = (modified(), Instant::now());
            }
            if last_change.elapsed() >= self.stalled || started.elapsed() >= self.limit {
                return Err(give_up(started.elapsed()));
            }
        }
    }
}

impl Heartbeat {
    /// The heartbeat of whoever holds the lock at `path`.
    pub fn new(path: PathBuf) -> Self {
        Self { path, last: Mutex::new(Instant::now()) }
    }

    /// Marks the start of a piece of work. Quick work has no beat, and so hides no stalled holder.
    pub fn restart(&self) {
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    /// Says that some work has been done. It is cheap enough to call for each entry.
    pub fn beat(&self) {
        if let Ok(mut last) = self.last.try_lock()
            && last.elapsed() >= BEAT_INTERVAL
        {
            *last = Instant::now();
            let _ = touch(&self.path);
        }
    }
}

impl Mode {
    fn try_lock(self, file: &File) -> std::result::Result<(), TryLockError> {
        if self == Self::Shared { file.try_lock_shared() } else { file.try_lock() }
    }

    fn lock(self, file: &File) -> io::Result<()> {
        if self == Self::Shared { file.lock_shared() } else { file.lock() }
    }
}

/// Moves a file's time of modification. Only its owner may set that, but any writer can truncate.
fn touch(path: &Path) -> io::Result<()> {
    let file = OpenOptions::new().write(true).open(path)?;
    file.set_modified(std::time::SystemTime::now())
        .or_else(|_| file.set_len(file.metadata()?.len()))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const BRIEF: Duration = Duration::from_millis(10);

    #[test]
    fn a_forked_copy_of_its_file_does_not_keep_a_lock() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lock");
        let held = Lock::exclusive(&path).unwrap();
        let _copy = held.file.as_ref().unwrap().try_clone().unwrap();
        assert!(Lock::try_exclusive(&path).unwrap().is_none());
        drop(held);
        assert!(Lock::try_exclusive(&path).unwrap().is_some());
    }

    #[test]
    fn a_wait_names_the_holder_and_gives_up() {
        let dir = tempfile::tempdir().unwrap();
        let (path, told) = (dir.path().join("lock"), RefCell::new(Vec::new()));
        let notify = |holder: &Holder| told.borrow_mut().push(holder.to_string());
        let wait = Wait { stalled: BRIEF, notify: &notify, ..Wait::default() };
        let held = Lock::exclusive(&path).unwrap();

        let error = wait.shared(&path).unwrap_err();
        assert!(error.is_locked());
        assert_eq!(told.borrow().len(), 1);
        assert!(error.to_string().contains(&told.borrow()[0]));
        assert!(!cfg!(unix) || error.to_string().contains(&std::process::id().to_string()));

        // The waiter that gave up does not keep the lock once it is free.
        drop(held);
        Lock::exclusive(&path).unwrap();
    }

    #[test]
    fn only_work_that_has_gone_on_for_a_while_has_a_beat() {
        let dir = tempfile::tempdir().unwrap();
        let (path, long_ago) =
            (dir.path().join("lock"), std::time::UNIX_EPOCH + BEAT_INTERVAL * 3600);
        File::create(&path).unwrap().set_modified(long_ago).unwrap();
        let is_touched_after_beat = |last| {
            Heartbeat { path: path.clone(), last: Mutex::new(last) }.beat();
            path.metadata().unwrap().modified().unwrap() != long_ago
        };
        assert!(!is_touched_after_beat(Instant::now() + BEAT_INTERVAL * 3600));
        assert!(is_touched_after_beat(Instant::now().checked_sub(BEAT_INTERVAL).unwrap()));
    }

    #[test]
    fn a_holder_that_gets_on_is_waited_for_up_to_the_limit() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("lock");
        let held = RefCell::new(Some(Lock::exclusive(&path).unwrap()));
        let make_progress = |_: &Holder| {
            let file = File::options().write(true).open(&path).unwrap();
            file.set_modified(file.metadata().unwrap().modified().unwrap() + BEAT_INTERVAL)
                .unwrap();
        };
        assert!(
            Wait { limit: BRIEF, notify: &make_progress, ..Wait::default() }.shared(&path).is_err()
        );

        // The wait is already as long as a stall may be when the holder shows a sign of life.
        let make_progress_and_finish = |holder: &Holder| {
            make_progress(holder);
            held.take();
        };
        Wait { stalled: BEAT_INTERVAL, notify: &make_progress_and_finish, ..Wait::default() }
            .shared(&path)
            .unwrap();
    }
}
