package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/webhook"
	. "functionapp.dev/operator/test/harness"
)

// These specs share two restarts of the operator. The BeforeAll nodes deploy the apps and cause the outages,
// and no spec depends on another, so each can be run alone.
var _ = Describe("An outage of the operator", Serial, Ordered, Label("outages"), func() {
	const absentImage = "localhost:1/absent:1"
	var (
		namespace string
		caBundle  []byte

		crashing      App
		archived      App
		archiveAnswer string

		canary, rejected             App
		canaryBefore, rejectedBefore v1alpha1.FunctionAppStatus
		canaryTraffic                Traffic

		// routed has one app for each of invalidTriggers.
		routed        []App
		routedTraffic []Traffic
	)

	BeforeAll(func() {
		By("deploying the apps")
		namespace = NewNamespace("operator-outage")
		canary = NewApp(namespace, "canary", NodeSaying("v1", 0))
		rejected = NewApp(namespace, "rejected", NodeSaying("v1", 0))
		for i := range invalidTriggers {
			routed = append(routed, NewApp(namespace, fmt.Sprint("routed-", i), echoPath, routeWithCORS))
		}
		crashing = Deploy(namespace, "crashing", UnrulyPython)
		for _, app := range routed {
			app.WaitReady()
			routedTraffic = append(routedTraffic, app.StartTraffic(2, gentlePause))
		}

		By("taking one canary to a long pause, and another to its rejection")
		canary.WaitReady()
		rejected.WaitReady()
		failing := rejected.StartTraffic(5, gentlePause)
		rejected.Edit(NodeFailingHalf, CanaryWeight(50))
		steps := CanarySteps(v1alpha1.CanaryStep{Weight: 10, Pause: "1s"}, v1alpha1.CanaryStep{Weight: 50, Pause: "1h"})
		canary.Edit(NodeSaying("v2", 0), steps, Unjudged)
		archived, archiveAnswer = deployArchive()
		canaryBefore = canary.WaitFor(HaveField("Candidate", And(HaveField("Weight", int32(50)), HaveField("StepStartedAt", Not(BeNil())))))
		rejectedBefore = rejected.WaitReason(v1alpha1.ReasonCanaryRejected)
		failing.Stop()
		canaryTraffic = canary.StartTraffic(5, gentlePause)

		caBundle = webhookCABundle()
		StopOperator()
	})

	It("lets a pod serve again after a crash", Label("recovery"), func() {
		recoverFrom(crashing, exiting)
	})

	It("lets code from an archive start new pods, although the archive's host is down too", Label("archives"), func() {
		expectNewPods(archived, archiveAnswer)
	})

	Describe("ends, and the operator", func() {
		var unknown, unpulled App

		BeforeAll(func() {
			By("applying what the webhook would refuse")
			Expect(applyManifest(namespace, manifestOf("python", brokenPython))).To(ContainSubstring("created"))
			for i, invalid := range invalidTriggers {
				Expect(patchApp(routed[i], invalid.patch)).To(ContainSubstring("patched"))
			}
			unknown = NewApp(namespace, "unknown", PythonSaying("hi", 0), func(spec *v1alpha1.FunctionAppSpec) { spec.Language = "cobol" })

			// No other app here is in Ruby, so the flag moves none of them to another image.
			unpulled = NewApp(namespace, "unpulled", rubySaying("hi"))
			SetOperatorFlags("--runtime-image=ruby=" + absentImage)
			StartOperator()
		})

		It("names the fault in broken code that was applied meanwhile, and refuses such code again", Label("admission"), func() {
			broken := App{Namespace: namespace, Name: "hello"}
			Expect(broken.WaitReason(v1alpha1.ReasonSyntaxError).Failure.Describe()).To(Equal("main.py:2: expected ':': def main()"))
			Eventually(func() string {
				output, _ := applyManifest(namespace, manifestOf("python", "def"), "--dry-run=server")
				return output
			}).Should(ContainSubstring("denied the request"))
			Expect(webhookCABundle()).To(Equal(caBundle), "a restart keeps the certificate")
		})

		It("names an invalid CORS origin or cron expression, and leaves the live route untouched", Label("routes"), func() {
			for i, invalid := range invalidTriggers {
				expectReason(routed[i], invalid.reason, invalid.cause)
				expectRouteUntouched(routed[i], routedTraffic[i])
			}
		})

		It("keeps a canary's step, its timer and its verdict", Label("canary"), func() {
			By("changing both specs in a way that only the new process can have seen")
			touch := progressDeadline("11m")
			Expect(canary.Edit(touch).WaitFor(HaveField("Candidate", Not(BeNil()))).Candidate).To(Equal(canaryBefore.Candidate))
			after := rejected.Edit(touch).WaitReason(v1alpha1.ReasonCanaryRejected)
			Expect(after.Rejection).To(Equal(rejectedBefore.Rejection))
			Expect(after.InstancesStarted).To(Equal(rejectedBefore.InstancesStarted))
			Expect(canaryTraffic.Next(60).Bodies()).To(HaveLen(2))
			canaryTraffic.ExpectNoLoss()
		})

		It("names an unknown language, and deploys the app once that is corrected", Label("blocked"), func() {
			expectReason(unknown, v1alpha1.ReasonUnknownLanguage, "cobol")
			expectRecovery(unknown.Edit(PythonSaying("hi", 0)))
		})

		// This spec comes last, because it takes Fission's API away from the other apps too.
		It("names an image that cannot be pulled and a Fission that is not installed, and recovers from both", Label("blocked"), func() {
			expectReason(unpulled, v1alpha1.ReasonImagePullFailed, absentImage)

			By("restarting with the usual images, and without Fission")
			StopOperator()
			DeferCleanup(serveFissionAPI, true)
			serveFissionAPI(false)
			RestoreOperator()
			waiting := NewApp(namespace, "waiting", PythonSaying("hi", 0))
			expectReason(waiting, v1alpha1.ReasonFissionNotInstalled, "Fission")

			serveFissionAPI(true)

			expectRecovery(waiting)
			expectRecovery(unpulled)
			Expect(OperatorPods()).To(HaveEach(HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero())))))
		})
	})
})

func webhookCABundle() []byte {
	GinkgoHelper()
	configuration := &admissionv1.ValidatingWebhookConfiguration{}
	Expect(K8s.Get(Ctx, client.ObjectKey{Name: webhook.ConfigurationName}, configuration)).To(Succeed())
	return configuration.Webhooks[0].ClientConfig.CABundle
}

// serveFissionAPI hides or shows Fission's CRDs. A CRD that is not served looks
// absent to clients, but the cluster keeps its objects.
func serveFissionAPI(served bool) {
	GinkgoHelper()
	patch := []string{"patch", "--type=json", fmt.Sprintf(`--patch=[{"op": "replace", "path": "/spec/versions/0/served", "value": %t}]`, served)}
	for crd := range strings.FieldsSeq(Kubectl("get", "crds", "--output=name")) {
		if strings.HasSuffix(crd, ".fission.io") {
			patch = append(patch, crd)
		}
	}
	Kubectl(patch...)
	Eventually(func() bool {
		_, err := TryKubectl("", "get", "--raw=/apis/fission.io/v1")
		return err == nil
	}).Should(Equal(served))
}
