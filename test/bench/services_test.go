package bench

import (
	"fmt"
	"slices"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/plainfission"
)

// flaskApp also answers Fission's request to specialize, so that gunicorn alone can be a runtime.
const flaskApp = `import flask
app = flask.Flask(__name__)
app.get("/")(lambda: "hi")
app.post("/v2/specialize", endpoint="specialize")(lambda: "")
`

var _ = Describe("Services", Label("services"), func() {
	It("A Flask app, beside gunicorn alone", func() {
		namespace := NewNamespace("flask")
		onGunicorn := Deploy(namespace, "gunicorn", Python(flaskApp), func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "python-frameworks" })
		urls := []string{deployGunicorn(onGunicorn), onGunicorn.URL(), Deploy(namespace, "own", Python(flaskApp)).URL()}
		rates := make([][]float64, len(urls))
		for range 3 {
			for i, url := range urls {
				rates[i] = append(rates[i], callsPerSecond(url))
			}
		}
		median := func(i int) float64 { return slices.Sorted(slices.Values(rates[i]))[1] }
		for i, name := range []string{1: "with gunicorn in its packages", 2: "without"} {
			if i > 0 {
				figures.Record("A Flask app behind the guard, "+name, fmt.Sprintf("%.0f calls/s: %.2f×", median(i), median(i)/median(0)),
					fmt.Sprintf("at least 0.8× gunicorn with 8 threads, %.0f calls/s", median(0)), median(i) >= 0.8*median(0))
			}
		}
	})

	It("20 callers arrive at a 0.2 s handler with maxReplicas 4", func() {
		namespace := NewNamespace("arrival")
		// The first deploy also onboards the namespace.
		code, options := Python("import socket, time\ndef main():\n    time.sleep(0.2)\n    return socket.gethostname()"), load.Options{Clients: 20}
		app := Deploy(namespace, "app", code, MaxReplicas(4))
		deploy := timed(func() { waitForAnswer(NewApp(namespace, "other", code).URL()) })
		replicas := func() int32 { return *List(&appsv1.DeploymentList{}, app.Owned()...).Items[0].Spec.Replicas }

		start, traffic := time.Now(), load.Start(load.Request{URL: app.URL(), Body: "ping"}, options)
		DeferCleanup(func() { traffic.Stop() })
		Eventually(replicas).WithPolling(50 * time.Millisecond).Should(BeEquivalentTo(4))
		asked := time.Since(start)
		Eventually(func() int { return len(sets.New(bodiesOf(traffic.Answers())...)) }).WithPolling(50 * time.Millisecond).Should(Equal(4))
		serving := time.Since(start)
		counts := []int32{4}
		for range 90 {
			time.Sleep(time.Second)
			counts = slices.Compact(append(counts, replicas()))
		}
		answers := traffic.Stop()

		figures.Record("From the first call to four pods asked for", fmt.Sprintf("%.1f s", asked.Seconds()), "at most 2 s", asked <= 2*time.Second)
		figures.Record("From the first call to answers from all four", fmt.Sprintf("%.1f s", serving.Seconds()),
			fmt.Sprintf("at most 2 s more than a deploy, %.1f s", deploy.Seconds()), serving <= deploy+2*time.Second)
		figures.Record("Calls lost", fmt.Sprintf("%d of %d", len(answers.Failed()), len(answers)), "none", len(answers.Failed()) == 0)
		figures.Record("Changes of the count in 90 s of steady load", len(counts)-1, "none", len(counts) == 1)
	})
})

func bodiesOf(answers load.Answers) (bodies []string) {
	for _, answer := range answers {
		if answer.OK() {
			bodies = append(bodies, answer.Body)
		}
	}
	return bodies
}

// deployGunicorn runs flaskApp with no guard, in an app's image and with its resources, and returns its URL.
func deployGunicorn(like App) string {
	GinkgoHelper()
	plain := plainfission.Function{Namespace: like.Namespace, Name: "plain", Image: like.Status().Instances[0].Image, File: "main.py", Code: flaskApp}
	objects, err := plain.Objects()
	Expect(err).NotTo(HaveOccurred())
	environment := objects[0].(*fissionv1.Environment)
	environment.Spec.Resources = quota.Resources(nil, nil)
	environment.Spec.Runtime.Container = &corev1.Container{Name: plain.Name, Command: []string{
		"sh", "-c", `echo "$0" >/tmp/main.py && exec python3 -m gunicorn --chdir=/tmp --bind=:8888 --threads=8 --keep-alive=75 main:app`, flaskApp,
	}}
	for _, object := range objects {
		Create(object)
	}
	waitForAnswer(RouterURL + plain.Path())
	return RouterURL + plain.Path()
}
