//! The post-edit hook, which tells an agent which claims and which lines of instruction files its
//! edit outdated, while it still knows why it made the edit.

use holo_ledger::{ClaimView, Ledger, Status, Workspace};
use holo_notes::{Finding, Resolver};
use holo_receipts::WorkspacePath;
use holo_text::plain::{clip, line, quote};

use super::call::Touched;
use super::checkout::Checkout;
use super::notice::{RECORD_ONLY, claim_line, fitting, within};
use super::session_cache::{Session, SessionCache};
use super::{Call, Event, Reply};

/// The notice interrupts other work, so it stays short. `holo check` has the rest.
const ITEMS_SHOWN: usize = 10;
const MESSAGE_CHARS: usize = 300;

/// Some files, and a commit from before they were changed.
struct Edit {
    files: Vec<WorkspacePath>,
    base: Option<String>,
}

/// What this call's tool outdated and the agent has not heard about, if anything.
pub fn post_edit(ledger: &Ledger, call: &Call) -> Option<Reply> {
    let (workspace, touched) = (ledger.workspace(), call.touched());
    if touched == Touched::Files(Vec::new()) {
        return None;
    }
    let mut cache = SessionCache::open(ledger, call);
    let edit = match touched {
        Touched::Files(files) => Edit { files: within(workspace, files), base: workspace.commit() },
        Touched::Anything if cache.is_saved() => {
            Edit::of_command(workspace, call, &mut cache.session)
        }
        // Without a cache, every command would repeat the same notice.
        Touched::Anything => return None,
    };
    if edit.files.is_empty() {
        return None;
    }
    let session = &mut cache.session;
    let affected = match ledger.affected_by(&edit.files) {
        Ok(affected) => affected,
        Err(error) => {
            let warning = || Reply::warning(call, Event::PostEdit, &error.to_string());
            return session.mark_warned().then(warning);
        }
    };
    for claim in affected.iter().filter(|claim| claim.status.is_supported()) {
        session.mark_holding(claim);
    }
    let names: Vec<_> = edit.files.iter().flat_map(|file| workspace.names_of(file)).collect();
    let mut claims = stale_through(&names, &affected);
    claims.retain(|claim| session.mark_stale(claim));
    let lines = edit.outdated_lines(workspace, session);

    // Nothing can tell whether the edit bears on these, and they are often prohibitions.
    let mut naming = ledger.naming(&names).unwrap_or_default();
    naming.retain(|claim| !session.knows(claim) && claims.iter().all(|stale| stale.id != claim.id));

    let most = claims.len().max(lines.len()).max(naming.len()).min(ITEMS_SHOWN);
    let text = |shown| {
        let notices = [
            claims_notice(&claims, shown),
            lines_notice(&lines, shown),
            naming_notice(&naming, shown),
        ];
        notices.concat() + RECORD_ONLY
    };
    let (reply, shown) = fitting(call, Event::PostEdit, most, text)?;
    let told = claims.into_iter().take(shown).chain(naming.iter().take(shown));
    told.for_each(|claim| session.mark_told(claim));
    Some(reply)
}

impl Edit {
    /// What has changed since the session's last command.
    fn of_command(workspace: &Workspace, call: &Call, session: &mut Session) -> Self {
        let now = Checkout::of(workspace);
        let earlier = session.checkout.take().unwrap_or_else(|| {
            // With no record, only git's own says where a command that ran it started.
            let ran_git = call.command().is_some_and(|command| command.contains("git "));
            let before =
                workspace.git().filter(|_| ran_git).and_then(|git| git.resolve("HEAD@{1}"));
            Checkout::clean(before.or_else(|| now.commit.clone()))
        });
        let mut files = now.changes_since(&earlier, workspace);
        files.sort();
        files.dedup();
        session.checkout = Some(now);
        Self { files, base: earlier.commit }
    }

    fn outdated_lines(&self, workspace: &Workspace, session: &mut Session) -> Vec<Finding> {
        let (Some(base), resolver) = (&self.base, Resolver::new(workspace)) else {
            return Vec::new();
        };
        if self.files.iter().any(holo_notes::may_be_instructions) {
            session.documents = None;
        }
        let documents = session.documents.get_or_insert_with(|| resolver.instruction_files());
        let mut findings = resolver.outdated_by(documents, &self.files, base).unwrap_or_default();
        session.mark_outdated(&self.files, &mut findings);
        findings
    }
}

/// The claims with stale evidence in `files`, and then those that depend on them at any depth.
/// A claim that is stale only for some other reason was not made so by this edit.
fn stale_through<'a>(files: &[WorkspacePath], claims: &'a [ClaimView]) -> Vec<&'a ClaimView> {
    let cites_them = |claim: &&ClaimView| {
        let mut stale =
            claim.citations.iter().filter(|citation| citation.status == Some(Status::Stale));
        stale.any(|citation| files.iter().any(|file| citation.overlaps(file)))
    };
    let stale = claims.iter().filter(|claim| claim.status == Status::Stale);
    let (mut found, mut others): (Vec<_>, Vec<_>) = stale.partition(cites_them);
    let mut next = 0;
    while let Some(id) = found.get(next).map(|claim| claim.id) {
        found.extend(others.extract_if(.., |claim| claim.depends.contains(&id)));
        next += 1;
    }
    found
}

fn claims_notice(claims: &[&ClaimView], shown: usize) -> String {
    let heading = match claims.len() {
        0 => return String::new(),
        1 => "1 remembered claim is stale after this change".to_owned(),
        count => format!("{count} remembered claims are stale after this change"),
    };
    list(&heading, claims.iter().map(|claim| claim_line(claim)), shown)
        + "Later sessions will not rely on a stale claim until it is settled, with the holo tools or \
        command: `holo correct ID TEXT --reason WHY` if the fact changed, `holo confirm ID` if it is \
        still true, `holo retract ID --reason WHY` if it no longer applies.\n"
}

fn lines_notice(findings: &[Finding], shown: usize) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let describe = |finding: &Finding| {
        let mut message = finding.message.clone();
        message.extend(finding.suggestion.iter().map(|new| format!("; it would now read `{new}`")));
        let message = quote(&clip(&message, MESSAGE_CHARS));
        format!("- {}:{}: {message}\n", line(finding.file.as_str()), finding.line)
    };
    list(
        "this change has outdated lines of instruction files",
        findings.iter().map(describe),
        shown,
    ) + "Every later session reads those lines, so they are best mended in this same change.\n"
}

fn naming_notice(claims: &[ClaimView], shown: usize) -> String {
    if claims.is_empty() {
        return String::new();
    }
    list(
        "remembered claims name what was just changed",
        claims.iter().take(shown).map(claim_line),
        shown,
    )
}

fn list(heading: &str, items: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let (mut text, left_out) = (format!("holo: {heading}.\n"), items.len().saturating_sub(shown));
    text.extend(items.take(shown));
    text.extend(
        (left_out > 0).then(|| format!("- and {left_out} more, which `holo check` lists\n")),
    );
    text
}
