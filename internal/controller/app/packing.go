package functionapp

import (
	"context"
	"slices"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/internal/fission"
)

const (
	packsAtOnce = 2
	// storageTimeout bounds the transfers of one package to and from Fission's storage service.
	storageTimeout = 5 * time.Minute
)

// codeOf returns a zip of a revision's files. If it is not ready, the app is woken once it is.
func (p *pass) codeOf(ctx context.Context, revision *v1alpha1.FunctionRevision) (code fv1.Archive, ready bool, err error) {
	if revision.Spec.Archive != nil {
		return p.storedCodeOf(ctx, revision)
	}
	return storage.Literal(source.FilesOf(revision.Spec).Zip()), true, nil
}

// pack returns the archive for the Package of that name. If it is not ready, the app is woken once it is.
func (p *pass) pack(ctx context.Context, name string, recipe storage.Recipe) (archive fv1.Archive, ready bool, err error) {
	key := "pack/" + name + "/" + recipe.Base.URL
	if p.memory.jobs[key] == nil {
		if literal, fits := recipe.AsLiteral(); fits {
			return literal, true, nil
		}
	}
	store, namespace := p.Storage, p.app.Namespace
	packed, err := inBackground(ctx, p, key, p.packLane, func(ctx context.Context) (*fv1.Archive, error) {
		ctx, cancel := context.WithTimeout(ctx, storageTimeout)
		defer cancel()
		archive, err := store.Pack(ctx, namespace, recipe)
		if err != nil {
			return nil, storageSetback(store, err)
		}
		return &archive, nil
	})
	switch {
	case packed == nil:
		return fv1.Archive{}, false, err
	case store.Lost(*packed):
		p.memory.jobs.drop(key)
		return p.pack(ctx, name, recipe)
	}
	return *packed, true, nil
}

// handedOverAt is when Fission last got one of an instance's objects, or now while the next step is the operator's.
func (p *pass) handedOverAt(instance string) (at time.Time) {
	switch objects := p.objectsOf(instance); {
	case objects.function != nil && objects.pkg != nil:
		return slices.MaxFunc([]time.Time{objects.function.CreationTimestamp.Time, objects.pkg.CreationTimestamp.Time}, time.Time.Compare)
	case objects.pkg != nil && !fission.Fetchable(objects.pkg):
		return objects.pkg.CreationTimestamp.Time
	case objects.pkg != nil || p.memory.jobs.moveCode():
		return p.Clock.Now()
	}
	return at
}

func storageSetback(store *storage.Client, err error) *setback {
	return &setback{failure: v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
		"the code could not be kept in Fission's storage service at %s: %v; the operator keeps trying", store.URL, err)}
}
