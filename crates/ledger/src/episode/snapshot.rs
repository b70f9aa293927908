//! Takes a snapshot: reads what stands at each of an episode's citations now.

use std::collections::BTreeMap;

use holo_chain::EntryId;
use holo_evidence::{Cited, Request};
use holo_identity::Digest;
use holo_receipts::episode::{Episode, Reading, Snapshot};
use holo_receipts::{Citation, EnvFact, Finding, Record};
use holo_text::credential;
use holo_text::plain::clip;
use jiff::SignedDuration;

use super::stored::StoredEpisode;
use crate::error::{EpisodeError, Result};
use crate::read::ignored_file;
use crate::{Error, Ledger};

/// A certificate holds every snapshot of its window, so each shows little of a value.
const SHOWN_CHARS: usize = 80;

/// Stands in for a reading that must not be kept.
const WITHHELD: &str = "it holds what looks like a credential";

/// What each signal read, by its name.
pub(super) type Readings = BTreeMap<String, Reading>;

impl Ledger {
    /// Identifies this work tree, without saying where it is.
    pub(super) fn environment(&self) -> Digest {
        Digest::tagged("holo/environment", self.workspace.root().as_os_str().as_encoded_bytes())
    }

    /// Reads the signals of an episode that was opened in this work tree.
    pub(super) fn look(&self, stored: &StoredEpisode) -> Result<Readings> {
        Ok(self.read_all(self.readable_here(stored)?, stored.commit()))
    }

    /// Reads only the signals that count towards reopening, and runs no command. A check reads as
    /// its last run did, while its files are as they were then.
    pub(super) fn read_triggers(&self, stored: &StoredEpisode) -> Result<Readings> {
        let episode = self.readable_here(stored)?;
        let triggers = episode.contract.triggers();
        let (names, cited): (Vec<_>, Vec<_>) = episode
            .citations
            .iter()
            .filter(|(name, _)| triggers.contains(name))
            .map(|(name, citation)| (name.clone(), Cited { citation, commit: stored.commit() }))
            .unzip();
        let found = cited.iter().zip(self.workspace.examine(&cited));
        let readings = found.map(|(&cited, finding)| self.reading_of(cited, finding));
        Ok(names.into_iter().zip(readings).collect())
    }

    fn readable_here<'a>(&self, stored: &'a StoredEpisode) -> Result<&'a Episode> {
        let episode = stored.record()?;
        if episode.environment != self.environment() {
            return Err(EpisodeError::Elsewhere(stored.id()).into());
        }
        // Its readings are as shared as it is, and a file may have been ignored since it opened.
        let ignored =
            ignored_file(&Record::Episode(episode.clone()), &mut self.workspace.unshared());
        if let Some(path) = ignored.filter(|_| !stored.opening.private) {
            return Err(Error::IgnoredEvidence(path));
        }
        Ok(episode)
    }

    /// Files are read before the checks run and again after, so the readings are of one state.
    pub(super) fn read_all(&self, episode: &Episode, commit: Option<&str>) -> Readings {
        let read = |checks: bool| -> Readings {
            let chosen = |citation: &Citation| matches!(citation, Citation::Check { .. }) == checks;
            let signals = episode.citations.iter().filter(|(_, citation)| chosen(citation));
            signals.map(|(name, citation)| (name.clone(), self.read(citation, commit))).collect()
        };
        let (first, checks, again) = (read(false), read(true), read(false));
        let steady = |(name, reading)| {
            let is_steady = again.get(&name) == Some(&reading);
            (name, if is_steady { reading } else { Reading::Unsteady })
        };
        first.into_iter().map(steady).chain(checks).collect()
    }

    /// Dates `readings`, strictly later than the snapshot they come `after`.
    pub(super) fn stamp(
        &self,
        readings: Readings,
        episode: Option<EntryId>,
        after: Option<&Snapshot>,
    ) -> Result<Snapshot> {
        let mut time = self.sources.now();
        if let Some(last) = after.filter(|last| last.time >= time) {
            // The clock ticks in milliseconds, and two snapshots can fall within one.
            let same_tick = last.time.duration_since(time) < SignedDuration::from_millis(1);
            let next = last.time.checked_add(SignedDuration::from_micros(1));
            time = next.ok().filter(|_| same_tick).ok_or(EpisodeError::ClockWentBack)?;
        }
        let host = self.workspace.capture(&Request::Env(EnvFact::Host))?;
        let observer =
            host.captured().filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned();
        Ok(Snapshot { environment: self.environment(), episode, observer, readings, time })
    }

    fn read(&self, citation: &Citation, commit: Option<&str>) -> Reading {
        let cited = Cited { citation, commit };
        let finding = if let Citation::Check { .. } = citation {
            let run = self.workspace.run_check(citation);
            run.unwrap_or_else(|error| Finding::Unavailable { why: error.to_string() })
        } else {
            self.workspace.examine(&[cited]).remove(0)
        };
        self.reading_of(cited, finding)
    }

    fn reading_of(&self, cited @ Cited { citation, .. }: Cited<'_>, finding: Finding) -> Reading {
        match (finding, citation) {
            (Finding::Unavailable { why } | Finding::Unreadable { why }, _) => self.unread(&why),
            (Finding::Same | Finding::Moved { .. }, _) => self.value_of(citation),
            (_, Citation::Absent(_)) => fact("exists"),
            (Finding::Gone { .. }, _) | (_, Citation::Exists(_)) => fact("absent"),
            // A failure's last line may hold a time or a count, so only its status is compared.
            (Finding::Changed { now, .. }, Citation::Check { .. }) => {
                fact(now.split_once(": ").map_or(&now, |(status, _)| status))
            }
            (Finding::Changed { .. }, _) => match self.workspace.recapture(cited) {
                Ok(fresh) => self.value_of(&fresh),
                Err(holo_evidence::Error::Gone { .. }) => fact("absent"),
                Err(error) => self.unread(&error.to_string()),
            },
        }
    }

    /// Not even the digest of a credential is kept, as a guess could be tested against it.
    fn value_of(&self, citation: &Citation) -> Reading {
        if self.screen_citation(citation).is_err() {
            return self.unread(WITHHELD);
        }
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        match citation {
            Citation::File { file: digest, .. } | Citation::Directory { digest, .. } => {
                value(*digest, &format!("content {digest:.8}"))
            }
            Citation::Lines(passage) | Citation::Quote(passage) => {
                let text = spaced(&passage.text);
                value(Digest::of(text.as_bytes()), &text)
            }
            Citation::Symbol(part) | Citation::Signature(part) | Citation::Value(part) => {
                value(part.digest, &spaced(&part.excerpt))
            }
            Citation::Env { value, .. } => fact(value),
            Citation::Exists(_) => fact("exists"),
            Citation::Mention(mention) => fact(mention.value().unwrap_or("exists")),
            Citation::Absent(_) => fact("absent"),
            Citation::Check { .. } => fact("exit 0"),
        }
    }

    fn unread(&self, why: &str) -> Reading {
        let is_secret = !self.allows_credentials && credential::find(why).is_some();
        Reading::Unread { why: clip(if is_secret { WITHHELD } else { why }, 4 * SHOWN_CHARS) }
    }
}

fn value(digest: Digest, shown: &str) -> Reading {
    Reading::Value { digest, shown: clip(shown, SHOWN_CHARS) }
}

/// A value that is no text from a file, and so can never equal one.
pub(super) fn fact(words: &str) -> Reading {
    value(Digest::tagged("holo/fact", words.as_bytes()), words)
}
