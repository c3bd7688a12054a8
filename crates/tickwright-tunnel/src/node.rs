//! A tunnel's endpoints, and the steps by which it opens a code, looks one up or enters a
//! rendezvous.

use crate::code_exchange::{self, Admission, CodeHost};
use crate::connections::Connections;
use crate::endpoint::{Endpoint, Purpose};
use crate::guess_limit::GuessLimit;
use crate::inbox::InboxSender;
use crate::peers::Peers;
use crate::relays::{self, Relay};
use crate::task::{Task, time_until};
use crate::{unproved, watchdog};
use iroh::{PublicKey, SecretKey};
use n0_future::time::{Instant, sleep, sleep_until, timeout};
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::parts::Secret;
use tickwright_net::tunnel::{Invitation, Rendezvous, TunnelKey};
use tickwright_net::{CodeError, Fingerprint, JoinCode};
use tokio::sync::Mutex;

/// A code is not called expired before this many times as long as it took to reach the relay.
const PATIENCE_FACTOR: u32 = 5;
const MAX_PATIENCE: Duration = Duration::from_secs(20);
/// How long a host that has been found has for each further step.
const HOST_TIMEOUT: Duration = Duration::from_secs(5);
const FLUSH_TIMEOUT: Duration = Duration::from_millis(50);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(180);

/// What a tunnel has before it starts.
#[derive(Clone)]
pub struct Setup {
    pub game: String,
    pub relays: Vec<Relay>,
    pub key: SecretKey,
    pub peers: Arc<Peers>,
    pub inbox: InboxSender,
}

pub struct Node {
    pub setup: Setup,
    /// It outlives a code endpoint, so that opening the code again gives nobody more guesses.
    guess_limit: Arc<std::sync::Mutex<GuessLimit>>,
    /// Locked for as long as it takes to open a socket, and never while waiting for the network.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    rendezvous: Option<Rendezvous>,
    own_endpoint: Option<OwnEndpoint>,
    open_code: Option<OpenCode>,
}

struct OwnEndpoint {
    connections: Connections,
    _tasks: Vec<Task>,
}

/// A code endpoint, which leaves the relay when this is dropped.
struct OpenCode {
    _tasks: Vec<Task>,
}

impl Node {
    pub fn new(setup: Setup) -> Self {
        let guess_limit = Arc::new(GuessLimit::new(web_time::Instant::now()).into());
        Self { setup, guess_limit, state: Mutex::default() }
    }

    pub async fn open_code(
        &self,
        fingerprint: Fingerprint,
        inherited: Option<Rendezvous>,
        deadline: Instant,
    ) -> Result<Rendezvous, CodeError> {
        let current = self.state.lock().await.rendezvous.clone();
        let rendezvous = match inherited.or(current) {
            Some(rendezvous) => rendezvous,
            None => self.new_rendezvous(deadline).await?,
        };
        let relay = relays::find(&self.setup.relays, &rendezvous.relay)?;
        let own_endpoint = self.connections_at(relay).await?.endpoint;
        let code_key = self.code_key(rendezvous.code);
        let code_endpoint = Arc::new(Endpoint::bind(relay, code_key, Purpose::Code).await?);
        let open_code = self.answer_to_code(code_endpoint.clone(), &rendezvous, fingerprint);

        let both_online = async {
            own_endpoint.online().await;
            code_endpoint.online().await;
        };
        relay.reach(both_online, deadline).await?;
        self.enter(&rendezvous).await?;
        self.state.lock().await.open_code = Some(open_code);
        Ok(rendezvous)
    }

    pub async fn close_code(&self) {
        self.state.lock().await.open_code = None;
    }

    pub async fn look_up(
        &self,
        code: JoinCode,
        deadline: Instant,
    ) -> Result<Invitation, CodeError> {
        let relay = &self.setup.relays[code.relay(self.setup.relays.len())];
        let connections = self.connections_at(relay).await?;
        let Admission { pass, invitation } =
            self.ask(&connections.endpoint, code, deadline).await?;
        self.enter(&Rendezvous { relay: relay.name(), code, pass }).await?;

        let Ok(host) = PublicKey::from_bytes(&invitation.host.0) else {
            return Err(CodeError::HostUnreachable);
        };
        self.setup.peers.introduce(host);
        match timeout(HOST_TIMEOUT, connections.connect(host)).await {
            Ok(()) => Ok(invitation),
            Err(_) => Err(CodeError::HostUnreachable),
        }
    }

    /// Does not wait for the relay. Returns our endpoint there, unless we were already in.
    pub async fn enter(&self, rendezvous: &Rendezvous) -> Result<Option<Arc<Endpoint>>, CodeError> {
        let relay = relays::find(&self.setup.relays, &rendezvous.relay)?;
        let rendezvous = Rendezvous { relay: relay.name(), ..rendezvous.clone() };
        let connections = self.connections_at(relay).await?;
        let mut state = self.state.lock().await;
        if state.rendezvous.as_ref() == Some(&rendezvous) {
            return Ok(None);
        }
        self.setup.peers.set_pass(Some(rendezvous.pass));
        state.rendezvous = Some(rendezvous);
        state.open_code = None;
        Ok(Some(connections.endpoint))
    }

