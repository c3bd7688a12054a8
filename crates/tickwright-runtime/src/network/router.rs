//! Choosing the pipe for each of a match's packets.

use super::address::facing;
use super::pipe::{Network, Pipe};
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use tickwright_net::CodeError;
use tickwright_net::parts::Route;
use tickwright_net::tunnel::{Tunnel, is_tunnelled};

/// All the ways by which one peer reaches the others.
pub struct Router {
    network: Arc<dyn Network>,
    /// The pipe at which it listens, or by which it joined. One that joined by a code has none.
    main: Option<BoundPipe>,
    /// For calling peers that `main` cannot reach, by the address that each pipe was asked for.
    /// One that could not be opened is not tried again.
    others: Vec<(SocketAddr, Option<Box<dyn Pipe>>)>,
    pub tunnel: Result<Box<dyn Tunnel>, CodeError>,
}

struct BoundPipe {
    address: SocketAddr,
    pipe: Box<dyn Pipe>,
}

impl BoundPipe {
    fn reaches(&self, route: Route) -> bool {
        let is_answer = route.local.is_some();
        let is_confined = self.address.ip().is_loopback() && !route.remote.ip().is_loopback();
        is_answer || (self.address.is_ipv4() == route.remote.is_ipv4() && !is_confined)
    }
}

impl Router {
    pub fn new(network: Arc<dyn Network>, tunnel: Result<Box<dyn Tunnel>, CodeError>) -> Self {
        Self { network, main: None, others: Vec::new(), tunnel }
    }

    /// Opens the main pipe.
    pub fn bind(&mut self, address: SocketAddr) -> io::Result<()> {
        let pipe = self.network.bind(address)?;
        self.main = Some(BoundPipe { address: pipe.local_address()?, pipe });
        Ok(())
    }

    /// That of the main pipe.
    pub fn address(&self) -> Option<SocketAddr> {
        self.main.as_ref().map(|main| main.address)
    }

    /// Passes on about `limit` packets from each pipe at most. True if there may be more.
    pub fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(Route, &[u8])) -> bool {
        let mut has_more = false;
        let main = self.main.as_mut().map(|main| &mut main.pipe);
        let others = self.others.iter_mut().filter_map(|(_, pipe)| pipe.as_mut());
        for pipe in main.into_iter().chain(others) {
            has_more |= pipe.receive(limit, deliver);
        }
        if let Ok(tunnel) = &mut self.tunnel {
            has_more |= tunnel.receive(limit, &mut |from, packet| deliver(from.into(), packet));
        }
        has_more
    }

    pub fn send(&mut self, route: Route, packet: &[u8]) {
        if is_tunnelled(route.remote) {
            if let Ok(tunnel) = &mut self.tunnel {
                tunnel.send(route.remote, packet);
            }
        } else if let Some(main) = &mut self.main
            && main.reaches(route)
        {
            main.pipe.send(route, packet);
        } else if let Some(pipe) = self.other_pipe(facing(route.remote)) {
            pipe.send(route, packet);
        }
    }

    fn other_pipe(&mut self, address: SocketAddr) -> Option<&mut Box<dyn Pipe>> {
        let index = match self.others.iter().position(|(bound, _)| *bound == address) {
            Some(index) => index,
            None => {
                self.others.push((address, self.network.bind(address).ok()));
                self.others.len() - 1
            }
        };
        self.others[index].1.as_mut()
    }
}
