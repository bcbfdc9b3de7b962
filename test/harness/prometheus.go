package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/load"
)

// Prometheus is a real server on loopback, which scrapes the operator every second until the spec ends.
type Prometheus struct{ url string }

// StartPrometheus scrapes with the token of a new service account in the namespace, and evaluates the rules.
func StartPrometheus(namespace string, rules []byte) Prometheus {
	GinkgoHelper()
	metricsPort, webPort, folder := forwardMetrics(), freePort(), GinkgoT().TempDir()
	for name, content := range map[string]string{
		"token":      metricsToken(namespace),
		"rules.yaml": string(rules),
		"prometheus.yaml": `
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [rules.yaml]
scrape_configs:
  - job_name: functionapp
    scheme: https
    honor_labels: true
    tls_config: {insecure_skip_verify: true}
    authorization: {credentials_file: token}
    static_configs: [{targets: ["127.0.0.1:` + metricsPort + `"]}]
`,
	} {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)).To(Succeed())
	}
	Expect(exec.LookPath("prometheus")).Error().NotTo(HaveOccurred(), "make e2e installs it")
	keepRunning(func() []string {
		return []string{
			"prometheus", "--config.file=" + filepath.Join(folder, "prometheus.yaml"), "--storage.tsdb.path=" + folder,
			"--web.listen-address=127.0.0.1:" + webPort, "--log.level=warn",
		}
	})
	return Prometheus{"http://127.0.0.1:" + webPort}
}

// Query evaluates an expression now.
func (p Prometheus) Query(expression string) (model.Vector, error) {
	answer := Call(load.Request{URL: p.url + "/api/v1/query?query=" + url.QueryEscape(expression)})
	if !answer.OK() {
		return nil, fmt.Errorf("%s: %s", expression, answer)
	}
	var reply struct{ Data struct{ Result model.Vector } }
	err := json.Unmarshal([]byte(answer.Body), &reply)
	return reply.Data.Result, err
}

func leader() string {
	var lease coordinationv1.Lease
	if err := K8s.Get(Ctx, client.ObjectKey{Namespace: OperatorNamespace, Name: "functionapp.dev"}, &lease); err != nil || lease.Spec.HolderIdentity == nil {
		return "deployment/" + operatorName
	}
	pod, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	return "pod/" + pod
}

// keepRunning starts a program again whenever it ends, as a port-forward does with its pod, until the spec ends.
func keepRunning(commandLine func() []string) {
	ctx, cancel := context.WithCancel(Ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			words := commandLine()
			command := exec.CommandContext(ctx, words[0], words[1:]...)
			command.Stderr = GinkgoWriter
			if err := command.Run(); ctx.Err() == nil {
				GinkgoWriter.Println(words[0], "ended:", err)
				time.Sleep(time.Second)
			}
		}
	}()
	DeferCleanup(func() { cancel(); <-stopped })
}

func freePort() string {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
