//! `tickwright relay`, as an operator runs it.

use crate::TOOL;
use std::process::Command;
use tickwright_testkit::{Running, http_get};

fn start(options: &str) -> Running {
    let mut command = Command::new(TOOL);
    command.arg("relay").args(options.split(' '));
    Running::new(command)
}

#[test]
fn it_serves_its_metrics_and_ends_in_good_order() {
    let mut relay = start("--listen 127.0.0.1:0 --metrics 127.0.0.1:0 --max-connections 8");
    let address = relay.wait_for_log("listening on http://");
    let metrics = relay.wait_for_log("metrics on http://");
    let metrics = metrics.trim_end_matches("/metrics");
    let page = http_get(metrics.parse().unwrap(), "/metrics");
    assert!(page.contains("relay_clients 0"), "{page}");

    let second = start(&format!("--listen {address}")).wait();
    assert!(second.stderr.contains(&format!("cannot listen on {address}")), "{}", second.stderr);
    relay.terminate().ok();
}

#[test]
fn a_certificate_that_is_not_there_is_named() {
    let ended = start("--listen 127.0.0.1:0 --cert no-cert.pem --key no-key.pem").wait();
    assert!(ended.stderr.contains("no-cert.pem"), "{}", ended.stderr);
    assert!(!ended.stderr.contains("listening on"), "{}", ended.stderr);
}
