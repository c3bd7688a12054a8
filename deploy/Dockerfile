# A dedicated server. From the repository's root:
#   docker build -f deploy/Dockerfile --build-arg GAME=voidlance -t voidlance-server .
FROM rust:1.95-bookworm AS build
ARG GAME=redoubt
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package "$GAME" --no-default-features --features codes \
    && cp "target/release/$GAME" /server

FROM debian:bookworm-slim
RUN useradd --uid 10001 --create-home game
COPY --from=build /server /usr/local/bin/server
USER 10001
VOLUME /home/game
EXPOSE 7777/udp 7778/tcp
# It listens on 0.0.0.0:7777 unless it is given --listen.
ENTRYPOINT ["server", "serve", "--home", "/home/game"]
CMD ["--metrics", "0.0.0.0:7778"]
