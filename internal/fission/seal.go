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

	"functionapp.dev/operator/internal/digest"
)

// A seal tells an edited spec from one that admission has changed, or that an earlier operator wrote differently.
const (
	// specDigestAnnotation identifies the spec that the operator asked for.
	specDigestAnnotation = "functionapp.dev/spec-digest"
	// generationAnnotation has the generation that the operator's last update made. It also
	// has the UID, since a copy from a backup keeps the annotation but counts from 1 again.
	generationAnnotation = "functionapp.dev/written-generation"
)

func sealed[T client.Object](object T) T {
	annotate(object, specDigestAnnotation, specDigest(object))
	return object
}

func annotate(object client.Object, key, value string) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{key: value}))
}

// Edited reports whether someone has changed an object's spec since the operator wrote it.
func Edited(object client.Object) bool {
	return object.GetGeneration() != writtenGeneration(object) && Asked(object) != specDigest(object)
}

// Asked identifies the spec that an object is sealed with. It is empty if there is no seal.
func Asked(object client.Object) string { return object.GetAnnotations()[specDigestAnnotation] }

// admittedAs reports whether a live object is what admission has made of a wanted one.
func admittedAs(live, wanted client.Object) bool {
	return Asked(live) == specDigest(wanted) && !Edited(live)
}

func writtenGeneration(object client.Object) int64 {
	number, ours := strings.CutPrefix(object.GetAnnotations()[generationAnnotation], string(object.GetUID())+"/")
	if generation, err := strconv.ParseInt(number, 10, 64); ours && err == nil {
		return generation
	}
	return 1
}

func noteGeneration(object client.Object, generation int64) {
	annotate(object, generationAnnotation, fmt.Sprintf("%s/%d", object.GetUID(), generation))
}

// reseal readies an object for an update that changes its spec to what a digest stands for.
func reseal(object client.Object, asked string) {
	annotate(object, specDigestAnnotation, asked)
	noteGeneration(object, object.GetGeneration()+1)
}

// Reset gives a live object the spec, labels and annotations that are wanted, for an update that NoteAdmitted follows.
func Reset(live, wanted client.Object) {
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
	reseal(live, specDigest(wanted))
}

// NoteAdmitted adds to an object that was just updated what admission has made of the update,
// given the labels that were sent. It reports whether there is anything to write.
func NoteAdmitted(object client.Object, sent map[string]string) bool {
	unforeseen := object.GetGeneration() != writtenGeneration(object)
	if unforeseen {
		noteGeneration(object, object.GetGeneration())
	}
	return noteAddedLabels(object, sent) || unforeseen
}

func specDigest(object client.Object) string {
	switch object := object.(type) {
	case *fv1.Environment:
		return digest.Of(16, object.Spec)
	case *fv1.Package:
		spec := object.Spec
		spec.Deployment = withoutCode(spec.Deployment)
		return digest.Of(16, spec)
	case *fv1.Function:
		spec := object.Spec
		keepRunning(&spec, fv1.FunctionSpec{})
		return digest.Of(16, spec)
	case *fv1.HTTPTrigger:
		return digest.Of(16, object.Spec)
	case *fv1.TimeTrigger:
		return digest.Of(16, object.Spec)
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
