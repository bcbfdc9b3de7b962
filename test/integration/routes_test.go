package integration

import (
	"net/http"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/simulator"
)

// entrances replaces the routes and schedules with those of some YAML.
func entrances(fields string) specEdit {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Route, spec.AdditionalRoutes, spec.Schedules = nil, nil, nil
		Expect(yaml.UnmarshalStrict([]byte(fields), spec)).To(Succeed())
	}
}

func inSpecNamespace(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: ns, Name: name}
}

var oldFunction = fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: "old"}

func handMadeTrigger(name string, spec fv1.HTTPTriggerSpec) *fv1.HTTPTrigger {
	GinkgoHelper()
	spec.FunctionReference, spec.Methods = oldFunction, []string{http.MethodGet}
	trigger := &fv1.HTTPTrigger{ObjectMeta: inSpecNamespace(name), Spec: spec}
	Expect(kit.Client.Create(ctx, trigger)).To(Succeed())
	return trigger
}

// reread returns an object as it is now.
func reread[T client.Object](object T) T {
	GinkgoHelper()
	fresh := object.DeepCopyObject().(T)
	Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(object), fresh)).To(Succeed())
	return fresh
}

var _ = Describe("Routes", func() {
	It("move between an app's triggers with no gap, and all close with the main one", func() {
		a, b := "/"+ns+"/hello", "/"+ns+"/b"
		app := deployApp("hello", entrances(`additionalRoutes: [{path: `+b+`}]`))
		stop := app.keepCalling()

		app.edit(entrances(`{route: {path: `+b+`}, additionalRoutes: [{path: `+a+`}]}`), release("v2")).awaitReady()
		Expect(kit.Fission.Get(b).Version).To(Equal("v2"))
		app.edit(entrances(`additionalRoutes: [{path: ` + b + `}]`)).awaitReady()
		stop()

		app.edit(entrances(`{route: {enabled: false}, additionalRoutes: [{path: ` + b + `}]}`)).awaitReady()
		Expect([]int{kit.Fission.Get(a).Status, kit.Fission.Get(b).Status}).To(HaveEach(http.StatusNotFound))
	})

	It("stay as they are while a route or schedule of the spec is faulty, and code still rolls out", func() {
		app := deployApp("hello", entrances(`{route: {cors: {allowOrigins: ["https://a.test"]}}, schedules: [{cron: "@hourly"}]}`))
		app.keepCalling()
		trigger, timers := app.trigger(), app.names(&fv1.TimeTriggerList{})

		app.edit(entrances(`route: {path: /` + ns + `/new, cors: {allowOrigins: [a.test]}}`))
		Expect(app.awaitReason(v1alpha1.ReasonInvalidRoute)).To(ContainSubstring(`the origin "a.test" needs a scheme`))
		app.edit(entrances(`schedules: [{cron: "61 * * * *"}]`))
		Expect(app.awaitReason(v1alpha1.ReasonInvalidSchedule)).To(ContainSubstring("above maximum (59)"))
		Expect(reread(trigger).Generation).To(Equal(trigger.Generation))

		app.edit(release("v2"))
		Eventually(app.call).Should(HaveField("Version", "v2"))
		Expect(app.names(&fv1.TimeTriggerList{})).To(And(Equal(timers), HaveLen(1)))
	})

	It("wait for a certificate, and for a router that makes HTTPRoutes", func() {
		app := deployApp("hello").edit(entrances(`route: {ingress: {host: a.test, tlsSecret: ` + ns + `}}`))
		Expect(app.awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring("has no Secret " + ns))
		app.edit(entrances(`route: {gateway: {parentRefs: [{name: public, namespace: infra}]}}`))
		Expect(app.awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring("gatewayAPI.enabled"))
		Expect(app.trigger().Spec.RouteConfig).To(BeNil())

		labels := map[string]string{"svc": "router-" + ns}
		router := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: simulator.Namespace, Name: "router"}, Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{
				{Name: "router", Image: "router", Env: []corev1.EnvVar{{Name: "GATEWAY_API_ENABLED", Value: "true"}}},
			}}},
		}}
		Expect(kit.Client.Create(ctx, router)).To(Succeed())
		DeferCleanup(kit.Client.Delete, ctx, router)

		Eventually(asTimePasses(app.status)).Should(HaveField("Phase", v1alpha1.PhaseReady))
		Expect(app.trigger().Spec.RouteConfig).To(Equal(&fv1.RouteConfig{
			Provider: fv1.RouteProviderGateway, Path: app.defaultPath(),
			Gateway: &fv1.GatewayRouteConfig{ParentRefs: []fv1.GatewayParentRef{{Name: "public", Namespace: "infra"}}},
		}))
	})
})

