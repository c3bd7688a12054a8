//! Any bytes as a mod that a host has sent.
#![no_main]

libfuzzer_sys::fuzz_target!(|zip: &[u8]| {
    assert!(tickwright_mods::Mod::unpack(&Default::default(), zip).is_err());
});
