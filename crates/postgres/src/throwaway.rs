//! A real PostgreSQL server for tests. It listens on loopback, and is stopped and deleted on drop.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The password of the user `postgres`.
pub const PASSWORD: &str = "correct-horse-battery";

/// A running server.
#[derive(Debug)]
pub struct Server {
    dir: TempDir,
    port: u16,
    /// PostgreSQL refuses to run as root.
    as_postgres: bool,
}

impl Server {
    /// Makes an empty cluster and starts it.
    pub fn start() -> Result<Self> {
        let as_postgres = output(Command::new("id").arg("-u"))? == "0";
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let server = Self { dir: tempfile::tempdir()?, port, as_postgres };
        fs::write(server.dir().join("password"), PASSWORD)?;
        if as_postgres {
            output(Command::new("chown").args(["-R", "postgres"]).arg(server.dir()))?;
        }
        let options =
            "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --locale C -N";
        output(server.program("initdb").args(options.split(' ')))?;
        server.resume()?;
        Ok(server)
    }

    /// Its port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Its URL, with the password.
    pub fn url(&self) -> String {
        format!("postgres://postgres:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    /// The directory in which its programs run. The cluster is in `data`.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// Runs `sql` through psql, and returns the rows, one to a line.
    pub fn sql(&self, sql: &str) -> Result<String> {
        output(self.program("psql").args([
            "-XAtq",
            "-v",
            "ON_ERROR_STOP=1",
            "-c",
            sql,
            &self.url(),
        ]))
    }

    /// Stops it with no shutdown, so that it has to recover.
    pub fn crash(&self) -> Result<()> {
        output(self.program("pg_ctl").args(["-D", "data", "-w", "-m", "immediate", "stop"]))
            .map(drop)
    }

    /// Starts it again, and waits until it answers.
    pub fn resume(&self) -> Result<()> {
        let options = format!("-h 127.0.0.1 -p {} -k {}", self.port, self.dir().display());
        let arguments = ["-D", "data", "-l", "log", "-w", "-o", &options, "start"];
        output(self.program("pg_ctl").args(arguments)).map(drop)
    }

    /// Turns TLS on, for the name 127.0.0.1. Returns the certificate of the authority.
    pub fn enable_tls(&self) -> Result<PathBuf> {
        let authority = self.authority("authority")?;
        let options = "-keyout server.key -out server.crt -subj /CN=server \
                       -CA authority.crt -CAkey authority.key \
                       -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        self.certify(options)?;
        self.present("server")?;
        Ok(authority)
    }

    /// Turns TLS on with the certificate `NAME.crt` and the key `NAME.key` of its directory.
    pub fn present(&self, name: &str) -> Result<()> {
        self.sql(&format!("ALTER SYSTEM SET ssl_cert_file = '../{name}.crt'"))?;
        self.sql(&format!("ALTER SYSTEM SET ssl_key_file = '../{name}.key'"))?;
        self.sql("ALTER SYSTEM SET ssl = on")?;
        self.crash().and_then(|()| self.resume())
    }

    /// Runs openssl in its directory.
    pub fn openssl(&self, arguments: &str) -> Result<String> {
        output(self.program("openssl").args(arguments.split_whitespace()))
    }

    /// Makes a certificate authority, and returns its certificate.
    pub fn authority(&self, name: &str) -> Result<PathBuf> {
        self.certify(&format!("-keyout {name}.key -out {name}.crt -subj /CN={name}"))?;
        Ok(self.dir().join(name).with_extension("crt"))
    }

    fn certify(&self, options: &str) -> Result<()> {
        let new = "req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256";
        self.openssl(&format!("{new} {options}")).map(drop)
    }

    fn program(&self, name: &str) -> Command {
        // Debian keeps the server's programs off the PATH.
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let debian = versions.map(|version| version.path().join("bin"));
        let path = env::var_os("PATH").unwrap_or_default();
        let mut found = debian.chain(env::split_paths(&path)).map(|dir| dir.join(name));
        let program = found.find(|program| program.is_file()).unwrap_or_else(|| name.into());
        let mut command =
            Command::new(if self.as_postgres { Path::new("runuser") } else { &program });
        if self.as_postgres {
            command.args(["-u", "postgres", "--"]).arg(&program);
        }
        command.current_dir(self.dir());
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may be down already.
        let _ = self.crash();
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
