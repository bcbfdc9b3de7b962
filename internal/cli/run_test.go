//go:build linux

package cli

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"functionapp.dev/operator/internal/language/catalogue"
)

func TestANewFolderRunsAndPacksInEachLanguage(t *testing.T) {
	t.Parallel()
	for _, name := range append(catalogue.Names(), "TypeScript") {
		t.Run(name, func(t *testing.T) {
			l := newLaptop(t, nil)
			l.finish(0, "new", name, ".")
			written := l.files()
			l.Expect(l.finish(0, "pack", ".")).To(And(ContainSubstring("name: hello"), Not(ContainSubstring("Warning"))))
			l.run()
			l.Expect(l.get("/?name=Ada")).To(Equal("200 Hello, Ada!\n"))
			l.Expect(l.files()).To(Equal(written))
		})
	}
}

func TestNewOverwritesNothing(t *testing.T) {
	l := newLaptop(t, map[string]string{"main.py": "mine", ".gitignore": "mine"})
	l.Expect(l.finish(1, "new", "py", ".")).To(ContainSubstring("main.py exists already; choose another folder"))
	l.Expect(l.finish(1, "new", "cobol", "other")).To(ContainSubstring("use one of: go, nodejs"))
	l.Expect(l.files()).To(ConsistOf("main.py", ".gitignore"))
	l.finish(0, "new", "rb", ".")
	l.Expect(os.ReadFile(l.path(".gitignore"))).To(BeEquivalentTo("mine"))
}

func TestASaveCostsNoCallAndABrokenOneLeavesTheLastGoodCode(t *testing.T) {
	const readsLate = "def main(): return open('data/word').read()"
	l := newLaptop(t, map[string]string{"main.py": "def main(:"})
	l.run()
	l.Expect(l.get("/")).To(And(HavePrefix("503"), ContainSubstring("main.py:1")))
	l.save("main.py", "def main(): return 'one'")
	l.await("Serving hello-1")

	var callers sync.WaitGroup
	var done atomic.Bool
	defer callers.Wait()
	defer done.Store(true)
	for range 3 {
		callers.Go(func() {
			for calls := 0; calls < 100_000 && !done.Load(); calls++ {
				if answer := l.call("POST", "/", "body"); !strings.HasPrefix(answer, "200") {
					t.Errorf("a call got %s", answer)
					return
				}
			}
		})
	}
	l.save("data/word", "two")
	l.save("main.py", readsLate)
	l.Eventually(l.get).WithArguments("/").Should(Equal("200 two"))
	l.save("data/word", "three")
	l.Eventually(l.get).WithArguments("/").Should(Equal("200 three"), "a new folder is watched too")

	l.save("main.py", "\nimport no_such_module\n"+readsLate)
	l.await(`error: LoadFailed: main.py:2: .*no_such_module.* -m pip install PACKAGE\nhello-\d keeps serving`)
	l.Expect(os.RemoveAll(l.folder + "/data")).To(Succeed())
	l.Expect(l.get("/")).To(Equal("200 three"), "it has its own copy")

	l.save("main.py", "import time\nprint('hanging', file=__import__('sys').stderr)\ntime.sleep(600)")
	l.await("hanging")
	l.save("main.py", "def main(): return 'four'")
	l.Eventually(l.get).WithArguments("/").Should(Equal("200 four"))
	l.Expect(l.output()).NotTo(ContainSubstring("LoadTimeout"), "a save replaces a load that hangs")
	l.Eventually(filepath.Glob).WithArguments(l.temp + "/*").Should(HaveLen(1))
}

func TestRunFollowsTheSettingsAndTheEnvFile(t *testing.T) {
	const settings = `spec:
  maxRequestBody: 10
  resources: {limits: {memory: 1Gi}}
  secrets: [tls]
  env:
    - {name: PLAIN, value: $HOME}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: api, key: token}}}
  route: {path: /shop, prefix: true, stripPrefix: %t, methods: [GET, POST]}
  additionalRoutes: [{path: "/orders/{id}"}]
`
	l := newLaptop(t, map[string]string{"functionapp.yaml": fmt.Sprintf(settings, true), "../local.env": "", "main.py": `import os
from flask import request
def main():
    print("token", os.environ["TOKEN"])
    return " ".join([request.script_root, request.path, request.headers.get("X-Fission-Params-Id", "-"), *map(os.getenv, ["PLAIN", "TOKEN", "MINE"])])`})
	l.env = append(l.env, "MINE=exported")
	l.run("--env-file=../local.env", "--env=MINE")
	l.Expect(l.output()).To(And(ContainSubstring("no value for TOKEN (from key token of Secret api); give each with --env"),
		ContainSubstring("Secret tls is not mounted at /secrets/default/tls"), ContainSubstring("resources limit nothing")))

	l.save("../local.env", "# comment\nA=1\nTOKEN=\"hunter2\n")
	l.await(`local.env:3: write this line as NAME=value`)
	l.save("../local.env", "\ufeffTOKEN=hunter2$HOME\r\nMINE=overridden\r\n")
	l.await("Serving hello-1 at " + l.url + "/shop")
	l.Expect(l.get("/shop/cart")).To(Equal("200 /shop /cart - $HOME hunter2$HOME exported"))
	l.Expect(l.get("/orders/7")).To(HavePrefix("200 /orders/7 / 7 "))
	l.Expect(l.get("/")).To(HavePrefix("404 No route of the app takes this call: /shop"))
	l.Expect(l.call("PUT", "/shop", "")).To(HavePrefix("405"))
	l.Expect(l.call("POST", "/shop", "eleven bytes")).To(HavePrefix("413"))
	l.Eventually(l.output).Should(ContainSubstring("token [redacted]"))
	l.Expect(l.output()).NotTo(ContainSubstring("hunter2"))

	l.save("functionapp.yaml", fmt.Sprintf(settings, false))
	l.await("Serving hello-2")
	l.Expect(l.get("/shop/cart")).To(HavePrefix("200  /shop/cart - "))
	l.Expect(strings.Count(l.output(), "resources limit nothing")).To(Equal(1))
}

