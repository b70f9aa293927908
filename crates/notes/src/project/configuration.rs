//! Looks up the scripts, dependencies and settings that manifests and configuration files declare,
//! by the words that a note would use.

use holo_evidence::Purpose;
use holo_syntax::{Declaration, Kind, Runner};
use rayon::prelude::*;

use super::indexes::{ConfigurationIndex, Key};
use super::{File, Project, Role, Site};
use crate::paths::{file_name, parent};
use crate::terms::spelling::stems;

/// More than any monorepo has of manifests. The deepest files are left out.
const MAX_FILES: usize = 4_000;

/// A file with more settings than this is data, such as a translation or a schema.
const MAX_SETTINGS: usize = 600;
const DATA_FOLDERS: &[&str] = &["data", "i18n", "lang", "locale", "locales", "translations"];

impl Project<'_> {
    /// The scripts of `runner`, and the files that they include.
    pub(crate) fn scripts(&self, runner: Runner) -> Vec<Site<'_>> {
        self.configured(&Key::Runner(runner))
    }

    pub(crate) fn programs(&self, name: &str) -> Vec<Site<'_>> {
        self.configured(&Key::Program(name.to_owned()))
    }

    pub(crate) fn variables(&self, name: &str) -> Vec<Site<'_>> {
        self.configured(&Key::Variable(name.to_owned()))
    }

    /// The dependencies and toolchains that go by `key`, which comes from [`package_key`].
    pub(crate) fn packages(&self, key: &str) -> Vec<Site<'_>> {
        self.configured(&Key::Package(key.to_owned()))
    }

    /// The settings and variables with a value whose own names have the word `stem`.
    pub(crate) fn settings(&self, stem: &str) -> Vec<Site<'_>> {
        self.configured(&Key::Stem(stem.to_owned()))
    }

    fn configured(&self, key: &Key) -> Vec<Site<'_>> {
        let places = self.configuration.get_or_init(|| self.index()).get(key);
        let site = |&(file, at): &(usize, usize)| {
            let file = &self.files[file];
            Some(Site { file, declaration: file.analysis.declarations.get()?.as_ref()?.get(at)? })
        };
        places.into_iter().flatten().filter_map(site).collect()
    }

    fn index(&self) -> ConfigurationIndex {
        let is_wanted = |file: &File| configures(file.path.as_str(), file.role, file.purpose);
        let files = self.files.iter().enumerate().filter(|(_, file)| is_wanted(file));
        let files: Vec<_> = files.take(MAX_FILES).collect();
        let keyed = files.into_par_iter().flat_map_iter(|(file_at, file)| {
            let is_data = self.declarations(file).count() > MAX_SETTINGS;
            self.declarations(file).enumerate().flat_map(move |(at, site)| {
                keys(site, is_data).into_iter().map(move |key| (key, (file_at, at)))
            })
        });
        let mut index = ConfigurationIndex::default();
        for (key, place) in keyed.collect::<Vec<_>>() {
            index.entry(key).or_default().push(place);
        }
        index
    }
}

/// Whether a file says how the project is built or run. Of a test's or an example's files, only
/// those with scripts do.
pub(crate) fn configures(path: &str, role: Role, purpose: Purpose) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let has_scripts = || {
        holo_syntax::Format::of(path).is_none()
            || ["package.json", "deno.json", "pyproject.toml", "mise.toml", "taskfile.y"]
                .iter()
                .any(|manifest| name.starts_with(manifest))
    };
    let is_data = || parent(path).split('/').any(|folder| DATA_FOLDERS.contains(&folder));
    role == Role::Configuration
        && purpose != Purpose::Unused
        && (purpose == Purpose::Product && !is_data() || has_scripts())
}

fn keys(Site { file, declaration }: Site<'_>, is_data: bool) -> Vec<Key> {
    let Declaration { kind, name, value, .. } = declaration;
    let words = || {
        let own = stems(own_key(name)).map(Key::Stem);
        own.filter(|_| {
            value.is_some() && !is_data && (!name.ends_with(']') || own_key(name) == "ports")
        })
    };
    match kind {
        // A note may well say how to run the tests or an example.
        Kind::Script(runner) | Kind::Include(runner) => vec![Key::Runner(*runner)],
        _ if file.purpose != Purpose::Product => Vec::new(),
        Kind::Program => vec![Key::Program(name.clone())],
        Kind::Variable => words().chain([Key::Variable(name.clone())]).collect(),
        Kind::Setting => words().collect(),
        Kind::Dependency | Kind::Toolchain => {
            package_keys(name).into_iter().map(Key::Package).collect()
        }
        _ => Vec::new(),
    }
}

/// The last key of a pointer or a qualified name, without an index.
pub(crate) fn own_key(name: &str) -> &str {
    let last = name.rsplit('.').next().unwrap_or(name);
    last.split('[').next().unwrap_or(last)
}

/// A package's name without what people spell differently: `Next.js` and `next` are one.
pub(crate) fn package_key(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.strip_suffix(".js").unwrap_or(&name);
    match name.replace(|c: char| !c.is_alphanumeric(), "").as_str() {
        "nodejs" => "node",
        "golang" => "go",
        "postgresql" => "postgres",
        "net" => "dotnet",
        "tailwind" => "tailwindcss",
        "jdk" => "java",
        "msrv" => "rust",
        key => key,
    }
    .to_owned()
}

/// The keys that a declared package goes by: its whole name, and its usual short one.
pub(crate) fn package_keys(name: &str) -> Vec<String> {
    let is_major =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    let short = match name.strip_prefix('@') {
        Some(scoped) => scoped.strip_suffix("/core").or(scoped.strip_suffix("/client")),
        None => name.rsplit(['/', ':']).find(|part| !is_major(part)).filter(|short| *short != name),
    };
    [name].into_iter().chain(short).map(package_key).collect()
}
