package source_test

import (
	"cmp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

func appOfYAML(g Gomega, settings string) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{}
	g.Expect(yaml.UnmarshalStrict([]byte("{language: python, code: {inline: 'def main(): pass'}, "+settings+"}"), &app.Spec)).To(Succeed())
	return app
}

func TestPodSettingsStayWithinTheWalls(t *testing.T) {
	allowed := source.Allowlist{PriorityClasses: []string{"batch"}, RuntimeClasses: []string{"gvisor"}, TokenAudiences: []string{"sts"}, CSIDrivers: []string{"vault"}}
	token := func(fields string) string {
		return "volumes: [{name: v, projected: {sources: [{serviceAccountToken: {" + fields + "}}]}}]"
	}
	mount := func(fields string) string {
		return "volumes: [{name: v, emptyDir: {}}], volumeMounts: [{" + fields + "}]"
	}
	term := func(fields string) string {
		return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + fields + "}]}}"
	}
	for _, c := range [][2]string{
		{"labels: {owner: ada, application: shop, example.com/svc: a, app.kubernetes.io/name: shop}", ""},
		{"labels: {owner: buildermgr}", "select pods by the label owner=buildermgr"},
		{"labels: {svc: executor}", "select pods by"},
		{"labels: {functionUid: a}", "select pods by"},
		{"labels: {fission.io/served: 'true'}", "select pods by"},
		{"labels: {functionapp.dev/app: other}", "select pods by"},
		{"labels: {'a b': c}", "pod.labels has the key"},

		{"priorityClassName: batch, runtimeClassName: gvisor", ""},
		{"priorityClassName: system-node-critical", "--allow-priority-class"},
		{"runtimeClassName: runc", "--allow-runtime-class"},

		{term("topologyKey: zone"), ""},
		{term("topologyKey: zone, namespaces: [fission]"), "other namespaces"},
		{term("topologyKey: zone, namespaceSelector: {}"), "other namespaces"},
		{term("topologyKey: ''"), "topologyKey"},
		{term("topologyKey: zone, labelSelector: {matchExpressions: [{key: a, operator: Is}]}"), "labelSelector"},
		{"affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: a, namespaces: [b]}}]}}", "other namespaces"},
		{"affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, preference: {}}]}}", "from 1 to 100"},
		{"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}", "not valid"},

		{"volumes: [{name: v, hostPath: {path: /}}]", "open the node"},
		{"volumes: [{name: v}]", "exactly one"},
		{"volumes: [{name: v, emptyDir: {}, secret: {secretName: a}}]", "exactly one"},
		{"volumes: [{name: v, secret: {}}]", "which Secret"},
		{"volumes: [{name: v, configMap: {name: a, items: [{key: a, path: ../b}]}}]", "not within volume v"},
		{"volumes: [{name: v, secret: {secretName: fission-internal-auth}}]", "Fission's own keys"},
		{"volumes: [{name: v, projected: {sources: [{secret: {name: fission-internal-auth-keys}}]}}]", "Fission's own keys"},
		{"volumes: [{name: v, csi: {driver: vault, nodePublishSecretRef: {name: fission-internal-auth}}}]", "Fission's own keys"},
		{"volumes: [{name: v, csi: {driver: vault}}]", ""},
		{"volumes: [{name: v, csi: {driver: hostpath.csi.k8s.io}}]", "--allow-csi-driver"},
		{token("path: t, audience: sts"), ""},
		{token("path: t"), "the API server would accept"},
		{token("path: t, audience: 'https://kubernetes.default.svc'"), "--allow-token-audience"},
		{token("path: t, audience: sts, expirationSeconds: 60"), "600 or more"},

		{mount("name: v, mountPath: /secrets-of-mine, subPath: a/b"), ""},
		{mount("name: fission-fetcher-sa-token, mountPath: /token"), "only its own volumes"},
		{mount("name: v, mountPath: /a}, {name: v, mountPath: /b"), "mounted twice"},
		{mount("name: v, mountPath: data"), "must start with /"},
		{mount("name: v, mountPath: /data/../functionapp/guard"), "overlaps /functionapp"},
		{mount("name: v, mountPath: /etc"), "overlaps /etc/podinfo"},
		{mount("name: v, mountPath: /"), "overlaps"},
		{mount("name: v, mountPath: /data, subPath: ../other"), "not within volume v"},
	} {
		g := NewWithT(t)
		app := appOfYAML(g, "pod: {"+c[0]+"}")
		if failure := cmp.Or(allowed.Check(app.Spec.Pod), source.ReviewApp(app, nil).Failure); c[1] == "" {
			g.Expect(failure).To(BeNil(), c[0])
		} else {
			g.Expect(failure).To(And(Not(BeNil()), HaveField("Reason", v1alpha1.ReasonInvalidSettings), HaveField("Message", ContainSubstring(c[1]))), c[0])
		}
	}
}

func TestAVariableTakesOnlyFieldsThatKubernetesOffers(t *testing.T) {
	g := NewWithT(t)
	review := func(settings string) *v1alpha1.Failure { return source.ReviewApp(appOfYAML(g, settings), nil).Failure }
	env := func(path string) string {
		return `env: [{name: A, valueFrom: {fieldRef: {fieldPath: "` + path + `"}}}]`
	}

	g.Expect(review(env("status.podIP"))).To(BeNil())
	g.Expect(review(env("metadata.labels['example.com/team']"))).To(BeNil())
	g.Expect(review(env("metadata.labels"))).To(HaveField("Message", ContainSubstring("use one of metadata.name")))
	g.Expect(review("build: {" + env("metadata.name") + "}")).To(HaveField("Message", ContainSubstring("from build.env")))
}

func TestEmptyPodSettingsMakeNoNewRevision(t *testing.T) {
	g := NewWithT(t)
	plain, _ := source.Snapshot(appOfYAML(g, "version: a"), nil)
	empty, _ := source.Snapshot(appOfYAML(g, "version: a, pod: {labels: {}, affinity: {}, priorityClassName: '', securityContext: {}, volumes: []}"), nil)
	g.Expect(empty.Name).To(Equal(plain.Name))
}

func TestAClaimMustBeMountableOnSeveralNodes(t *testing.T) {
	g := NewWithT(t)
	stored := func(modes ...corev1.PersistentVolumeAccessMode) *corev1.PersistentVolumeClaim {
		return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{AccessModes: modes}}
	}
	claim := func(mount string) source.Claim {
		return source.Claims(appOfYAML(g, "pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], volumeMounts: [{name: v, "+mount+"}]}").Spec.Pod)[0]
	}
	writing, reading := claim("mountPath: /a"), claim("mountPath: /a, readOnly: true")

	g.Expect(writing.Check(stored(corev1.ReadWriteMany))).To(BeNil())
	g.Expect(reading.Check(stored(corev1.ReadWriteOnce, corev1.ReadOnlyMany))).To(BeNil())
	g.Expect(writing.Check(stored(corev1.ReadOnlyMany))).To(HaveField("Message", ContainSubstring("set readOnly")))
	g.Expect(reading.Check(stored(corev1.ReadWriteOnce))).To(HaveField("Message", ContainSubstring("use a ReadWriteMany claim")))
	g.Expect(writing.Check(&corev1.PersistentVolumeClaim{})).To(HaveField("Reason", v1alpha1.ReasonReferenceNotFound))
}
