package source

import (
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Checksum returns an archive's SHA-256 as lower-case digits alone.
func Checksum(archive v1alpha1.ArchiveCode) string {
	return strings.TrimPrefix(strings.ToLower(archive.SHA256), "sha256:")
}

// storeArchive returns the digest that names the revision. The address is no part of it, so that it may change.
func storeArchive(archive v1alpha1.ArchiveCode, spec *v1alpha1.FunctionRevisionSpec) string {
	spec.Archive = &v1alpha1.RevisionArchive{ArchiveCode: *archive.DeepCopy()}
	spec.Archive.SHA256 = Checksum(archive)
	return "archive:" + spec.Archive.SHA256
}

// CheckSample is Check for a revision whose files come from an archive. It passes a nil sample.
func CheckSample(spec v1alpha1.FunctionRevisionSpec, sample Files) *v1alpha1.Failure {
	if sample == nil {
		return nil
	}
	spec.Archive = nil
	sample.storeIn(&spec)
	return Check(spec)
}
