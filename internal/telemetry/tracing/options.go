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

// Options say where traces go. What they leave out comes from OpenTelemetry's usual variables.
type Options struct {
	// Endpoint is the base URL of an OTLP/HTTP receiver.
	Endpoint string
}

// BindFlags makes a flag of each option.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.Endpoint, "otlp-endpoint", o.Endpoint,
		"An OTLP/HTTP receiver, such as http://collector:4318, that gets a trace of each rollout. By default $OTEL_EXPORTER_OTLP_ENDPOINT, or none.")
}

// tracesURL is empty if tracing is off.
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

func requestHeaders() (http.Header, error) {
	header := http.Header{"Content-Type": {"application/x-protobuf"}}
	for _, variable := range []string{"OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"} {
		pairs, err := pairsIn(variable)
		if err != nil {
			return nil, err
		}
		for name, value := range pairs {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return nil, fmt.Errorf("%s holds something that is no HTTP header; write name=value,name=value", variable)
			}
			header.Set(name, value)
		}
	}
	return header, nil
}

func resourceAttributes() (map[string]string, error) {
	const service = "service.name"
	attributes, err := pairsIn("OTEL_RESOURCE_ATTRIBUTES")
	if err != nil {
		return nil, err
	}
	if name := os.Getenv("OTEL_SERVICE_NAME"); name != "" {
		attributes[service] = name
	} else if attributes[service] == "" {
		attributes[service] = "functionapp-operator"
	}
	return attributes, nil
}

// pairsIn quotes nothing in its error, since a header may be a credential.
func pairsIn(variable string) (map[string]string, error) {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq(os.Getenv(variable), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, encoded, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(encoded))
		if !found || err != nil {
			return nil, fmt.Errorf("%s must be like name=value,name=value, with URL-encoded values", variable)
		}
		pairs[strings.TrimSpace(name)] = value
	}
	return pairs, nil
}
