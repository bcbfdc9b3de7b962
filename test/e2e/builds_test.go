package e2e

import (
	"fmt"
	"strings"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/test/archives"
	. "functionapp.dev/operator/test/harness"
)

// greeted is what the one package in the local cluster's registry says.
const greeted = "Hello, Ada, from greeting 1.0.0"

// dependent is code that answers with that package's words. The second line of its manifest names the package.
type dependent struct{ language, file, code, manifest, requirements string }

var (
	dependentPython = dependent{
		"python", "app.py", "import greeting\n\ndef main():\n    return greeting.greet('Ada')\n",
		"requirements.txt", "\ufeff# Saved on Windows\r\ngreeting==1.0.0\r\n",
	}
	dependentNode = dependent{
		"nodejs", "main.js", `module.exports = async () => ({ status: 200, body: require("greeting").greet("Ada") });`,
		"package.json", "{\"dependencies\": {\n\"greeting\": \"1.0.0\"}}",
	}
	dependentRuby = dependent{
		"ruby", "main.rb", "require 'greeting'\n\ndef handler\n  Greeting.greet('Ada')\nend\n",
		"Gemfile", "source 'https://rubygems.org'\ngem 'greeting', '1.0.0'\n",
	}
	dependentPHP = dependent{
		"php", "main.php", "<?php\nfunction handler($context) {\n  $context['response']->getBody()->write(Example\\Greeting::greet('Ada'));\n}\n",
		"composer.json", "\ufeff{\"require\": {\n\"example/greeting\": \"1.0.0\"}}",
	}
	dependentGo = dependent{
		"go", "main.go", `package main

import (
	"io"
	"net/http"

	"example.com/greeting"
)

func Handler(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, greeting.Greet("Ada")) }
`, "go.mod", "module function\nrequire example.com/greeting v1.0.0\ngo 1.22\n",
	}
)

// with returns the code after some replacements.
func (d dependent) with(pairs ...string) Option {
	edit := strings.NewReplacer(pairs...).Replace
	return Files(d.language, map[string]v1alpha1.FileText{d.file: v1alpha1.FileText(edit(d.code)), d.manifest: v1alpha1.FileText(edit(d.requirements))})
}

func buildCommand(command string, env ...v1alpha1.EnvVar) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Build = &v1alpha1.Build{Command: command, Env: env} }
}

func buildersIn(namespace string) []corev1.Pod {
	GinkgoHelper()
	return List(&corev1.PodList{}, client.InNamespace(namespace), client.MatchingLabels{fission.BuilderOwnerLabel: fission.BuilderOwner}).Items
}

func buildsIn(namespace string) []fissionv1.Package {
	GinkgoHelper()
	return List(&fissionv1.PackageList{}, client.InNamespace(namespace), client.HasLabels{v1alpha1.BuildLabel}).Items
}

func buildFailure(app App) v1alpha1.Failure {
	GinkgoHelper()
	failure := app.WaitReason(v1alpha1.ReasonBuildFailed).Failure
	GinkgoWriter.Println(failure.Describe())
	return *failure
}

