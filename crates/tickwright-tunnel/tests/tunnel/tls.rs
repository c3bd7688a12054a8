//! Relays with certificates.

use crate::relay::{metric, wait_for_discovery};
use crate::*;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;
use tickwright_relay::{RelayError, TlsFiles};

struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    fn new() -> Self {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.distinguished_name.push(DnType::CommonName, "authority");
        Self(CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap())
    }

    /// Writes a certificate for 127.0.0.1, and its key.
    fn issue(&self, folder: &TempDir) -> TlsFiles {
        let key = KeyPair::generate().unwrap();
        let parameters = CertificateParams::new(["127.0.0.1".to_string()]).unwrap();
        let certificate = parameters.signed_by(&key, &self.0).unwrap();
        let files = TlsFiles::new(folder.path().join("cert.pem"), folder.path().join("key.pem"));
        std::fs::write(&files.certificate, certificate.pem()).unwrap();
        std::fs::write(&files.key, key.serialize_pem()).unwrap();
        files
    }

    fn trusting_tunnel(&self, relay: &Relay) -> IrohTunnel {
        let mut tunnel = tunnel_at(relay);
        tunnel.trust_authority(self.0.der());
        tunnel
    }
}

fn start_with(files: TlsFiles) -> Result<Relay, RelayError> {
    let plain = RelayConfig::new(ANY_PORT);
    Relay::start(RelayConfig { tls: Some(files), metrics: Some(ANY_PORT), ..plain })
}

#[test]
fn a_code_works_through_a_relay_whose_certificate_is_trusted() {
    let folder = TempDir::new().unwrap();
    let authority = Authority::new();
    let relay = start_with(authority.issue(&folder)).unwrap();
    assert!(relay.url().starts_with("https://"));

    let mut host = authority.trusting_tunnel(&relay);
    let mut guest = authority.trusting_tunnel(&relay);
    look_up(&mut guest, open(&mut host).code).unwrap();
    pass_on(&mut guest, &mut host, b"hello");
    wait_for_discovery(&relay);
}

#[test]
fn an_unknown_certificate_is_refused_also_beside_a_relay_that_needs_none() {
    let folder = TempDir::new().unwrap();
    let relay = start_with(Authority::new().issue(&folder)).unwrap();
    let plain_url = relay.url().replace("https", "http");
    let mut guest = try_tunnel(&[&plain_url, &relay.url()]).unwrap();
    let error = look_up(&mut guest, JoinCode::random(1, 2)).unwrap_err();
    assert!(error.to_string().contains("certificate"), "{error}");
    assert_eq!(metric(&relay, "relayserver_accepts_total"), 0);
}

#[test]
fn a_renewed_certificate_is_picked_up() {
    let folder = TempDir::new().unwrap();
    let files = Authority::new().issue(&folder);
    let relay =
        start_with(TlsFiles { reload_interval: Duration::from_millis(10), ..files }).unwrap();

    let new_authority = Authority::new();
    new_authority.issue(&folder);
    wait_until("the renewal", || {
        let mut host = new_authority.trusting_tunnel(&relay);
        host.open_code(fingerprint(1));
        matches!(next_event(&mut host), TunnelEvent::CodeOpened(_))
    });
}

#[test]
fn each_fault_in_the_files_has_its_own_error() {
    let folder = TempDir::new().unwrap();
    let other_folder = TempDir::new().unwrap();
    let good = Authority::new().issue(&folder);
    let other = Authority::new().issue(&other_folder);
    let missing = folder.path().join("missing.pem");
    let garbled = folder.path().join("garbled.pem");
    std::fs::write(&garbled, "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
        .unwrap();

    let error = |certificate: &std::path::Path, key: &std::path::Path| {
        start_with(TlsFiles::new(certificate.into(), key.into())).err().unwrap()
    };
    assert!(matches!(error(&missing, &good.key), RelayError::Read { .. }));
    assert!(matches!(error(&good.key, &good.key), RelayError::BadCertificate(_)));
    assert!(matches!(error(&garbled, &good.key), RelayError::BadCertificate(_)));
    assert!(matches!(error(&good.certificate, &good.certificate), RelayError::BadKey(_)));
    assert!(matches!(error(&good.certificate, &other.key), RelayError::KeyMismatch { .. }));
}
