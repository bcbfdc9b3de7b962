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

// The parts that hold variables. The two never share a name.
const (
	SecretEnv = "env-secret"
	configEnv = "env-config"
)

// maxVariableSize is Linux's limit on one NAME=value.
const maxVariableSize = 128 << 10

// Part is one copy: of the variables of one kind, or of one mounted object.
type Part struct {
	Name string
	// Secret says that its values must never be shown.
	Secret bool
	// MountPath is where its keys appear as files, and empty if they are variables.
	MountPath string

	mounted Object
}

// CopyName names the Secret that holds this part for an instance.
func (p Part) CopyName(instance string) string { return instance + "-" + p.Name }

// Object names a Secret or ConfigMap.
type Object struct {
	Secret bool
	Name   string
}

func (o Object) String() string {
	if o.Secret {
		return "Secret " + o.Name
	}
	return "ConfigMap " + o.Name
}

// Data is the content of an object or a part, by key.
type Data = map[string][]byte

// Parts returns the copies that a revision needs. They do not depend on any value.
func Parts(namespace string, settings v1alpha1.Settings) []Part {
	var parts []Part
	for _, secret := range []bool{true, false} {
		if slices.ContainsFunc(bindings(settings), func(b binding) bool { return b.object.Secret == secret }) {
			parts = append(parts, Part{Name: envPart(secret), Secret: secret})
		}
	}
	mount := func(kind, root string, secret bool, names []v1alpha1.ObjectName) {
		for i, name := range names {
			parts = append(parts, Part{kind + strconv.Itoa(i), secret, path.Join(root, namespace, string(name)), Object{secret, string(name)}})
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

// binding makes variables of an object: of one key if key is set, else of all, with name as their prefix.
type binding struct {
	object    Object
	optional  bool
	name, key string
}

// bindings is in rising precedence.
func bindings(settings v1alpha1.Settings) []binding {
	var all []binding
	for _, from := range settings.EnvFrom {
		ref, secret := from.ConfigMapRef, from.SecretRef != nil
		if secret {
			ref = from.SecretRef
		}
		all = append(all, binding{Object{secret, string(ref.Name)}, ref.Optional, from.Prefix, ""})
	}
	for _, variable := range settings.Env {
		if from := variable.ValueFrom; from != nil {
			ref, secret := from.ConfigMapKeyRef, from.SecretKeyRef != nil
			if secret {
				ref = from.SecretKeyRef
			}
			all = append(all, binding{Object{secret, string(ref.Name)}, ref.Optional, variable.Name, ref.Key})
		}
	}
	return all
}

// Resolve returns each part's data by the part's name, given the objects that exist.
func Resolve(namespace string, settings v1alpha1.Settings, objects map[Object]Data) (map[string]Data, *v1alpha1.Failure) {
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
	for _, b := range bindings(settings) {
		variables, failure := b.variables(namespace, objects)
		if failure != nil {
			return nil, failure
		}
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			value := variables[name]
			if !utf8.Valid(value) || bytes.IndexByte(value, 0) >= 0 || len(name)+len(value)+2 > maxVariableSize {
				return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings,
					"variable %s cannot hold its value from %s, which is binary or over 128 KiB; mount it with spec.secrets or spec.configMaps", name, b.object)
			}
			delete(copies[envPart(!b.object.Secret)], name)
			copies[envPart(b.object.Secret)][name] = value
		}
	}
	for _, data := range copies {
		if size(data) > corev1.MaxSecretSize {
			return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings, "the variables from Secrets, or from ConfigMaps, come to over 1 MiB; mount some as files")
		}
	}
	return copies, nil
}

func (b binding) variables(namespace string, objects map[Object]Data) (Data, *v1alpha1.Failure) {
	data, exists := objects[b.object]
	value, hasKey := data[b.key]
	switch {
	case !exists && !b.optional:
		return nil, notFound(b.object, namespace)
	case b.key == "":
		variables := Data{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if source.Reserved(b.name + key) {
				return nil, v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings,
					"%s would set %s, which the runtime and the guard read themselves; remove that key, or give envFrom a prefix", b.object, b.name+key)
			}
			variables[b.name+key] = data[key]
		}
		return variables, nil
	case hasKey:
		return Data{b.name: value}, nil
	case b.optional:
		return nil, nil
	}
	return nil, v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "%s has no key %q, which variable %s needs; add it", b.object, b.key, b.name)
}

func notFound(object Object, namespace string) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonReferenceNotFound, "%s does not exist in namespace %s; create it", object, namespace)
}

func size(data Data) (total int) {
	for _, value := range data {
		total += len(value)
	}
	return total
}
