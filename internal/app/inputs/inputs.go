// Package inputs turns the Secrets and ConfigMaps that a revision names into
// the copies that one instance runs with. It does no I/O.
package inputs

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// These name the two parts that hold variables. No variable is in both.
const (
	SecretEnv = "env-secret"
	configEnv = "env-config"
)

// maxVariableSize is Linux's limit on one NAME=value.
const maxVariableSize = 128 << 10

// Part is one Secret that an instance gets. It holds the variables from Secrets, those from ConfigMaps, or one mounted object.
type Part struct {
	Name string
	// Secret is true if the values must never be shown.
	Secret bool
	// MountPath is where its keys appear as files, and empty if they are variables.
	MountPath string

	mounted source.Object
}

// CopyName names the Secret that holds this part for an instance.
func (p Part) CopyName(instance string) string { return instance + "-" + p.Name }

// Data is the content of an object or a part, by key.
type Data = map[string][]byte

// Parts returns the copies that a revision needs. They do not depend on any value.
func Parts(namespace string, settings v1alpha1.Settings) []Part {
	var parts []Part
	for _, secret := range []bool{true, false} {
		if slices.ContainsFunc(source.Bindings(settings), func(b source.Binding) bool { return b.Secret == secret }) {
			parts = append(parts, Part{Name: envPart(secret), Secret: secret})
		}
	}
	mount := func(kind, root string, secret bool, names []v1alpha1.ObjectName) {
		for i, name := range names {
			parts = append(parts, Part{kind + strconv.Itoa(i), secret, path.Join(root, namespace, string(name)), source.Object{Secret: secret, Name: string(name)}})
		}
	}
	mount("secret-", "/secrets", true, settings.Secrets)
	mount("config-", "/configs", false, settings.ConfigMaps)
	return parts
}

func envPart(secret bool) string {
	if secret {
		return SecretEnv
	}
	return configEnv
}

// Resolve returns each part's data by the part's name, given the objects that exist.
func Resolve(namespace string, settings v1alpha1.Settings, objects map[source.Object]Data) (map[string]Data, *v1alpha1.Failure) {
	if failure := checkVolumeKeys(settings.Pod, objects); failure != nil {
		return nil, failure
	}
	copies := map[string]Data{}
	for _, part := range Parts(namespace, settings) {
		copies[part.Name] = Data{}
		if part.MountPath == "" {
			continue
		}
		data, exists := objects[part.mounted]
		if !exists {
			return nil, notFound(part.mounted, namespace)
		}
		maps.Copy(copies[part.Name], data)
	}
	for _, b := range source.Bindings(settings) {
		variables, failure := variablesOf(b, namespace, objects)
		if failure != nil {
			return nil, failure
		}
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			value := variables[name]
			if !utf8.Valid(value) || bytes.IndexByte(value, 0) >= 0 || len(name)+len(value)+2 > maxVariableSize {
				return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings,
					"variable %s cannot hold its value from %s, which is binary or over 128 KiB; mount it with spec.secrets or spec.configMaps", name, b.Object)
			}
			delete(copies[envPart(!b.Secret)], name)
			copies[envPart(b.Secret)][name] = value
		}
	}
	for _, variable := range settings.Env {
		if from := variable.ValueFrom; from == nil || from.FieldRef != nil { // These override envFrom, also in a pod from a pool.
			delete(copies[SecretEnv], variable.Name)
			delete(copies[configEnv], variable.Name)
		}
	}
	for _, data := range copies {
		if size(data) > corev1.MaxSecretSize {
			return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings, "the variables from Secrets, or from ConfigMaps, come to over 1 MiB; mount some as files")
		}
	}
	return copies, nil
}

// checkVolumeKeys names a missing key. The kubelet would wait for it, and say so only in an event.
func checkVolumeKeys(pod *v1alpha1.PodSettings, objects map[source.Object]Data) *v1alpha1.Failure {
	for _, ref := range source.VolumeReferences(pod) {
		for _, item := range ref.Items {
			if _, found := objects[ref.Object][item.Key]; !found && !ref.Optional {
				return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "%s has no key %.253q, which volume %s needs; add it", ref.Object, item.Key, ref.Volume)
			}
		}
	}
	return nil
}

func variablesOf(b source.Binding, namespace string, objects map[source.Object]Data) (Data, *v1alpha1.Failure) {
	data, exists := objects[b.Object]
	value, hasKey := data[b.Key]
	switch {
	case !exists && !b.Optional:
		return nil, notFound(b.Object, namespace)
	case b.Key == "":
		variables := Data{}
		for key, value := range data {
			variables[b.Variable+key] = value
		}
		return variables, nil
	case hasKey:
		return Data{b.Variable: value}, nil
	case b.Optional:
		return nil, nil
	}
	return nil, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "%s has no key %q, which variable %s needs; add it", b.Object, b.Key, b.Variable)
}

func notFound(object source.Object, namespace string) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "%s does not exist in namespace %s; create it", object, namespace)
}

func size(data Data) (total int) {
	for _, value := range data {
		total += len(value)
	}
	return total
}
