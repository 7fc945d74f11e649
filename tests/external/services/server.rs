//! Runs an installed corpus service on a free loopback port and sends it probes.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use super::probes::{Probe, read};
use super::project_path;

/// Only ends a hang: no service comes near it, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(100);

/// Held from choosing a port until the service has it, so that no two services choose the same.
static STARTING: Mutex<()> = Mutex::new(());

pub struct Server {
    process: Child,
    address: SocketAddr,
    log: NamedTempFile,
    data: TempDir,
}

impl Server {
    pub fn start(service: &str, probes: &[Probe]) -> Self {
        assert_installed(service, probes);
        let _starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|listener| listener.local_addr())
            .expect("a loopback port is free");
        let log = NamedTempFile::new().expect("a log file can be made");
        let log_handle = || log.as_file().try_clone().expect("the log file can be shared");
        let data = TempDir::new().expect("a folder can be made");
        let process = Command::new(project_path(&format!("target/external/{service}/run")))
            .env("PORT", address.port().to_string())
            .env("DATABASE_PATH", data.path().join("service.db"))
            .env("TMPDIR", data.path())
            .stdin(Stdio::null())
            .stdout(log_handle())
            .stderr(log_handle())
            .spawn()
            .expect("the launcher starts");
        let mut server = Self { process, address, log, data };
        assert!(server.comes_up(), "{service} did not start:\n{}", server.log());
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Where a service with a database keeps its file.
    pub fn data_folder(&self) -> &Path {
        self.data.path()
    }

    /// Returns the status of the answer.
    pub fn send(&self, probe: &Probe) -> u16 {
        let method = minreq::Method::Custom(probe.method.clone());
        let mut request = minreq::Request::new(method, self.url() + &probe.path)
            .with_follow_redirects(false)
            .with_header("Connection", "close")
            .with_timeout(PATIENCE.as_secs());
        if let Some(user) = &probe.user {
            request = request.with_header("Authorization", format!("Bearer token-{user}"));
        }
        if let Some(body) = &probe.body {
            request =
                request.with_header("Content-Type", "application/json").with_body(body.to_string());
        }
        let response =
            request.send().unwrap_or_else(|error| panic!("{probe}: {error}\n{}", self.log()));
        let body = String::from_utf8_lossy(response.as_bytes()).replace('\n', " ");
        println!("{} {probe} {body:.120}", response.status_code);
        response.status_code
    }

    fn comes_up(&mut self) -> bool {
        for _ in 0..PATIENCE.as_millis() / POLL.as_millis() {
            sleep(POLL);
            if !matches!(self.process.try_wait(), Ok(None)) {
                return false;
            }
            if TcpStream::connect(self.address).is_ok() {
                return true;
            }
        }
        false
    }

    fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either fails only if the process has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A service built from older rules would prove nothing about the spec of today's.
fn assert_installed(service: &str, probes: &[Probe]) {
    let home = project_path("target/external").join(service);
    assert!(home.join("run").exists(), "{service} is not built: run .ci/install-services");
    for span in probes.iter().flat_map(|probe| &probe.place).flat_map(|place| &place.spans) {
        let built = fs::read_to_string(home.join("source").join(&span.file)).ok();
        let current = read(&format!("corpus/{service}/{}", span.file));
        assert!(built == Some(current), "{} has changed: run .ci/install-services", span.file);
    }
}
