package fission

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/kube"
)

// These annotations record what the operator last wrote. They tell a user's edit from a change by
// admission, and from a spec that an earlier operator built differently.
const (
	// specDigestAnnotation identifies the spec that the operator asked for.
	specDigestAnnotation = "functionapp.dev/spec-digest"
	// generationAnnotation has the generation that the operator's last update made. It also
	// has the UID, since a copy from a backup keeps the annotation but counts from 1 again.
	generationAnnotation = "functionapp.dev/written-generation"
)

func withDigest[T client.Object](object T) T {
	annotate(object, specDigestAnnotation, specDigest(object))
	return object
}

func annotate(object client.Object, key, value string) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{key: value}))
}

// Edited reports whether someone has changed an object's spec since the operator wrote it.
func Edited(object client.Object) bool {
	return object.GetGeneration() != writtenGeneration(object) && RecordedDigest(object) != specDigest(object)
}

// RecordedDigest returns the digest of the spec that the operator last wrote to an object, or "".
func RecordedDigest(object client.Object) string {
	return object.GetAnnotations()[specDigestAnnotation]
}

// admittedAs reports whether a live object is what admission has made of a wanted one.
func admittedAs(live, wanted client.Object) bool {
	return RecordedDigest(live) == specDigest(wanted) && !Edited(live)
}

func writtenGeneration(object client.Object) int64 {
	number, ours := strings.CutPrefix(object.GetAnnotations()[generationAnnotation], string(object.GetUID())+"/")
	if generation, err := strconv.ParseInt(number, 10, 64); ours && err == nil {
		return generation
	}
	return 1
}

func recordGeneration(object client.Object, generation int64) {
	annotate(object, generationAnnotation, fmt.Sprintf("%s/%d", object.GetUID(), generation))
}

// recordUpdate annotates an object for an update that gives it the spec with this digest.
func recordUpdate(object client.Object, digest string) {
	annotate(object, specDigestAnnotation, digest)
	recordGeneration(object, object.GetGeneration()+1)
}

// ResetSpec gives a live object the wanted spec, labels and annotations. Call RecordAdmission after the update.
func ResetSpec(live, wanted client.Object) {
	switch live := live.(type) {
	case *fv1.Environment:
		live.Spec = wanted.(*fv1.Environment).Spec
	case *fv1.Package:
		live.Spec = wanted.(*fv1.Package).Spec
	case *fv1.Function:
		live.Spec = wanted.(*fv1.Function).Spec
	case *fv1.HTTPTrigger:
		live.Spec = wanted.(*fv1.HTTPTrigger).Spec
	case *fv1.TimeTrigger:
		live.Spec = wanted.(*fv1.TimeTrigger).Spec
	}
	live.SetLabels(labels.Merge(live.GetLabels(), wanted.GetLabels()))
	live.SetAnnotations(labels.Merge(live.GetAnnotations(), wanted.GetAnnotations()))
	recordUpdate(live, specDigest(wanted))
}

// RecordAdmission annotates a freshly updated object with the generation and the labels that admission gave it.
// sent holds the labels of the update. It reports whether the annotations need to be written.
func RecordAdmission(object client.Object, sent map[string]string) bool {
	unforeseen := object.GetGeneration() != writtenGeneration(object)
	if unforeseen {
		recordGeneration(object, object.GetGeneration())
	}
	return recordAddedLabels(object, sent) || unforeseen
}

func specDigest(object client.Object) string {
	switch object := object.(type) {
	case *fv1.Environment:
		return kube.Digest(16, object.Spec)
	case *fv1.Package:
		spec := object.Spec
		spec.Deployment = withoutCode(spec.Deployment)
		return kube.Digest(16, spec)
	case *fv1.Function:
		spec := object.Spec
		PreserveLiveFields(&spec, fv1.FunctionSpec{})
		return kube.Digest(16, spec)
	case *fv1.HTTPTrigger:
		return kube.Digest(16, object.Spec)
	case *fv1.TimeTrigger:
		return kube.Digest(16, object.Spec)
	}
	return ""
}

func withoutCode(archive fv1.Archive) fv1.Archive {
	if len(archive.Literal) > 0 {
		sum := sha256.Sum256(archive.Literal)
		archive.Literal, archive.Checksum.Sum = nil, hex.EncodeToString(sum[:])
	}
	return archive
}
