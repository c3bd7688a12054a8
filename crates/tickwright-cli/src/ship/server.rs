//! A web server for trying a site.

use super::extension;
use crate::error::Error;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use percent_encoding::percent_decode_str;
use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Accepting fails while the process has no file descriptor to spare.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    pub fn bind(address: SocketAddr) -> Result<Self, Error> {
        let serve_error = |source| Error::Serve { address, source };
        let listener = TcpListener::bind(address).map_err(serve_error)?;
        let address = listener.local_addr().map_err(serve_error)?;
        Ok(Self { listener, address })
    }

    /// Serves the files in `root` until the process is ended.
    pub fn serve(self, root: &Path) -> Result<(), Error> {
        let address = self.address;
        let serve_error = |source| Error::Serve { address, source };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(serve_error)?.block_on(self.accept(root)).map_err(serve_error)
    }

    async fn accept(self, root: &Path) -> io::Result<()> {
        let root = root.canonicalize()?;
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        println!("serving at http://{}/", self.address);
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                continue;
            };
            let root = root.clone();
            let service = service_fn(move |request| {
                let response = respond(&root, request.method(), request.uri().path());
                std::future::ready(Ok::<_, Infallible>(response))
            });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new());
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    }
}

fn respond(root: &Path, method: &Method, url_path: &str) -> Response<Full<Bytes>> {
    if method != Method::GET && method != Method::HEAD {
        let mut response = refusal(StatusCode::METHOD_NOT_ALLOWED);
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    if let Some(file) = find_file(root, url_path)
        && let Ok(contents) = std::fs::read(&file)
    {
        let mut response = Response::new(Full::from(contents));
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type(&file)));
        // A reload then shows the game as it was last shipped.
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        return response;
    }
    refusal(StatusCode::NOT_FOUND)
}

fn refusal(status: StatusCode) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(status.to_string()));
    *response.status_mut() = status;
    response
}

/// Finds none that is hidden, such as those of a `.git` folder, or outside `root`, even by a link.
fn find_file(root: &Path, url_path: &str) -> Option<PathBuf> {
    let mut file = root.to_path_buf();
    for name in percent_decode_str(url_path).decode_utf8().ok()?.split('/') {
        if name.starts_with('.') || name.contains(['\\', ':']) {
            return None;
        }
        file.push(name);
    }
    if url_path.ends_with('/') {
        file.push("index.html");
    }
    let file = file.canonicalize().ok()?;
    if file.starts_with(root) && file.is_file() { Some(file) } else { None }
}

fn media_type(file: &Path) -> &'static str {
    match extension(file).as_str() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "ogg" => "audio/ogg",
        "wav" => "audio/wav",
        "mp3" => "audio/mpeg",
        _ => "application/octet-stream",
    }
}

#[test]
fn only_what_is_in_the_folder_and_not_hidden_is_served() {
    let parent = tempfile::tempdir().unwrap();
    let parent = parent.path().canonicalize().unwrap();
    let root = parent.join("site");
    std::fs::create_dir(&root).unwrap();
    for path in ["outside", "site/index.html", "site/a b.js", "site/.hidden"] {
        std::fs::write(parent.join(path), "").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(parent.join("outside"), root.join("link")).unwrap();

    assert_eq!(find_file(&root, "/"), Some(root.join("index.html")));
    assert_eq!(find_file(&root, "/a%20b.js"), Some(root.join("a b.js")));
    let absolute = format!("/{}/outside", parent.display());
    for path in ["/../outside", "/%2e%2e%2foutside", "/link", "/.hidden", "/%00", "/%ff", &absolute]
    {
        assert_eq!(find_file(&root, path), None, "{path}");
    }
    assert_eq!(respond(&root, &Method::PUT, "/").status(), StatusCode::METHOD_NOT_ALLOWED);
}
