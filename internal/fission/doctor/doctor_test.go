package doctor

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

var ready = corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}

func podOf(program, image string, env ...corev1.EnvVar) corev1.Pod {
	return corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: homes.Fission, Labels: map[string]string{"svc": program}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{
			{Name: "sidecar", Image: "proxy:v9.9.9"},
			{Name: program, Image: image, Env: env, Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8888}, {Name: "metrics", ContainerPort: 8080}}},
		}},
	}
}

func TestVersion(t *testing.T) {
	for image, want := range map[string]Result{
		"ghcr.io/fission/fission-bundle:v1.27.0":              OK,
		"mirror.invalid:5000/fission-bundle:1.27.3@sha256:00": OK,
		"ghcr.io/fission/fission-bundle:v1.26.9":              Failed,
		"ghcr.io/fission/fission-bundle:v1.28.0-rc1":          Warning,
		"mirror.invalid:5000/fission-bundle@sha256:00":        Warning,
		"fission-bundle:latest":                               Warning,
	} {
		findings := Examine(Installation{SystemNamespaces: homes, Pods: []corev1.Pod{podOf(executor, image)}})
		NewWithT(t).Expect(findings[0]).To(And(HaveField("Check", "version"), HaveField("Result", want)), image)
	}
}

func TestWhatIsMissingIsNeverOK(t *testing.T) {
	g, forbidden := NewWithT(t), errors.New("forbidden")
	g.Expect(Examine(Installation{SystemNamespaces: homes})).To(ConsistOf(And(HaveField("Result", Failed), HaveField("Cure", ContainSubstring("Install Fission")))))
	g.Expect(results(Installation{SystemNamespaces: homes, Pods: []corev1.Pod{podOf(executor, "")}, PoliciesUnread: forbidden, ServicesUnread: forbidden, GuardlessUnread: forbidden, BudgetsUnread: forbidden})).To(And(
		HaveKeyWithValue("endpointLB", Unknown), HaveKeyWithValue("archivePruner", Unknown), HaveKeyWithValue("networkPolicy", Unknown),
		HaveKeyWithValue("routerExposure", Unknown), HaveKeyWithValue("guardImage", Unknown), HaveKeyWithValue("timerCPU", Warning),
		HaveKeyWithValue("drainBudgets", Unknown), HaveKeyWithValue("routerSpread", Unknown), HaveKeyWithValue("router", Failed),
		HaveKeyWithValue("storage", Failed), HaveKeyWithValue("webhook", Failed), HaveKeyWithValue("builder", Failed), HaveKeyWithValue("timer", Warning)))
}

func TestTheWorstPodCountsUntilItStops(t *testing.T) {
	pods := []corev1.Pod{podOf(executor, ""), podOf(executor, "", corev1.EnvVar{Name: "ADOPT_EXISTING_RESOURCES", Value: "True"})}
	NewWithT(t).Expect(results(Installation{Pods: pods})).To(HaveKeyWithValue("adoption", Failed))
	pods[0].DeletionTimestamp = &metav1.Time{}
	NewWithT(t).Expect(results(Installation{Pods: pods})).NotTo(HaveKey("adoption"))
}

func TestWithoutAReadyExecutorAllCallsStall(t *testing.T) {
	g, pods := NewWithT(t), []corev1.Pod{podOf(executor, ""), podOf(executor, "")}
	sayThat := ContainElement(And(HaveField("Result", Failed), HaveField("Message", ContainSubstring("calls to all apps stall"))))
	g.Expect(results(Installation{Pods: []corev1.Pod{podOf(router, "")}})).To(And(
		HaveKeyWithValue("executor", Failed), HaveKeyWithValue("version", Unknown)), "scaled to 0")
	g.Expect(Examine(Installation{Pods: pods})).To(sayThat)
	pods[1].Status = ready
	g.Expect(Examine(Installation{Pods: pods})).NotTo(sayThat)
}

func TestAnyServiceThatExposesTheRoutersIsNamed(t *testing.T) {
	const ofRouters = "selector: {svc: router}, ports: [{targetPort: 8888}]"
	for spec, want := range map[string]string{
		ofRouters:                                "",
		ofRouters + ", type: LoadBalancer":       "Service extra is a LoadBalancer",
		ofRouters + ", type: NodePort":           "Service extra is a NodePort",
		ofRouters + ", externalIPs: [192.0.2.1]": "Service extra has externalIPs",
		"type: NodePort, selector: {svc: router}, ports: [{targetPort: 8080}]":   "",
		"type: NodePort, selector: {svc: executor}, ports: [{targetPort: 8888}]": "",
		"type: NodePort, ports: [{targetPort: 8888}]":                            "",
	} {
		g, service := NewWithT(t), corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "extra"}}
		g.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &service.Spec)).To(Succeed())
		if finding := (Installation{Services: []corev1.Service{service}}).checkExposure(); want == "" {
			g.Expect(finding.Result).To(Equal(OK), spec)
		} else {
			g.Expect(finding).To(And(HaveField("Result", Warning), HaveField("Message", HavePrefix(want)), HaveField("Cure", ContainSubstring("patch service extra"))))
		}
	}
}

func TestNetworkPolicies(t *testing.T) {
	const denyAll, fromAnywhere = "{podSelector: {}}", "{namespaceSelector: {}}"
	for name, test := range map[string]struct {
		namespace string
		specs     []string
		blocked   string
	}{
		"deny all":                  {"team", []string{denyAll}, "team/policy keeps the routers from port 8888 of function pods"},
		"another policy admits":     {"team", []string{denyAll, "{ingress: [{from: [" + fromAnywhere + "]}]}"}, ""},
		"egress alone":              {"team", []string{"{policyTypes: [Egress]}"}, ""},
		"other pods":                {"team", []string{"{podSelector: {matchLabels: {app: db}}}"}, ""},
		"the namespace itself":      {"team", []string{"{ingress: [{from: [{podSelector: {}}]}]}"}, "keeps the operator"},
		"Fission by its label":      {"team", []string{"{ingress: [{from: [{namespaceSelector: {matchLabels: {team: faas}}}]}]}"}, "^[^;]* keeps the operator [^;]*$"},
		"a range of ports":          {"team", []string{"{ingress: [{ports: [{port: 8000, endPort: 9000}]}]}"}, ""},
		"another protocol":          {"team", []string{"{ingress: [{ports: [{port: 8888, protocol: UDP}]}]}"}, "port 8888"},
		"the routers' public port":  {"fission", []string{"{podSelector: {matchLabels: {svc: router}}, ingress: [{ports: [{port: http}]}]}"}, "^[^;]* port 8080 of the routers$"},
		"addresses are not guessed": {"team", []string{"{ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			installation := Installation{
				SystemNamespaces: homes, Pods: []corev1.Pod{podOf(executor, ""), podOf(router, "")},
				NamespaceLabels: map[string]map[string]string{homes.Fission: {"team": "faas"}},
			}
			for _, spec := range test.specs {
				policy := networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: test.namespace, Name: "policy"}}
				g.Expect(yaml.UnmarshalStrict([]byte(spec), &policy.Spec)).To(Succeed())
				installation.Policies = append(installation.Policies, policy)
			}
			if finding := installation.checkNetwork(); test.blocked == "" {
				g.Expect(finding).To(HaveField("Result", OK))
			} else {
				g.Expect(finding).To(And(HaveField("Result", Failed), HaveField("Message", MatchRegexp(test.blocked))))
			}
		})
	}
}