var _ = Describe("Adopting a trigger", func() {
	It("happens in place, only once a revision is verified, and for one app", func() {
		path := "/" + ns + "/legacy"
		trigger := handMadeTrigger("legacy", fv1.HTTPTriggerSpec{Prefix: &path})
		app := draftApp("hello", entrances(`route: {path: `+path+`, prefix: true}`)).create()
		Expect(app.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("adopt: legacy"))

		app.edit(entrances(`route: {adopt: legacy}`), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Checks = []v1alpha1.Check{{Expect: &v1alpha1.Expectation{Status: http.StatusTeapot}}}
		}).awaitReason(v1alpha1.ReasonCheckFailed)
		Expect(reread(trigger).ResourceVersion).To(Equal(trigger.ResourceVersion))

		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Checks = nil }).awaitReady()
		want := trigger.Spec.DeepCopy()
		want.FunctionReference.Name = app.Status.Stable.FunctionName
		Expect(reread(trigger)).To(And(HaveField("UID", trigger.UID), HaveField("Spec", *want)))
		Expect(kit.Fission.Get(path + "/x").Version).To(Equal("v1"))
		Expect(createApp("rival", entrances(`route: {adopt: legacy}`)).awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("belongs to FunctionApp hello"))

		By("putting it back when its former owner deletes it")
		Expect(kit.Client.Delete(ctx, draftApp("rival").FunctionApp)).To(Succeed())
		Eventually(asTimePasses(gone(draftApp("rival").FunctionApp))).Should(BeTrue())
		Expect(kit.Client.Delete(ctx, trigger)).To(Succeed())
		Eventually(app.children).WithArguments(&fv1.HTTPTriggerList{}).Should(ConsistOf(And(HaveField("Name", "legacy"), HaveField("Spec", *want))))
	})

	It("is refused if callers would notice, and never reaches into another namespace", func() {
		path := "/" + ns + "/legacy"
		trigger := handMadeTrigger("legacy", fv1.HTTPTriggerSpec{RelativeURL: path, CreateIngress: true})
		app := createApp("hello", entrances(`route: {adopt: legacy}`))
		Expect(app.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("has an Ingress"))
		app.edit(entrances(`route: {adopt: legacy, path: ` + path + `2, ingress: {}}`))
		Expect(app.awaitReason(v1alpha1.ReasonRouteConflict)).To(ContainSubstring("has the path " + path))

		stranger := draftApp("stranger", entrances(`route: {adopt: legacy}`))
		stranger.Namespace = newNamespace()
		Expect(stranger.create().awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring("no HTTPTrigger legacy"))
		stranger.edit(entrances(`route: {adopt: legacy, path: ` + stranger.defaultPath() + `}`)).awaitReady()
		Expect(stranger.trigger().Name).NotTo(Equal("legacy"))
		Expect(reread(trigger).ResourceVersion).To(Equal(trigger.ResourceVersion))
	})
})

