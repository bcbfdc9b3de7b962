package fission

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/digest"
)

// specDigestAnnotation tells an edited spec from one that an earlier operator wrote differently.
const specDigestAnnotation = "functionapp.dev/spec-digest"

func sealed[T client.Object](object T) T {
	annotations := map[string]string{specDigestAnnotation: specDigest(object)}
	maps.Copy(annotations, object.GetAnnotations())
	object.SetAnnotations(annotations)
	return object
}

// Edited reports whether someone has changed the spec of an Environment or Package.
func Edited(object client.Object) bool {
	return object.GetAnnotations()[specDigestAnnotation] != specDigest(object)
}

func specDigest(object client.Object) string {
	switch object := object.(type) {
	case *fv1.Environment:
		return digest.Of(16, object.Spec)
	case *fv1.Package:
		spec := object.Spec
		spec.Deployment = withoutCode(spec.Deployment)
		return digest.Of(16, spec)
	}
	return ""
}

// shedCode keeps Packages small in the cache, where only Edited looks at their code.
func shedCode(object any) (any, error) {
	if pkg, ok := object.(*fv1.Package); ok {
		pkg.Spec.Deployment = withoutCode(pkg.Spec.Deployment)
		shedBuild(pkg)
	}
	return Compact(object)
}

func withoutCode(archive fv1.Archive) fv1.Archive {
	if len(archive.Literal) > 0 {
		sum := sha256.Sum256(archive.Literal)
		archive.Literal, archive.Checksum.Sum = nil, hex.EncodeToString(sum[:])
	}
	return archive
}
