version: 2
updates:
  - package-ecosystem: cargo
    directories: ["/", "/benches", "/fuzz"]
    schedule:
      interval: weekly
    groups:
      compatible:
        update-types: [minor, patch]
        # Stored files or the Lua interpreter depend on their exact versions.
        exclude-patterns: [parry2d, mlua]
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