var _ = Describe("Timers, queues and watches", func() {
	It("follow stable, and never a canary", func() {
		labelled := metav1.ObjectMeta{Namespace: ns, Name: "theirs", Labels: map[string]string{v1alpha1.AppLabel: "hello"}}
		theirs := []client.Object{
			&fv1.TimeTrigger{ObjectMeta: labelled, Spec: fv1.TimeTriggerSpec{Cron: "@daily", FunctionReference: oldFunction}},
			&fv1.MessageQueueTrigger{ObjectMeta: labelled, Spec: fv1.MessageQueueTriggerSpec{Topic: "orders", FunctionReference: oldFunction}},
			&fv1.KubernetesWatchTrigger{ObjectMeta: labelled, Spec: fv1.KubernetesWatchTriggerSpec{Namespace: ns, Type: "pod", FunctionReference: oldFunction}},
		}
		adopted := &fv1.TimeTrigger{ObjectMeta: inSpecNamespace("adopted"), Spec: fv1.TimeTriggerSpec{Cron: "@hourly", FunctionReference: oldFunction}}
		unlabelled := &fv1.TimeTrigger{ObjectMeta: inSpecNamespace("unlabelled"), Spec: adopted.Spec}
		for _, trigger := range append(theirs, adopted, unlabelled) {
			Expect(kit.Client.Create(ctx, trigger)).To(Succeed())
		}
		app := deployApp("hello", entrances(`schedules: [{cron: "@every 5m", method: GET, path: /report}, {cron: "@hourly", adopt: adopted}]`))
		expectAllCall := func(function string) {
			GinkgoHelper()
			calling := HaveField("Spec.FunctionReference.Name", function)
			Expect(app.children(&fv1.TimeTriggerList{})).To(And(HaveLen(3), HaveEach(calling)))
			Expect([]client.Object{reread(theirs[1]), reread(theirs[2])}).To(HaveEach(calling))
		}
		v1 := app.Status.Stable.FunctionName
		expectAllCall(v1)

		app.edit(release("v2"), canaryAt(50)).awaitReady()
		expectAllCall(v1)
		app.edit(canaryAt(100)).awaitReady()
		expectAllCall(app.Status.Stable.FunctionName)

		By("going with the app only if they are its own")
		Expect(kit.Client.Delete(ctx, app.FunctionApp)).To(Succeed())
		Eventually(asTimePasses(gone(app.FunctionApp))).Should(BeTrue())
		Expect(app.names(&fv1.TimeTriggerList{})).To(ConsistOf("theirs"))
		Expect(reread(unlabelled).ResourceVersion).To(Equal(unlabelled.ResourceVersion))
	})
})

var _ = Describe("Releasing an app", func() {
	It("leaves it serving with no owner, and applying it again takes the route back", func() {
		withTimer := entrances(`schedules: [{cron: "@daily"}]`)
		app := deployApp("hello", withTimer, func(spec *v1alpha1.FunctionAppSpec) { spec.Version = "released" })
		app.keepCalling()
		trigger, function := app.trigger(), app.Status.Stable.FunctionName

		Expect(fnapp("release hello", 0)).To(ContainSubstring("Function " + function + " serves it"))

		Expect(gone(app.FunctionApp)()).To(BeTrue())
		Expect(app.revisions()).To(BeEmpty())
		for _, kind := range []client.ObjectList{&fv1.FunctionList{}, &fv1.PackageList{}, &fv1.EnvironmentList{}, &fv1.HTTPTriggerList{}, &fv1.TimeTriggerList{}} {
			Expect(app.children(kind)).To(ConsistOf(HaveField("GetOwnerReferences()", BeEmpty())))
		}

		again := deployApp("hello", withTimer)
		again.expectAllFrom("v1")
		Expect(again.trigger().UID).To(Equal(trigger.UID))
		Expect(again.children(&fv1.TimeTriggerList{})).To(ConsistOf(HaveField("Spec.FunctionReference.Name", again.Status.Stable.FunctionName)))
		Expect(again.functions()).To(ContainElement(function), "what was released is no longer the operator's to delete")
	})
})
