package harness

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
)

// ArchivePort is the one on which the operator must be allowed to fetch: --archive-host=http://*.svc:8642.
const ArchivePort = 8642

// archiveServer takes files by PUT, which states their length; kubectl exec can cut a long input short and report success.
const archiveServer = `import http.server, pathlib, sys

class Handler(http.server.SimpleHTTPRequestHandler):
    def do_PUT(self):
        pathlib.Path(self.translate_path(self.path)).write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
`

// ArchiveHost is a web server in the cluster.
type ArchiveHost struct{ pod *corev1.Pod }

// NewArchiveHost starts an ArchiveHost beside a running Python app, from that app's image.
func NewArchiveHost(beside App) ArchiveHost {
	GinkgoHelper()
	pod := &corev1.Pod{ObjectMeta: Named(beside.Namespace, "archives"), Spec: corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(1)),
		Containers: []corev1.Container{{
			Name: "server", Image: beside.Status().Instances[0].Image, WorkingDir: "/tmp",
			Command: []string{"python3", "-c", archiveServer, fmt.Sprint(ArchivePort)},
			ReadinessProbe: &corev1.Probe{
				PeriodSeconds: 1, FailureThreshold: 30,
				ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(ArchivePort)}},
			},
		}},
	}}
	pod.Labels = map[string]string{"app": pod.Name}
	Create(pod)
	Create(&corev1.Service{ObjectMeta: Named(pod.Namespace, pod.Name), Spec: corev1.ServiceSpec{
		Selector: pod.Labels, Ports: []corev1.ServicePort{{Port: ArchivePort}},
	}})
	Kubectl("wait", "--for=condition=Ready", "pod/"+pod.Name, "--namespace="+pod.Namespace, "--timeout="+WaitTimeout.String())
	return ArchiveHost{pod}
}

// Publish serves an archive under a name, and returns the option that makes it an app's code.
func (h ArchiveHost) Publish(name string, content []byte) Option {
	GinkgoHelper()
	Expect(kubernetes.NewForConfigOrDie(Config).CoreV1().RESTClient().Put().Namespace(h.pod.Namespace).
		Resource("pods").Name(fmt.Sprintf("%s:%d", h.pod.Name, ArchivePort)).SubResource("proxy").Suffix(name).
		Body(content).Do(Ctx).Error()).To(Succeed())
	code := v1alpha1.ArchiveCode{URL: fmt.Sprintf("http://%s.%s.svc:%d/%s", h.pod.Name, h.pod.Namespace, ArchivePort, name), SHA256: archives.Sum(content)}
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Code = v1alpha1.Code{Archive: code.DeepCopy()} }
}

// Stop returns once the server is gone.
func (h ArchiveHost) Stop() {
	GinkgoHelper()
	Expect(client.IgnoreNotFound(K8s.Delete(Ctx, h.pod))).To(Succeed())
	WaitGone(h.pod)
}

// LargePythonApp returns the files of a Python app, laid out as a forge's download,
// and what it answers: the checksum of a file of that size, which does not compress.
func LargePythonApp(size int) (files []archives.File, answer string) {
	model := archives.Noise(size)
	return []archives.File{
		{Name: "shop-1.0/"},
		{Name: "shop-1.0/data/model.bin", Text: model},
		{Name: "shop-1.0/main.py", Text: `import hashlib, pathlib

DIGEST = hashlib.sha256((pathlib.Path(__file__).parent / "data/model.bin").read_bytes()).hexdigest()

def main():
    return DIGEST
`},
	}, archives.Sum([]byte(model))
}
