package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

func dist(folder, image string) error {
	s, err := readSource(image)
	if err != nil {
		return err
	}
	manifests, manifestsErr := manifestFiles(s)
	bundle, bundleErr := bundleFiles(s)
	chart, chartErr := packagedChart(s)
	if err := cmp.Or(manifestsErr, bundleErr, chartErr); err != nil {
		return err
	}
	return merge(manifests, bundle, chart).write(folder, bundleFolder)
}

func manifestFiles(s *source) (files, error) {
	manifests := files{
		"monitoring.yaml":     documents(s.monitoring),
		"install.yaml":        documents(s.objects),
		"crds.yaml":           documents(ofKind(s.objects, "CustomResourceDefinition")),
		"tenant-secrets.yaml": documents(where(s.objects, grantsTenantSecrets)),
	}
	return manifests, errors.Join(
		manifests.read("fission-values.yaml", "config/fission/values.yaml"),
		manifests.read("fission-router-patch.yaml", "config/fission/router-patch.yaml"),
		manifests.read("fission-network-policy.yaml", "config/fission/network-policy.yaml"),
		manifests.read("argocd-cm-patch.yaml", argoCDPatch),
	)
}

// packagedChart is helm package, with the release's image as the default.
func packagedChart(s *source) (files, error) {
	chart := files{}
	if err := chart.read(chartFolder, chartFolder); err != nil {
		return nil, err
	}
	maps.Copy(chart, chartFiles(s))

	var packed strings.Builder
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(chart)) {
		header := &tar.Header{Name: packageName + strings.TrimPrefix(name, chartFolder), Mode: 0o644, Size: int64(len(chart[name]))}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		must(archive.Write([]byte(chart[name])))
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return files{packageName + "-" + s.version + ".tgz": packed.String()}, err
}

// read adds a file, or a folder with all that is in it, under a name. It follows links.
func (f files) read(name, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		content, err := os.ReadFile(from)
		f[name] = string(content)
		return err
	}
	for _, entry := range entries {
		if err := f.read(path.Join(name, entry.Name()), path.Join(from, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
