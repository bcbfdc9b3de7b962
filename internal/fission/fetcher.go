package fission

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups="",resources=pods/log,verbs=get

const (
	// fetcherName is the sidecar that brings a pod its code. It tries once, and after a failure stays alive and unready.
	fetcherName = "fetcher"
	// maxFetcherLog is ample, since the fetch is the first thing that it does.
	maxFetcherLog = 32 << 10
	// specializeFailed is the line with which it gives up. Within an error, it is followed by the runtime's own words.
	specializeFailed = "error specializing function pod"
)

// Fetch is how a fetcher's one try ended.
type Fetch struct {
	// Failure is nil, unless the code was out of its reach.
	Failure *v1alpha1.Failure
}

// FetcherStatus returns the status of a pod's fetcher, empty if there is none yet.
func FetcherStatus(pod *corev1.Pod) corev1.ContainerStatus { return containerStatus(pod, fetcherName) }

// ReadFetch reads a fetcher's log, which alone tells how its try ended. It returns nil while that goes on.
func (c *Cluster) ReadFetch(ctx context.Context, pod client.ObjectKey) (*Fetch, error) {
	options := &corev1.PodLogOptions{Container: fetcherName, LimitBytes: new(int64(maxFetcherLog))}
	log, err := c.core.Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	return fetchIn(log), nil
}

func fetchIn(log []byte) *Fetch {
	for line := range bytes.Lines(log) {
		var entry struct{ Msg, Error string }
		switch {
		case json.Unmarshal(line, &entry) != nil:
		case entry.Msg == specializeFailed:
			return &Fetch{Failure: FetchFailure(entry.Error)}
		case entry.Msg == "successfully placed", strings.HasPrefix(entry.Msg, "calling environment"):
			return &Fetch{}
		}
	}
	return nil
}

// FetchFailure returns nil unless a fetcher's error says that the code was out of its reach. It quotes only phrases that it knows.
func FetchFailure(text string) *v1alpha1.Failure {
	text, _, _ = strings.Cut(text, specializeFailed+": ")
	said := func(phrase string) bool { return strings.Contains(text, phrase) }
	cause, causes := "its fetcher gave up", []string{"connection refused", "i/o timeout", "no such host", "no route to host", "401 Unauthorized", "404 Not Found"}
	if i := slices.IndexFunc(causes, said); i >= 0 {
		cause = causes[i]
	}
	switch {
	case said("failed to download url"), said("failed to verify checksum"):
		return DownloadFailure(cause)
	case said("error getting package information"), said("cannot fetch deployment"):
		return v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
			"a pod could not read the Package with its code (%s); see that pods can reach the API server; the operator keeps trying", cause)
	}
	return nil
}

// DownloadFailure says that a pod got no code from the storage service.
func DownloadFailure(cause string) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
		"a pod could not download its code from Fission's storage service (%s); see that storagesvc runs and that pods can reach it; the operator keeps trying", cause)
}
