//! Against a stand-in for the sidecar, which takes what Agones' REST reference lists and no more.

use crate::*;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

/// Returns the call, as its path and for a counter its count and capacity.
fn answer(stream: TcpStream, is_up: bool) -> String {
    let (mut reader, mut head) = (BufReader::new(&stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert!(reader.read_line(&mut head).unwrap() > 0);
    }
    let lower = head.to_lowercase();
    let length = lower.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap()];
    reader.read_exact(&mut body).unwrap();
    let body: Value = serde_json::from_slice(&body).unwrap();
    assert!(lower.contains("content-type: application/json"));
    let call = match head.split(' ').take(2).collect::<Vec<_>>()[..] {
        ["POST", path @ ("/ready" | "/health" | "/allocate" | "/shutdown")]
            if body == serde_json::json!({}) =>
        {
            path.into()
        }
        ["PATCH", "/v1beta1/counters/rooms"] => {
            format!("{} of {}", body["count"].as_str().unwrap(), body["capacity"].as_str().unwrap())
        }
        _ => panic!("{head}{body}"),
    };
    let status = if is_up { "200 OK" } else { "503 Service Unavailable" };
    write!(&stream, "HTTP/1.1 {status}\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{{}}")
        .unwrap();
    call
}

#[test]
fn it_waits_for_the_sidecar_and_reports_its_life_and_its_rooms() {
    let (listener, (calls, heard)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let site = Site::new(|it| it.agones = Some(listener.local_addr().unwrap().port()));
    std::thread::spawn(move || {
        let mut streams = listener.incoming().flatten();
        // It is starting: first it hangs up, and then it is not ready.
        streams.by_ref().take(3).for_each(drop);
        streams.by_ref().take(3).for_each(|stream| _ = answer(stream, false));
        streams.try_for_each(|stream| calls.send(answer(stream, true)))
    });
    let expect = |wanted: &[&str]| {
        let mut left = wanted.to_vec();
        while !left.is_empty() {
            let call =
                heard.recv_timeout(Duration::from_secs(60)).expect("the rest is never called");
            left.retain(|it| *it != call);
        }
    };
    expect(&["/ready", "/health", "0 of 16"]);
    let mut client = site.join("a", "one");
    expect(&["/allocate", "1 of 16"]);
    site.command("close one").unwrap();
    Client::run([&mut client], |[it]| it.status().phase == Phase::Done);
    expect(&["/ready", "0 of 16", "/health"]);
    site.command("quit").unwrap();
    expect(&["/shutdown"]);
}
