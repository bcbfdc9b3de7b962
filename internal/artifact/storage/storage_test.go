package storage_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/testkit/simulator"
)

func start(t *testing.T, serviceKey, clientKey string) (*simulator.Storage, *storage.Client) {
	service := &simulator.Storage{}
	server := httptest.NewServer(service.Handler([]byte(serviceKey)))
	t.Cleanup(server.Close)
	return service, &storage.Client{
		URL: server.URL, HTTP: server.Client(), MasterKey: func(context.Context) ([]byte, error) { return []byte(clientKey), nil },
	}
}

func TestPackLaysFilesOverTheBase(t *testing.T) {
	for name, key := range map[string]string{"signed": "key", "unsigned": ""} {
		for size, kind := range map[int]fv1.ArchiveType{100: fv1.ArchiveTypeLiteral, 300_000: fv1.ArchiveTypeUrl} {
			t.Run(name+"/"+string(kind), func(t *testing.T) {
				g := NewWithT(t)
				service, client := start(t, key, key)
				data := archives.Noise(size)
				base := archives.Zip(archives.File{Name: "bin/"}, archives.File{Name: "bin/tool", Text: data, Mode: 0o755}, archives.File{Name: "a", Text: "old"})
				recipe := storage.Recipe{Base: storage.Literal(base), Files: map[string][]byte{"a": []byte("new"), "run": []byte("#!/bin/sh")}}
				_, fits := recipe.AsLiteral()
				g.Expect(fits).To(Equal(kind == fv1.ArchiveTypeLiteral))

				recipe.Base = service.Put("team", base)
				packed, err := client.Pack(t.Context(), "team", recipe)
				g.Expect(packed, err).To(HaveField("Type", kind))
				content, err := service.Read(packed)
				g.Expect(err).NotTo(HaveOccurred())
				files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
				g.Expect(files, err).To(HaveField("File", HaveLen(4)))
				g.Expect(fs.ReadFile(files, "a")).To(BeEquivalentTo("new"))
				g.Expect(fs.ReadFile(files, "bin/tool")).To(BeEquivalentTo(data))
				g.Expect(fs.Stat(files, "bin/tool")).To(HaveField("Mode()", fs.FileMode(0o755)))
				g.Expect(fs.Stat(files, "run")).To(HaveField("Mode()", fs.FileMode(0o755)))
			})
		}
	}
}

func TestAWrongKeyIsNamed(t *testing.T) {
	_, client := start(t, "key", "other")
	_, err := client.List(t.Context())
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("refused the operator's signature")))
}

func TestADamagedArchiveCountsAsLost(t *testing.T) {
	g := NewWithT(t)
	service, client := start(t, "key", "key")
	stored := service.Put("team", []byte("content"))
	g.Expect(client.Download(t.Context(), "team", stored, io.Discard)).To(Succeed())
	g.Expect(client.Lost(stored)).To(BeFalse())
	stored.Checksum.Sum = archives.Sum(nil)
	g.Expect(client.Download(t.Context(), "team", stored, io.Discard)).To(MatchError(storage.ErrNotFound))
	g.Expect(client.Lost(stored)).To(BeTrue())
}

