FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY api api
COPY cmd cmd
COPY internal internal
RUN go build -trimpath -ldflags='-s -w' -o /manager ./cmd/manager

# The same Debian release as above: the program is linked against its C library.
FROM gcr.io/distroless/base-nossl-debian12:nonroot
COPY --from=build /manager /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
