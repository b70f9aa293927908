//! Runs work on several threads, and returns the results in the order that one thread would.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, panic, thread};

/// The results of `work` for `0..count` up to its first failure, and that failure.
pub(crate) fn until_failure<T: Send, E: Send>(
    count: usize,
    jobs: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> (Vec<T>, Option<E>) {
    // Indices are taken in order, so each one below a failure has been taken and will be finished.
    let next = AtomicUsize::new(0);
    let worker = || {
        iter::from_fn(|| Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count))
            .map(|index| (index, work(index).inspect_err(|_| next.store(count, Relaxed))))
            .collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(count)).map(|_| scope.spawn(worker)).collect();
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);

    let mut done = Vec::with_capacity(results.len());
    for (_, result) in results {
        match result {
            Ok(value) => done.push(value),
            Err(error) => return (done, Some(error)),
        }
    }
    (done, None)
}
