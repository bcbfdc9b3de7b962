package inputs

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

var objects = map[source.Object]Data{
	{Secret: true, Name: "api"}: {"TOKEN": []byte("secret"), "MODE": []byte("hidden")},
	{Secret: true, Name: "der"}: {"key": {0x30, 0x00, 0xff}},
	{Name: "settings"}:          {"MODE": []byte("fast"), "TOKEN": []byte("none")},
}

func fromSecret(name, object, key string, optional bool) []v1alpha1.EnvVar {
	ref := &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: v1alpha1.ObjectName(object), Optional: optional}, Key: key}
	return []v1alpha1.EnvVar{{Name: name, ValueFrom: &v1alpha1.EnvVarSource{SecretKeyRef: ref}}}
}

func TestLaterSourcesWinAndEnvWinsOverAll(t *testing.T) {
	copies, failure := Resolve("ns", v1alpha1.Settings{
		EnvFrom: []v1alpha1.EnvFromSource{
			{SecretRef: &v1alpha1.Reference{Name: "api"}},
			{ConfigMapRef: &v1alpha1.Reference{Name: "settings"}},
			{ConfigMapRef: &v1alpha1.Reference{Name: "absent", Optional: true}},
		},
		Env:     fromSecret("TOKEN", "api", "TOKEN", false),
		Secrets: []v1alpha1.ObjectName{"der"},
	}, objects)

	g := NewWithT(t)
	g.Expect(failure).To(BeNil())
	g.Expect(copies).To(Equal(map[string]Data{
		SecretEnv: {"TOKEN": []byte("secret")}, configEnv: {"MODE": []byte("fast")}, "secret-0": {"key": {0x30, 0x00, 0xff}},
	}))
}

func TestWhatCannotBeAVariableIsNamed(t *testing.T) {
	g := NewWithT(t)
	for words, env := range map[string][]v1alpha1.EnvVar{
		"Secret absent does not exist":   fromSecret("A", "absent", "key", false),
		`Secret api has no key "absent"`: fromSecret("A", "api", "absent", false),
		"binary":                         fromSecret("A", "der", "key", false),
	} {
		_, failure := Resolve("ns", v1alpha1.Settings{Env: env}, objects)
		g.Expect(failure).To(HaveField("Message", ContainSubstring(words)))
	}
	_, failure := Resolve("ns", v1alpha1.Settings{Env: fromSecret("A", "api", "absent", true)}, objects)
	g.Expect(failure).To(BeNil())
}
