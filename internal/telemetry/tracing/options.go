package tracing

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Options say where traces go. The other settings come from the standard OTEL_* environment variables.
type Options struct {
	// Endpoint is the base URL of an OTLP/HTTP receiver.
	Endpoint string
}

// BindFlags registers a flag for each option.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.Endpoint, "otlp-endpoint", o.Endpoint,
		"An OTLP/HTTP receiver, such as http://collector:4318, that gets a trace of each rollout. By default $OTEL_EXPORTER_OTLP_ENDPOINT, or none.")
}

// tracesURL returns an empty string if tracing is off.
func (o Options) tracesURL() (string, error) {
	const path = "/v1/traces"
	var address string
	switch whole, base := os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"); {
	case o.Endpoint != "":
		address = strings.TrimSuffix(strings.TrimSuffix(o.Endpoint, "/"), path) + path
	case whole != "":
		address = whole
	case base != "":
		address = strings.TrimSuffix(base, "/") + path
	default:
		return "", nil
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", errors.New("--otlp-endpoint, or OTEL_EXPORTER_OTLP_ENDPOINT, must be like http://collector:4318; OTLP over gRPC is not supported")
	}
	return address, nil
}

// requestHeaders parses the variables before the SDK does, which would log a malformed header. A header may be a credential.
func requestHeaders() (map[string]string, error) {
	headers := map[string]string{}
	for _, variable := range []string{"OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"} {
		for pair := range strings.SplitSeq(os.Getenv(variable), ",") {
			if strings.TrimSpace(pair) == "" {
				continue
			}
			name, encoded, found := strings.Cut(pair, "=")
			name = http.CanonicalHeaderKey(strings.TrimSpace(name))
			value, err := url.PathUnescape(strings.TrimSpace(encoded))
			if !found || err != nil || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return nil, fmt.Errorf("%s must list HTTP headers like name=value,name=value, with URL-encoded values", variable)
			}
			headers[name] = value
		}
	}
	return headers, nil
}
