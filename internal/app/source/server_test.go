package source_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

func TestAServerThatCouldNotStartIsRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"{server: {command: [a]}}":                                           "",
		"{server: {}, language: go, code: {inline: package main}}":           "",
		"{server: {command: [a]}, env: [{name: PORT, value: '3000'}]}":       "",
		"{server: {command: [a]}, language: python, code: {inline: 'a = '}}": "",
		"{server: {}}":                                                 "server.command is missing",
		"{server: {command: ['']}}":                                    "must start with a program's name",
		"{server: {command: [a]}, entrypoint: main}":                   "not both",
		"{server: {command: [a]}, build: {command: make}}":             "there is no code to build",
		"{server: {command: [a]}, env: [{name: PORT, value: '8000'}]}": "which the pod uses itself",
	} {
		g, app := NewWithT(t), &v1alpha1.FunctionApp{}
		g.Expect(yaml.UnmarshalStrict([]byte(spec), &app.Spec)).To(Succeed())
		if failure := source.ReviewApp(app, nil).Failure; want == "" {
			g.Expect(failure).To(BeNil(), spec)
		} else {
			g.Expect(failure).To(HaveField("Message", ContainSubstring(want)), spec)
		}
	}
}

func TestLoadTimeoutHasACeiling(t *testing.T) {
	g := NewWithT(t)
	g.Expect(source.CheckLoadTimeout(v1alpha1.Settings{LoadTimeout: "10m"}, 10*time.Minute)).To(BeNil())
	g.Expect(source.CheckLoadTimeout(v1alpha1.Settings{LoadTimeout: "11m"}, 10*time.Minute)).To(HaveField("Message", ContainSubstring("--max-load-timeout")))
}
