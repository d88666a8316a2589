FROM --platform=$BUILDPLATFORM golang:1.27-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=dev
# The image has no zone files; timetzdata lets TZ and --timezone work anyway.
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -tags timetzdata -ldflags "-s -w -X main.version=$VERSION" -o /out/thumbnote ./cmd/thumbnote

FROM alpine:3
RUN adduser -D -H -u 10001 thumbnote && install -d -o thumbnote -g thumbnote -m 700 /data
COPY --from=build /out/thumbnote /usr/local/bin/thumbnote
# A number, so that an orchestrator can tell that it is not root.
USER 10001:10001
ENV THUMBNOTE_ADDR=0.0.0.0:7529 THUMBNOTE_DATA=/data
VOLUME /data
EXPOSE 7529
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["thumbnote", "health"]
ENTRYPOINT ["thumbnote"]
CMD ["serve"]
