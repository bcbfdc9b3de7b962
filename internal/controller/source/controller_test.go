package source

import (
	"context"
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/jobs"
	"functionapp.dev/operator/internal/language/catalogue"
)

func TestAnArchiveIsNeededOnlyUntilItsPackageExists(t *testing.T) {
	stored := &v1alpha1.FunctionRevision{Spec: v1alpha1.FunctionRevisionSpec{Archive: &v1alpha1.RevisionArchive{}}}
	instance := func(state v1alpha1.InstanceState, build string) v1alpha1.FunctionAppStatus {
		return v1alpha1.FunctionAppStatus{Instances: []v1alpha1.Instance{{Name: "one", Revision: "a", State: state, Makeup: v1alpha1.Makeup{Build: build}}}}
	}
	building := func(name string) v1alpha1.FunctionAppStatus {
		return v1alpha1.FunctionAppStatus{Stable: &v1alpha1.Release{Revision: "a", Build: &v1alpha1.BuildStatus{Name: name, Stage: v1alpha1.BuildQueued}}}
	}
	for name, c := range map[string]struct {
		status v1alpha1.FunctionAppStatus
		needed int
	}{
		"a revision in the history":          {},
		"a live instance without a Package":  {instance(v1alpha1.InstanceServing, ""), 1},
		"a draining instance":                {instance(v1alpha1.InstanceDraining, ""), 0},
		"an instance that runs built output": {instance(v1alpha1.InstanceStarting, "key"), 0},
		"a build without a Package":          {building("new"), 1},
		"a build with its Package":           {building("packed"), 0},
	} {
		set := &children.Set{
			App: &v1alpha1.FunctionApp{Status: c.status}, Revisions: map[string]*v1alpha1.FunctionRevision{"a": stored},
			Builds: map[string]*children.Build{"packed": {Package: &fv1.Package{}}},
		}
		NewWithT(t).Expect(neededArchives(set, catalogue.Images{})).To(HaveLen(c.needed), name)
	}
}

func TestASweepThatPanicsHasFailedOneRound(t *testing.T) {
	_, err := sweepOnce(t.Context(), &storage.Sweeper{Ours: func(context.Context) ([]fv1.Archive, error) { panic("sweep") }})
	NewWithT(t).Expect(err).To(MatchError(jobs.ErrPanicked))
}
