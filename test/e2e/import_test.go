package e2e

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	fissionv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/app/source"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// plainFunction is a function as a Fission user makes it. NS stands for the namespace.
type plainFunction struct {
	name string
	// file is saved as "code", or files as "code.zip".
	file  string
	files source.Files
	// create holds the flags of fission function create, and then are more commands.
	create string
	then   []string
	// answers holds what paths under /NS say.
	answers map[string]string
}

const (
	onDedicatedPod = " --executortype newdeploy --minscale 1 --maxscale 1"
	pythonEcho     = "from flask import request\ndef main():\n    return 'at ' + request.full_path\n"
)

func nodeAnswering(expression string) string {
	return "module.exports = async ({ request }) => ({ status: 200, body: " + expression + " });\n"
}

var plainFunctions = []plainFunction{{
	name: "py-file", file: "import os\r\ndef main():\r\n    return os.environ['REGION']\r\n",
	create: "--env python --code code --url /NS/py-file", answers: map[string]string{"/py-file": "eu-west"},
}, {
	name: "py-named", file: "def greet():\n    return {'two': 'routes'}\n",
	create:  "--env python --code code --entrypoint ignored.greet --fntimeout 30 --url /NS/named" + onDedicatedPod,
	then:    []string{"route create --function py-named --url /NS/alias --method GET --method POST"},
	answers: map[string]string{"/named": `{"two":"routes"}` + "\n", "/alias": `{"two":"routes"}` + "\n"},
}, {
	name: "js-file", file: nodeAnswering(`"query " + request.query.q`),
	create: "--env node --code code --url /NS/js-file", answers: map[string]string{"/js-file?q=1": "query 1"},
}, {
	name: "js-callback", file: `module.exports = (context, callback) => callback(201, "made", { "Content-Type": "text/x-made" });`,
	create:  "--env node --code code --url /NS/js-callback --executortype newdeploy --minscale 0 --maxscale 2",
	answers: map[string]string{"/js-callback": "made"},
}, {
	name: "py-zip", files: source.Files{
		"api.py":       []byte("from lib.data import blob\ndef serve():\n    return blob().hex()\n"),
		"lib/data.py":  []byte("import pathlib\ndef blob():\n    return pathlib.Path(__file__).with_name('blob.bin').read_bytes()\n"),
		"lib/blob.bin": {0, 0xff, 0xfe},
	},
	create: "--env python --deployarchive code.zip --entrypoint api.serve --url /NS/py-zip", answers: map[string]string{"/py-zip": "00fffe"},
}, {
	name: "js-zip", files: source.Files{
		"handler.js": []byte(nodeAnswering(`"the file named handler"`)),
		"index.js":   []byte(`exports.handler = async (context) => ({ status: 200, body: "the export named handler" });`),
	},
	create:  "--env node --deployarchive code.zip --entrypoint handler --url /NS/js-zip" + onDedicatedPod,
	answers: map[string]string{"/js-zip": "the file named handler"},
}, {
	name: "py-built", files: source.Files{
		"main.py": []byte("from greeting import greet\ndef main():\n    return greet('pip')\n"), "requirements.txt": []byte("greeting==1.0.0\n"),
	},
	create:  "--env python --sourcearchive code.zip --entrypoint main.main --url /NS/py-built" + onDedicatedPod,
	answers: map[string]string{"/py-built": "Hello, pip, from greeting 1.0.0"},
}, {
	name: "py-scripted", files: source.Files{
		"main.py":  []byte("from made import WORD\ndef main():\n    return WORD\n"),
		"build.sh": []byte("#!/bin/sh\necho 'WORD = \"scripted\"' >\"$SRC_PKG/made.py\" && cp -r \"$SRC_PKG\" \"$DEPLOY_PKG\"\n"),
	},
	create: "--env python --sourcearchive code.zip --buildcmd sh~build.sh --url /NS/py-scripted", answers: map[string]string{"/py-scripted": "scripted"},
}, {
	name: "py-secret", file: "def main():\n    return open('/secrets/NS/api/token').read() + ' ' + open('/configs/NS/settings/mode').read()\n",
	create: "--env python --code code --secret api --configmap settings --url /NS/py-secret", answers: map[string]string{"/py-secret": "sesame fast"},
}, {
	name: "js-secret", file: nodeAnswering(`require("fs").readFileSync("/secrets/NS/api/token") + " " + request.headers["x-fission-params-id"]`),
	create: "--env node --code code --secret api --url /NS/doors/{id:[0-9]+}" + onDedicatedPod, answers: map[string]string{"/doors/7": "sesame 7"},
}, {
	name: "py-prefix", file: pythonEcho,
	create: "--env python --code code --prefix /NS/stripped", answers: map[string]string{"/stripped/a/b?c=d": "at /a/b?c=d"},
}, {
	name: "js-prefix", file: nodeAnswering(`"at " + request.url`), create: "--env node --code code",
	then:    []string{"route create --name NS --function js-prefix --prefix /NS/kept/ --keepprefix --createingress --ingressrule NS.example.com=/NS/kept/"},
	answers: map[string]string{"/kept/a": "at /NS/kept/a"},
}, {
	name: "timed", file: nodeAnswering(`String(console.log("beat", Date.now(), request.url, "v1"))`), create: "--env node --code code",
	then: []string{"timer create --name tick --function timed --cron @every~1s --subpath /tick"},
}}

