package simulator

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	fissionauth "github.com/fission/fission/pkg/auth/hmac"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/internal/artifact/storage"
)

const storageHost = "storagesvc." + Namespace

// Storage is Fission's storage service, which holds the Packages that are too large for a literal.
type Storage struct {
	mu       sync.Mutex
	archives map[string][]byte
	uploads  int
	down     bool
	cutOff   bool
}

// Put stores an archive for a namespace, as a builder would.
func (s *Storage) Put(namespace string, content []byte) fv1.Archive {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uploads++
	id := fmt.Sprint(idPrefix(namespace), s.uploads)
	if s.archives == nil {
		s.archives = map[string][]byte{}
	}
	s.archives[id] = content
	return storage.ArchiveAt("http://"+storageHost+"/v1/archive?id="+url.PathEscape(id), fmt.Sprintf("%x", sha256.Sum256(content)))
}

// Read returns the content of a Package's archive, stored or literal, as a pod's fetcher would.
func (s *Storage) Read(archive fv1.Archive) ([]byte, error) {
	if archive.URL == "" {
		return archive.Literal, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	content, found := s.archives[storage.ID(archive)]
	if sum := archive.Checksum.Sum; !found || sum != "" && sum != fmt.Sprintf("%x", sha256.Sum256(content)) {
		return nil, fmt.Errorf("the storage service has no %s with that checksum", archive.URL)
	}
	return content, nil
}

// Count returns how many archives a namespace has.
func (s *Storage) Count(namespace string) int { return len(s.list(namespace)) }

// Lose deletes a namespace's archives, as Fission's pruner or a restart without a volume would.
func (s *Storage) Lose(namespace string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.archives, func(id string, _ []byte) bool { return strings.HasPrefix(id, idPrefix(namespace)) })
}

func (s *Storage) unreachableFromPods() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.down || s.cutOff
}

// SetCutOff blocks the fetchers of new pods, as a NetworkPolicy would. The operator can still connect.
func (s *Storage) SetCutOff(cutOff bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cutOff = cutOff
}

// SetDown makes the service fail or recover, for both the operator and the fetchers of new pods.
func (s *Storage) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// Handler serves the archives. With a master key, it verifies signatures with Fission's own middleware.
func (s *Storage) Handler(master []byte) http.Handler {
	if len(master) == 0 {
		return http.HandlerFunc(s.serve)
	}
	verify := fissionauth.ServiceVerifierNamespaceFromHeader(master, nil, fissionauth.ServiceStoragesvc, fissionauth.VerifierOpts{})
	return verify(http.HandlerFunc(s.serve))
}

func (f *Fission) startStorage(ctx context.Context) error {
	master := []byte("the simulator's master key")
	f.network.listen(storageHost, 80, f.Storage.Handler(master))
	if f.storageIP != "" {
		f.network.listen(f.storageIP, storagePort, f.Storage.Handler(master))
	}
	return f.client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "fission-internal-auth"},
		Data:       map[string][]byte{"secret": master},
	})
}

func idPrefix(namespace string) string {
	if namespace == "" {
		return "/fission/fission-functions/"
	}
	return "/fission/fission-functions/_tenant_/" + namespace + "/"
}

func (s *Storage) list(namespace string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.archives)), func(id string) bool { return !strings.HasPrefix(id, idPrefix(namespace)) })
}

func (s *Storage) serve(w http.ResponseWriter, r *http.Request) {
	namespace, _ := fissionauth.AuthenticatedNamespace(r.Context())
	id := r.URL.Query().Get("id")
	s.mu.Lock()
	content, found := s.archives[id]
	down := s.down
	s.mu.Unlock()
	// Write errors are ignored, because the client may have disconnected.
	switch {
	case down:
		abortConnection()
	case r.Method == http.MethodPost:
		s.upload(w, r, namespace)
	case !r.URL.Query().Has("id"):
		_ = json.NewEncoder(w).Encode(s.list(namespace))
	case !found && r.Method == http.MethodDelete:
		http.Error(w, "not found", http.StatusBadRequest)
	case !found || !strings.HasPrefix(id, idPrefix(namespace)):
		http.Error(w, "not found", http.StatusNotFound)
	case r.Method == http.MethodDelete:
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.archives, id)
	default:
		_, _ = w.Write(content)
	}
}

func (s *Storage) upload(w http.ResponseWriter, r *http.Request, namespace string) {
	var content []byte
	file, _, err := r.FormFile("uploadfile")
	if err == nil {
		content, err = io.ReadAll(file)
	}
	if err != nil || r.Header.Get("X-File-Size") != fmt.Sprint(len(content)) {
		http.Error(w, "missing upload file, or a wrong X-File-Size", http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]string{"id": storage.ID(s.Put(namespace, content))})
}
