//! The tunnel behind join codes, if this build has one.

use tickwright_net::CodeError;
use tickwright_net::tunnel::Tunnel;

/// `wake` is called whenever it has a packet or an event.
#[cfg(feature = "codes")]
pub fn tunnel(
    game: &str,
    relays: &[String],
    wake: impl Fn() + Send + Sync + 'static,
) -> Result<Box<dyn Tunnel>, CodeError> {
    use tickwright_tunnel::{IrohTunnel, TunnelConfig};

    let wake = std::sync::Arc::new(wake);
    let config = TunnelConfig { game: game.into(), relays: relays.into(), wake };
    Ok(Box::new(IrohTunnel::new(config)?))
}

#[cfg(not(feature = "codes"))]
pub fn tunnel(_: &str, _: &[String], _: impl Fn()) -> Result<Box<dyn Tunnel>, CodeError> {
    Err(CodeError::NotBuilt)
}
