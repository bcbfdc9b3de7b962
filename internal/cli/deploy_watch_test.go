package cli

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"functionapp.dev/operator/api/v1alpha1"
)

// No operator answers here, so each save also replaces a rollout that has not ended.
func TestDeployWatchAppliesEachGoodSave(t *testing.T) {
	t.Parallel()
	g, folder, errOut := NewWithT(t), t.TempDir(), gbytes.NewBuffer()
	g.SetDefaultEventuallyTimeout(time.Minute)
	s := newSession(genericiooptions.IOStreams{Out: gbytes.NewBuffer(), ErrOut: errOut})
	s.client, *s.flags.KubeConfig = fake.NewClientBuilder().WithScheme(scheme).Build(), filepath.Join(t.TempDir(), "kubeconfig")
	g.Expect(os.WriteFile(*s.flags.KubeConfig, []byte(kubeconfig), 0o600)).To(Succeed())
	save := func(code string) {
		g.Expect(os.WriteFile(filepath.Join(folder, "main.py"), []byte(code), 0o644)).To(Succeed())
	}
	deployed := func() (string, error) {
		var app v1alpha1.FunctionApp
		err := s.client.Get(t.Context(), client.ObjectKey{Namespace: "team", Name: "hello"}, &app)
		return string(app.Spec.Code.Files["main.py"]), err
	}

	save("def main(): return 'one'")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	exited := make(chan int, 1)
	go func() { exited <- run(ctx, s, []string{"kubectl-fnapp", "deploy", folder, "--name=hello", "--watch"}) }()
	g.Eventually(deployed).Should(ContainSubstring("one"))
	save("def main(:")
	g.Eventually(errOut).Should(gbytes.Say(`SyntaxError: main.py:1: .*\nWatching`))
	g.Expect(deployed()).To(ContainSubstring("one"))
	save("def main(): return 'two'")
	g.Eventually(deployed).Should(ContainSubstring("two"))
	g.Expect(string(errOut.Contents())).NotTo(ContainSubstring("Stopped watching"))
	interrupt()
	g.Eventually(exited).Should(Receive(BeZero()))
}
