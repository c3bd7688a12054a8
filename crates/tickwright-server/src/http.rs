//! The endpoint for `/healthz` and `/metrics`.

use crate::{Error, lock, metrics::Metrics};
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

/// The most requests at once, how long each may take to arrive, and its size.
const CLIENTS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(2);
const REQUEST_LIMIT: usize = 8 << 10;

/// Returns where it listens. It ends at the first request after `metrics` has gone.
pub fn start(address: SocketAddr, metrics: Weak<Mutex<Metrics>>) -> Result<SocketAddr, Error> {
    let failed = |why| Error::system(format_args!("cannot serve metrics on {address}"), why);
    let listener = TcpListener::bind(address).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let busy = Arc::new(());
    crate::spawn("metrics", move || {
        for stream in listener.incoming() {
            let (Some(metrics), place) = (metrics.upgrade(), busy.clone()) else { return };
            match stream {
                Ok(stream) if Arc::strong_count(&busy) <= CLIENTS + 1 => {
                    _ = crate::spawn("metrics request", move || {
                        drop((answer(stream, &metrics), place))
                    })
                }
                Ok(_) => {}
                // Such as when there are no more file handles.
                Err(_) => std::thread::sleep(Duration::from_millis(50)),
            }
        }
    })?;
    Ok(address)
}

fn answer(mut stream: TcpStream, metrics: &Mutex<Metrics>) -> io::Result<()> {
    let began = Instant::now();
    let mut request = Vec::new();
    let mut more = [0; 1024];
    while !request.windows(3).any(|it| it == b"\n\r\n" || it.ends_with(b"\n\n")) {
        // A time-out of zero is an error, as it should be here.
        stream.set_read_timeout(Some(PATIENCE.saturating_sub(began.elapsed())))?;
        match stream.read(&mut more)? {
            size if size == 0 || request.len() > REQUEST_LIMIT => return Ok(()),
            size => request.extend(&more[..size]),
        }
    }
    let request = String::from_utf8_lossy(&request);
    let metrics = lock(metrics).clone();
    let mut words = request.split([' ', '?']);
    let method = words.next();
    let (status, body) = match (method, words.next(), metrics.health()) {
        (Some("GET" | "HEAD"), Some("/metrics"), _) => ("200 OK", metrics.text()),
        (Some("GET" | "HEAD"), Some("/healthz"), Ok(text)) => ("200 OK", format!("{text}\n")),
        (Some("GET" | "HEAD"), Some("/healthz"), Err(why)) => {
            ("503 Service Unavailable", format!("{why}\n"))
        }
        _ => ("404 Not Found", "GET /healthz or /metrics\n".into()),
    };
    stream.set_write_timeout(Some(PATIENCE))?;
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\
        Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all((head + if method == Some("HEAD") { "" } else { &body }).as_bytes())
}
