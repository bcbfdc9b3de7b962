package functionapp

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/digest"
)

// versionOf returns the resource version of a Secret or ConfigMap, and nothing if it does not exist.
func (p *pass) versionOf(ctx context.Context, kind, name string) (string, error) {
	object := metadataOf(kind)
	err := p.cache.Get(ctx, client.ObjectKey{Namespace: p.app.Namespace, Name: name}, object)
	return object.ResourceVersion, client.IgnoreNotFound(err)
}

// observeInputs identifies the present state of a revision's Secrets and
// ConfigMaps. Their values are read only when some instance has not seen that state.
func (p *pass) observeInputs(ctx context.Context, obs *rollout.Observation, revision *v1alpha1.FunctionRevision) (string, *v1alpha1.Failure, error) {
	var versions, missing []string
	for _, ref := range source.References(revision.Spec.Settings) {
		version, err := p.versionOf(ctx, ref.Kind(), ref.Name)
		if err != nil {
			return "", nil, err
		}
		if versions = append(versions, version); version == "" && !ref.Optional {
			missing = append(missing, ref.Kind()+" "+ref.Name)
		}
	}
	if len(versions) == 0 {
		return "", nil, nil
	}
	state := digest.Of(16, versions)
	if len(missing) > 0 {
		return state, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound,
			"namespace %s has no %s; create what is missing", p.app.Namespace, strings.Join(missing, " and no ")), nil
	}

	own := slices.DeleteFunc(slices.Clone(p.app.Status.Instances), func(i v1alpha1.Instance) bool {
		return i.Revision != revision.Name || i.State == v1alpha1.InstanceRemoving
	})
	if slices.ContainsFunc(own, func(i v1alpha1.Instance) bool { return i.Inputs == state && rollout.Live(i) }) {
		return state, nil, nil
	}
	values, failure, err := p.readInputs(ctx, revision.Spec.Settings)
	if failure != nil || err != nil {
		return state, failure, err
	}
	restored := ""
	if p.app.Status.Restoring {
		restored = p.saved.InstanceOf(revision.Name)
		own = append(own, v1alpha1.Instance{Name: restored})
	}
	for _, instance := range own {
		if facts, exists := obs.Instances[instance.Name]; exists {
			copies, err := p.readCopies(ctx, instance, revision)
			if err != nil {
				return state, nil, err
			}
			if instance.Name == restored {
				// A copy that has not come back is made from today's values.
				all := maps.Clone(values)
				maps.Copy(all, copies)
				copies = all
			}
			facts.SameInputs = maps.EqualFunc(values, copies, func(a, b inputs.Data) bool { return maps.EqualFunc(a, b, bytes.Equal) })
			obs.Instances[instance.Name] = facts
		}
	}
	return state, nil, nil
}

// readInputs returns what each of an instance's copies would hold if it were made now.
func (p *pass) readInputs(ctx context.Context, settings v1alpha1.Settings) (map[string]inputs.Data, *v1alpha1.Failure, error) {
	objects := map[inputs.Object]inputs.Data{}
	for _, ref := range source.References(settings) {
		data, err := p.readData(ctx, ref.Secret, ref.Name)
		if client.IgnoreNotFound(err) != nil {
			return nil, nil, err
		}
		if err == nil {
			objects[inputs.Object{Secret: ref.Secret, Name: ref.Name}] = data
		}
	}
	values, failure := inputs.Resolve(p.app.Namespace, settings, objects)
	return values, failure, nil
}

// readCopies returns those of an instance's copies that exist, by part.
func (p *pass) readCopies(ctx context.Context, instance v1alpha1.Instance, revision *v1alpha1.FunctionRevision) (map[string]inputs.Data, error) {
	copies := map[string]inputs.Data{}
	for _, part := range inputs.Parts(p.app.Namespace, revision.Spec.Settings) {
		data, err := p.readData(ctx, true, part.CopyName(instance.Name))
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		copies[part.Name] = data
	}
	return copies, nil
}

func (p *pass) readData(ctx context.Context, secret bool, name string) (inputs.Data, error) {
	key := client.ObjectKey{Namespace: p.app.Namespace, Name: name}
	if secret {
		var object corev1.Secret
		err := p.live.Get(ctx, key, &object)
		return object.Data, err
	}
	var object corev1.ConfigMap
	err := p.live.Get(ctx, key, &object)
	data := inputs.Data{}
	maps.Copy(data, object.BinaryData)
	for key, value := range object.Data {
		data[key] = []byte(value)
	}
	return data, err
}

// redactor returns what makes an instance's words fit to be shown.
func (p *pass) redactor(ctx context.Context, instance v1alpha1.Instance) (func(string) string, error) {
	withhold := func(string) string { return "[withheld: the instance's Secret values could not be read to redact it]" }
	revision := p.revisions[instance.Revision]
	if revision == nil {
		return withhold, nil
	}
	copies, err := p.readCopies(ctx, instance, revision)
	if err != nil {
		return nil, err
	}
	var values [][]byte
	for _, part := range inputs.Parts(p.app.Namespace, revision.Spec.Settings) {
		if data, exists := copies[part.Name]; part.Secret && !exists {
			return withhold, nil
		} else if part.Secret {
			values = slices.AppendSeq(values, maps.Values(data))
		}
	}
	return inputs.Redactor(values), nil
}
