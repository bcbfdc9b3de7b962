package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language"
)

// fissionSecretPrefix starts the names of the Secrets with which Fission's parts trust each other.
const fissionSecretPrefix = "fission-internal-auth"

// Reference is a Secret or ConfigMap that an app's settings name.
type Reference struct {
	Secret bool
	Name   string
	// Optional says that the app runs without it.
	Optional bool
}

// Kind is Secret or ConfigMap.
func (r Reference) Kind() string {
	if r.Secret {
		return "Secret"
	}
	return "ConfigMap"
}

// References lists each object once: ConfigMaps and then Secrets, by name.
func References(settings v1alpha1.Settings) []Reference {
	var refs []Reference
	add := func(secret bool, use *v1alpha1.Reference) {
		if use == nil {
			return
		}
		i := slices.IndexFunc(refs, func(r Reference) bool { return r.Secret == secret && r.Name == string(use.Name) })
		if i < 0 {
			refs = append(refs, Reference{Secret: secret, Name: string(use.Name), Optional: use.Optional})
		} else if !use.Optional {
			refs[i].Optional = false
		}
	}
	for _, variable := range settings.Env {
		if from := variable.ValueFrom; from != nil {
			add(true, objectOf(from.SecretKeyRef))
			add(false, objectOf(from.ConfigMapKeyRef))
		}
	}
	for _, from := range settings.EnvFrom {
		add(true, from.SecretRef)
		add(false, from.ConfigMapRef)
	}
	for _, name := range settings.Secrets {
		add(true, &v1alpha1.Reference{Name: name})
	}
	for _, name := range settings.ConfigMaps {
		add(false, &v1alpha1.Reference{Name: name})
	}
	slices.SortFunc(refs, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Kind(), b.Kind()), cmp.Compare(a.Name, b.Name))
	})
	return refs
}

func objectOf(key *v1alpha1.KeyReference) *v1alpha1.Reference {
	if key == nil {
		return nil
	}
	return &key.Reference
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
	if p := out.Pod; p != nil && len(p.NodeSelector)+len(p.Tolerations)+len(p.Annotations)+len(p.ImagePullSecrets) == 0 {
		out.Pod = nil
	}
	return out
}

func checkSettings(settings v1alpha1.Settings, lang language.Language) *v1alpha1.Failure {
	return cmp.Or(checkReferences(settings), checkEnv(settings.Env, lang), checkResources(settings.Resources), checkPod(settings.Pod), checkBuild(settings))
}

func checkReferences(settings v1alpha1.Settings) *v1alpha1.Failure {
	for _, ref := range References(settings) {
		if ref.Secret && strings.HasPrefix(ref.Name, fissionSecretPrefix) {
			return invalidSettings("Secret %q holds Fission's own keys, which no app may read; use another Secret", ref.Name)
		}
	}
	return nil
}

// Reserved reports whether a variable would move the runtime's port or folder, so that the pod would never load.
func Reserved(variable string) bool { return variable == "RUNTIME_PORT" || variable == "USERFUNCVOL" }

// checkEnv also finds what would give the container a variable twice. Fission then
// creates no Deployment, and says so only in its own log.
func checkEnv(env []v1alpha1.EnvVar, lang language.Language) *v1alpha1.Failure {
	setBy := map[string]string{fissionv1.ResourceVersionCount: "Fission"}
	for _, variable := range lang.Container(guard.Config{}).Env {
		setBy[variable.Name] = "the operator"
	}
	for _, variable := range env {
		if Reserved(variable.Name) {
			return invalidSettings("the runtime and the guard read the variable %s themselves; remove it or use another name", variable.Name)
		}
		if owner, taken := setBy[variable.Name]; taken {
			return invalidSettings("the variable %s is already set by %s; remove it or use another name", variable.Name, owner)
		}
		setBy[variable.Name] = "an earlier entry of env"
	}
	return nil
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
