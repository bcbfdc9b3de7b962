package e2e

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
	. "functionapp.dev/operator/test/harness"
)

func createPassword(namespace string) *corev1.Secret {
	GinkgoHelper()
	secret := &corev1.Secret{ObjectMeta: Named(namespace, "db"), StringData: map[string]string{"password": "opensesame"}}
	Create(secret)
	return secret
}

// readsPassword answers with its user, and with that Secret as a variable and as a file.
func readsPassword(namespace string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		Python("import os\n\ndef main():\n    return f\"{os.getuid()} {os.environ['password']} {open('/secrets/" + namespace + "/db/password').read()}\"\n")(spec)
		Settings("{secrets: [db], envFrom: [{secretRef: {name: db}}]}")(spec)
	}
}

var _ = Describe("Pods", Label("pods"), func() {
	It("are built, pooled and run as the user that the platform assigns, under the restricted level", func() {
		needLocalImages()
		namespace := NewLabelledNamespace("assigned", map[string]string{kube.PodSecurityLabel: kube.PodSecurityRestricted})
		Kubectl("annotate", "namespace", namespace, "openshift.io/sa.scc.uid-range=1000680000/10000")
		createPassword(namespace)
		built := NewApp(namespace, "built", dependentPython.with())

		Expect(Deploy(namespace, "pooled", readsPassword(namespace), Pooled("")).Call()).To(Say("1000680000 opensesame opensesame"))
		built.WaitReady()
		Expect(built.Call()).To(Say(greeted))
	})

	DescribeTable("build dependencies under the restricted level", Label("extended"), func(code dependent) {
		needLocalImages()
		namespace := NewLabelledNamespace("restricted", map[string]string{kube.PodSecurityLabel: kube.PodSecurityRestricted})
		Expect(Deploy(namespace, "built", code.with()).Call()).To(Say(greeted))
	}, Entry("Node.js", dependentNode), Entry("Ruby", dependentRuby), Entry("PHP", dependentPHP), Entry("Go", dependentGo))

	It("run as root until their namespace is restricted, and lose no call then", Label("extended"), func() {
		namespace := NewNamespace("tightened")
		createPassword(namespace)
		app := Deploy(namespace, "hello", readsPassword(namespace))
		traffic := app.StartTraffic(4, gentlePause)

		Kubectl("label", "namespace", namespace, kube.PodSecurityLabel+"="+kube.PodSecurityRestricted)

		Eventually(app.Call).Should(Say("65532 opensesame opensesame"))
		waitOnlyStableRemains(app)
		Expect(traffic.ExpectNoLoss().Bodies()).To(HaveKey("0 opensesame opensesame"))
	})

	It("from a pool read their Secrets as their image's own user", Label("extended"), func() {
		needLocalImages()
		namespace := NewNamespace("own-user")
		createPassword(namespace)
		Expect(Deploy(namespace, "hello", readsPassword(namespace), Pooled(""), Settings("language: python-plain")).Call()).To(Say("1000 opensesame opensesame"))
	})

	It("get the app's labels, user, volumes, fields and a token that the API server does not accept", func() {
		needLocalImages()
		namespace := NewNamespace("settings")
		secret := createPassword(namespace)
		app := Deploy(namespace, "hello", Python(`import os

def main():
    password = open("/db/password").read()
    print("the password is", password, flush=True)
    open("/tmp/a", "w").close()
    open("/scratch/a", "w").close()
    return {
        "ids": f"{os.getuid()} {os.stat('/scratch/a').st_gid}", "root": str(os.statvfs("/").f_flag & os.ST_RDONLY),
        "pod": os.environ["POD"], "password": password, "token": open("/identity/token").read(),
    }
`), Settings(`
env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
pod:
  labels: {owner: payments}
  securityContext: {runAsUser: 1000, fsGroup: 2000, readOnlyRootFilesystem: true}
  volumes:
    - {name: secrets, secret: {secretName: db}}
    - {name: scratch, emptyDir: {}}
    - {name: identity, projected: {sources: [{serviceAccountToken: {path: token, audience: sts.example.com}}]}}
  volumeMounts: [{name: secrets, mountPath: /db}, {name: scratch, mountPath: /scratch}, {name: identity, mountPath: /identity}]
`))
		pod := app.Pods()[0]
		Expect(pod.Labels).To(HaveKeyWithValue("owner", "payments"))
		var seen struct{ IDs, Root, Pod, Password, Token string }
		Expect(json.Unmarshal([]byte(app.Call().Body), &seen)).To(Succeed())
		Expect([]string{seen.IDs, seen.Root, seen.Pod, seen.Password}).To(Equal([]string{"1000 2000", "1", pod.Name, "opensesame"}))
		Eventually(Kubectl).WithArguments("logs", "--namespace="+namespace, pod.Name).Should(ContainSubstring("the password is [redacted]"))

		review := func(audiences ...string) authenticationv1.TokenReviewStatus {
			review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: seen.Token, Audiences: audiences}}
			Expect(K8s.Create(Ctx, review)).To(Succeed())
			return review.Status
		}
		Expect(review().Authenticated).To(BeFalse())
		Expect(review("sts.example.com").User.Username).To(Equal("system:serviceaccount:" + namespace + ":fission-fetcher"))

		Update(secret, func() { secret.StringData = map[string]string{"password": "rotated"} })
		Eventually(app.Call).Should(HaveField("Body", And(ContainSubstring("rotated"), Not(ContainSubstring(pod.Name)))))
	})

	It("are refused each way past a tenant's walls, with the cause", func() {
		namespace := NewTenant("walls", v1alpha1.FunctionTenantSpec{}).WaitReady().Name
		Create(&corev1.PersistentVolumeClaim{ObjectMeta: Named(namespace, "disk"), Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Resources: corev1.VolumeResourceRequirements{Requests: Quota("storage", "1Gi")},
		}})
		token := func(audience string) string {
			return "volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t, audience: '" + audience + "'}}]}}]"
		}
		for _, c := range [][2]string{
			{"volumes: [{name: v, hostPath: {path: /}}]", "would open the node"},
			{"volumes: [{name: v, secret: {secretName: fission-internal-auth-keys}}]", "Fission's own keys"},
			{"volumes: [{name: v, csi: {driver: example.com}}]", "--allow-csi-driver"},
			{"volumes: [{name: v, persistentVolumeClaim: {claimName: disk}}]", "use a ReadWriteMany claim"},
			{token(""), "the API server would accept"},
			{token("https://kubernetes.default.svc"), "--allow-token-audience"},
			{"volumeMounts: [{name: fission-fetcher-sa-token, mountPath: /token}]", "only its own volumes"},
			{"priorityClassName: system-node-critical", "--allow-priority-class"},
			{"runtimeClassName: unconfined", "--allow-runtime-class"},
			{"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaceSelector: {}}]}}", "other namespaces"},
			{"labels: {svc: buildermgr}", "select pods by the label svc"},
			{"securityContext: {runAsUser: 0}", "runAsUser"},
		} {
			Expect(K8s.Create(Ctx, BuildApp(namespace, "hello", PythonSaying("hi", 0), Settings("pod: {"+c[0]+"}")))).To(MatchError(ContainSubstring(c[1])), c[0])
		}
		Expect(K8s.Create(Ctx, BuildApp(namespace, "hello", PythonSaying("hi", 0), Settings("loadTimeout: 1h")))).To(MatchError(ContainSubstring("--max-load-timeout")))

		By("naming a Secret that an administrator has made of a service account's token")
		Create(&corev1.ServiceAccount{ObjectMeta: Named(namespace, "robot")})
		legacy := &corev1.Secret{ObjectMeta: Named(namespace, "robot"), Type: corev1.SecretTypeServiceAccountToken}
		legacy.Annotations = map[string]string{corev1.ServiceAccountNameKey: "robot"}
		Create(legacy)
		app := NewApp(namespace, "hello", PythonSaying("hi", 0), Settings("pod: {volumes: [{name: v, secret: {secretName: robot}}]}"))
		expectReason(app, v1alpha1.ReasonInvalidSettings, "holds a token for the API server")
		Expect(List(&corev1.PodList{}, client.InNamespace(namespace)).Items).To(BeEmpty())
	})
})
