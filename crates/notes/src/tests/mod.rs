mod agreement;
mod binding;
mod checking;
mod diagnosing;
mod documents;
mod properties;

use std::fs;
use std::process::Command;

use holo_evidence::Workspace;
use tempfile::TempDir;

use crate::{Report, Resolver, Text};

/// A small project with something of every sort that a note can name.
const PROJECT: &[(&str, &str)] = &[
    (".gitignore", "dist/\n.env\n"),
    (
        "config.toml",
        "[server]\nport = 8080\n\n[log]\nlevel = \"info\"\n\n[cache]\nport = 6379\nttl = 30\n",
    ),
    ("Makefile", "include tools.mk\n\nlint:\n\teslint .\n"),
    ("tools.mk", "release:\n\t./release.sh\n"),
    ("Taskfile.yml", "version: '3'\nincludes:\n  db: ./db.yml\n"),
    ("db.yml", "version: '3'\ntasks:\n  seed:\n    cmds: [psql -f seed.sql]\n"),
    ("Dockerfile", "FROM node:20\n"),
    ("justfile", "tidy:\n  prettier -w .\n"),
    (".cargo/config.toml", "[alias]\nxtask = \"run -p xtask --\"\n"),
    (
        "compose.yml",
        "services:\n  db:\n    image: postgres:16-alpine\n    ports: [\"5433:5432\"]\n",
    ),
    (
        "package.json",
        r#"{
  "workspaces": ["packages/*"],
  "engines": {"node": ">=20"},
  "scripts": {"test": "vitest", "db:migrate": "knex migrate"},
  "dependencies": {
    "express": "^4.18.0",
    "next": "14.1.0"
  }
}"#,
    ),
    ("packages/web/package.json", r#"{"name": "@shop/web", "scripts": {"dev": "vite"}}"#),
    ("packages/web/src/pool.ts", "export const open = () => 1;\n"),
    ("packages/web/src/index.ts", "export {};\n"),
    ("src/index.ts", "export {};\n"),
    (
        "src/net.ts",
        "export const MAX_RETRIES = 3;

export function retryRequest(request: Request) {
  return fetch(process.env.UPSTREAM_URL, request).catch(() => giveUp(request));
}

export class JobQueue {
  drain() {
    return [];
  }
}
",
    ),
    ("pyproject.toml", "[project]\nname = \"shop\"\n\n[project.scripts]\nshop = \"cli:app\"\n"),
    (
        "cli.py",
        "@app.command()\ndef serve():\n    pass\n\n\n@cloud_app.command()\ndef mount():\n    pass\n\n\napp.add_typer(cloud_app, name=\"cloud\")\n",
    ),
];

struct Repo(TempDir);

impl Repo {
    fn new() -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        repo.git("init -q");
        for (path, text) in PROJECT {
            repo.write(path, text);
        }
        repo.commit();
        repo
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }

    /// Makes each change: `git ARGS`, `PATH: OLD => NEW`, or `PATH < CONTENT`.
    fn change(&self, changes: &[&str]) {
        for change in changes {
            if let Some(args) = change.strip_prefix("git ") {
                self.git(args);
            } else if let Some((path, content)) = change.split_once(" < ") {
                self.write(path, content);
            } else {
                let (path, edit) = change.split_once(": ").unwrap();
                let (old, new) = edit.split_once(" => ").unwrap();
                let text = String::from_utf8(self.read(path)).unwrap();
                assert!(text.contains(old), "{change}");
                self.write(path, text.replace(old, new));
            }
        }
    }

    fn git(&self, args: &str) {
        let mut git = Command::new("git");
        for variable in holo_git::HOOK_VARIABLES {
            git.env_remove(variable);
        }
        git.args(["-c", "user.name=T", "-c", "user.email=t@example.com"]).args(args.split(' '));
        git.env("GIT_CONFIG_GLOBAL", self.0.path().join(".git/none")).current_dir(&self.0);
        assert!(git.status().unwrap().success(), "git {args}");
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    fn workspace(&self) -> Workspace {
        Workspace::at(self.0.path()).unwrap()
    }

    fn cited(&self, text: &str) -> String {
        let bound = Resolver::new(&self.workspace()).bind(Text { text, ..Text::default() });
        bound.citations.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }

    fn check(&self, since: Option<&str>) -> Report {
        let workspace = self.workspace();
        let resolver = Resolver::new(&workspace);
        resolver.check(&resolver.instruction_files(), since).unwrap()
    }

    /// Each finding as `LINE: MESSAGE`, with any suggestion after an arrow.
    fn findings(&self) -> String {
        let findings = self.check(None).findings.into_iter().map(|finding| {
            let suggestion = finding.suggestion.map(|new| format!(" -> {new}")).unwrap_or_default();
            format!("{}: {}{suggestion}", finding.line, finding.message)
        });
        findings.collect::<Vec<_>>().join("\n")
    }
}
