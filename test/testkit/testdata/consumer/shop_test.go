package shop

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit"
	"functionapp.dev/operator/test/testkit/simulator"
)

func TestBadReleasesReachNoCaller(t *testing.T) {
	g, ctx, kit := NewWithT(t), t.Context(), testkit.New(t, testkit.Options{})
	namespace, err := kit.NewNamespace(ctx, "shop")
	g.Expect(err).NotTo(HaveOccurred())
	app := &v1alpha1.FunctionApp{Spec: v1alpha1.FunctionAppSpec{Language: "python"}}
	app.Namespace, app.Name, app.Spec.Version, app.Spec.Code.Inline = namespace, "cart", "1", "def main(): return 'ok'"
	g.Expect(kit.Client.Create(ctx, app)).To(Succeed())
	g.Expect(kit.WaitForReady(ctx, app)).To(Succeed())
	release := func(spec string) error {
		return kit.Client.Patch(ctx, app, client.RawPatch(client.Merge.Type(), []byte(`{"spec": `+spec+`}`)))
	}

	kit.Fission.Script(simulator.Match{Version: "2"}, simulator.Behaviour{LoadError: &simulator.LoadError{Reason: "LoadFailed"}})
	g.Expect(release(`{"version": "2"}`)).To(Succeed())
	g.Expect(kit.WaitForReason(ctx, app, "LoadFailed")).To(Succeed())

	kit.Fission.ScriptBuild(simulator.Match{Version: "3"}, simulator.Build{KeepsRunning: true})
	g.Expect(release(`{"version": "3", "build": {"command": "make"}}`)).To(Succeed())
	g.Eventually(kit.Fission.Builds, time.Minute).WithArguments(simulator.Match{Version: "3"}).Should(Equal(1))
	kit.Clock.Step(time.Hour)
	g.Expect(kit.WaitForReason(ctx, app, "DeadlineExceeded")).To(Succeed())
	g.Expect(kit.Fission.Get(app.Status.Path).Version).To(Equal("1"))

	kit.Fission.Script(simulator.Match{Version: "1"}, simulator.Behaviour{ErrorRate: 1})
	g.Expect(kit.Fission.Get(app.Status.Path).Status).To(Equal(500))
	g.Expect(kit.DeleteNamespace(ctx, namespace)).To(Succeed())
}
