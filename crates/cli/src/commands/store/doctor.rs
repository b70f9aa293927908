//! `holo doctor`: looks for anything that would keep holo from working here.

use std::collections::BTreeMap;

use clap::Args;
use holo_clients::{Client, Fault, Reach, Site, Wiring, has_plugin, installed_holo};
use holo_ledger::sync::{OpenErasures, Remnant};
use holo_ledger::{Exposure, Ledger, Status};
use holo_text::plain::line;
use serde::Serialize;

use crate::clients::{site, unhooked};
use crate::context::{Context, Outcome};
use crate::failure::{Failure, READ_ONLY_HINT};
use crate::render::{WAITING_HINT, counted};
use crate::replies::CheckStatus;

/// Check the store, git and the agents' setup, and suggest fixes
#[derive(Args)]
pub(crate) struct Doctor;

/// The outcome of one examination.
#[derive(Serialize)]
struct Diagnosis {
    name: &'static str,
    status: CheckStatus,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

#[derive(Serialize)]
struct Diagnoses<'a> {
    checks: &'a [Diagnosis],
    status: CheckStatus,
}

impl Doctor {
    #[expect(clippy::unused_self, reason = "a command without arguments runs like any other")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let mut checks = vec![git(&ledger), writable(&ledger)];
        let site = site(context)?;
        match authority(&ledger, &site) {
            Ok(found) => checks.extend(contents(&ledger)?.into_iter().chain(found)),
            // How claims stand depends on these files, so nothing can be said of them.
            Err(error) => {
                checks.push(Diagnosis::broken("authority", error.to_string(), "fix that file"));
            }
        }
        checks.extend(agents(&site));
        let worst = checks.iter().map(|check| check.status).max().unwrap_or(CheckStatus::Ok);
        let reply = Diagnoses { checks: &checks, status: worst };
        context.verdict(worst < CheckStatus::Broken, &reply, |_| {
            checks.iter().map(Diagnosis::text).collect()
        })
    }
}

impl Diagnosis {
    fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: CheckStatus::Ok, detail: detail.into(), hint: None }
    }

    fn warning(name: &'static str, detail: impl Into<String>, hint: &str) -> Self {
        Self { status: CheckStatus::Warning, hint: Some(hint.to_owned()), ..Self::ok(name, detail) }
    }

    fn broken(name: &'static str, detail: impl Into<String>, hint: &str) -> Self {
        Self { status: CheckStatus::Broken, ..Self::warning(name, detail, hint) }
    }

    fn text(&self) -> String {
        let Self { name, status, detail, hint } = self;
        let hint = hint.as_ref().map(|hint| format!("{:20}hint: {}\n", "", line(hint)));
        format!("{status:8}{name:<12}{}\n{}", line(detail), hint.unwrap_or_default())
    }
}

fn git(ledger: &Ledger) -> Diagnosis {
    let workspace = ledger.workspace();
    if workspace.git_common_dir().is_none() {
        return Diagnosis::ok("git", "not a repository, so entries record no author or branch");
    }
    if holo_git::Runner::new(workspace.root()).output(&["--version"]).is_err() {
        return Diagnosis::warning(
            "git",
            "git does not run",
            "install it, for authors and `check --since`",
        );
    }
    match workspace.git_user() {
        (Some(name), _) => Diagnosis::ok("git", format!("entries are recorded as {name}")),
        (None, _) => {
            Diagnosis::warning("git", "entries record no author", "run `git config user.name NAME`")
        }
    }
}

fn writable(ledger: &Ledger) -> Diagnosis {
    let dir = ledger.dir().display();
    match tempfile::tempfile_in(ledger.dir()) {
        Ok(_) => Diagnosis::ok("store", dir.to_string()),
        Err(error) => Diagnosis::warning(
            "store",
            format!("{dir} can be read but not written: {}", error.kind()),
            READ_ONLY_HINT,
        ),
    }
}

fn contents(ledger: &Ledger) -> Result<Vec<Diagnosis>, Failure> {
    let verified = ledger.verify()?;
    if let Some(first) = verified.problems.first() {
        let detail = format!("{}:{}: {}", first.file, first.line, first.message);
        return Ok(vec![Diagnosis::broken(
            "ledger",
            detail,
            "run `holo verify`, then `holo repair`",
        )]);
    }
    let mut checks = vec![Diagnosis::ok(
        "ledger",
        counted(verified.entries, "entry verifies", "entries verify"),
    )];
    let notice =
        |notice| Diagnosis { status: CheckStatus::Warning, ..Diagnosis::ok("ledger", notice) };
    checks.extend(verified.warnings.into_iter().map(notice));

    checks.extend(exposed(ledger)?);
    checks.extend(sharing(ledger)?);

    let health = ledger.health()?;
    if health.newer_entries > 0 {
        let detail = counted(
            health.newer_entries,
            "entry is from a newer holo",
            "entries are from a newer holo",
        );
        checks.push(Diagnosis::warning("format", detail, "upgrade holo"));
    }
    if health.set_aside > 0 {
        let detail = counted(
            health.set_aside,
            "file of torn or damaged lines",
            "files of torn or damaged lines",
        );
        checks.push(Diagnosis::warning(
            "set aside",
            detail,
            "look through set-aside/ in the store, then delete it",
        ));
    }
    let needs_review = [Status::Conflicted, Status::Stale, Status::Unknown, Status::Unapproved];
    checks.push(
        match needs_review.iter().filter_map(|status| health.claims.get(status)).sum::<u64>() {
            0 => Diagnosis::ok("claims", "none is conflicted, stale, unknown or unapproved"),
            count => Diagnosis::warning(
                "claims",
                format!("{count} conflicted, stale, unknown or unapproved"),
                "run `holo review`",
            ),
        },
    );
    Ok(checks)
}

