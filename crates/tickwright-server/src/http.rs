//! The HTTP endpoint for `/healthz` and `/metrics`.

use crate::error::Error;
use crate::metrics::Metrics;
use crate::threads::spawn;
use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// Further connections are closed with no answer.
const MAX_CLIENTS: usize = 32;
/// How long a request may take to arrive, and a write to go out.
const TIMEOUT: Duration = Duration::from_secs(2);
const MAX_REQUEST_BYTES: usize = 8 << 10;
/// The pause after `accept` has failed, as it does when there are no more file handles.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

struct Response {
    status: &'static str,
    body: String,
}

/// Returns where it listens. Its thread ends at the first request after `metrics` has been dropped.
pub fn start(address: SocketAddr, metrics: Weak<Metrics>) -> Result<SocketAddr, Error> {
    let cannot_serve = |cause| Error::ServeMetrics { address, cause };
    let listener = TcpListener::bind(address).map_err(cannot_serve)?;
    let bound_address = listener.local_addr().map_err(cannot_serve)?;
    spawn("metrics", move || accept_clients(&listener, &metrics))?;
    Ok(bound_address)
}

fn accept_clients(listener: &TcpListener, metrics: &Weak<Metrics>) {
    // Each client's thread holds a clone, so the reference count tells how many there are.
    let permits = Arc::new(());
    for stream in listener.incoming() {
        let Some(metrics) = metrics.upgrade() else { return };
        let Ok(stream) = stream else {
            std::thread::sleep(ACCEPT_RETRY);
            continue;
        };

        let clients = Arc::strong_count(&permits) - 1;
        if clients < MAX_CLIENTS {
            let permit = permits.clone();
            let _ = spawn("metrics request", move || {
                let _ = serve_client(stream, &metrics);
                drop(permit);
            });
        }
    }
}

fn serve_client(mut stream: TcpStream, metrics: &Metrics) -> io::Result<()> {
    let Some(request) = read_request(&mut stream)? else { return Ok(()) };
    let mut words = request.split([' ', '?']);
    let method = words.next().unwrap_or_default();
    let path = words.next().unwrap_or_default();
    let Response { status, body } = respond(method, path, metrics);

    let mut reply = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {CONTENT_TYPE}\r\n\
        Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    if method != "HEAD" {
        reply += &body;
    }
    stream.set_write_timeout(Some(TIMEOUT))?;
    stream.write_all(reply.as_bytes())
}

/// Reads to the blank line that ends a request's head. `None` if that is cut off or too long.
fn read_request(stream: &mut TcpStream) -> io::Result<Option<String>> {
    let began = Instant::now();
    let mut request = Vec::new();
    let mut buffer = [0; 1024];
    while !has_blank_line(&request) {
        // A time-out of zero is an error, as it should be here.
        stream.set_read_timeout(Some(TIMEOUT.saturating_sub(began.elapsed())))?;
        let size = stream.read(&mut buffer)?;
        if size == 0 || request.len() > MAX_REQUEST_BYTES {
            return Ok(None);
        }
        request.extend(&buffer[..size]);
    }
    Ok(Some(String::from_utf8_lossy(&request).into_owned()))
}

fn has_blank_line(request: &[u8]) -> bool {
    request.windows(3).any(|bytes| bytes == b"\n\r\n" || bytes.ends_with(b"\n\n"))
}

fn respond(method: &str, path: &str, metrics: &Metrics) -> Response {
    match (method, path) {
        ("GET" | "HEAD", "/metrics") => Response { status: "200 OK", body: metrics.encode() },
        ("GET" | "HEAD", "/healthz") => {
            let health = metrics.health();
            let status = if health.is_healthy() { "200 OK" } else { "503 Service Unavailable" };
            Response { status, body: format!("{}\n", health.description()) }
        }
        _ => Response { status: "404 Not Found", body: "GET /healthz or /metrics\n".into() },
    }
}
