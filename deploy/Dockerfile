# docker build --file deploy/Dockerfile --tag throng .
# The image holds a release archive, unpacked in /opt/throng.
ARG GO_VERSION=1.26

FROM --platform=$BUILDPLATFORM golang:${GO_VERSION} AS build
ARG TARGETARCH
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    go run ./scripts/release "linux/${TARGETARCH}" && \
    mkdir unpacked && tar -xzf dist/throng_*.tar.gz --strip-components 1 --directory unpacked

FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /src/unpacked /opt/throng
ENV PATH=/opt/throng
USER 65532:65532
WORKDIR /home/nonroot
ENTRYPOINT ["throng"]