func TestTheSweeperDeletesOnlyWhatIsOursAndLongUnused(t *testing.T) {
	g := NewWithT(t)
	service, client := start(t, "key", "key")
	ours := archives.Zip(archives.File{Name: "_functionapp.json"})
	used, orphaned, unused, late := service.Put("a", ours), service.Put("a", ours), service.Put("a", slices.Concat([]byte("head"), ours)), service.Put("a", ours)
	foreign, notZip := service.Put("a", archives.Zip(archives.File{Name: "lib/_functionapp.json"})), service.Put("a", []byte("code"))
	missing := service.Put("b", ours)
	service.Lose("b")

	named, lists := []fv1.Archive{used, missing, storage.Literal(ours)}, 0
	sweeper := storage.Sweeper{
		Client: client,
		Ours:   func(context.Context) ([]fv1.Archive, error) { return named, nil },
		All: func(context.Context) ([]fv1.Archive, error) {
			lists++
			return append(slices.Clone(named), orphaned), nil
		},
	}
	for range 2 {
		g.Expect(sweeper.Sweep(t.Context())).To(ConsistOf(missing))
	}
	g.Expect(service.Count("a")).To(Equal(6))
	named = append(named, late)
	for range 5 {
		g.Expect(sweeper.Sweep(t.Context())).To(ConsistOf(missing))
	}
	for _, kept := range []fv1.Archive{used, orphaned, late, foreign, notZip} {
		g.Expect(client.Probe(t.Context(), "a", kept)).To(BeTrue())
	}
	g.Expect(client.Lost(unused)).To(BeTrue(), "an app that was slow to name its upload must make another")
	g.Expect(client.Probe(t.Context(), "a", unused)).To(BeFalse())
	g.Expect(lists).To(Equal(1), "others' archives are looked into once")
}

// meddle lets a test answer in the service's place. answer reports whether it did.
func meddle(t *testing.T, answer func(http.ResponseWriter, *http.Request) bool) (*simulator.Storage, *storage.Client) {
	service, client := start(t, "", "")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !answer(w, r) {
			service.Handler(nil).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	client.URL = server.URL
	return service, client
}

func TestOneBadAnswerIsNoLoss(t *testing.T) {
	for name, status := range map[string]int{"not found": http.StatusNotFound, "cut short": http.StatusOK} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var bad atomic.Bool
			service, client := meddle(t, func(w http.ResponseWriter, _ *http.Request) bool {
				if !bad.Swap(false) {
					return false
				}
				w.WriteHeader(status)
				return true
			})
			stored := service.Put("team", []byte("content"))
			bad.Store(true)
			g.Expect(client.Probe(t.Context(), "team", stored)).To(BeTrue())
			bad.Store(true)
			g.Expect(client.Download(t.Context(), "team", stored, io.Discard)).NotTo(Succeed())
			g.Expect(client.Lost(stored)).To(BeFalse())
		})
	}
}

func TestAFailingBackendIsNoLoss(t *testing.T) {
	g := NewWithT(t)
	service, client := meddle(t, func(w http.ResponseWriter, r *http.Request) bool {
		w.WriteHeader(map[string]int{http.MethodHead: http.StatusNotFound, http.MethodGet: http.StatusBadRequest}[r.Method])
		return true
	})
	stored := service.Put("team", []byte("content"))
	g.Expect(client.Probe(t.Context(), "team", stored)).Error().To(MatchError(ContainSubstring("400")))
	g.Expect(client.Lost(stored)).To(BeFalse())
}

func TestAnArchiveThatComesBackIsNoLongerLostUnlessItIsDamaged(t *testing.T) {
	g := NewWithT(t)
	var unmounted atomic.Bool
	service, client := meddle(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !unmounted.Load() {
			return false
		}
		http.NotFound(w, r)
		return true
	})
	back, damaged := service.Put("team", []byte("content")), service.Put("team", []byte("content"))
	damaged.Checksum.Sum = archives.Sum(nil)
	g.Expect(client.Download(t.Context(), "team", damaged, io.Discard)).NotTo(Succeed())
	unmounted.Store(true)
	g.Expect(client.Probe(t.Context(), "team", back)).To(BeFalse())
	g.Expect(client.Lost(back)).To(BeTrue())

	unmounted.Store(false)
	sweeper := storage.Sweeper{Client: client, Ours: func(context.Context) ([]fv1.Archive, error) { return []fv1.Archive{back, damaged}, nil }}
	g.Expect(sweeper.Sweep(t.Context())).To(ContainElement(back), "its app must hear of it")
	g.Expect(client.Lost(back)).To(BeFalse())
	g.Expect(client.Lost(damaged)).To(BeTrue())
	g.Expect(sweeper.Sweep(t.Context())).NotTo(ContainElement(back))
}
