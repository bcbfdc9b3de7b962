package source

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// fissionSecretPrefix starts the names of the Secrets with which Fission's parts trust each other.
const fissionSecretPrefix = "fission-internal-auth"

// Object names a Secret or ConfigMap.
type Object struct {
	Secret bool
	Name   string
}

// Kind is Secret or ConfigMap.
func (o Object) Kind() string {
	if o.Secret {
		return "Secret"
	}
	return "ConfigMap"
}

func (o Object) String() string { return o.Kind() + " " + o.Name }

// Reference is an object that an app's settings name.
type Reference struct {
	Object
	// Optional says that the app runs without it.
	Optional bool
}

// Binding maps an object to variables. If Key is set, that key becomes Variable.
// Otherwise every key becomes a variable, with Variable as its prefix.
type Binding struct {
	Reference
	Variable, Key string
}

// Bindings returns those of envFrom and then those of env. A later one overrides an earlier one.
func Bindings(settings v1alpha1.Settings) []Binding {
	var all []Binding
	for _, from := range settings.EnvFrom {
		if ref := cmp.Or(from.SecretRef, from.ConfigMapRef); ref != nil {
			object := Object{Secret: from.SecretRef != nil, Name: string(ref.Name)}
			all = append(all, Binding{Reference{object, ref.Optional}, from.Prefix, ""})
		}
	}
	for _, variable := range settings.Env {
		from := ptr.Deref(variable.ValueFrom, v1alpha1.EnvVarSource{})
		if ref := cmp.Or(from.SecretKeyRef, from.ConfigMapKeyRef); ref != nil {
			object := Object{Secret: from.SecretKeyRef != nil, Name: string(ref.Name)}
			all = append(all, Binding{Reference{object, ref.Optional}, variable.Name, ref.Key})
		}
	}
	return all
}

// References lists each object once: ConfigMaps and then Secrets, by name.
func References(settings v1alpha1.Settings) []Reference {
	required := map[Object]bool{}
	for _, ref := range VolumeReferences(settings.Pod) {
		required[ref.Object] = required[ref.Object] || !ref.Optional
	}
	for _, binding := range Bindings(settings) {
		required[binding.Object] = required[binding.Object] || !binding.Optional
	}
	for _, name := range settings.Secrets {
		required[Object{Secret: true, Name: string(name)}] = true
	}
	for _, name := range settings.ConfigMaps {
		required[Object{Name: string(name)}] = true
	}
	var refs []Reference
	for object := range required {
		refs = append(refs, Reference{Object: object, Optional: !required[object]})
	}
	slices.SortFunc(refs, func(a, b Reference) int { return cmp.Compare(a.String(), b.String()) })
	return refs
}

// normalized returns a copy in which settings that mean the same are spelled the same.
func normalized(settings v1alpha1.Settings) v1alpha1.Settings {
	out := *settings.DeepCopy()
	slices.SortStableFunc(out.Env, func(a, b v1alpha1.EnvVar) int { return cmp.Compare(a.Name, b.Name) })
	slices.Sort(out.Secrets)
	slices.Sort(out.ConfigMaps)
	if r := out.Resources; r != nil && len(r.Requests)+len(r.Limits) == 0 {
		out.Resources = nil
	}
	out.Build = normalizedBuild(settings)
	if r := out.Runtime; r != nil && *r == (v1alpha1.Runtime{}) {
		out.Runtime = nil
	}
	out.Pod = normalizedPod(out.Pod)
	return out
}

func checkSettings(settings v1alpha1.Settings) *v1alpha1.Failure {
	return cmp.Or(checkReferences(settings), checkEnv(settings.Env), checkResources(settings.Resources), checkPod(settings.Pod), checkBuild(settings))
}

func checkReferences(settings v1alpha1.Settings) *v1alpha1.Failure {
	for _, ref := range References(settings) {
		if ref.Secret && strings.HasPrefix(ref.Name, fissionSecretPrefix) {
			return invalidSettings("Secret %q holds Fission's own keys, which no app may read; use another Secret", ref.Name)
		}
	}
	return nil
}

// checkEnv refuses duplicate variables. With one, Fission creates no Deployment, and says so only in its own log.
func checkEnv(env []v1alpha1.EnvVar) *v1alpha1.Failure {
	setBy := map[string]string{fissionv1.ResourceVersionCount: "Fission"}
	for _, variable := range env {
		if owner, taken := setBy[variable.Name]; taken {
			return invalidSettings("the variable %s is already set by %s; remove it or use another name", variable.Name, owner)
		}
		setBy[variable.Name] = "an earlier entry of env"
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil && !isPodField(from.FieldRef.FieldPath) {
			return invalidSettings("variable %s has the fieldPath %.100q; use one of %s, metadata.labels['KEY'] and metadata.annotations['KEY']",
				variable.Name, from.FieldRef.FieldPath, strings.Join(podFields, ", "))
		}
	}
	return nil
}

// podFields are those that Kubernetes can put into a variable, apart from labels and annotations.
var podFields = []string{
	"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
	"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
}

var metadataEntry = regexp.MustCompile(`^metadata\.(?:labels|annotations)\['(.*)'\]$`)

func isPodField(path string) bool {
	entry := metadataEntry.FindStringSubmatch(path)
	return slices.Contains(podFields, path) || entry != nil && len(validation.IsQualifiedName(entry[1])) == 0
}

func checkResources(resources *v1alpha1.Resources) *v1alpha1.Failure {
	if resources == nil {
		return nil
	}
	if failure := cmp.Or(checkSigns("requests", resources.Requests), checkSigns("limits", resources.Limits)); failure != nil {
		return failure
	}
	for _, name := range slices.Sorted(maps.Keys(resources.Requests)) {
		request := resources.Requests[name]
		if limit, limited := resources.Limits[name]; limited && request.Cmp(limit) > 0 {
			return invalidSettings("resources.requests.%.100s is %s, above its limit of %s; lower the request or raise the limit",
				name, &request, &limit)
		}
	}
	return nil
}

func checkSigns(field string, amounts corev1.ResourceList) *v1alpha1.Failure {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		if amount := amounts[name]; amount.Sign() < 0 {
			return invalidSettings("resources.%s.%.100s is %s; it must not be negative", field, name, &amount)
		}
	}
	return nil
}

func invalidSettings(format string, args ...any) *v1alpha1.Failure {
	return v1alpha1.Failuref(v1alpha1.ReasonInvalidSettings, format, args...)
}
