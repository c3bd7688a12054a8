//! TLS with a self-signed certificate for the host's key.

use crate::peer::Credentials;
use crate::{Error, Fingerprint, HostKey};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{
    CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme, version::TLS13};
use std::sync::Arc;

pub const SERVER_NAME: &str = "tickwright";
/// The label under which the channel binding is exported from the TLS session.
const BINDING_LABEL: &[u8] = b"EXPORTER-tickwright-password";

fn setup_error(error: impl std::fmt::Display) -> Error {
    Error::Encryption { detail: error.to_string() }
}

#[allow(deprecated, reason = "the post-quantum provider would need cmake to build")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn server(key: &HostKey) -> Result<Arc<QuicServerConfig>, Error> {
    let pkcs8 = key.pkcs8().into();
    let key_pair = rcgen::KeyPair::from_pkcs8_der_and_sign_algo(&pkcs8, &rcgen::PKCS_ED25519)
        .map_err(setup_error)?;
    let parameters = rcgen::CertificateParams::new([SERVER_NAME.into()]).map_err(setup_error)?;
    let certificate = parameters.self_signed(&key_pair).map_err(setup_error)?;
    let private_key = PrivatePkcs8KeyDer::from(key_pair.serialize_der());

    let mut config = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .map_err(setup_error)?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.into()], private_key.into())
        .map_err(setup_error)?;
    config.alpn_protocols = vec![SERVER_NAME.into()];
    config.send_tls13_tickets = 0;
    Ok(Arc::new(config.try_into().map_err(setup_error)?))
}

pub fn client() -> Result<Arc<QuicClientConfig>, Error> {
    let algorithms = provider().signature_verification_algorithms;
    let mut config = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .map_err(setup_error)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyCertificate { algorithms }))
        .with_no_client_auth();
    config.alpn_protocols = vec![SERVER_NAME.into()];
    Ok(Arc::new(config.try_into().map_err(setup_error)?))
}

/// The credentials of a connection whose handshake is done; `None` if they cannot be read.
pub fn credentials(connection: &quinn_proto::Connection) -> Option<Credentials> {
    let session = connection.crypto_session();
    let mut binding = [0; 32];
    session.export_keying_material(&mut binding, BINDING_LABEL, b"").ok()?;

    // Only hosts have certificates.
    let mut fingerprint = Fingerprint::default();
    if connection.side().is_client() {
        let chain = session.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
        let certificate = rustls::server::ParsedCertificate::try_from(chain.first()?).ok()?;
        fingerprint = Fingerprint::of(&certificate.subject_public_key_info());
    }
    Some(Credentials { address: connection.remote_address(), fingerprint, binding })
}

/// Accepts any certificate whose key the host proves to hold. No authority vouches for a player's
/// machine, so a host is known only by its [`Fingerprint`].
#[derive(Debug)]
struct AnyCertificate {
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