var _ = Describe("A build", Label("builds"), func() {
	DescribeTable("installs a dependency under a quota, and names one that does not exist while stable serves",
		func(d dependent) {
			tenant := NewTenant("build", v1alpha1.FunctionTenantSpec{Quota: Quota("limits.cpu", "1200m", "limits.memory", "2Gi")}).WaitReady()
			app := Deploy(tenant.Name, "hello", d.with())
			Expect(app.Call()).To(Say(greeted))
			GinkgoWriter.Println("built in", app.Status().Stable.Build.Elapsed)
			Eventually(buildersIn).WithArguments(tenant.Name).Should(BeEmpty())
			traffic := app.StartTraffic(1, 4*gentlePause)

			failure := buildFailure(app.Edit(d.with("greeting", "nonesuch")))
			Expect(failure.Message).To(And(ContainSubstring("nonesuch"), Not(ContainSubstring("/packages/")), Not(MatchRegexp(`(?m)^\+ `))))
			Expect(failure).To(And(HaveField("File", d.manifest), HaveField("Line", int32(2))))
			Eventually(buildersIn).WithArguments(tenant.Name).Should(BeEmpty())
			Expect(traffic.ExpectNoLoss()).To(HaveEach(Say(greeted)))
		},
		Entry("Python", Label("python"), dependentPython),
		Entry("Node.js", Label("nodejs"), dependentNode),
		Entry("Go", Label("go"), dependentGo),
		Entry("Ruby", Label("ruby", "extended"), dependentRuby),
		Entry("PHP", Label("php", "extended"), dependentPHP),
	)

	It("names a compile error's file and line, and is not repeated for a change of settings", Label("go"), func() {
		app := Deploy(NewNamespace("compile"), "hello", dependentGo.with())
		built := buildsIn(app.Namespace)
		traffic := app.StartTraffic(1, 4*gentlePause)

		Expect(buildFailure(app.Edit(dependentGo.with(`"Ada"`, "nobody")))).
			To(And(HaveField("File", "main.go"), HaveField("Line", int32(10)), HaveField("Message", "undefined: nobody")))

		Expect(app.Edit(dependentGo.with(), Timeout("5s"), Pooled("")).WaitReady().Stable.Build).To(BeNil())
		Eventually(buildsIn).WithArguments(app.Namespace).Should(ConsistOf(HaveField("UID", built[0].UID)))
		traffic.Next(5)
		Expect(traffic.ExpectNoLoss()).To(HaveEach(Say(greeted)))
	})

	It("that hangs leaves stable able to start pods, keeps a Secret out of all logs, and ends at its deadline", Label("hang"), func() {
		const token = "s3cret-of-the-build"
		namespace := NewNamespace("hang")
		Create(&corev1.Secret{ObjectMeta: Named(namespace, "index"), StringData: map[string]string{"token": token}})
		secret := v1alpha1.EnvVar{Name: "TOKEN", ValueFrom: &v1alpha1.EnvVarSource{
			SecretKeyRef: &v1alpha1.KeyReference{Reference: v1alpha1.Reference{Name: "index"}, Key: "token"},
		}}
		app := Deploy(namespace, "hello", PythonSaying("v1", 0), Replicas(2))
		waitForReadyPods(app, 2)
		traffic := app.StartTraffic(2, 2*gentlePause)

		app.Edit(PythonSaying("v2", 0), buildCommand("sleep 3600", secret))
		hanging := app.WaitFor(HaveField("Candidate.Build.Stage", v1alpha1.BuildRunning)).Candidate.Build.Name
		Eventually(Kubectl).WithArguments("logs", "--namespace="+namespace, buildersIn(namespace)[0].Name).
			Should(And(ContainSubstring("building source package"), Not(ContainSubstring(token))))
		pod := &app.Pods()[0]
		Expect(K8s.SubResource("eviction").Create(Ctx, pod, &policyv1.Eviction{})).To(Succeed())
		WaitGone(pod)
		waitForReadyPods(app, 2)
		Expect(app.Status()).To(And(HaveField("Phase", v1alpha1.PhaseBuilding), HaveField("Candidate.Build.Elapsed", Not(BeEquivalentTo("0s")))))

		Expect(app.Edit(progressDeadline("1s")).WaitReason(v1alpha1.ReasonDeadlineExceeded).Failure.Message).To(ContainSubstring(hanging))
		Eventually(buildersIn).WithArguments(namespace).Should(BeEmpty())

		app.Edit(progressDeadline("10m"), buildCommand(`echo "refused $TOKEN, of length ${#TOKEN}" >&2; exit 3`, secret))
		Expect(buildFailure(app).Message).To(Equal(fmt.Sprintf("refused [redacted], of length %d\nthe build ended with exit status 3", len(token))))
		Expect(traffic.ExpectNoLoss()).To(HaveEach(Say("v1")))
	})

	It("says where it hung, and lets a script for plain Fission go next", Label("extended"), func() {
		app := NewApp(NewNamespace("script"), "hello", PythonSaying("v1", 0), buildCommand("echo connecting; sleep 3600"), progressDeadline("1m"))
		Expect(app.WaitReason(v1alpha1.ReasonDeadlineExceeded).Failure.Message).To(HaveSuffix("Its last output was:\nconnecting"))

		app.Edit(dependentPython.with(), buildCommand("./build.sh"), progressDeadline("10m"), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Entrypoint = "app.main"
			spec.Code.Files["build.sh"] = "#!/bin/sh\r\npip3 install -r ${SRC_PKG}/requirements.txt -t ${SRC_PKG} && cp -r ${SRC_PKG} ${DEPLOY_PKG}\r\n"
		}).WaitReady()
		Expect(app.Call()).To(Say(greeted))
	})

	It("takes its code from a large archive, and leaves stable's output alone when it fails", Label("extended", "archives"), func() {
		app := Deploy(NewNamespace("built-archive"), "shop", PythonSaying("inline", 0))
		host := NewArchiveHost(app)
		requiring := func(requirement string) Option {
			return host.Publish(requirement+".tar.gz", archives.TarGz(
				archives.File{Name: "shop/app.py", Text: dependentPython.code},
				archives.File{Name: "shop/model.bin", Text: archives.Noise(5 << 20)},
				archives.File{Name: "shop/requirements.txt", Text: requirement}))
		}
		app.Edit(requiring("greeting")).WaitReady()
		Expect(app.Call()).To(Say(greeted))

		Expect(buildFailure(app.Edit(requiring("nonesuch"))).Message).To(ContainSubstring("nonesuch"))
		host.Stop()
		expectNewPods(app, greeted)
	})

	It("that runs out of memory says so", Label("extended"), func() {
		app := NewApp(NewNamespace("memory"), "hello", PythonSaying("v1", 0), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Build = &v1alpha1.Build{Command: `python3 -c 'b"x" * (200 << 20)'`, Resources: &v1alpha1.Resources{Limits: Quota("memory", "96Mi")}}
		})
		Expect(buildFailure(app).Message).To(ContainSubstring("spec.build.resources.limits.memory"))
	})
})
