package source

import (
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Checksum returns an archive's SHA-256 as lower-case digits alone.
func Checksum(archive v1alpha1.ArchiveCode) string {
	return strings.TrimPrefix(strings.ToLower(archive.SHA256), "sha256:")
}

// CheckSample is Check for files that were read from a revision's archive. It returns nil if sample is nil.
func CheckSample(spec v1alpha1.FunctionRevisionSpec, sample Files) *v1alpha1.Failure {
	if sample == nil {
		return nil
	}
	spec.Archive = nil
	sample.storeIn(&spec)
	return Check(spec)
}
