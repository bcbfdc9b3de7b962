package functionapp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/digest"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/language/catalogue"
)

// observeSource returns the revision that the spec names, and stores it if it is new.
func (p *pass) observeSource(ctx context.Context) (rollout.Source, error) {
	skipCheck := source.SkipsCheck(p.app)
	key := fmt.Sprint(p.app.Generation, skipCheck)
	ref := p.app.Spec.Code.ConfigMapRef
	if ref != nil {
		version, err := p.versionOf(ctx, "ConfigMap", string(ref.Name))
		if err != nil {
			return rollout.Source{}, err
		}
		key += "/" + version
	}
	if known := p.memory.source; key == p.memory.sourceKey && (known.Failure != nil || p.revisions[known.Revision] != nil) {
		return known, nil
	}

	var configMap *corev1.ConfigMap
	if ref != nil {
		configMap = &corev1.ConfigMap{}
		if err := p.live.Get(ctx, client.ObjectKey{Namespace: p.app.Namespace, Name: string(ref.Name)}, configMap); apierrors.IsNotFound(err) {
			configMap = nil
		} else if err != nil {
			return rollout.Source{}, err
		}
	}
	found, err := p.snapshot(ctx, configMap, skipCheck)
	switch {
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err):
		return rollout.Source{Failure: writeFailure(err)}, nil
	case err == nil && (found.Failure == nil || p.app.Spec.Code.Archive == nil): // A fetch may end otherwise next time.
		p.memory.source, p.memory.sourceKey = found, key
	}
	return found, err
}

func (p *pass) snapshot(ctx context.Context, configMap *corev1.ConfigMap, skipCheck bool) (rollout.Source, error) {
	if _, failure := p.Images.Choose(p.app.Spec.Language, p.app.Spec.Runtime); failure != nil {
		return rollout.Source{Failure: failure}, nil
	}
	revision, failure := source.Snapshot(p.app, configMap)
	if failure != nil {
		return rollout.Source{Failure: failure}, nil
	}
	if revision.Spec.Archive != nil {
		return p.snapshotArchive(ctx, revision, skipCheck)
	}
	sum := source.FilesOf(revision.Spec).Digest()
	stored := p.revisions[revision.Name]
	switch {
	case stored != nil && !equality.Semantic.DeepEqual(stored.Spec, revision.Spec):
		failure = hashCollision(revision)
	case stored == nil && !skipCheck:
		failure = source.Check(revision.Spec)
	}
	if failure != nil {
		return rollout.Source{Digest: sum, Failure: failure}, nil
	}
	if stored == nil {
		revision.ObjectMeta = fission.ChildMeta(p.app, revision.Name)
		if err := p.create(ctx, revision); err != nil {
			return rollout.Source{}, err
		}
		p.revisions[revision.Name] = revision
	}
	return rollout.Source{Revision: revision.Name, Digest: sum}, nil
}

func hashCollision(revision *v1alpha1.FunctionRevision) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonInvalidSource,
		"the spec has the same hash as revision %s, which is different; change anything, such as spec.version", revision.Name)
}

// observeRevisions describes every revision, and what an instance of it would be made of if one may be wanted.
func (p *pass) observeRevisions(ctx context.Context, obs *rollout.Observation) error {
	obs.Revisions = map[string]rollout.Revision{}
	maps.DeleteFunc(p.memory.digests, func(name string, _ digests) bool { return !obs.MayRun(name) })
	for name, stored := range p.revisions {
		revision := rollout.Revision{Version: stored.Spec.Version, Timeout: stored.Spec.Timeout.Or(rollout.DefaultTimeout), Status: stored.Status}
		if obs.MayRun(name) {
			if err := p.observeMakeup(ctx, obs, stored, &revision); err != nil {
				return err
			}
		}
		obs.Revisions[name] = revision
	}
	return nil
}

func (p *pass) observeMakeup(ctx context.Context, obs *rollout.Observation, stored *v1alpha1.FunctionRevision, revision *rollout.Revision) (err error) {
	blueprint, failure := p.blueprint(stored)
	if failure != nil {
		revision.Failure = failure
		return nil
	}
	images, failure := p.Images.Choose(stored.Spec.Language, stored.Spec.Runtime)
	if failure != nil {
		revision.Failure = failure
		return nil
	}
	revision.Resources = blueprint.Resources
	revision.Makeup = v1alpha1.Makeup{Image: images.Runtime, Guard: p.digestsOf(blueprint).guard}
	if err := p.observeScaling(ctx, blueprint, revision); err != nil {
		return err
	}
	if err := p.observeBuildNeeds(ctx, obs, stored, images.Builder, revision); err != nil {
		return err
	}
	revision.Makeup.Inputs, revision.Failure, err = p.observeInputs(ctx, obs, stored)
	return err
}

// digests are worth remembering, since each covers all of a guard's files.
type digests struct {
	guard, pool string
	// basis covers all that can change for a revision while the operator runs.
	basis string
}

func (p *pass) digestsOf(blueprint fission.Blueprint) digests {
	name, pooled := blueprint.Revision.Name, p.scale().Pooled
	known := p.memory.digests[name]
	if basis := digest.Of(16, blueprint.Resources, pooled); known.basis != basis {
		known = digests{guard: blueprint.GuardDigest(), basis: basis}
		if pooled {
			known.pool = blueprint.PoolDigest()
		}
		p.memory.digests[name] = known
	}
	return known
}

// observeScaling adds the part of the app's scaling that is fixed for an instance's life.
func (p *pass) observeScaling(ctx context.Context, blueprint fission.Blueprint, revision *rollout.Revision) error {
	scale, makeup := p.scale(), &revision.Makeup
	makeup.IdleSeconds = int32(scale.IdleTimeout.Seconds())
	if !scale.Pooled {
		return nil
	}
	makeup.Pool, makeup.MaxPods = p.digestsOf(blueprint).pool, scale.Most
	pool, err := p.poolEnvironment(ctx, fission.PoolName(*makeup))
	if pool == nil {
		revision.PoolPods = blueprint.PoolSize
	}
	return err
}

func (p *pass) blueprint(revision *v1alpha1.FunctionRevision) (fission.Blueprint, *v1alpha1.Failure) {
	language, known := catalogue.Find(revision.Spec.Language)
	if !known {
		return fission.Blueprint{}, v1alpha1.Failuref(v1alpha1.ReasonUnknownLanguage,
			"this operator does not know the language %q of revision %s; upgrade it", revision.Spec.Language, revision.Name)
	}
	return fission.Blueprint{
		App: p.app, Revision: revision, Language: language, NamespaceUID: p.namespaceUID,
		Timeout: revision.Spec.Timeout.Or(rollout.DefaultTimeout), LoadTimeout: p.LoadTimeout, ReplyHold: p.ReplyHold,
		Resources: quota.Resources(revision.Spec.Resources, p.defaults.Resources),
		PoolSize:  int32(p.PoolSize), //nolint:gosec // The flag is bounded.
	}, nil
}

func (p *pass) deleteRevisions(ctx context.Context, names []string) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, p.delete(ctx, p.revisions[name]))
	}
	return errors.Join(errs...)
}

// writeFailure explains a write that the API server will not take.
func writeFailure(err error) *v1alpha1.Failure {
	if s, ok := errors.AsType[*setback](err); ok {
		return s.failure
	}
	if apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota") {
		return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded, "%v; raise the quota", err)
	}
	return v1alpha1.Failuref(v1alpha1.ReasonWriteFailed, "%v; the operator keeps trying", err)
}
