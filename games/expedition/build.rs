//! Rebuilds the game when a file is added to the data that it embeds.

fn main() {
    println!("cargo::rerun-if-changed=data");
}