// fissionCLI builds Fission's CLI, and returns a function that runs a line of it in a namespace and a folder. A ~ is a space within an argument.
func fissionCLI(namespace, folder string) func(line string) {
	GinkgoHelper()
	program, err := exec.LookPath("fission")
	if err != nil {
		program = filepath.Join(folder, "fission")
		output, err := exec.Command("go", "-C", "../../hack/tools", "build", "-o", program, "github.com/fission/fission/cmd/fission-cli").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
	}
	return func(line string) {
		GinkgoHelper()
		command := exec.Command(program, "--namespace="+namespace)
		for argument := range strings.FieldsSeq(line) {
			command.Args = append(command.Args, strings.NewReplacer("NS", namespace, "~", " ").Replace(argument))
		}
		command.Dir = folder
		output, err := command.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "fission %s\n%s", line, output)
	}
}

var _ = It("Functions made with Fission's CLI are imported under load with the same answers, and can then be deleted", Label("import", "extended"), func() {
	namespace, folder := NewNamespace("import"), GinkgoT().TempDir()
	here, fission := client.InNamespace(namespace), fissionCLI(namespace, folder)
	inNamespace := strings.NewReplacer("NS", namespace).Replace
	Create(&corev1.Secret{ObjectMeta: Named(namespace, "api"), StringData: map[string]string{"token": "sesame"}})
	Create(&corev1.ConfigMap{ObjectMeta: Named(namespace, "settings"), Data: map[string]string{"mode": "fast"}})
	fission("env create --name python --image localhost/python-env:local --builder localhost/python-builder:local --poolsize 2 --graceperiod 5 --runtime-env REGION=eu-west")
	fission("env create --name node --image localhost/node-env:local --poolsize 2 --graceperiod 5")
	answers := map[string]string{}
	for _, function := range plainFunctions {
		Expect(os.WriteFile(filepath.Join(folder, "code"), []byte(inNamespace(function.file)), 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(folder, "code.zip"), function.files.Zip(), 0o600)).To(Succeed())
		for _, line := range append([]string{"function create --requestsperpod 100 --name " + function.name + " " + function.create}, function.then...) {
			fission(line)
		}
		for path, answer := range function.answers {
			answers["/"+namespace+path] = inNamespace(answer)
		}
	}
	Eventually(func() []fissionv1.Package { return List(&fissionv1.PackageList{}, here).Items }).
		Should(HaveEach(HaveField("Status.BuildStatus", BeElementOf(fissionv1.BuildStatus(fissionv1.BuildStatusNone), fissionv1.BuildStatus(fissionv1.BuildStatusSucceeded)))))
	// A pod that started before its Package was built never loads, and Fission would take two minutes to replace it.
	Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, here, client.MatchingLabels{fissionv1.FUNCTION_NAME: "py-built"})).To(Succeed())

	By("calling every route from now on")
	traffic, first := map[string]Traffic{}, map[string]load.Answer{}
	for path, answer := range answers {
		Eventually(get).WithArguments(path).Should(Say(answer), path)
		// The calls are GETs, because plain Fission cuts short some replies to POSTs.
		first[path], traffic[path] = get(path), Traffic{Run: load.Start(load.Request{URL: RouterURL + path}, load.Options{Pause: 4 * gentlePause})}
		DeferCleanup(func() { traffic[path].Stop() })
	}
	ingress := func() (found networkingv1.Ingress) {
		Expect(client.IgnoreNotFound(K8s.Get(Ctx, client.ObjectKey{Namespace: FissionNamespace, Name: namespace}, &found))).To(Succeed())
		return found
	}
	Eventually(ingress).Should(HaveField("Spec.Rules", HaveLen(1)))
	ingressBefore, triggersBefore := ingress(), triggerGenerations(namespace)

	By("importing, which changes nothing, and applying")
	var manifests bytes.Buffer
	command := exec.Command("kubectl", "fnapp", "import", "--all", "--namespace="+namespace)
	command.Stdout, command.Stderr = &manifests, GinkgoWriter
	Expect(command.Run()).To(Succeed())
	Expect(triggerGenerations(namespace)).To(Equal(triggersBefore))
	output, err := TryKubectl(manifests.String(), "apply", "--filename=-")
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", output, &manifests)
	for _, function := range plainFunctions {
		App{Namespace: namespace, Name: function.name}.WaitReady()
	}
	moved := time.Now()

	By("deleting all that was made by hand, but for the triggers")
	for _, function := range plainFunctions {
		fission("function delete --name " + function.name)
		// Fission leaves the pods of poolmgr functions behind.
		Expect(K8s.DeleteAllOf(Ctx, &corev1.Pod{}, here, client.MatchingLabels{fissionv1.FUNCTION_NAME: function.name})).To(Succeed())
	}
	Kubectl("delete", "packages.fission.io,environments.fission.io", "--namespace="+namespace, "--selector=!functionapp.dev/app")
	Eventually(func() []corev1.Pod { return List(&corev1.PodList{}, here).Items }).Should(HaveEach(HaveField("Labels", HaveKey("functionapp.dev/app"))))

	var calls int
	for path, answer := range answers {
		traffic[path].Next(5)
		all := traffic[path].Stop()
		calls += len(all)
		Expect(all.Where(func(a load.Answer) bool {
			return !a.OK() || a.Body != answer || a.Status != first[path].Status || a.Header.Get("Content-Type") != first[path].Header.Get("Content-Type")
		})).To(BeEmpty(), path)
		Expect(all[0].Revision()).To(BeEmpty(), path)
		Expect(all.Since(moved).From("")).To(BeEmpty(), path)
	}
	GinkgoWriter.Printf("%d functions, %d routes, %d calls, none lost or different\n", len(plainFunctions), len(answers), calls)
	timed := App{Namespace: namespace, Name: "timed"}
	beats{}.await(timed, "v1", "/tick", 2)
	Expect(timed.Call().Status).To(Equal(http.StatusNotFound), "a function without a route gets none")
	Expect(ingress()).To(And(HaveField("UID", ingressBefore.UID), HaveField("Spec", ingressBefore.Spec)))
	Eventually(triggerGenerations).WithArguments(namespace).Should(HaveLen(len(triggersBefore)))
	for uid := range triggersBefore {
		Expect(triggerGenerations(namespace)).To(HaveKey(uid), "each trigger is taken over in place")
	}
})

// triggerGenerations returns the generation of each HTTPTrigger and TimeTrigger, by UID.
func triggerGenerations(namespace string) map[types.UID]int64 {
	GinkgoHelper()
	generations := map[types.UID]int64{}
	for _, trigger := range Objects([]client.ObjectList{&fissionv1.HTTPTriggerList{}, &fissionv1.TimeTriggerList{}}, client.InNamespace(namespace)) {
		generations[trigger.GetUID()] = trigger.GetGeneration()
	}
	return generations
}
