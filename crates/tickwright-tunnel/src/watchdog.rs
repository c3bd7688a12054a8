//! Brings an endpoint back to its relay as soon as the network allows.
//!
//! By itself, iroh takes 15 seconds to notice that its connection to the relay is dead, and then
//! waits up to half a minute between attempts. Only a new endpoint skips both.

use crate::endpoint::{Endpoint, Purpose};
use crate::peers::Peers;
use n0_future::time::{sleep, timeout};
use std::sync::Arc;
use std::time::Duration;

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// How long the relay is left alone once it is clear that the peers are at fault.
const REST: Duration = Duration::from_secs(5);
/// An endpoint that is offline at this many checks in a row is not just starting.
const PATIENCE: u32 = 8;

/// Never returns.
pub async fn watch(endpoint: Arc<Endpoint>, peers: Arc<Peers>) {
    let mut has_seen_outage = false;
    let mut checks_offline = 0;
    loop {
        sleep(CHECK_INTERVAL).await;
        let is_online = endpoint.is_online();
        checks_offline = if is_online { 0 } else { checks_offline + 1 };
        if is_online && !peers.is_cut_off() {
            has_seen_outage = false;
            continue;
        }
        // Connections that still work are direct, and are worth more than a quick return.
        let is_in_use = || endpoint.purpose == Purpose::Packets && peers.has_connection();
        if is_in_use() {
            continue;
        }

        let answer = timeout(PROBE_TIMEOUT, endpoint.relay.probe()).await;
        if !matches!(answer, Ok(Ok(()))) {
            has_seen_outage = true;
        } else if has_seen_outage || checks_offline >= PATIENCE {
            if !is_in_use() && endpoint.replace().await.is_ok() {
                if endpoint.purpose == Purpose::Packets {
                    peers.disconnect_all();
                }
                has_seen_outage = false;
                checks_offline = 0;
            }
        } else if is_online {
            sleep(REST).await;
        }
    }
}
