//! Plans and applies the changes to a client's files. All are worked out before any is made, so a
//! refusal leaves every file alone.

use std::fs;

use serde::Serialize;
use similar::TextDiff;

use crate::edit::{Edit, Launcher, TextFile};
use crate::part::Part;
use crate::program_copy::ProgramCopy;
use crate::setup::Setup;
use crate::{Client, Error, Flaw, Reach, Role, Site, installed_holo, layout};

/// Changes that have been worked out and not yet made.
#[derive(Debug)]
pub struct Plan {
    site: Site,
    copy: Option<(ProgramCopy, Change)>,
    steps: Vec<Step>,
}

/// What a plan does to one file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The file: from the workspace root, or else absolute.
    pub path: String,
    /// The file that is really written, if a symbolic link leads elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// What happens to it.
    pub action: Action,
    /// What holo keeps in it.
    pub roles: Vec<Role>,
    /// The change as a unified diff. Absent for the user's own files, which hold credentials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

/// What happens to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It did not exist.
    Create,
    /// Some of it changes.
    Update,
    /// Nothing but holo's part was in it.
    Delete,
    /// It is already as it should be.
    Keep,
}

#[derive(Debug)]
struct Step {
    file: TextFile,
    text: String,
    change: Change,
}

type Operation<'a> = &'a dyn Fn(&dyn Edit, &str) -> Result<String, Flaw>;

impl Plan {
    /// Adds what is missing, and brings what an earlier release wrote up to date. What the user has
    /// adjusted in a server or hook stays.
    pub fn add(client: Client, reach: Reach, site: &Site) -> Result<Self, Error> {
        let mut parts = layout::parts(client, reach, site)?;
        let is_guard = |part: &Part| part.role == Role::PreToolUse;
        if !parts.iter().any(|part| is_guard(part) && !part.is_borrowed && part.find().is_some()) {
            parts.retain(|part| !is_guard(part));
        }
        Self::adding(&parts, reach, site)
    }

    /// Adds the hook that enforces guards on commands, with or without the rest of a setup.
    pub fn add_guard(client: Client, reach: Reach, site: &Site) -> Result<Self, Error> {
        let mut parts = layout::parts(client, reach, site)?;
        parts.retain(|part| matches!(part.role, Role::PreToolUse | Role::Exclusion));
        Self::adding(&parts, reach, site)
    }

    /// Takes holo out, along with any list, table or file that this leaves empty. A part that
    /// another setup needs stays, and so does the copy of holo, which serves all the user's projects.
    pub fn remove(client: Client, reach: Reach, site: &Site) -> Result<Self, Error> {
        let mut others = Setup::all(site);
        others.retain(|setup| !setup.is(client, reach));
        let mut parts = layout::parts(client, reach, site)?;
        parts.retain(|part| !others.iter().any(|other| other.needs(part)));
        Self::new(&parts, reach, site, &|edit, text| edit.remove(text))
    }

    /// One change for the copy of holo, if there is to be one, and one for each of the client's files.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        let copy = self.copy.iter().map(|(_, change)| change);
        copy.chain(self.steps.iter().map(|step| &step.change))
    }

    /// Makes the changes, each atomically.
    pub fn apply(self) -> Result<(), Error> {
        // First, so that no entry is written that cannot start.
        if let Some((copy, change)) = &self.copy
            && change.action != Action::Keep
        {
            copy.write()?;
        }
        for Step { file, text, change } in &self.steps {
            match change.action {
                Action::Create | Action::Update => file.replace(text)?,
                Action::Delete => {
                    file.delete()?;
                    // This stops at the first directory with anything else in it.
                    let Some(root) = self.site.checkout_of(file.path()) else { continue };
                    let mut inside = file.path().ancestors().skip(1).take_while(|&dir| dir != root);
                    let _ = inside.try_for_each(fs::remove_dir);
                }
                Action::Keep => {}
            }
        }
        Ok(())
    }

    /// With holo installed, entries that fall back on the copy are left so, and the copy is kept
    /// current: a teammate or another project may depend on them.
    fn adding(parts: &[Part], reach: Reach, site: &Site) -> Result<Self, Error> {
        let is_installed = installed_holo().is_some();
        let copy = ProgramCopy::of(site).filter(|copy| !is_installed || copy.path.exists());
        let launcher =
            copy.as_ref().filter(|_| !is_installed).map(|copy| Launcher::new(&copy.path));
        let mut plan = Self::new(parts, reach, site, &|edit, text| {
            let added = edit.add(text)?;
            match &launcher {
                Some(launcher) => edit.reroute(&added, launcher),
                None => Ok(added),
            }
        })?;
        if let Some(copy) = copy {
            let (path, action) = (copy.path.display().to_string(), copy.action()?);
            let roles = vec![Role::Program];
            plan.copy = Some((copy, Change { path, target: None, action, roles, diff: None }));
        }
        Ok(plan)
    }

    fn new(
        parts: &[Part],
        reach: Reach,
        site: &Site,
        operation: Operation<'_>,
    ) -> Result<Self, Error> {
        let by_file = parts.chunk_by(|a, b| a.path == b.path);
        let steps = by_file.map(|parts| Step::new(parts, site, operation));
        let steps = steps.collect::<Result<Vec<_>, _>>()?;
        for Step { file, change, .. } in
            steps.iter().filter(|step| step.change.action != Action::Keep)
        {
            if file.is_read_only() {
                return Err(Error::ReadOnly(change.path.clone().into()));
            }
            if reach == Reach::Local && site.tracks(file.target()) {
                return Err(Error::Tracked(site.shorten(file.target())));
            }
        }
        Ok(Self { site: site.clone(), copy: None, steps })
    }
}

impl Step {
    /// `parts` are all in one file.
    fn new(parts: &[Part], site: &Site, operation: Operation<'_>) -> Result<Self, Error> {
        let file = TextFile::read(&parts[0].path)?;
        let path = site.shorten(file.path());
        // The user's own settings are where clients keep credentials.
        let is_private = site.checkout_of(file.path()).is_none();
        let file = if is_private { file.private() } else { file };
        let before = file.text();
        let (mut text, mut roles) = (before.clone(), Vec::new());
        for part in parts {
            let edited = operation(&*part.edit, &text);
            let edited = edited.map_err(|flaw| Error::Flawed { path: path.clone(), flaw })?;
            roles.extend((edited != text).then_some(part.role));
            text = edited;
        }
        if roles.is_empty() {
            roles.extend(parts.iter().map(|part| part.role));
        }
        roles.dedup();
        let action = if text == before {
            Action::Keep
        } else if !file.exists() {
            Action::Create
        } else if text.is_empty() && !file.is_link() {
            Action::Delete
        } else {
            Action::Update
        };
        // A linked file stays, and a client cannot parse an empty one.
        let is_json =
            path.extension().is_some_and(|extension| extension == "json" || extension == "jsonc");
        let emptied = action == Action::Update && text.is_empty() && is_json;
        let text = if emptied { "{}\n".to_owned() } else { text };

        let diff =
            || TextDiff::from_lines(&before, &text).unified_diff().context_radius(1).to_string();
        let change = Change {
            target: file.is_link().then(|| site.shorten(file.target()).display().to_string()),
            action,
            roles,
            diff: (action != Action::Keep && !is_private).then(diff),
            path: path.display().to_string(),
        };
        Ok(Self { file, text, change })
    }
}
