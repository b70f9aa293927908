//! A stamp is a hash of a file's metadata. While it stays the same, the file need not be read
//! again.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_std::fs::Metadata;
use twox_hash::XxHash3_128;

/// Kernels date files by a clock that ticks every few milliseconds.
pub(crate) const FINE_TICK: Duration = Duration::from_millis(50);

/// A file system that keeps whole seconds may round to two of them.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// One state of a file.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// A hash of the device, inode, mode, size and both times.
    pub(crate) id: u128,
    pub(crate) size: u64,
    /// The later of its modification and inode change times, since the epoch.
    pub(crate) changed: Duration,
    pub(crate) executable: bool,
}

/// A time, since the epoch, that was read before the files it is compared with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment(Duration);

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(file: &Metadata) -> Self {
        use cap_std::fs::MetadataExt;

        let times = [(file.mtime(), file.mtime_nsec()), (file.ctime(), file.ctime_nsec())];
        let (seconds, nanos) = times[0].max(times[1]);
        Self {
            id: key(&(file.dev(), file.ino(), file.mode(), file.len(), times)),
            size: file.len(),
            changed: Duration::new(seconds.try_into().unwrap_or(0), nanos.try_into().unwrap_or(0)),
            executable: file.mode() & 0o100 != 0,
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn of(file: &Metadata) -> Self {
        let changed = file.modified().map(|time| since_epoch(time.into_std())).unwrap_or_default();
        Self { id: key(&(file.len(), changed)), size: file.len(), changed, executable: false }
    }

    pub(crate) fn of_std(file: std::fs::Metadata) -> Self {
        Self::of(&Metadata::from_just_metadata(file))
    }

    /// Whether every edit after `moment` is sure to change the stamp.
    ///
    /// An edit in the same clock tick as the last one would not. Nor might any edit on a system
    /// without an inode change time, since a program can set the modification time back.
    pub(crate) fn is_settled(&self, moment: Moment) -> bool {
        let tick = if self.changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        cfg!(unix) && self.changed.saturating_add(tick) < moment.0
    }
}

impl Moment {
    pub(crate) fn now() -> Self {
        Self(since_epoch(SystemTime::now()))
    }

    /// Now, or what the file system under `dir` takes for now if that is earlier, as a file
    /// server's clock may be.
    pub(crate) fn in_dir(dir: &Path) -> Self {
        let theirs = tempfile::tempfile_in(dir).and_then(|file| file.metadata()?.modified());
        Self(theirs.map_or(Duration::MAX, since_epoch).min(Self::now().0))
    }
}

/// A 128-bit hash for cache keys. It may differ between builds, so nothing lasting may hold one.
pub(crate) fn key(value: &impl Hash) -> u128 {
    struct Bytes(Vec<u8>);

    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            self.0.len() as u64
        }
    }

    let mut bytes = Bytes(Vec::with_capacity(256));
    value.hash(&mut bytes);
    XxHash3_128::oneshot(&bytes.0)
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn settled(changed_ms: u64, now_ms: u64) -> bool {
        let changed = Duration::from_millis(changed_ms);
        let stamp = Stamp { id: 0, size: 0, changed, executable: false };
        stamp.is_settled(Moment(Duration::from_millis(now_ms)))
    }

    #[test]
    fn a_stamp_settles_once_its_clock_tick_is_over() {
        assert!(!settled(10_001, 10_005));
        assert!(settled(10_001, 10_100));
        assert!(!settled(99_001, 10_100), "dated in the future");
    }

    #[test]
    fn whole_seconds_mean_a_coarse_clock() {
        assert!(!settled(10_000, 11_900));
        assert!(settled(10_000, 14_000));
    }
}
