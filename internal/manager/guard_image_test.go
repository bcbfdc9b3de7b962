package manager

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func TestTheGuardsImageIsThatOfTheOperatorsOwnContainer(t *testing.T) {
	pod := func(name string, containers ...corev1.Container) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: name}, Spec: corev1.PodSpec{Containers: containers}}
	}
	proxy := corev1.Container{Name: "proxy", Image: "mesh"}
	g, live := NewWithT(t), fake.NewClientBuilder().WithObjects(
		pod("operator", proxy, corev1.Container{Name: "manager", Image: "mirror/operator:1"}), pod("other", proxy)).Build()
	t.Setenv("POD_NAMESPACE", "system")
	t.Setenv("POD_NAME", "operator")
	g.Expect(ownImage(t.Context(), live)).To(Equal("mirror/operator:1"))

	for name, cause := range map[string]string{"": "POD_NAME", "absent": "cannot be read", "other": "no container named manager"} {
		t.Setenv("POD_NAME", name)
		g.Expect(ownImage(t.Context(), live)).Error().To(MatchError(ContainSubstring(cause)))
	}
}
