package build_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/internal/app/build"
)

func TestABuildRunsWhereItsAppCan(t *testing.T) {
	g := NewWithT(t)
	var nodes []corev1.Node
	g.Expect(yaml.UnmarshalStrict([]byte(`
- metadata: {labels: {kubernetes.io/arch: amd64, pool: general}}
  spec: {taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}
- metadata: {labels: {kubernetes.io/arch: arm64, pool: cheap}}
- metadata: {labels: {kubernetes.io/arch: s390x}}
  spec: {taints: [{key: mainframe, effect: NoSchedule}]}
`), &nodes)).To(Succeed())
	choose := func(spec string, preferred ...string) string {
		pod := &corev1.Pod{}
		g.Expect(yaml.UnmarshalStrict([]byte(spec), &pod.Spec)).To(Succeed())
		return build.Architecture(pod, nodes, preferred...)
	}

	g.Expect(choose("{}", "", "amd64")).To(Equal("amd64"), "a cordoned node still counts")
	g.Expect(choose("{}", "arm64", "amd64")).To(Equal("arm64"), "an app stays with what it has")
	g.Expect(choose("{nodeSelector: {pool: cheap}}", "amd64")).To(Equal("arm64"))
	g.Expect(choose("{}", "s390x")).To(Equal("amd64"), "the taint is not tolerated")
	g.Expect(choose("{tolerations: [{key: mainframe, operator: Exists}]}", "s390x")).To(Equal("s390x"))

	g.Expect(choose("{nodeSelector: {pool: empty}}", "", "amd64")).To(Equal("amd64"))
	g.Expect(choose("{nodeSelector: {pool: empty, kubernetes.io/arch: arm64}}", "amd64")).To(Equal("arm64"))
	g.Expect(choose(`{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
		{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [riscv64]}]}]}}}}`, "amd64")).To(Equal("riscv64"))
}
