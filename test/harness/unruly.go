package harness

import (
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/load"
)

// Code that misbehaves on request: see App.Do. An ordinary call gets "fine".
var (
	UnrulyPython = Python(`import hashlib, os, time
from flask import request

def main():
    match request.args.get("do"):
        case "spin":
            while True:
                pass
        case "sleep":
            time.sleep(600)
        case "exit":
            os._exit(3)
        case "hoard":
            hoard = [b"x" * (16 << 20) for _ in range(64)]
        case "hang":
            hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
        case "cpu":
            return str(time.process_time())
    return "fine"
`)
	UnrulyNode = Node(`const actions = {
  spin() { for (;;); },
  sleep: () => new Promise((resolve) => setTimeout(resolve, 600_000)),
  never: () => new Promise(() => {}),
  exit: () => process.exit(3),
  hoard: () => Array.from({ length: 64 }, () => Buffer.alloc(16 << 20, 1)).length,
  hang: () => require("node:child_process").execSync("sleep 600"),
  cpu: () => String((process.cpuUsage().user + process.cpuUsage().system) / 1e6),
};
module.exports = async ({ request }) => ({ status: 200, body: (await actions[request.query.do]?.()) ?? "fine" });
`)
)

// LittleMemory is enough for either runtime, and far less than "hoard" takes.
func LittleMemory(spec *v1alpha1.FunctionAppSpec) {
	spec.Resources = &v1alpha1.Resources{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")}}
}

// Do asks unruly code to misbehave. It is a POST, which no router sends twice.
func (a App) Do(action string) load.Answer {
	return Call(load.Request{URL: a.URL() + "?do=" + action, Body: "now"})
}

// CPUShare is the part of one CPU that unruly code's process uses over the next second.
func (a App) CPUShare() float64 {
	GinkgoHelper()
	used := func() float64 {
		answer := a.Do("cpu")
		seconds, err := strconv.ParseFloat(answer.Body, 64)
		Expect(err).NotTo(HaveOccurred(), answer.String())
		return seconds
	}
	began, before := time.Now(), used()
	time.Sleep(time.Second)
	return (used() - before) / time.Since(began).Seconds()
}

// Restarts counts the restarts of all containers in the app's pods.
func (a App) Restarts() (restarts int32) {
	GinkgoHelper()
	for _, pod := range a.Pods() {
		for _, container := range pod.Status.ContainerStatuses {
			restarts += container.RestartCount
		}
	}
	return restarts
}
