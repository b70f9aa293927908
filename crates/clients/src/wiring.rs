//! Reports how much of a client's setup is in place, and whether it can run.

use std::path::{Path, PathBuf};

use crate::edit::{PROGRAM, TextFile};
use crate::part::Part;
use crate::setup::Setup;
use crate::{Client, Error, Obstacle, Reach, Role, Site, layout};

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
        if let Some(program) = found.program.filter(|program| !can_run(program, &site.root)) {
            self.report(Fault::NoProgram(program));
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
    [Reach::Shared, Reach::Local].into_iter().any(|reach| {
        let Ok(mut parts) = layout::parts(client, reach, site) else { return false };
        parts.retain(|part| part.role == Role::PreToolUse);
        parts.iter().all(|part| part.find().is_some_and(|found| found.defect.is_none()))
            && Obstacle::to_hooks(client, &parts, site).is_empty()
    })
}

/// Whether a client that has this process's `PATH` will find holo.
pub fn is_installed() -> bool {
    which::which(PROGRAM).is_ok()
}

/// A name that the client or a shell has yet to expand gets the benefit of the doubt.
fn can_run(program: &str, root: &Path) -> bool {
    program.contains(['$', '%', '~', '='])
        || which::which_in(program, std::env::var_os("PATH"), root).is_ok()
}
