# make dist builds the same programs into an image without Docker.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /programs/ ./cmd/manager ./cmd/guard

FROM gcr.io/distroless/static:nonroot
COPY --from=build /programs/ /
USER 65532:65532
ENTRYPOINT ["/manager"]
