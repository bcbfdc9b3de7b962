package source

import (
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Checksum returns an archive's SHA-256 as lower-case digits alone.
func Checksum(archive v1alpha1.ArchiveCode) string {
	return strings.TrimPrefix(strings.ToLower(archive.SHA256), "sha256:")
}

// IsFetched reports whether a revision's files are in Fission's storage service, and not in the revision itself.
func IsFetched(spec v1alpha1.FunctionRevisionSpec) bool {
	return spec.Archive != nil || spec.Git != nil
}

// NeedsBuild reports whether a revision's fetched files were found to list dependencies.
func NeedsBuild(spec v1alpha1.FunctionRevisionSpec) bool {
	return spec.Archive != nil && spec.Archive.NeedsBuild || spec.Git != nil && spec.Git.NeedsBuild
}

// CheckSample is Check for files that were read from a revision's archive or commit. It returns nil if sample is nil.
func CheckSample(spec v1alpha1.FunctionRevisionSpec, sample Files) *v1alpha1.Failure {
	if sample == nil {
		return nil
	}
	spec.Archive, spec.Git = nil, nil
	sample.storeIn(&spec)
	return Check(spec)
}
