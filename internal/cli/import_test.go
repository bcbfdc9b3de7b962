package cli

import (
	"strings"
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// plain is a Python function of one file, with no trigger.
type plain struct {
	function    *fv1.Function
	environment *fv1.Environment
	pkg         *fv1.Package
	triggers    []client.Object
}

func inTeam(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

func plainFunction(name string, edit func(*plain)) []client.Object {
	p := plain{
		function: &fv1.Function{ObjectMeta: inTeam(name), Spec: fv1.FunctionSpec{
			Environment: fv1.EnvironmentReference{Name: name}, Package: fv1.FunctionPackageRef{PackageRef: fv1.PackageRef{Name: name}},
		}},
		environment: &fv1.Environment{ObjectMeta: inTeam(name), Spec: fv1.EnvironmentSpec{Version: 3, Runtime: fv1.Runtime{Image: "fission/python-env"}}},
		pkg:         &fv1.Package{ObjectMeta: inTeam(name), Spec: fv1.PackageSpec{Deployment: fv1.Archive{Literal: []byte("def main():\n    return 'hi'\n")}}},
	}
	edit(&p)
	return append(p.triggers, p.function, p.environment, p.pkg)
}

func fromYAML[T any](text string) (value T) {
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

func (p *plain) route(name, spec string) {
	p.triggers = append(p.triggers, &fv1.HTTPTrigger{ObjectMeta: inTeam(name), Spec: fromYAML[fv1.HTTPTriggerSpec](spec)})
}

func (term *terminal) importedSpec() v1alpha1.FunctionAppSpec {
	documents := strings.Split(term.stdout(), "---\n")
	return fromYAML[v1alpha1.FunctionApp](documents[len(documents)-1]).Spec
}

func TestImportCarriesSettingsAndTriggersAndListsTheRest(t *testing.T) {
	const to = "functionref: {type: name, name: shop}"
	withCluster(t, plainFunction("shop", func(p *plain) {
		p.function.Spec = fromYAML[fv1.FunctionSpec](`{environment: {name: shop}, package: {packageref: {name: shop}, functionName: any.main},
			secrets: [{name: api}], functionTimeout: 30, onceOnly: true, resources: {limits: {memory: 1Gi}},
			InvokeStrategy: {ExecutionStrategy: {ExecutorType: newdeploy, MinScale: 2, MaxScale: 4}}}`)
		p.environment.Spec = fromYAML[fv1.EnvironmentSpec](`{version: 3, resources: {limits: {cpu: 1, memory: 64Mi}}, runtime: {image: "mirror.test/python-env:1.30",
			container: {env: [{name: A, value: "$$5"}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}},
				{name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]},
			podspec: {containers: [{name: proxy}], nodeSelector: {disk: ssd}, hostAliases: [{ip: 192.0.2.1}]}}}`)
		p.route("a", `{prefix: /shop, method: GET, createingress: true, ingressconfig: {host: shop.test, path: /shop, tls: cert}, `+to+`}`)
		p.route("b", `{relativeurl: "/items/{id}", methods: [PUT], corsConfig: {allowOrigins: ["https://a.test"], maxAge: 10m}, `+to+`}`)
		p.route("dead", `{relativeurl: /dead, `+to+`}`)
		p.route("split", `{relativeurl: /split, method: GET, functionref: {type: function-weights, functionweights: {shop: 90, next: 10}}}`)
		p.route("unrelated", `{relativeurl: /other, method: GET, functionref: {type: name, name: other}}`)
		p.triggers = append(p.triggers,
			&fv1.TimeTrigger{ObjectMeta: inTeam("nightly"), Spec: fromYAML[fv1.TimeTriggerSpec](`{cron: "@daily", method: POST, subpath: /purge, ` + to + `}`)},
			&fv1.MessageQueueTrigger{ObjectMeta: inTeam("orders"), Spec: fromYAML[fv1.MessageQueueTriggerSpec](to)})
	}), func(term *terminal) {
		term.Expect(term.run("import shop")).To(BeZero(), term.stderr())

		term.Expect(term.importedSpec()).To(BeComparableTo(fromYAML[v1alpha1.FunctionAppSpec](`{
			language: python, code: {files: {main.py: "def main():\n    return 'hi'\n"}}, entrypoint: main, timeout: 30s, secrets: [api],
			env: [{name: A, value: $5}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}],
			resources: {limits: {cpu: 1, memory: 1Gi}}, pod: {nodeSelector: {disk: ssd}},
			scaling: {mode: Dedicated, minReplicas: 2, maxReplicas: 4},
			route: {adopt: a, path: /shop, methods: [GET], prefix: true, stripPrefix: true, ingress: {host: shop.test, tlsSecret: cert}},
			additionalRoutes: [{adopt: b, path: "/items/{id}", methods: [PUT], cors: {allowOrigins: ["https://a.test"], maxAge: 600s}}],
			schedules: [{adopt: nightly, cron: "@daily", path: /purge}]}`)))
		term.Expect(strings.Split(strings.TrimSpace(term.stderr()), "\n")).To(ConsistOf(
			ContainSubstring("runs on mirror.test/python-env:1.30"), ContainSubstring("onceOnly"), ContainSubstring("variable CPUS"),
			ContainSubstring("container proxy"), HaveSuffix("not carried over: hostAliases"),
			ContainSubstring("HTTPTrigger dead stays"), ContainSubstring("between next and shop"),
			HaveSuffix("kubectl label -n team messagequeuetrigger.fission.io orders functionapp.dev/app=shop"),
		))
	})
}

func TestImportFindsTheCodeAndItsBuild(t *testing.T) {
	zipped := func(files source.Files) fv1.Archive { return fv1.Archive{Literal: files.Zip()} }
	main, sum := []byte("def main(): pass\n"), strings.Repeat("a", 64)
	for name, c := range map[string]struct {
		flags string
		edit  func(*plain)
		want  OmegaMatcher
	}{
		"no route stays no route": {"", func(*plain) {}, And(HaveField("Route.Enabled", HaveValue(BeFalse())), HaveField("Scaling.Mode", v1alpha1.ScalingPooled))},
		"source before what was built": {"", func(p *plain) {
			p.pkg.Spec.Source, p.pkg.Spec.BuildCommand = zipped(source.Files{"main.py": main, "make": []byte("true"), "__MACOSX/._main.py": {0}, "._main.py": {0}}), "./make all"
		}, And(HaveField("Code.Files", HaveLen(2)), HaveField("Build.Command", "chmod +x ./make && ./make all"))},
		"no build where Fission made none": {"", func(p *plain) {
			p.pkg.Spec.Deployment = zipped(source.Files{"main.py": main, "requirements.txt": []byte("flask")})
		}, HaveField("Build.Command", "true")},
		"one file of Go": {"", func(p *plain) {
			p.environment.Spec.Runtime.Image, p.function.Spec.Package.FunctionName, p.pkg.Spec.BuildCommand = "ghcr.io/fission/go-env-1.26@sha256:"+sum, "Serve", "build"
			p.pkg.Spec.Source.Literal = []byte("package main\nimport \"net/http\"\nfunc Serve(http.ResponseWriter, *http.Request) {}\n")
		}, And(HaveField("Language", "go"), HaveField("Entrypoint", "Serve"), HaveField("Build", BeNil()))},
		"one file of PHP": {"", func(p *plain) {
			p.environment.Spec.Runtime.Image, p.function.Spec.Package.FunctionName = "fission/php-env", "hello.php::greet"
			p.pkg.Spec.Deployment.Literal = []byte("<?php function greet($context) {}")
		}, And(HaveField("Code.Files", HaveKey("main.php")), HaveField("Entrypoint", "greet"))},
		"binary files": {"", func(p *plain) { p.pkg.Spec.Deployment = zipped(source.Files{"main.py": main, "a/b.bin": {0xff}}) },
			HaveField("Code.ConfigMapRef.Items", HaveLen(2))},
		"a copy of what is in storage": {" --archive-url=https://files.test/a.zip", func(p *plain) {
			p.pkg.Spec.Deployment = fv1.Archive{URL: "http://storagesvc.fission/v1/archive?id=1", Checksum: fv1.Checksum{Sum: sum}}
		}, HaveField("Code.Archive", Equal(&v1alpha1.ArchiveCode{URL: "https://files.test/a.zip", SHA256: sum}))},
		"an image of one's own": {" --language=py", func(p *plain) { p.environment.Spec.Runtime.Image = "registry.test/ml:2" },
			HaveField("Runtime.Image", BeEquivalentTo("registry.test/ml:2"))},
	} {
		withCluster(t, plainFunction("f", c.edit), func(term *terminal) {
			term.Expect(term.run("import f"+c.flags)).To(BeZero(), "%s: %s", name, term.stderr())
			term.Expect(term.importedSpec()).To(c.want, name)
		})
	}
}

func TestImportAllPrintsWhatItCanAndNamesWhatItCannot(t *testing.T) {
	objects := append(plainFunction("good", func(*plain) {}),
		plainFunction("ours", func(p *plain) { p.function.Labels = map[string]string{v1alpha1.AppLabel: "app"} })...)
	refused := map[string]func(*plain){
		"container executor": func(p *plain) {
			p.function.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType = fv1.ExecutorTypeContainer
		},
		"WebSocket handler": func(p *plain) { p.pkg.Spec.Deployment.Literal = []byte("def main(ws, clients): pass") },
		"is unknown":        func(p *plain) { p.environment.Spec.Runtime.Image = "ghcr.io/fission/python-fastapi-env" },
		"compiled plugin":   func(p *plain) { p.environment.Spec.Runtime.Image = "go-env" },
		"does not exist":    func(p *plain) { p.pkg.Name += "-other" },
		"package getdeploy": func(p *plain) { p.pkg.Spec.Deployment = fv1.Archive{URL: "http://storagesvc.fission/v1/archive?id=1"} },
		"above the":         func(p *plain) { p.pkg.Spec.Deployment.Literal = source.Files{"zeros": make([]byte, 2<<20)}.Zip() },
		"SyntaxError":       func(p *plain) { p.pkg.Spec.Deployment.Literal = []byte("def main(") },
	}
	nameFor := func(cause string) string { return strings.ToLower(strings.ReplaceAll(cause, " ", "-")) }
	for cause, edit := range refused {
		objects = append(objects, plainFunction(nameFor(cause), edit)...)
	}
	withCluster(t, objects, func(term *terminal) {
		term.Expect(term.run("import --all")).To(Equal(exitFailure))

		term.Expect(fromYAML[v1alpha1.FunctionApp](term.stdout()).Name).To(Equal("good"))
		term.Expect(strings.Count(term.stdout(), "kind:")).To(Equal(1))
		term.Expect(term.stderr()).To(HaveSuffix("8 of 9 Functions were not imported\n"))
		for cause := range refused {
			term.Expect(term.stderr()).To(MatchRegexp("(?m)^%s: not imported: .*%s", nameFor(cause), cause))
		}
	})
}
