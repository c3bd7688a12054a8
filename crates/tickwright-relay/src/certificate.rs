//! The certificate that a relay shows.

use crate::config::TlsFiles;
use crate::error::RelayError;
use iroh_relay::tls::default_provider;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{Error, ServerConfig};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A certificate with its key, which can be replaced while it is in use.
#[derive(Debug)]
pub struct Certificate(Mutex<Arc<CertifiedKey>>);

impl Certificate {
    pub fn load(files: &TlsFiles) -> Result<Self, RelayError> {
        Ok(Self(Mutex::new(Arc::new(read_pair(files)?))))
    }

    /// For the address discovery of a relay without TLS, since QUIC needs some certificate.
    pub fn self_signed() -> Self {
        let made = rcgen::generate_simple_self_signed(["relay".to_string()]);
        let made = made.expect("the system has random numbers");
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let key = any_supported_type(&key).expect("ring has made it");
        Self(Mutex::new(Arc::new(CertifiedKey::new(vec![made.cert.into()], key))))
    }

    pub fn server_config(self: Arc<Self>) -> ServerConfig {
        ServerConfig::builder_with_provider(default_provider())
            .with_safe_default_protocol_versions()
            .expect("ring supports them")
            .with_no_client_auth()
            .with_cert_resolver(self)
    }

    /// Picks up renewals, and never returns. Files that are half renewed change nothing.
    pub async fn keep_reloading(self: Arc<Self>, files: TlsFiles) {
        loop {
            tokio::time::sleep(files.reload_interval).await;
            match read_pair(&files) {
                Ok(pair) if pair.cert == self.current().cert => {}
                Ok(pair) => {
                    *self.current() = Arc::new(pair);
                    tracing::info!("the certificate has been renewed");
                }
                Err(error) => tracing::warn!("keeping the old certificate: {error}"),
            }
        }
    }

    fn current(&self) -> MutexGuard<'_, Arc<CertifiedKey>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.current().clone())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, RelayError> {
    std::fs::read(path).map_err(|source| RelayError::Read { path: path.into(), source })
}

fn read_pair(files: &TlsFiles) -> Result<CertifiedKey, RelayError> {
    let bad_certificate = || RelayError::BadCertificate(files.certificate.clone());
    let bad_key = || RelayError::BadKey(files.key.clone());

    let mut chain = Vec::new();
    for certificate in CertificateDer::pem_slice_iter(&read(&files.certificate)?) {
        chain.push(certificate.map_err(|_| bad_certificate())?);
    }
    if chain.is_empty() {
        return Err(bad_certificate());
    }
    let key = PrivateKeyDer::from_pem_slice(&read(&files.key)?).map_err(|_| bad_key())?;
    let key = any_supported_type(&key).map_err(|_| bad_key())?;

    let pair = CertifiedKey::new(chain, key);
    match pair.keys_match() {
        Ok(()) => Ok(pair),
        Err(Error::InconsistentKeys(_)) => Err(RelayError::KeyMismatch {
            certificate: files.certificate.clone(),
            key: files.key.clone(),
        }),
        Err(_) => Err(bad_certificate()),
    }
}
