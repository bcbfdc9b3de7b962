package simulator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

const fetcherName = "fetcher"

// fetcher is the sidecar that downloads a pod's code. It tries once. After a failure it keeps running, but is not ready.
type fetcher struct {
	tried bool
	err   error
	// ready stays true after the first load, even if the runtime restarts.
	ready           bool
	restarts        int32
	lastTermination *corev1.ContainerStateTerminated
}

// fetch checks that the Package can be downloaded. Its errors match those of Fission's fetcher.
func (f *Fission) fetch(ctx context.Context, fn *function) error {
	var pkg fv1.Package
	if err := f.cached.Get(ctx, fn.pkg, &pkg); err != nil {
		return fmt.Errorf("error getting package information: %w", err)
	}
	archive := pkg.Spec.Deployment
	_, err := f.Storage.Read(archive)
	switch {
	case archive.URL != "" && f.Storage.unreachableFromPods():
		err = fmt.Errorf("Get %q: dial tcp: connect: connection refused", archive.URL)
	case err != nil:
		err = errors.New("404 Not Found")
	default:
		return nil
	}
	return fmt.Errorf("error fetching deploy package: failed to download url from archive %s: %w", archive.URL, err)
}

// RestartFetcher terminates the fetcher in each of a Function's pods, with a reason such as OOMKilled. It then fetches again.
func (f *Fission) RestartFetcher(name types.NamespacedName, reason string, exitCode int32) error {
	return f.restartContainers(name, reason, exitCode, func(p *pod, terminated *corev1.ContainerStateTerminated) {
		p.fetcher = fetcher{restarts: p.fetcher.restarts + 1, lastTermination: terminated}
	})
}

var logPath = regexp.MustCompile(`^/api/v1/namespaces/([^/]+)/pods/([^/]+)/log$`)

// ServeLogs wraps a connection to the API server, and serves fetcher logs in place of the kubelet.
func (f *Fission) ServeLogs(next http.RoundTripper) http.RoundTripper {
	return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		path := logPath.FindStringSubmatch(request.URL.Path)
		if path == nil || request.URL.Query().Get("container") != fetcherName {
			return next.RoundTrip(request)
		}
		reply := httptest.NewRecorder()
		for _, line := range f.fetcherLog(path[1], path[2]) {
			_ = json.NewEncoder(reply).Encode(line) // Writes to memory do not fail.
		}
		return reply.Result(), nil
	})
}

func (f *Fission) fetcherLog(namespace, name string) []map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	log := []map[string]string{{"level": "info", "msg": "fetcher ready to receive requests"}}
	for key, fn := range f.functions {
		for _, p := range fn.pods {
			switch {
			case key.Namespace != namespace || p.name != name || !p.fetcher.tried:
			case p.fetcher.err != nil:
				return append(log, map[string]string{"level": "error", "msg": "error specializing function pod", "error": p.fetcher.err.Error()})
			default:
				return append(log, map[string]string{"level": "info", "msg": "successfully placed"})
			}
		}
	}
	return log
}
