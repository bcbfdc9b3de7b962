package bench

import (
	"fmt"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
	"functionapp.dev/operator/test/plainfission"
)

var _ = It("An update under load, beside plain Fission", Label("update"), func() {
	const clients, lead = 30, 3 * time.Second
	const code = `module.exports = async (context) => {
  await new Promise((resolve) => setTimeout(resolve, 500));
  return { status: 200, body: %q };
};`
	app := Deploy(NewNamespace("update"), "app", Node(fmt.Sprintf(code, "v1")))
	plain := plainfission.Function{
		Namespace: app.Namespace, Name: "plain", Image: app.Status().Instances[0].Image, File: "main.js", Code: fmt.Sprintf(code, "v1"),
	}
	objects, err := plain.Objects()
	Expect(err).NotTo(HaveOccurred())
	for _, object := range objects {
		Create(object)
	}
	waitForAnswer(RouterURL + plain.Path())
	oldPods := append(app.Pods(),
		List(&corev1.PodList{}, client.InNamespace(app.Namespace), client.MatchingLabels{fissionv1.FUNCTION_NAME: plain.Name}).Items...)
	Expect(oldPods).To(HaveLen(2))

	plainLoad := load.Start(load.Request{URL: RouterURL + plain.Path(), Body: "ping"}, load.Options{Clients: clients})
	DeferCleanup(func() { plainLoad.Stop() })
	appLoad := app.StartTraffic(clients, 0)
	time.Sleep(lead)

	updated := time.Now()
	plain.Code = fmt.Sprintf(code, "v2")
	objects, err = plain.Objects()
	Expect(err).NotTo(HaveOccurred())
	Create(objects[1])
	function := objects[2].(*fissionv1.Function)
	Update(function, func() { function.Spec.Package.PackageRef.Name = objects[1].GetName() })
	app.Edit(Node(plain.Code))
	for i := range oldPods {
		WaitGone(&oldPods[i])
	}
	time.Sleep(lead)

	plainAnswers, appAnswers := plainLoad.Stop(), appLoad.ExpectNoLoss()
	Expect(plainAnswers.Bodies()).To(HaveKey("v2"))
	Expect(appAnswers.Bodies()).To(HaveKey("v2"))
	failed := func(answers load.Answers) string { return fmt.Sprintf("%d of %d", len(answers.Failed()), len(answers)) }
	figures.Record("Calls that failed", failed(appAnswers), "none; on plain Fission, "+failed(plainAnswers), len(appAnswers.Failed()) == 0)
	figures.PlotUpdate("update.svg", updated, figures.Side{Name: "Plain Fission", Answers: plainAnswers}, figures.Side{Name: "FunctionApp", Answers: appAnswers})
})
