package harness

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/gitserver"
)

// The operator must be allowed to fetch on these ports: --git-host=https://*.svc:8643 --git-host=ssh://*.svc:8622.
const gitHTTPSPort, gitSSHPort = 8643, 8622

// GitHost is a Git server in the cluster, with one repository, and a working copy that pushes to it.
type GitHost struct {
	gitserver.Clone
	pod  *corev1.Pod
	name string
}

// NewGitHost starts a GitHost, and creates the Secrets https and ssh for it.
func NewGitHost(namespace string) GitHost {
	GinkgoHelper()
	name := "git." + namespace + ".svc"
	keys := gitserver.NewKeys(name)
	encoded, err := json.Marshal(keys)
	Expect(err).NotTo(HaveOccurred())
	pod := &corev1.Pod{ObjectMeta: Named(namespace, "git"), Spec: corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(1)),
		Containers: []corev1.Container{{
			Name: "server", Image: "localhost/gitserver:local", Args: []string{fmt.Sprint(":", gitHTTPSPort), fmt.Sprint(":", gitSSHPort)},
			Env: []corev1.EnvVar{{Name: "KEYS", Value: string(encoded)}},
			ReadinessProbe: &corev1.Probe{
				PeriodSeconds: 1, FailureThreshold: 30,
				ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(gitSSHPort)}},
			},
		}},
	}}
	pod.Labels = map[string]string{"app": pod.Name}
	Create(pod)
	Create(&corev1.Service{ObjectMeta: Named(namespace, pod.Name), Spec: corev1.ServiceSpec{
		Selector: pod.Labels, Ports: []corev1.ServicePort{{Name: "https", Port: gitHTTPSPort}, {Name: "ssh", Port: gitSSHPort}},
	}})
	Create(&corev1.Secret{ObjectMeta: Named(namespace, "https"), Data: keys.HTTPSSecret()})
	Create(&corev1.Secret{ObjectMeta: Named(namespace, "ssh"), Data: keys.SSHSecret(fmt.Sprint(name, ":", gitSSHPort))})
	Kubectl("wait", "--for=condition=Ready", "pod/git", "--namespace="+namespace, "--timeout="+WaitTimeout.String())
	Kubectl("exec", "--namespace="+namespace, "git", "--", "git", "init", "--bare", "--initial-branch=main", "/tmp/shop.git")
	return GitHost{gitserver.NewClone(GinkgoT(), "ext::kubectl exec --stdin --namespace="+namespace+" git -- git %s /tmp/shop.git"), pod, name}
}

// Code returns the option that makes a folder of the repository a Python app's code, over https or ssh.
func (h GitHost) Code(scheme, path string) Option {
	url := fmt.Sprintf("https://%s:%d/shop.git", h.name, gitHTTPSPort)
	if scheme == "ssh" {
		url = fmt.Sprintf("ssh://git@%s:%d/shop.git", h.name, gitSSHPort)
	}
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Language = "python"
		spec.Code = v1alpha1.Code{Git: &v1alpha1.GitCode{URL: url, Ref: "main", Path: path, SecretRef: &v1alpha1.GitSecret{Name: v1alpha1.ObjectName(scheme)}, Interval: "5s"}}
	}
}

// Stop returns once the server is gone.
func (h GitHost) Stop() {
	GinkgoHelper()
	Expect(K8s.Delete(Ctx, h.pod)).To(Succeed())
	WaitGone(h.pod)
}
