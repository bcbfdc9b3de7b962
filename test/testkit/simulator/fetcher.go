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
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
)

const fetcherName = "fetcher"

// fetcher is the sidecar that brings a pod its code. It tries once, and after a failure stays alive and unready.
type fetcher struct {
	tried bool
	err   error
	// ready holds from the first load on, whatever becomes of the runtime.
	ready    bool
	restarts int32
	lastEnd  *corev1.ContainerStateTerminated
}

// fetch fails in the words of Fission's fetcher.
func (f *Fission) fetch(ctx context.Context, fn *function) error {
	var pkg fv1.Package
	if err := f.cached.Get(ctx, fn.pkg, &pkg); err != nil {
		return fmt.Errorf("error getting package information: %w", err)
	}
	archive := pkg.Spec.Deployment
	_, err := f.Storage.Read(archive)
	switch {
	case archive.URL != "" && f.Storage.refusesPods():
		err = fmt.Errorf("Get %q: dial tcp: connect: connection refused", archive.URL)
	case err != nil:
		err = errors.New("404 Not Found")
	default:
		return nil
	}
	return fmt.Errorf("error fetching deploy package: failed to download url from archive %s: %w", archive.URL, err)
}

// RestartFetcher ends the fetcher in each of a Function's pods, for a reason such as OOMKilled. It then fetches again.
func (f *Fission) RestartFetcher(name types.NamespacedName, reason string, exitCode int32) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	fn := f.functions[name]
	if fn == nil {
		return fmt.Errorf("no Function %s is running", name)
	}
	for _, p := range fn.pods {
		p.fetcher = fetcher{
			restarts: p.fetcher.restarts + 1,
			lastEnd:  &corev1.ContainerStateTerminated{Reason: reason, ExitCode: exitCode, FinishedAt: metav1.Now().Rfc3339Copy()},
		}
	}
	f.functionWork.Add(ctrl.Request{NamespacedName: name})
	return nil
}

var logPath = regexp.MustCompile(`^/api/v1/namespaces/([^/]+)/pods/([^/]+)/log$`)

// ServeLogs wraps a connection to the API server, and answers for the logs of fetchers in the kubelet's place.
func (f *Fission) ServeLogs(next http.RoundTripper) http.RoundTripper { return logServer{f, next} }

type logServer struct {
	fission *Fission
	next    http.RoundTripper
}

func (s logServer) RoundTrip(request *http.Request) (*http.Response, error) {
	path := logPath.FindStringSubmatch(request.URL.Path)
	if path == nil || request.URL.Query().Get("container") != fetcherName {
		return s.next.RoundTrip(request)
	}
	reply := httptest.NewRecorder()
	for _, line := range s.fission.fetcherLog(path[1], path[2]) {
		_ = json.NewEncoder(reply).Encode(line) // Writes to memory do not fail.
	}
	return reply.Result(), nil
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
