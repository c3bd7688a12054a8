//! The relay's TCP port, up to where iroh takes a client over.
//!
//! iroh's own listener opens a second port when it has a certificate, and lets a client that never
//! authenticates stay for ever.

use crate::admission::Admission;
use hyper::Method;
use hyper_util::rt::TokioIo;
use iroh_relay::http::RELAY_PROBE_PATH;
use iroh_relay::server::http_server::{BytesBody, RelayServiceWithNotify};
use iroh_relay::server::streams::MaybeTlsStream;
use iroh_relay::server::{Handlers, RelayService};
use std::collections::VecDeque;
use std::io;
use std::net::Shutdown;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

/// From a TCP connection to an authenticated client.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Beyond this many, the oldest gives way, so that connections that say nothing keep nobody out.
const MAX_HANDSHAKES: usize = 512;
const HANDSHAKE_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// After a failure to accept, which is mostly for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_secs(1);

/// The pages beside the WebSocket. Clients ask for the first before they connect.
pub fn pages() -> Handlers {
    let mut handlers = Handlers::default();
    for path in [RELAY_PROBE_PATH, "/healthz"] {
        handlers.insert(
            (Method::GET, path),
            Box::new(|_request, response| {
                let body: BytesBody = Box::new(String::from("ok\n"));
                Ok(response.header("Access-Control-Allow-Origin", "*").body(body)?)
            }),
        );
    }
    handlers
}

#[derive(Clone)]
pub struct Listener {
    pub service: RelayService,
    pub tls: Option<TlsAcceptor>,
    pub admission: Arc<Admission>,
}

/// A second handle on a socket, which ends the connection when dropped, whoever has the first.
struct Leash(Option<std::net::TcpStream>);

impl Leash {
    fn release(mut self) {
        self.0 = None;
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        if let Some(socket) = &self.0 {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

impl Listener {
    /// Never returns.
    pub async fn accept_all(self, socket: TcpListener) {
        let mut handshakes: VecDeque<JoinHandle<()>> = VecDeque::new();
        loop {
            let stream = match socket.accept().await {
                Ok((stream, _)) => stream,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    sleep(ACCEPT_PAUSE).await;
                    continue;
                }
            };
            if !self.admission.allows_connection() {
                continue;
            }
            handshakes.retain(|handshake| !handshake.is_finished());
            if handshakes.len() >= MAX_HANDSHAKES
                && let Some(oldest) = handshakes.pop_front()
            {
                oldest.abort();
            }
            let handshake = self.clone().shake_hands(stream);
            handshakes.push_back(tokio::spawn(async move {
                // Any stranger can cause these failures, so they are not logged.
                let _ = timeout(HANDSHAKE_TIMEOUT, handshake).await;
            }));
        }
    }

    async fn shake_hands(self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let stream = stream.into_std()?;
        let leash = Leash(Some(stream.try_clone()?));
        let stream = TcpStream::from_std(stream)?;
        let stream = match &self.tls {
            Some(tls) => MaybeTlsStream::Tls(tls.accept(stream).await?),
            None => MaybeTlsStream::Plain(stream),
        };

        let token = Arc::new(Notify::new());
        let service = RelayServiceWithNotify::new(self.service, token.clone());
        let http = hyper::server::conn::http1::Builder::new();
        let requests = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        requests.await.map_err(io::Error::other)?;

        // After an upgrade, a task of iroh's holds the token until the client is in or refused.
        // It notifies only of the former.
        while Arc::strong_count(&token) > 1 {
            sleep(HANDSHAKE_POLL_INTERVAL).await;
        }
        leash.release();
        Ok(())
    }
}
