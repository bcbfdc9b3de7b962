package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/inputs"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/guard/redact"
	"functionapp.dev/operator/internal/kube"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// inputReader reads the Secrets and ConfigMaps that a revision uses, and each instance's copies of them.
type inputReader struct {
	children.Clients
	namespace string
}

// version returns the resource version of a Secret or ConfigMap, or nothing if it does not exist.
func (r inputReader) version(ctx context.Context, kind, name string) (string, error) {
	object := children.Metadata(kind)
	err := r.Cache.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: name}, object)
	return object.ResourceVersion, client.IgnoreNotFound(err)
}

// versions returns a digest of the versions of all inputs, or nothing if there are none. It reads no value.
func (r inputReader) versions(ctx context.Context, settings v1alpha1.Settings) (digest string, _ error) {
	var versions, missing []string
	for _, ref := range source.References(settings) {
		version, err := r.version(ctx, ref.Kind(), ref.Name)
		if err != nil {
			return "", err
		}
		if versions = append(versions, version); version == "" && !ref.Optional {
			missing = append(missing, ref.String())
		}
	}
	switch {
	case len(missing) > 0:
		return "", statuserr.Newf(v1alpha1.ReasonReferenceNotFound, "namespace %s has no %s; create what is missing", r.namespace, strings.Join(missing, " and no "))
	case len(versions) == 0:
		return "", nil
	}
	return kube.Digest(16, versions), nil
}

// values returns what each of an instance's copies would hold if it were made now.
func (r inputReader) values(ctx context.Context, settings v1alpha1.Settings) (map[string]inputs.Data, error) {
	objects := map[source.Object]inputs.Data{}
	for _, ref := range source.References(settings) {
		if data, err := r.data(ctx, ref.Secret, ref.Name); client.IgnoreNotFound(err) != nil {
			return nil, err
		} else if err == nil {
			objects[ref.Object] = data
		}
	}
	values, failure := inputs.Resolve(r.namespace, settings, objects)
	if failure != nil {
		return nil, statuserr.From(failure)
	}
	return values, r.checkVolumeSecrets(ctx, settings.Pod)
}

// checkVolumeSecrets refuses a volume with a service account's token, which the API server would accept.
func (r inputReader) checkVolumeSecrets(ctx context.Context, pod *v1alpha1.PodSettings) error {
	secrets, err := r.volumeSecrets(ctx, pod)
	if at := slices.IndexFunc(secrets, func(s corev1.Secret) bool { return s.Type == corev1.SecretTypeServiceAccountToken }); at >= 0 {
		return statuserr.Newf(v1alpha1.ReasonInvalidSettings,
			"Secret %s holds a token for the API server, which no volume may show; use a projected serviceAccountToken for another audience", secrets[at].Name)
	}
	return err
}

// volumeSecrets returns those of the Secrets in an app's volumes that exist.
func (r inputReader) volumeSecrets(ctx context.Context, pod *v1alpha1.PodSettings) (secrets []corev1.Secret, _ error) {
	for _, ref := range source.VolumeReferences(pod) {
		if !ref.Secret {
			continue
		}
		var secret corev1.Secret
		if err := r.Live.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: ref.Name}, &secret); client.IgnoreNotFound(err) != nil {
			return nil, err
		} else if err == nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets, nil
}

// checkClaims returns an error unless all of an app's PersistentVolumeClaims exist, and can be shared.
func (r inputReader) checkClaims(ctx context.Context, pod *v1alpha1.PodSettings) error {
	for _, claim := range source.Claims(pod) {
		var stored corev1.PersistentVolumeClaim
		err := client.IgnoreNotFound(r.Cache.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: claim.Name}, &stored))
		if err = cmp.Or(err, statuserr.From(claim.Check(&stored))); err != nil {
			return err
		}
	}
	return nil
}

// copies returns those of an instance's copies that exist, by part.
func (r inputReader) copies(ctx context.Context, instance string, revision *v1alpha1.FunctionRevision) (map[string]inputs.Data, error) {
	copies := map[string]inputs.Data{}
	for _, part := range inputs.Parts(r.namespace, revision.Spec.Settings) {
		if data, err := r.data(ctx, true, part.CopyName(instance)); client.IgnoreNotFound(err) != nil {
			return nil, err
		} else if err == nil {
			copies[part.Name] = data
		}
	}
	return copies, nil
}

func (r inputReader) data(ctx context.Context, secret bool, name string) (inputs.Data, error) {
	key := client.ObjectKey{Namespace: r.namespace, Name: name}
	if secret {
		var object corev1.Secret
		err := r.Live.Get(ctx, key, &object)
		return object.Data, err
	}
	var object corev1.ConfigMap
	err := r.Live.Get(ctx, key, &object)
	data := inputs.Data{}
	maps.Copy(data, object.BinaryData)
	for key, value := range object.Data {
		data[key] = []byte(value)
	}
	return data, err
}

// redactor returns a function that takes an instance's Secret values out of a text. The revision may be nil.
func (r inputReader) redactor(ctx context.Context, instance string, revision *v1alpha1.FunctionRevision) (func(string) string, error) {
	withhold := func(string) string { return "[withheld: the instance's Secret values could not be read to redact it]" }
	if revision == nil {
		return withhold, nil
	}
	copies, err := r.copies(ctx, instance, revision)
	if err != nil {
		return nil, err
	}
	mounted, err := r.volumeSecrets(ctx, revision.Spec.Pod)
	if err != nil {
		return nil, err
	}
	var values [][]byte
	for _, secret := range mounted {
		values = slices.AppendSeq(values, maps.Values(secret.Data))
	}
	for _, part := range inputs.Parts(r.namespace, revision.Spec.Settings) {
		if data, exists := copies[part.Name]; part.Secret && !exists {
			return withhold, nil
		} else if part.Secret {
			values = slices.AppendSeq(values, maps.Values(data))
		}
	}
	return redact.New(values).String, nil
}