/// What the shared ledger has that `git push` would not carry.
fn exposed(ledger: &Ledger) -> Result<Vec<Diagnosis>, holo_ledger::Error> {
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Exposure { id, path, .. } in ledger.upkeep().exposures()? {
        let what = format!("git ignores {path}, yet the shared ledger has some of it");
        found.entry(("ignored", what)).or_default().push(id);
    }
    for id in holo_converge::exposed_attempts(ledger)? {
        let what = "the shared ledger has uncommitted source or a verifier's output".to_owned();
        found.entry(("converge", what)).or_default().push(id);
    }
    let hint = "`holo erase ID --reason WHY --yes` each, then `holo sync`; \
                replace any secret that was already sent";
    let diagnoses = found.into_iter().map(|((name, what), ids)| {
        let ids: Vec<_> = ids.iter().map(|id| format!("{id:.8}")).collect();
        Diagnosis::warning(name, format!("{what} in {}", ids.join(" ")), hint)
    });
    Ok(diagnoses.collect())
}

/// What sync has left undone. Says nothing where there is nothing to sync with.
fn sharing(ledger: &Ledger) -> Result<Vec<Diagnosis>, holo_ledger::Error> {
    let mut checks = Vec::new();
    checks.extend(ledger.upkeep().unsent()?.map(|unsent| match unsent.entries {
        0 => Diagnosis::ok("sync", "no shared entry exists only here"),
        _ => Diagnosis::warning(
            "sync",
            unsent.to_string(),
            "run `holo sync`; `git push` does not carry the ledger",
        ),
    }));
    for notice in ledger.upkeep().unread_notices() {
        checks.push(Diagnosis::warning("sync", notice, "run `holo sync`"));
    }
    let OpenErasures { waiting, remnants, .. } = ledger.upkeep().open_erasures()?;
    if !waiting.is_empty() {
        let claims = counted(waiting.len(), "claim", "claims");
        let detail =
            format!("the text of {claims} was erased elsewhere, and waits here for your decision");
        checks.push(Diagnosis::warning("erasure", detail, WAITING_HINT));
    }
    checks.extend(remnants.iter().map(|Remnant { place, remedy, .. }| {
        Diagnosis::warning("erasure", format!("erased text remains in {place}"), remedy)
    }));
    Ok(checks)
}

/// Says nothing to someone who uses no keys and no guards.
fn authority(ledger: &Ledger, site: &Site) -> Result<Vec<Diagnosis>, holo_ledger::Error> {
    let (keys, guards) = (ledger.trusted_keys()?.keys().len(), ledger.guards()?);
    let count = guards.writes.len() + guards.commands.len();
    let detail = [counted(keys, "trusted key", "trusted keys"), counted(count, "guard", "guards")];
    let mut checks = match (keys, count) {
        (0, 0) => return Ok(Vec::new()),
        (0, _) => {
            let hint = "nothing guarded can be permitted until you run `holo key new`";
            vec![Diagnosis::warning("authority", detail.join(", "), hint)]
        }
        _ => vec![Diagnosis::ok("authority", detail.join(", "))],
    };
    if !guards.commands.is_empty() {
        checks.extend(unhooked(site).into_iter().map(|(client, _)| {
            let hint = format!("run `holo guard add --hook {client}`");
            Diagnosis::warning(
                "guards",
                format!("{client} can run guarded commands without a permit"),
                &hint,
            )
        }));
    }
    Ok(checks)
}

fn agents(site: &Site) -> Vec<Diagnosis> {
    let mut checks: Vec<_> = Wiring::find(site).iter().flat_map(wiring).collect();
    checks.extend(has_plugin(site).then(plugin));
    if checks.is_empty() {
        checks.push(Diagnosis::ok("agents", "none is connected; `holo setup` connects one"));
    }
    checks
}

fn plugin() -> Diagnosis {
    let name = Client::ClaudeCode.name();
    if installed_holo().is_some() {
        return Diagnosis::ok(name, "plugin: MCP server, hooks, skill");
    }
    Diagnosis::warning(
        name,
        "the plugin will not start, because a new shell finds no `holo`",
        "install holo, or turn the plugin off and run `holo setup claude-code`",
    )
}

fn wiring(wiring: &Wiring) -> Vec<Diagnosis> {
    let name = wiring.client.name();
    let flag = if wiring.reach == Reach::Local { " --local" } else { "" };
    if wiring.faults.is_empty() {
        let roles: Vec<_> = wiring.present.iter().map(ToString::to_string).collect();
        let whose = if flag.is_empty() { "" } else { "local: " };
        return vec![Diagnosis::ok(name, format!("{whose}{}", roles.join(", ")))];
    }
    let diagnose = |fault: &Fault| match fault {
        Fault::Missing { .. }
        | Fault::Outdated(_)
        | Fault::NoHooksInSubfolders(_)
        | Fault::NotInstalled
        | Fault::OtherCopy(_) => {
            Diagnosis::warning(name, fault.to_string(), &format!("run `holo setup {name}{flag}`"))
        }
        // Only a warning, because the client's PATH may differ from this shell's.
        Fault::NoProgram(_) => Diagnosis::warning(
            name,
            fault.to_string(),
            "put it on the PATH, or write holo's full path in the client's files",
        ),
        Fault::NotLoaded(obstacle) => {
            Diagnosis::warning(name, fault.to_string(), obstacle.remedy())
        }
        Fault::Unusable(_) => Diagnosis::broken(name, fault.to_string(), "fix that file"),
    };
    wiring.faults.iter().map(diagnose).collect()
}
