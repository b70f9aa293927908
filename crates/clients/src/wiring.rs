//! Reports how much of a client's setup is in place, and whether it can run.

use std::path::PathBuf;

use crate::edit::{Found, PROGRAM, SHELL, Target, TextFile};
use crate::part::Part;
use crate::program_copy::ProgramCopy;
use crate::setup::Setup;
use crate::{
    Action, Client, Error, Obstacle, Reach, Role, Site, installed_holo, layout, obstacle,
    search_path,
};

/// A setup that was found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Wiring {
    /// Whose it is.
    pub client: Client,
    /// Which files it is in.
    pub reach: Reach,
    /// The parts that are in place.
    pub present: Vec<Role>,
    /// What is wrong with it.
    pub faults: Vec<Fault>,
}

/// Something that keeps a setup from working.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Fault {
    #[error("no {role} in {}", path.display())]
    Missing { role: Role, path: PathBuf },
    #[error("holo's part of {} is incomplete or out of date", .0.display())]
    Outdated(PathBuf),
    #[error("{} lacks the hooks, so a session that starts in a subfolder has none", .0.display())]
    NoHooksInSubfolders(PathBuf),
    #[error("the entries will not start, because a new shell finds no `holo`")]
    NotInstalled,
    #[error("the entries start {}, which is another build than this one", .0.display())]
    OtherCopy(PathBuf),
    #[error("`{0}` is not a program that can be found from here")]
    NoProgram(String),
    #[error(transparent)]
    NotLoaded(Obstacle),
    #[error(transparent)]
    Unusable(Error),
}

impl Wiring {
    /// Every client's shared and local setup, where there is one. It runs nothing from them.
    pub fn find(site: &Site) -> Vec<Self> {
        Setup::all(site).iter().map(|setup| Self::examine(setup, site)).collect()
    }

    fn examine(Setup { client, reach, parts }: &Setup, site: &Site) -> Self {
        let (client, reach) = (*client, *reach);
        let mut wiring = Self { client, reach, present: Vec::new(), faults: Vec::new() };
        for part in parts.iter().filter(|part| part.role != Role::PreToolUse) {
            if let Err(error) = wiring.examine_part(part, parts, site) {
                wiring.report(Fault::Unusable(error));
            }
        }
        wiring.faults.extend(other_copy(parts, site).map(Fault::OtherCopy));
        for obstacle in Obstacle::find(client, reach, parts, site) {
            wiring.report(Fault::NotLoaded(obstacle));
        }
        wiring
    }

    fn examine_part(&mut self, part: &Part, parts: &[Part], site: &Site) -> Result<(), Error> {
        let (role, path) = (part.role, site.shorten(&part.path));
        let flawed = |flaw| Error::Flawed { path: path.clone(), flaw };
        let text = TextFile::read(&part.path)?.text();
        let Some(found) = part.edit.find(&text).map_err(flawed)? else {
            if part.is_borrowed && role != Role::Server {
                // That file's other parts come with its hooks, and are not worth a report each.
                if !matches!(role, Role::AllowRules | Role::Exclusion) {
                    self.report(Fault::NoHooksInSubfolders(path));
                }
            } else if parts.iter().any(|other| other.is_same(part) && other.find().is_some()) {
                self.report(Fault::Outdated(path));
            } else {
                self.report(Fault::Missing { role, path });
            }
            return Ok(());
        };
        if (!part.is_borrowed || role == Role::Server) && !self.present.contains(&role) {
            self.present.push(role);
        }
        if let Some(fault) = found.target.and_then(|target| start_fault(&target, site)) {
            self.report(fault);
        }
        // Guidance in older words is still loaded.
        if role != Role::Guidance && part.edit.add(&text).map_err(flawed)? != text {
            self.report(Fault::Outdated(path));
        }
        Ok(())
    }

    /// Parts share files and programs, and one cause is worth one report.
    fn report(&mut self, fault: Fault) {
        if self.faults.iter().all(|known| known.to_string() != fault.to_string()) {
            self.faults.push(fault);
        }
    }
}

/// What would keep `client` from loading this setup, whether or not it has been made yet.
pub fn obstacles(client: Client, reach: Reach, site: &Site) -> Vec<Obstacle> {
    Obstacle::find(client, reach, &layout::parts(client, reach, site).unwrap_or_default(), site)
}

/// Whether `client` asks holo before it runs a command here, in whichever way it runs one.
pub fn enforces_guards(client: Client, site: &Site) -> bool {
    let runs = |found: Found| {
        let fault = found.target.and_then(|target| start_fault(&target, site));
        found.defect.is_none() && !matches!(fault, Some(Fault::NotInstalled))
    };
    [Reach::Shared, Reach::Local].into_iter().any(|reach| {
        let Ok(mut parts) = layout::parts(client, reach, site) else { return false };
        parts.retain(|part| part.role == Role::PreToolUse);
        parts.iter().all(|part| part.find().is_some_and(runs))
            && Obstacle::to_hooks(client, &parts, site).is_empty()
    })
}

/// Whether holo's plugin for Claude Code is turned on here. It starts holo by its bare name.
pub fn has_plugin(site: &Site) -> bool {
    obstacle::decision(Client::ClaudeCode, "enabledPlugins.holo@holo", site)
        .is_some_and(|(_, is_on)| is_on)
}

/// Why a client would fail to start `target`.
fn start_fault(target: &Target, site: &Site) -> Option<Fault> {
    match target {
        Target::HoloOrCopy if search_path::find(SHELL, &site.root).is_none() => {
            Some(Fault::NoProgram(SHELL.to_owned()))
        }
        Target::HoloOrCopy => {
            let has_copy = || ProgramCopy::of(site).is_some_and(|copy| copy.can_run());
            (installed_holo().is_none() && !has_copy()).then_some(Fault::NotInstalled)
        }
        // A name that the client or a shell has yet to expand gets the benefit of the doubt.
        Target::Program(program) if program.contains(['$', '%', '~', '=']) => None,
        Target::Program(program) if search_path::find(program, &site.root).is_some() => None,
        Target::Program(program) if program == PROGRAM => Some(Fault::NotInstalled),
        Target::Program(program) => Some(Fault::NoProgram(program.clone())),
    }
}

/// The copy, if it is what the client starts and is not the holo that is running.
fn other_copy(parts: &[Part], site: &Site) -> Option<PathBuf> {
    let copy = ProgramCopy::of(site).filter(|copy| copy.can_run() && installed_holo().is_none())?;
    let mut targets = parts.iter().filter_map(|part| part.find()?.target);
    let is_started = targets.any(|target| target == Target::HoloOrCopy);
    (is_started && matches!(copy.action(), Ok(Action::Update))).then_some(copy.path)
}
