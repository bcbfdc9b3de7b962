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
	// fetcherName is the sidecar that downloads a pod's code. It tries once. After a failure it keeps running, and is never ready.
	fetcherName = "fetcher"
	// maxFetcherLog is ample, since the fetch is the first thing that it does.
	maxFetcherLog = 32 << 10
	// specializeFailed is the fetcher's log message when it gives up. Within an error, the runtime's own message follows it.
	specializeFailed = "error specializing function pod"
)

// FetchResult is the result of a fetcher's only attempt.
type FetchResult struct {
	// Failure is set if the fetcher could not get the code.
	Failure *v1alpha1.Failure
}

// FetcherStatus returns the status of a pod's fetcher, empty if there is none yet.
func FetcherStatus(pod *corev1.Pod) corev1.ContainerStatus { return containerStatus(pod, fetcherName) }

// ReadFetchResult reads a fetcher's result from its log, the only place that has it. It returns nil while the fetcher is still working.
func (c *Cluster) ReadFetchResult(ctx context.Context, pod client.ObjectKey) (*FetchResult, error) {
	options := &corev1.PodLogOptions{Container: fetcherName, LimitBytes: new(int64(maxFetcherLog))}
	log, err := c.core.Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	return parseFetcherLog(log), nil
}

func parseFetcherLog(log []byte) *FetchResult {
	for line := range bytes.Lines(log) {
		var entry struct{ Msg, Error string }
		switch {
		case json.Unmarshal(line, &entry) != nil:
		case entry.Msg == specializeFailed:
			return &FetchResult{Failure: FetchFailure(entry.Error)}
		case entry.Msg == "successfully placed", strings.HasPrefix(entry.Msg, "calling environment"):
			return &FetchResult{}
		}
	}
	return nil
}

// FetchFailure returns a failure if a fetcher's error says that it could not get the code. It
// quotes only known phrases, since the error may hold the user's output.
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
