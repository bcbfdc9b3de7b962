package source

import (
	"context"
	"errors"
	"slices"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/kube/jobs"
)

// packagesPerPage keeps a list of Packages, each with up to 256 KiB of code, small in memory.
const packagesPerPage = 25

// storedUse is an object's reference to an archive in Fission's storage service.
type storedUse struct {
	app     client.ObjectKey
	archive fv1.Archive
}

// sweepStorage deletes the archives that nothing needs, and wakes the apps that have lost one.
func (r *Reconciler) sweepStorage(ctx context.Context) error {
	log := ctrl.Log.WithName("storage")
	var uses []storedUse
	sweeper := storage.Sweeper{
		Client: r.Storage,
		Ours: func(ctx context.Context) (_ []fv1.Archive, err error) {
			uses, err = r.cachedUses(ctx)
			return archivesOf(uses), err
		},
		All: r.liveArchives,
	}
	var failing bool
	wait.UntilWithContext(ctrl.LoggerInto(ctx, log), func(ctx context.Context) {
		if !r.Fission.Installed() {
			return
		}
		changed, err := sweepOnce(ctx, &sweeper)
		if err != nil && !failing && ctx.Err() == nil {
			log.Error(err, "Could not sweep Fission's storage service; the operator keeps trying")
		}
		failing = err != nil
		for _, use := range uses {
			if slices.ContainsFunc(changed, func(archive fv1.Archive) bool { return archive.URL == use.archive.URL }) {
				r.WakeApp(use.app)
			}
		}
	}, r.SweepPeriod)
	return nil
}

func sweepOnce(ctx context.Context, sweeper *storage.Sweeper) (lost []fv1.Archive, err error) {
	ctx, cancel := context.WithTimeout(ctx, storage.TransferTimeout)
	defer cancel()
	defer jobs.Recover(ctx, &err)
	return sweeper.Sweep(ctx)
}

func (r *Reconciler) cachedUses(ctx context.Context) ([]storedUse, error) {
	var packages fv1.PackageList
	var revisions v1alpha1.FunctionRevisionList
	err := errors.Join(
		r.Fission.Reader().List(ctx, &packages, client.UnsafeDisableDeepCopy),
		r.Cache.List(ctx, &revisions, client.UnsafeDisableDeepCopy))
	uses := usesOfPackages(packages.Items)
	for i := range revisions.Items {
		if stored := revisions.Items[i].Status.StoredCode; stored != nil {
			uses = append(uses, storedUse{children.AppOf(&revisions.Items[i]), storage.ArchiveAt(stored.URL, stored.SHA256)})
		}
	}
	return uses, err
}

// liveArchives also finds the Packages that are no app's, such as those left by an orphaning deletion.
func (r *Reconciler) liveArchives(ctx context.Context) ([]fv1.Archive, error) {
	uses, err := r.cachedUses(ctx)
	for next := ""; err == nil; {
		var page fv1.PackageList
		err = r.Live.List(ctx, &page, client.Limit(packagesPerPage), client.Continue(next))
		uses = append(uses, usesOfPackages(page.Items)...)
		if next = page.Continue; next == "" {
			break
		}
	}
	return archivesOf(uses), err
}

func usesOfPackages(packages []fv1.Package) (uses []storedUse) {
	for i := range packages {
		pkg := &packages[i]
		for _, archive := range []fv1.Archive{pkg.Spec.Source, pkg.Spec.Deployment} {
			if archive.URL != "" {
				uses = append(uses, storedUse{children.AppOf(pkg), archive})
			}
		}
	}
	return uses
}

func archivesOf(uses []storedUse) []fv1.Archive {
	archives := make([]fv1.Archive, len(uses))
	for i, use := range uses {
		archives[i] = use.archive
	}
	return archives
}
