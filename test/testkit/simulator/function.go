package simulator

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/guard"
)

// function is the state of a running Function. Only autoscaled and pods change after creation.
type function struct {
	uid      types.UID
	identity Match
	pooled   bool
	pkg      types.NamespacedName
	template corev1.PodTemplateSpec
	guard    guard.Config
	// code is the user's files, concatenated.
	code string
	pods map[types.UID]*pod
	// autoscaled is the number of pods that the autoscaler last asked for.
	autoscaled int32
}

func (fn *function) name() types.NamespacedName {
	return types.NamespacedName{Namespace: fn.identity.Namespace, Name: fn.identity.Function}
}

// unpack reads a Package's literal: a zip, or else a single file.
func (fn *function) unpack(literal []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(literal), int64(len(literal)))
	if err != nil {
		fn.code = string(literal)
		return nil //nolint:nilerr // Fission treats anything but a zip as a single file.
	}
	return fs.WalkDir(archive, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(archive, path)
		switch {
		case err != nil:
		case path == guard.ConfigFile:
			err = json.Unmarshal(content, &fn.guard)
		case !strings.HasPrefix(path, guard.FilePrefix):
			fn.code += string(content)
		}
		return err
	})
}

// serve answers a request to a pod, as the guard would.
func (f *Fission) serve(fn *function, p *pod, w http.ResponseWriter, r *http.Request) {
	behaviour := f.behaviourOf(fn)
	if token := fn.guard.ProbeToken; token != "" && r.Header.Get(guard.ProbeHeader) == token {
		if r.URL.Path == guard.BusyPath {
			f.awaitCall(r.Context(), fn, p)
		}
		f.serveProbe(fn, p, w, r)
		return
	}
	var isLoaded, fails bool
	f.locked(func() {
		p.inFlight++
		p.notifyCall()
		isLoaded = p.stage == loaded
		var id string
		id, fails = p.run(behaviour, f.random)
		w.Header().Set(guard.RequestIDHeader, id)
	})
	defer f.locked(func() { p.inFlight-- })
	defer f.copyCall(p, r.Method, fails)

	w.Header().Set(guard.RevisionHeader, fn.guard.Revision)
	w.Header().Set(guard.VersionHeader, fn.guard.Version)
	switch {
	case !isLoaded:
		http.Error(w, "the code is not loaded", http.StatusServiceUnavailable)
	case fails:
		http.Error(w, "a scripted failure", http.StatusInternalServerError)
	case behaviour.Handler != nil:
		behaviour.Handler.ServeHTTP(w, r)
	default:
		_, _ = io.WriteString(w, fn.code) // The client may have disconnected.
	}
}

func (f *Fission) serveProbe(fn *function, p *pod, w http.ResponseWriter, r *http.Request) {
	behaviour := f.behaviourOf(fn)
	if behaviour.IgnoresProbes {
		abortConnection()
	}
	report, status := guard.Report{State: guard.Loading, Revision: fn.guard.Revision}, http.StatusServiceUnavailable
	var order guard.MirrorOrder
	ordered := r.URL.Path == guard.MirrorPath && json.NewDecoder(r.Body).Decode(&order) == nil
	f.locked(func() {
		if ordered {
			report.Mirror = p.takeOrder(order)
		} else if r.URL.Path == guard.DetailsPath {
			report.Details = p.report()
		}
		report.InFlight, report.Restart = p.inFlight+behaviour.CallsInFlight, p.workerRestart
		p.measure(&report)
		report.Concurrency, report.WholeApp = max(fn.guard.Concurrency, 1), behaviour.WholeApp || fn.guard.Server != nil
		if behaviour.ShedsCalls {
			report.SinceShedMillis = 1
		}
		f.verified[fn.name()] = f.verified[fn.name()] || p.stage == loaded
		if p.stage == loaded {
			report.State, status = guard.Loaded, http.StatusOK
		} else if behaviour.LoadError != nil {
			report.State, report.Error = guard.Failed, behaviour.LoadError
		}
	})
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(report) // The operator may have disconnected.
}