    /// Sends the last packets, which are likely a goodbye, and ends all connections.
    pub async fn close(&self) {
        let state = std::mem::take(&mut *self.state.lock().await);
        drop(state.open_code);
        let Some(own_endpoint) = state.own_endpoint else {
            return;
        };
        let flush = async {
            loop {
                sleep(Duration::from_millis(1)).await;
                if self.setup.peers.is_flushed() {
                    return;
                }
            }
        };
        let _ = timeout(FLUSH_TIMEOUT, flush).await;
        let _ = timeout(CLOSE_TIMEOUT, own_endpoint.connections.endpoint.close()).await;
    }

    async fn new_rendezvous(&self, deadline: Instant) -> Result<Rendezvous, CodeError> {
        let relays = &self.setup.relays;
        let Ok(nearest) = timeout(time_until(deadline), relays::nearest(relays)).await else {
            return Err(relays[0].silent());
        };
        let index = nearest?;
        let code = JoinCode::random(index, relays.len());
        Ok(Rendezvous { relay: relays[index].name(), code, pass: Secret::random() })
    }

    fn code_key(&self, code: JoinCode) -> SecretKey {
        SecretKey::from_bytes(&code.locator_seed(&self.setup.game))
    }

    /// Our own endpoint at this relay. If it was at another, we leave that and its rendezvous.
    async fn connections_at(&self, relay: &Relay) -> Result<Connections, CodeError> {
        let mut state = self.state.lock().await;
        if let Some(own_endpoint) = &state.own_endpoint
            && own_endpoint.connections.endpoint.relay.url == relay.url
        {
            return Ok(own_endpoint.connections.clone());
        }
        *state = State::default();
        let peers = self.setup.peers.clone();
        peers.set_pass(None);

        let key = self.setup.key.clone();
        let endpoint = Arc::new(Endpoint::bind(relay, key, Purpose::Packets).await?);
        let inbox = self.setup.inbox.clone();
        let connections = Connections { endpoint: endpoint.clone(), peers: peers.clone(), inbox };
        let tasks = vec![
            Task::spawn(connections.clone().accept_all()),
            Task::spawn(connections.clone().dial_as_needed()),
            Task::spawn(watchdog::watch(endpoint.clone(), peers)),
            #[cfg(not(target_family = "wasm"))]
            Task::spawn(async move { endpoint.discover_addresses().await }),
        ];
        state.own_endpoint = Some(OwnEndpoint { connections: connections.clone(), _tasks: tasks });
        Ok(connections)
    }

    fn answer_to_code(
        &self,
        endpoint: Arc<Endpoint>,
        rendezvous: &Rendezvous,
        fingerprint: Fingerprint,
    ) -> OpenCode {
        let own_key = TunnelKey(*self.setup.key.public().as_bytes());
        let invitation = Invitation { host: own_key, fingerprint };
        let host = CodeHost {
            code: rendezvous.code,
            admission: Admission { pass: rendezvous.pass, invitation },
            limit: self.guess_limit.clone(),
        };
        let answer = move |connection| host.clone().answer(connection);
        let tasks = vec![
            Task::spawn(watchdog::watch(endpoint.clone(), self.setup.peers.clone())),
            Task::spawn(async move { unproved::accept_all(&endpoint, answer).await }),
        ];
        OpenCode { _tasks: tasks }
    }

    async fn ask(
        &self,
        endpoint: &Endpoint,
        code: JoinCode,
        deadline: Instant,
    ) -> Result<Admission, CodeError> {
        let host = self.code_key(code).public();
        let connection = tokio::select! {
            connection = endpoint.keep_dialling(host, Purpose::Code) => connection,
            error = give_up_on_code(endpoint, deadline) => return Err(error),
        };
        match timeout(HOST_TIMEOUT, code_exchange::ask(connection, code)).await {
            Ok(Some(answer)) => answer,
            Ok(None) | Err(_) => Err(CodeError::HostUnreachable),
        }
    }
}

/// A relay says nothing about a key that it does not know, so only time tells that a code has expired.
/// On a link that is slow to reach the relay, it takes longer to be sure.
async fn give_up_on_code(endpoint: &Endpoint, deadline: Instant) -> CodeError {
    let start = Instant::now();
    if let Err(error) = endpoint.relay.reach(endpoint.online(), deadline).await {
        return error;
    }
    let patience = MAX_PATIENCE.min(PATIENCE_FACTOR * start.elapsed());
    sleep_until(deadline.max(start + patience)).await;

    if endpoint.is_online() {
        CodeError::Expired { relay: endpoint.relay.name() }
    } else {
        endpoint.relay.silent()
    }
}
