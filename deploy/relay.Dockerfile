# A relay for join codes. From the repository's root:
#   docker build -f deploy/relay.Dockerfile -t tickwright-relay .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package tickwright-cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/tickwright /usr/local/bin/tickwright
USER 10001
EXPOSE 3340/tcp 3340/udp 3341/tcp
ENTRYPOINT ["tickwright", "relay"]
CMD ["--listen", "0.0.0.0:3340", "--metrics", "0.0.0.0:3341"]
