//! Connections whose other end has proved nothing yet.

use crate::endpoint::Endpoint;
use crate::task::{MaybeSend, Task};
use iroh::endpoint::{Connection, IncomingAddr};
use n0_future::time::timeout;
use std::time::Duration;

/// From a connection's first packet to the end of its proof.
const TIME_LIMIT: Duration = Duration::from_secs(4);
const MAX_IN_ALL: usize = 64;
/// A source is a key at the relay, or a UDP address.
const MAX_FOR_A_SOURCE: usize = 4;

struct Unproved {
    source: IncomingAddr,
    task: Task,
}

/// Gives each new connection to `check`, under a time limit, until the endpoint closes.
///
/// At a limit the oldest gives way to the newest, so connections that say nothing keep nobody out.
pub async fn accept_all<F>(
    endpoint: &Endpoint,
    check: impl Fn(Connection) -> F + Clone + MaybeSend + 'static,
) where
    F: Future<Output = Option<()>> + MaybeSend + 'static,
{
    let mut waiting: Vec<Unproved> = Vec::new();
    while let Some(incoming) = endpoint.accept().await {
        let source = incoming.remote_addr();
        make_room(&mut waiting, &source);
        let check = check.clone();
        let proof = async move {
            let connection = incoming.await.ok()?;
            check(connection).await
        };
        let task = Task::spawn(async move {
            let _ = timeout(TIME_LIMIT, proof).await;
        });
        waiting.push(Unproved { source, task });
    }
}

fn make_room(waiting: &mut Vec<Unproved>, source: &IncomingAddr) {
    waiting.retain(|unproved| unproved.task.is_running());
    let has_same_source = |unproved: &Unproved| unproved.source == *source;
    let count = waiting.iter().filter(|unproved| has_same_source(unproved)).count();
    if count >= MAX_FOR_A_SOURCE
        && let Some(oldest) = waiting.iter().position(has_same_source)
    {
        waiting.remove(oldest);
    }
    if waiting.len() >= MAX_IN_ALL {
        waiting.remove(0);
    }
}
