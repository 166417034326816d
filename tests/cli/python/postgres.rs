//! Tests that use a real PostgreSQL server, which this test starts for itself.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::{expect, with_packages};
use crate::support::{Project, Run, text};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

struct Server {
    dir: TempDir,
    user: u32,
    port: u16,
}

impl Server {
    fn start() -> Self {
        let dir = tempfile::tempdir_in("/tmp").unwrap();
        let user = Some(dir.path().metadata().unwrap().uid()).filter(|&id| id != 0).unwrap_or(NOBODY);
        chown(dir.path(), Some(user), None).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self { dir, user, port };
        let settings = format!("-h 127.0.0.1 -p {port} -k '' -F");
        for arguments in [["init", "-s", "-o", "-N -A trust -U tester"], ["start", "-llog", "-o", &settings]]
        {
            let output = server.control(&arguments);
            assert!(output.status.success(), "{}", text(&output.stderr));
        }
        server
    }

    fn control(&self, arguments: &[&str]) -> Output {
        // Debian keeps the server's programs off the path.
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let program = versions.map(|version| version.path().join("bin/pg_ctl")).max();
        let mut command = Command::new(program.unwrap_or(PathBuf::from("pg_ctl")));
        command.args(["-D", "data"]).args(arguments).current_dir(&self.dir).uid(self.user);
        command.output().expect("this test needs PostgreSQL's server installed")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.control(&["stop", "-m", "immediate"]);
    }
}

#[test]
fn neither_a_connection_nor_rows_pass_from_one_mutant_to_the_next() {
    let project =
        with_packages(Project::fixture("python-postgres"), "pytest==9.2.0 'psycopg[binary]==3.3.11'");
    let server = Server::start();
    let mut command = project.command(&["run", "--operators", "arithmetic,boundary,number", "--jobs", "2"]);
    command.envs([("PGHOST", "127.0.0.1"), ("PGPORT", &server.port.to_string()), ("PGUSER", "tester")]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));

    let run = Run::new(&fs::read(project.out().join("mutation.json")).unwrap(), &output);
    let survivors =
        ["return value(database, 1) <= 3", "return value(database, 2) < 3", "return value(database, 1) < 4"];
    expect(&run, &["return count / price", "return count + price"], &survivors);
}
