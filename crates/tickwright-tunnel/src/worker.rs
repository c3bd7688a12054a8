//! What does the tunnel's work: a thread of its own, or in a page a task.

use crate::node::{Node, Setup};
use crate::runner::Runner;
use crate::task::Task;
use n0_future::time::Instant;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::tunnel::{Rendezvous, TunnelEvent};
use tickwright_net::{CodeError, Fingerprint, JoinCode};
use tokio::sync::mpsc;

/// From a call to its event.
const TIME_LIMIT: Duration = Duration::from_millis(4200);
const MAX_REQUESTS: usize = 256;

pub enum Command {
    /// With the rendezvous of another host, if it is to take that over.
    OpenCode(Fingerprint, Option<Rendezvous>),
    CloseCode,
    LookUp(JoinCode),
    Enter(Rendezvous),
}

struct Request {
    command: Command,
    deadline: Instant,
}

/// A handle on the work.
pub struct Worker {
    requests: mpsc::Sender<Request>,
    runner: Runner,
}

impl Worker {
    pub fn start(setup: Setup) -> io::Result<Self> {
        let (requests, receiver) = mpsc::channel(MAX_REQUESTS);
        let runner = Runner::start(serve(Arc::new(Node::new(setup)), receiver))?;
        Ok(Self { requests, runner })
    }

    pub fn ask(&self, command: Command) -> Result<(), CodeError> {
        let request = Request { command, deadline: Instant::now() + TIME_LIMIT };
        match self.requests.try_send(request) {
            Ok(()) => Ok(()),
            Err(_) => Err(CodeError::System { detail: "their thread does not respond".into() }),
        }
    }

    pub fn stop(self) {
        drop(self.requests);
        self.runner.wait();
    }
}

/// The requests that are still waiting for the network.
#[derive(Default)]
struct UnderWay {
    opening: Option<Task>,
    looking_up: Option<Task>,
    entering: Option<Task>,
}

async fn serve(node: Arc<Node>, mut requests: mpsc::Receiver<Request>) {
    let mut under_way = UnderWay::default();
    while let Some(Request { command, deadline }) = requests.recv().await {
        match command {
            Command::OpenCode(fingerprint, inherited) => {
                under_way = UnderWay::default();
                node.close_code().await;
                let opening = open(node.clone(), fingerprint, inherited, deadline);
                under_way.opening = Some(Task::spawn(opening));
            }
            Command::CloseCode => {
                under_way.opening = None;
                node.close_code().await;
            }
            Command::LookUp(code) => {
                under_way = UnderWay::default();
                node.close_code().await;
                under_way.looking_up = Some(Task::spawn(look_up(node.clone(), code, deadline)));
            }
            Command::Enter(rendezvous) => {
                if let Some(entering) = enter(&node, &rendezvous, deadline).await {
                    under_way.entering = Some(entering);
                }
            }
        }
    }
    drop(under_way);
    node.close().await;
}

async fn open(
    node: Arc<Node>,
    fingerprint: Fingerprint,
    inherited: Option<Rendezvous>,
    deadline: Instant,
) {
    let event = match node.open_code(fingerprint, inherited, deadline).await {
        Ok(rendezvous) => TunnelEvent::CodeOpened(rendezvous),
        Err(error) => TunnelEvent::Failed(error),
    };
    node.setup.inbox.report(event);
}

async fn look_up(node: Arc<Node>, code: JoinCode, deadline: Instant) {
    let event = match node.look_up(code, deadline).await {
        Ok(invitation) => TunnelEvent::Found(invitation),
        Err(error) => TunnelEvent::Failed(error),
    };
    node.setup.inbox.report(event);
}

/// If the rendezvous is new to us, gives a task that reports its relay being unreachable.
async fn enter(node: &Node, rendezvous: &Rendezvous, deadline: Instant) -> Option<Task> {
    let inbox = node.setup.inbox.clone();
    let endpoint = match node.enter(rendezvous).await {
        Ok(endpoint) => endpoint?,
        Err(error) => {
            inbox.report(TunnelEvent::Failed(error));
            return None;
        }
    };
    Some(Task::spawn(async move {
        if let Err(error) = endpoint.relay.reach(endpoint.online(), deadline).await {
            inbox.report(TunnelEvent::Failed(error));
        }
    }))
}
