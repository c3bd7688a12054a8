//! TLS with a self-signed certificate for the host's key.

use crate::role::Credentials;
use crate::{Error, Fingerprint, HostKey};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme, version::TLS13};
use std::sync::Arc;

pub const SERVER_NAME: &str = "tickwright";

fn failed(why: impl std::fmt::Display) -> Error {
    Error::Connection(format!("cannot set up encryption: {why}"))
}

#[allow(deprecated, reason = "the post-quantum provider would need cmake to build")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn server(key: &HostKey) -> Result<Arc<QuicServerConfig>, Error> {
    let key =
        rcgen::KeyPair::from_pkcs8_der_and_sign_algo(&key.pkcs8().into(), &rcgen::PKCS_ED25519)
            .map_err(failed)?;
    let parameters = rcgen::CertificateParams::new([SERVER_NAME.into()]).map_err(failed)?;
    let certificate = parameters.self_signed(&key).map_err(failed)?;
    let mut config = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .map_err(failed)?
        .with_no_client_auth()
        .with_single_cert(
            vec![certificate.into()],
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        )
        .map_err(failed)?;
    config.alpn_protocols = vec![SERVER_NAME.into()];
    config.send_tls13_tickets = 0;
    Ok(Arc::new(config.try_into().map_err(failed)?))
}

pub fn client() -> Result<Arc<QuicClientConfig>, Error> {
    let mut config = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .map_err(failed)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyHost(provider())))
        .with_no_client_auth();
    config.alpn_protocols = vec![SERVER_NAME.into()];
    Ok(Arc::new(config.try_into().map_err(failed)?))
}

/// Those of a connection whose handshake is done.
pub fn credentials(connection: &quinn_proto::Connection) -> Option<Credentials> {
    let session = connection.crypto_session();
    let mut credentials = Credentials::default();
    session
        .export_keying_material(&mut credentials.binding, b"EXPORTER-tickwright-password", b"")
        .ok()?;
    if connection.side().is_client() {
        let chain = session.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
        let certificate = rustls::server::ParsedCertificate::try_from(chain.first()?).ok()?;
        credentials.fingerprint = Fingerprint::of(&certificate.subject_public_key_info());
    }
    Some(Credentials { address: connection.remote_address(), ..credentials })
}

/// Accepts any certificate whose key the host proves to hold. No authority vouches for a player's
/// machine, so a host is known only by its [`Fingerprint`].
#[derive(Debug)]
struct AnyHost(Arc<CryptoProvider>);

impl ServerCertVerifier for AnyHost {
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
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.0.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.0.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
