//! Permits for commands. The target covers the arguments, the directory and the scripts they name.
//!
//! A statement holds only that one digest. What went into it is noted in the store's cache, so that
//! a refusal can name the file that changed; the note decides nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use holo_evidence::command_line;
use holo_identity::Digest;
use holo_permits::{Action, Permit, command_target};
use holo_receipts::WorkspacePath;

use super::handle::Permits;
use super::kept_permits::redeem_first;
use super::scripts;
use super::terms::{Coverage, Terms};
use crate::error::{AuthorityError, Result};
use crate::write::Redeemed;

/// Each use copies the target into the shared ledger. The random bytes in this file of the store
/// keep it from confirming a guess at a file that git would not carry.
const SALT_FILE: &str = "permit-salt";
const CHUNK_BYTES: u64 = 1 << 20;

impl Permits<'_> {
    /// The terms for running `argv` once, in the directory that the workspace was opened from, while
    /// the scripts that it names are as they are now.
    pub fn terms_to_run(&self, argv: &[String]) -> Terms {
        let (dir, root) = (self.ledger.workspace.dir(), self.ledger.workspace.root());
        let command = command_target(dir.as_os_str().as_encoded_bytes(), argv);
        let coverage = scripts::named_by(argv, dir, root).map(|files| self.cover(command, files));
        let target = coverage.as_ref().map_or(command, Coverage::target);
        Terms { summary: Some(command_line(argv)), coverage, ..Terms::new(Action::Run, target) }
    }

    /// Spends one use of `permit`, or else of a kept one, on running `argv` as it is now.
    pub fn redeem_to_run(&self, argv: &[String], permit: Option<&Permit>) -> Result<Redeemed> {
        let terms = self.terms_to_run(argv);
        if let Some(permit) = permit {
            let target = self.target_to_run(&terms, permit)?;
            return self.ledger.redeem(permit, Action::Run, target);
        }
        let mut kept = self.ledger.config()?.kept()?;
        kept.retain(|(_, statement)| {
            let signed = statement.target;
            let is_for_command = terms.accepts(signed) || self.changes(&terms, signed).is_some();
            statement.action == Action::Run && is_for_command
        });
        redeem_first(&kept, |permit| {
            self.ledger.redeem(permit, Action::Run, self.target_to_run(&terms, permit)?)
        })
    }

    /// The scripts that a permit signed here for `target` covers, and whether each has changed.
    pub fn scripts_of(&self, target: Digest) -> Vec<(String, bool)> {
        let Some(signed) = self.noted_coverage(target) else { return Vec::new() };
        let files = signed.paths().map(|path| self.ledger.workspace.root().join(path));
        let changed = signed.differences(&self.cover(signed.command, files));
        signed.paths().map(|path| (path.to_owned(), changed.contains(path))).collect()
    }

    /// The caller holds the write lock.
    pub(super) fn note_coverage(&self, coverage: &Coverage) -> Result<(), AuthorityError> {
        let (disk, file) =
            (self.ledger.store.disk().private(), self.coverage_file(coverage.target()));
        let json = serde_json::to_vec(coverage).expect("its keys are strings");
        file.parent().into_iter().try_for_each(|dir| disk.create_dir(dir))?;
        Ok(disk.replace(&file, |_| json)?)
    }

    /// The target to hold `permit` against, unless all that is wrong with it is a changed script.
    fn target_to_run(&self, terms: &Terms, permit: &Permit) -> Result<Digest> {
        let signed = permit.verify(&self.ledger.trusted_keys()?)?.statement().target;
        if terms.accepts(signed) {
            return Ok(signed);
        }
        let Some(changed) = self.changes(terms, signed) else { return Ok(terms.target) };
        self.examine(permit, Action::Run, signed)?;
        Err(AuthorityError::ScriptChanged(changed).into())
    }

    /// The scripts that differ, if `signed` is known to be a target for the same command.
    fn changes(&self, terms: &Terms, signed: Digest) -> Option<Vec<String>> {
        let before = self.noted_coverage(signed)?;
        let bare = Coverage { command: terms.target, scripts: BTreeMap::new() };
        let now = terms.coverage.as_ref().unwrap_or(&bare);
        let paths = before.differences(now).into_iter().collect();
        (before.command == now.command).then_some(paths)
    }

    fn noted_coverage(&self, target: Digest) -> Option<Coverage> {
        serde_json::from_slice(&fs::read(self.coverage_file(target)).ok()?).ok()
    }

    fn coverage_file(&self, target: Digest) -> PathBuf {
        self.ledger.cache_dir().join(format!("permits/{target}.json"))
    }

    fn cover(&self, command: Digest, files: impl IntoIterator<Item = PathBuf>) -> Coverage {
        let mut unshared = self.ledger.workspace.unshared();
        let entry = |file: PathBuf| {
            let relative = file.strip_prefix(self.ledger.workspace.root()).unwrap_or(&file);
            let name = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let is_local =
                WorkspacePath::try_from(name.clone()).map_or(true, |path| unshared.contains(&path));
            let salt = if is_local { self.salt() } else { Vec::new() };
            // No permit is for a script that nobody could read.
            let unreadable = |_| Digest::of(&self.ledger.sources.random());
            (name, content_digest(&file, &salt).unwrap_or_else(unreadable))
        };
        Coverage { command, scripts: files.into_iter().map(entry).collect() }
    }

    /// If it cannot be kept, it is new each time, and so matches no permit.
    fn salt(&self) -> Vec<u8> {
        let (file, fresh) =
            (self.ledger.store.agents_dir().join(SALT_FILE), self.ledger.sources.random());
        let create = || {
            let mut draft = tempfile::NamedTempFile::new_in(self.ledger.store.agents_dir())?;
            draft.write_all(&fresh)?;
            draft.as_file().sync_all()?;
            // Of two that race, both go on with the winner's.
            let _ = draft.persist_noclobber(&file);
            fs::read(&file)
        };
        fs::read(&file).or_else(|_| create()).unwrap_or_else(|_| fresh.into())
    }
}

// digest = SHA-256("holo/script", 0x00, salt, SHA-256(chunk) for each MiB of the file)
fn content_digest(file: &Path, salt: &[u8]) -> io::Result<Digest> {
    if !file.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let (file, mut parts, mut chunk) = (File::open(file)?, salt.to_vec(), Vec::new());
    while (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        parts.extend(Digest::of(&chunk).as_bytes());
        chunk.clear();
    }
    Ok(Digest::tagged("holo/script", &parts))
}
