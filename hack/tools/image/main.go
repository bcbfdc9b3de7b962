// Command image packs the operator and the guard into an OCI archive, with no daemon and no base image.
//
//	image ARCHIVE REFERENCE ARCH=FOLDER...
//
// Each folder holds the two programs for its architecture.
package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 3 {
		return errors.New("usage: image ARCHIVE REFERENCE ARCH=FOLDER [ARCH=FOLDER]")
	}
	tag, err := name.NewTag(args[1])
	if err != nil {
		return fmt.Errorf("the image must be like registry.example.com/functionapp-operator:1.0.0: %w", err)
	}
	platforms := v1.ImageIndex(empty.Index)
	for _, arg := range args[2:] {
		arch, folder, _ := strings.Cut(arg, "=")
		platform := v1.Platform{OS: "linux", Architecture: arch}
		image, err := imageOf(folder, platform)
		if err != nil {
			return err
		}
		platforms = mutate.AppendManifests(platforms, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return writeArchive(args[0], mutate.AppendManifests(empty.Index, mutate.IndexAddendum{
		Add: platforms,
		Descriptor: v1.Descriptor{Annotations: map[string]string{
			"org.opencontainers.image.ref.name": tag.TagStr(),
			// The kubelet asks for Docker Hub's images under this other name of its host.
			"io.containerd.image.name": strings.Replace(tag.Name(), name.DefaultRegistry+"/", "docker.io/", 1),
		}},
	}))
}

// imageOf keeps to the Dockerfile's paths, user and entrypoint.
func imageOf(folder string, platform v1.Platform) (v1.Image, error) {
	files, err := rootFilesystem(folder)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil },
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532", Entrypoint: []string{"/manager"}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// rootFilesystem holds the programs, and Mozilla's roots for the operator's calls over HTTPS.
func rootFilesystem(folder string) ([]byte, error) {
	manager, managerErr := os.ReadFile(filepath.Join(folder, "manager"))
	guard, guardErr := os.ReadFile(filepath.Join(folder, "guard"))
	err := errors.Join(managerErr, guardErr)
	if err != nil {
		return nil, err
	}
	var roots []byte
	for root := range bundle.Roots() {
		// A file cannot say that a root is trusted only in part.
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	err = errors.Join(
		add(archive, "etc/", 0o755, nil), add(archive, "etc/ssl/", 0o755, nil), add(archive, "etc/ssl/certs/", 0o755, nil),
		add(archive, "etc/ssl/certs/ca-certificates.crt", 0o644, roots),
		add(archive, "manager", 0o755, manager), add(archive, "guard", 0o755, guard),
		archive.Close(),
	)
	return files.Bytes(), err
}

func writeArchive(path string, index v1.ImageIndex) error {
	folder, err := os.MkdirTemp("", "image")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if _, err := layout.Write(folder, index); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive, files := tar.NewWriter(file), os.DirFS(folder)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		return errors.Join(err, add(archive, name, 0o644, content))
	})
	return errors.Join(err, archive.Close(), file.Close())
}

// add leaves out times and owners, so that the same programs always give one digest.
func add(archive *tar.Writer, name string, mode int64, content []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}
