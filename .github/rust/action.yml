name: Rust
description: Installs the oldest Rust that the workspace supports, and keeps what it builds
inputs:
  tool:
    description: A crate to `cargo install`
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
        rustup toolchain install "${version:?Cargo.toml has no rust-version}" --profile minimal --component clippy,rustfmt
        rustup default "$version"
    - uses: Swatinem/rust-cache@v2
    - if: inputs.tool != ''
      shell: bash
      env:
        TOOL: ${{ inputs.tool }}
      run: cargo install --locked "$TOOL"
