package fission

import (
	"encoding/json"
	"testing"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/language/catalogue"
)

var (
	dedicatedInstance = v1alpha1.Instance{Name: "hello-1"}
	pooledInstance    = v1alpha1.Instance{Name: "hello-1", Makeup: v1alpha1.Makeup{Pool: "pool", IdleSeconds: 10}}
)

func templateIn(name string) Template {
	language, _ := catalogue.Find(name)
	return Template{
		App: &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello"}}, Revision: &v1alpha1.FunctionRevision{},
		Language: language, Timeout: time.Minute, LoadTimeout: time.Minute, Resources: quota.Resources(nil, nil), GuardImage: "operator:1",
	}
}

func bothEnvironments(t Template) []*fv1.Environment {
	return []*fv1.Environment{t.Environment(dedicatedInstance), t.Pool(pooledInstance.Makeup)}
}

// toleranceOf is the time from a probe's first failure to its last.
func toleranceOf(probe *corev1.Probe) time.Duration {
	return time.Duration((probe.FailureThreshold-1)*probe.PeriodSeconds) * time.Second
}

func TestEveryPodInstallsTheGuardAndRunsIt(t *testing.T) {
	g := NewWithT(t)
	for _, environment := range bothEnvironments(templateIn("node")) {
		runtime, home := environment.Spec.Runtime, ConsistOf(corev1.VolumeMount{Name: GuardName, MountPath: guard.Home})
		g.Expect(runtime.PodSpec.InitContainers).To(ConsistOf(And(
			HaveField("Command", Equal([]string{"/guard", "install", "nodejs"})), HaveField("VolumeMounts", home))))
		g.Expect(runtime.Container).To(And(
			HaveField("Command", Equal([]string{"/functionapp/guard", "serve", "nodejs"})), HaveField("VolumeMounts", home)))
		g.Expect(GuardImageOf(environment)).To(Equal("operator:1"))
		g.Expect(fv1.ValidatePodSpecSafety("podspec", runtime.PodSpec)).To(Succeed())
	}
}

func TestTheInitContainerAsksForTheRuntimesCPUAndMemoryAndNothingElse(t *testing.T) {
	template := templateIn("python")
	template.Resources.Limits["nvidia.com/gpu"] = resource.MustParse("1")
	for _, environment := range bothEnvironments(template) {
		NewWithT(t).Expect(environment.Spec.Runtime.PodSpec.InitContainers[0].Resources).To(Equal(quota.Resources(nil, nil)))
	}
}

func TestTheGuardsPullSecretJoinsTheAppsOwn(t *testing.T) {
	template := templateIn("python")
	template.GuardPullSecret = "guard"
	template.Revision.Spec.Pod = &v1alpha1.PodSettings{ImagePullSecrets: []v1alpha1.PullSecret{{Name: "own"}, {Name: "guard"}}}
	for _, environment := range bothEnvironments(template) {
		NewWithT(t).Expect(environment.Spec.Runtime.PodSpec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "guard"), HaveField("Name", "own")))
	}
}

func TestDigestsCoverTheGuardsCodeAndNotItsImage(t *testing.T) {
	g, template := NewWithT(t), templateIn("python")
	released := template
	released.GuardImage = "operator:2"
	g.Expect(released.GuardDigest()).To(Equal(template.GuardDigest()))
	g.Expect(released.PoolDigest("")).To(Equal(template.PoolDigest("")))

	guardDigest, poolDigest := template.GuardDigest(), template.PoolDigest("")
	workerDigests.Store("python", "other code")
	defer workerDigests.Delete("python")
	g.Expect(template.GuardDigest()).NotTo(Equal(guardDigest))
	g.Expect(template.PoolDigest("")).NotTo(Equal(poolDigest))
}

func TestTheLivenessProbeOutwaitsEveryWorkersLoad(t *testing.T) {
	for _, c := range []struct {
		language    string
		concurrency int32
		loading     time.Duration
	}{{"python", 0, time.Minute}, {"python", 1, time.Minute}, {"python", 8, 2 * time.Minute}, {"nodejs", 8, time.Minute}} {
		instance := dedicatedInstance
		instance.Concurrency = c.concurrency
		liveness := templateIn(c.language).Environment(instance).Spec.Runtime.Container.LivenessProbe
		NewWithT(t).Expect(toleranceOf(liveness)).To(Equal(c.loading+guard.FailureLinger), "%+v", c)
	}
}

func TestOnlyADedicatedPodIsProbedWithItsToken(t *testing.T) {
	g, template := NewWithT(t), templateIn("python")
	own, warm := template.Environment(dedicatedInstance).Spec.Runtime.Container, template.Pool(pooledInstance.Makeup).Spec.Runtime.Container
	g.Expect(own.LivenessProbe.HTTPGet.HTTPHeaders).To(ConsistOf(corev1.HTTPHeader{Name: guard.ProbeHeader, Value: ProbeToken(template.App, "hello-1")}))
	g.Expect(warm.StartupProbe.TCPSocket.Port.IntValue()).To(Equal(guard.Port))
	g.Expect(own.ReadinessProbe.HTTPGet).To(And(HaveField("Path", guard.ReadyPath), HaveField("HTTPHeaders", own.LivenessProbe.HTTPGet.HTTPHeaders)))
	g.Expect([]*corev1.Probe{own.StartupProbe, warm.ReadinessProbe, warm.LivenessProbe}).To(HaveEach(BeNil()))
}

func TestTheRouterAndTheKubeletOutwaitACallThatHasToQueue(t *testing.T) {
	g, template := NewWithT(t), templateIn("python")
	for _, template.Timeout = range []time.Duration{100 * time.Millisecond, time.Minute, 61500 * time.Millisecond, time.Hour} {
		answered := guard.LongestCall(template.Timeout) + 5*time.Second
		for _, instance := range []v1alpha1.Instance{dedicatedInstance, pooledInstance} {
			g.Expect(template.Function(instance, 1).Spec.FunctionTimeout).To(BeNumerically(">=", answered.Seconds()))
		}
		g.Expect(*template.Function(dedicatedInstance, 1).Spec.IdleTimeout).To(BeNumerically(">=", answered.Seconds()))
		for _, environment := range bothEnvironments(template) {
			grace := *environment.Spec.Runtime.PodSpec.TerminationGracePeriodSeconds - preStopSeconds
			g.Expect(grace).To(BeNumerically(">=", (answered + guard.CleanUpTimeout).Seconds()))
		}
	}
}

func TestAPooledGuardIsToldWhichFetchedFoldersHoldNoSecret(t *testing.T) {
	g, template := NewWithT(t), templateIn("python")
	template.Revision.Spec.Settings = v1alpha1.Settings{
		Secrets: []v1alpha1.ObjectName{"key"}, ConfigMaps: []v1alpha1.ObjectName{"words"},
		EnvFrom: []v1alpha1.EnvFromSource{{SecretRef: &v1alpha1.Reference{Name: "api"}}, {ConfigMapRef: &v1alpha1.Reference{Name: "modes"}}},
	}
	files := template.GuardFiles(pooledInstance, nil)
	g.Expect(files).To(HaveLen(1))
	var config guard.Config
	g.Expect(json.Unmarshal(files[guard.ConfigFile], &config)).To(Succeed())
	g.Expect(config.PublicDirs).To(ConsistOf("/secrets/team/hello-1-env-config", "/secrets/team/hello-1-config-0"))
}
