//! A progress bar on standard error for slow work, and a note when holo waits for a lock.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use holo_disk::Holder;
use holo_ledger::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::output::tell;
use crate::render::note;

/// Quicker work than this shows nothing.
const SHOWN_AFTER: Duration = Duration::from_millis(250);

/// Steps may nest, as when an import first has to rebuild the index. The innermost is shown.
#[derive(Default)]
pub(crate) struct Bar(Mutex<Vec<ProgressBar>>);

impl Bar {
    fn steps(&self) -> MutexGuard<'_, Vec<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Bar {
    fn start(&self, step: &'static str, bytes: u64) {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}");
        let bar = ProgressBar::with_draw_target(Some(bytes), ProgressDrawTarget::hidden());
        self.steps().push(style.into_iter().fold(bar.with_message(step), ProgressBar::with_style));
    }

    fn advance(&self, bytes: u64) {
        if let Some(bar) = self.steps().last() {
            if bar.is_hidden() && bar.elapsed() > SHOWN_AFTER {
                // This target draws nothing unless it is a terminal.
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(bytes);
        }
    }

    fn finish(&self) {
        self.steps().pop().inspect(ProgressBar::finish_and_clear);
    }

    fn waiting(&self, holder: &Holder) {
        tell(&note(&format!("waiting for the store's lock, which {holder} holds")));
    }
}
