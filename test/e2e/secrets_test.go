package e2e

import (
	"encoding/base64"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	. "functionapp.dev/operator/test/harness"
)

var _ = Describe("Secrets and ConfigMaps", Label("secrets"), func() {
	It("are rotated under load and during a held canary, and a bad value changes nothing", func() {
		const first, second, bad = "first-Zq81xw", "second-Hk27pd", "bad-Vn55tc"
		namespace := NewNamespace("rotation")
		secret := secretWith(namespace, "api", "token", first)
		Create(secret)
		rotate := func(value string) {
			Update(secret, func() { secret.Data["token"] = []byte(value) })
		}
		// Both revisions answer with the variable and the file, and refuse to load a bad value.
		app := Deploy(namespace, "hello", secretVariable("TOKEN", "api", "token"), secretFiles("api"), Python(fmt.Sprintf(`import os

token = os.environ["TOKEN"]
if token.startswith("bad"):
    raise ValueError(f"cannot use {token}")

def main():
    return f"stable {token} " + open("/secrets/%s/api/token").read()
`, namespace)))
		held := app.Edit(CanaryWeight(50), Unjudged, Node(fmt.Sprintf(`const token = process.env.TOKEN;
if (token.startsWith("bad")) throw new Error("cannot use " + token);
module.exports = () => "candidate " + token + " " + require("fs").readFileSync("/secrets/%s/api/token");`, namespace))).WaitReady()
		traffic := app.StartTraffic(5, gentlePause)
		expectServing := func(value string) {
			GinkgoHelper()
			Expect(traffic.Next(60).Bodies()).To(And(HaveLen(2),
				HaveKey("stable "+value+" "+value), HaveKey("candidate "+value+" "+value)))
			Expect(app.Status()).To(And(
				HaveField("Stable.Revision", held.Stable.Revision), HaveField("Stable.Weight", BeEquivalentTo(50)),
				HaveField("Candidate.Revision", held.Candidate.Revision), HaveField("Candidate.Weight", BeEquivalentTo(50))))
		}
		expectServing(first)

		By("rotating")
		rotate(second)
		app.WaitFor(And(HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionTrue),
			HaveField("Stable.FunctionName", Not(Equal(held.Stable.FunctionName))),
			HaveField("Candidate.FunctionName", Not(Equal(held.Candidate.FunctionName)))))
		expectServing(second)

		By("rotating to a value that the code refuses, and quotes")
		rotate(bad)
		refused := HaveField("Setback.Message", ContainSubstring("cannot use [redacted]"))
		status := app.WaitFor(And(HaveField("Stable", refused), HaveField("Candidate", refused)))
		Expect(status).To(And(HaveCondition(v1alpha1.ConditionUpToDate, metav1.ConditionFalse),
			HaveCondition(v1alpha1.ConditionServing, metav1.ConditionTrue)))
		expectServing(second)
		traffic.ExpectNoLoss()

		shown := OperatorLog() + Kubectl("get", "--namespace="+namespace, "--output=yaml",
			"functionapps,functionrevisions,events,pods,environments.fission.io,functions.fission.io")
		for _, value := range []string{first, second, bad} {
			Expect(shown).NotTo(Or(ContainSubstring(value), ContainSubstring(base64.StdEncoding.EncodeToString([]byte(value)))))
		}
	})

	It("that are missing are named, and the rollout goes on once they exist", func() {
		namespace := NewNamespace("references")
		app := Deploy(namespace, "hello", PythonSaying("v1", 0))
		traffic := app.StartTraffic(2, gentlePause)

		app.Edit(Python(fmt.Sprintf(`import os

def main():
    return os.environ["DB_password"] + " " + open("/configs/%s/tuning/mode").read()
`, namespace)), func(spec *v1alpha1.FunctionAppSpec) {
			spec.EnvFrom = []v1alpha1.EnvFromSource{{Prefix: "DB_", SecretRef: &v1alpha1.Reference{Name: "database"}}}
			spec.ConfigMaps = []v1alpha1.ObjectName{"tuning"}
		})
		Expect(ReadyMessage(app.WaitReason(v1alpha1.ReasonReferenceNotFound))).
			To(And(ContainSubstring("database"), ContainSubstring("tuning")))
		Expect(traffic.Next(10)).To(HaveEach(Say("v1")))

		Create(secretWith(namespace, "database", "password", "sesame"))
		Create(&corev1.ConfigMap{ObjectMeta: Named(namespace, "tuning"), Data: map[string]string{"mode": "fast"}})
		app.WaitReady()
		Expect(traffic.Next(10)).To(HaveEach(Say("sesame fast")))
		traffic.ExpectNoLoss()
	})

	It("give each app of a language its own value of a variable", func() {
		namespace := NewNamespace("variables")
		Create(secretWith(namespace, "greeting", "text", "from the Secret"))
		code := Node(`module.exports = () => process.env.GREETING;`)
		secret := NewApp(namespace, "secret", code, secretVariable("GREETING", "greeting", "text"))
		literal := Deploy(namespace, "literal", code, func(spec *v1alpha1.FunctionAppSpec) {
			spec.Env = []v1alpha1.EnvVar{{Name: "GREETING", Value: "just $(PATH)"}}
		})
		secret.WaitReady()

		Expect(secret.Call()).To(Say("from the Secret"))
		Expect(literal.Call()).To(Say("just $(PATH)"))
	})
})

func secretWith(namespace, name, key, value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: Named(namespace, name), Data: map[string][]byte{key: []byte(value)}}
}

func secretVariable(name string, secret v1alpha1.ObjectName, key string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Env = append(spec.Env, v1alpha1.EnvVar{Name: name, ValueFrom: &v1alpha1.EnvVarSource{
			SecretKeyRef: &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: secret}, Key: key},
		}})
	}
}

func secretFiles(names ...v1alpha1.ObjectName) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Secrets = names }
}
