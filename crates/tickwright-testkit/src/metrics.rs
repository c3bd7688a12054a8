//! Scraping a server's metrics.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

/// The whole response, from its status line on.
pub fn http_get(address: SocketAddr, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nHost: server\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();

    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

/// The value of a sample, such as `rooms` or `bytes_total{direction="in"}`.
pub fn metric(address: SocketAddr, name: &str) -> f64 {
    let response = http_get(address, "/metrics");
    let prefix = format!("tickwright_{name} ");
    let Some(value) = response.lines().find_map(|line| line.strip_prefix(&prefix)) else {
        panic!("there is no sample {name} in\n{response}");
    };
    value.parse().unwrap()
}