func TestNodeHasTheImagesExpressAndTheUsersPackages(t *testing.T) {
	l := newLaptop(t, map[string]string{
		"node_modules/@my/near/index.js": "module.exports = 'near'", "../node_modules/@my/far/index.js": "module.exports = 'far'",
		"main.mjs": `import near from "@my/near"; import far from "@my/far"; import { Router } from "express";
import express from "express/package.json" with { type: "json" };
export default () => [near, far, typeof Router, express.version].join(" ");`,
	})
	var image struct{ Dependencies map[string]string }
	manifest, err := os.ReadFile("../../test/runtimes/nodejs/package.json")
	l.Expect(json.Unmarshal(manifest, &image), err).To(Succeed())
	l.run()
	l.Expect(l.get("/default/hello")).To(Equal("200 near far function "+image.Dependencies["express"]), "go generate ./internal/cli/local/express updates the copy")
}

func TestAServerRunsBesideItsSuccessor(t *testing.T) {
	const server = `require("http").createServer((_, response) => response.end("%s")).listen(process.env.PORT, "127.0.0.1")`
	l := newLaptop(t, map[string]string{"functionapp.yaml": "spec: {server: {command: [node, a.js]}}", "a.js": fmt.Sprintf(server, "one")})
	l.run()
	l.Expect(l.get("/any/path")).To(Equal("200 one"))
	l.save("a.js", fmt.Sprintf(server, "two"))
	l.await("Serving hello-2")
	l.Expect(l.get("/")).To(Equal("200 two"))
}

func TestRunNamesWhatTheMachineLacks(t *testing.T) {
	l := newLaptop(t, map[string]string{"main.py": "def main(): return 'hi'"})
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	l.Expect(err).NotTo(HaveOccurred())
	defer taken.Close()
	l.Expect(l.finish(1, "run", ".", fmt.Sprint("--port=", taken.Addr().(*net.TCPAddr).Port))).To(MatchRegexp(`port \d+ is in use.*--port`))
	l.Expect(l.finish(1, "run", "absent")).To(ContainSubstring("absent is no folder"))
	l.Expect(l.finish(1, "run", ".", "--env-file=absent")).To(ContainSubstring("correct --env-file"))

	l.Expect(exec.Command("python3", "-m", "venv", "--without-pip", l.path(".venv")).CombinedOutput()).To(BeEmpty())
	l.Expect(l.finish(1, "run", ".", "--port=0")).To(MatchRegexp(`needs Flask.*/hello/.venv/bin/python3 -m pip install flask`))
	l.Expect(os.RemoveAll(l.path(".venv"))).To(Succeed())
	l.env = append(l.env, "PATH="+l.folder)
	l.Expect(l.finish(1, "run", ".", "--port=0")).To(MatchRegexp(`needs Python 3.11 or later.*install it with: sudo apt install`))
	l.Eventually(l.leftovers).Should(BeEmpty())
}

func TestRunNamesAnInstallCommandThatNeedsNoManifest(t *testing.T) {
	l := newLaptop(t, map[string]string{"main.js": "module.exports = async () => ({status: 200, body: 'hi'});"})
	l.run()
	l.save("main.js", "require('absent'); module.exports = async () => ({});")
	l.await("npm install --prefix . PACKAGE")
}

func TestRunLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			l := newLaptop(t, map[string]string{"main.py": `import subprocess, sys, tempfile, time
subprocess.Popen(["sleep", "600"])
tempfile.mkstemp()
def main():
    print("called", file=sys.stderr)
    time.sleep(600)`, "functionapp.yaml": "spec: {timeout: 10m}"})
			l.run()
			l.Expect(len(l.leftovers())).To(BeNumerically(">=", 5), "a folder, the plugin, the guard, the worker and its child")
			if signal == syscall.SIGINT || signal == syscall.SIGKILL {
				go l.get("/")
				l.await("called")
			}
			switch l.plugin.Signal(signal); signal {
			case syscall.SIGINT:
				l.await("Press Ctrl-C again")
				l.plugin.Signal(signal)
			case syscall.SIGTERM, syscall.SIGHUP:
				l.Eventually(l.plugin).Should(gexec.Exit(0))
				l.Expect(filepath.Glob(l.temp + "/*")).To(BeEmpty())
			}
			l.Eventually(l.leftovers).Should(BeEmpty())
		})
	}
}
