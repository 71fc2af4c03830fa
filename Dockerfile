# docker build -t camber .
# docker run -p 127.0.0.1:7400:7400 -p 127.0.0.1:7400:7400/udp \
#     -v camber:/var/lib/camber camber serve --open --bots 4
#
# BASE may be Debian 12 or later.
ARG BASE=debian:13-slim

FROM ${BASE} AS build
WORKDIR /src
# The tools come first, so that a change to the source does not install them again.
COPY tools/setup.sh tools/
COPY tools/web/setup.sh tools/web/package.json tools/web/package-lock.json tools/web/.npmrc tools/web/
RUN tools/setup.sh && tools/setup.sh dpkg-dev ca-certificates && tools/web/setup.sh
COPY . .
# Each recording names the build that made it: --build-arg BUILD_ID=$(git describe --always)
ARG BUILD_ID=unknown
RUN make deb BUILD_ID="$BUILD_ID"

FROM ${BASE}
COPY --from=build /src/build/camber_*.deb /tmp/
COPY tools/packaging/healthcheck.sh /usr/local/bin/camber-healthcheck
RUN apt-get -qq update \
    && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends /tmp/camber_*.deb \
    && apt-get clean && rm -rf /tmp/camber_*.deb /var/lib/apt/lists/* \
    && groupadd --gid 7400 camber \
    && useradd --uid 7400 --gid camber --home-dir /var/lib/camber --shell /usr/sbin/nologin camber \
    && install -d -o camber -g camber /var/lib/camber

# By number, so that Kubernetes can tell that it is not root.
USER 7400:7400
WORKDIR /var/lib/camber
VOLUME /var/lib/camber
# The drain fits in the 10 s that docker stop waits.
ENV CAMBER_LISTEN=0.0.0.0:7400 CAMBER_DRAIN_SECONDS=7
EXPOSE 7400/tcp 7400/udp
HEALTHCHECK --interval=10s --timeout=5s CMD ["camber-healthcheck"]
ENTRYPOINT ["camber"]
CMD ["serve"]
