package harness

import (
	"fmt"
	"time"

	"github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/examples"
)

// Option sets part of an app's spec.
type Option func(*v1alpha1.FunctionAppSpec)

// Python sets inline Python code.
func Python(code string) Option { return inline("python", code) }

// Node sets inline Node.js code.
func Node(code string) Option { return inline("nodejs", code) }

func inline(language, code string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Language, spec.Code = language, v1alpha1.Code{Inline: code}
	}
}

// PythonSaying is code that answers every call with the text, after the delay.
func PythonSaying(text string, delay time.Duration) Option {
	return Python(fmt.Sprintf("import time\n\ndef main():\n    time.sleep(%g)\n    return %q\n", delay.Seconds(), text))
}

// NodeSaying is code that answers every call with the text, after the delay.
func NodeSaying(text string, delay time.Duration) Option {
	return Node(fmt.Sprintf(`module.exports = async (context) => {
  await new Promise((resolve) => setTimeout(resolve, %d));
  return { status: 200, body: %q };
};`, delay.Milliseconds(), text))
}

// Replicas sets a fixed number of pods.
func Replicas(count int32) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Scaling = &v1alpha1.Scaling{MinReplicas: &count, MaxReplicas: &count}
	}
}

// Pooled takes pods from a pool, and gives them up after an idle time, which may be empty.
func Pooled(idle v1alpha1.Duration) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Scaling = &v1alpha1.Scaling{Mode: v1alpha1.ScalingPooled, IdleTimeout: idle}
	}
}

// Concurrency sets how many calls a pod runs at a time. It replaces other scaling.
func Concurrency(calls int32) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{Concurrency: &calls} }
}

// Timeout bounds each call.
func Timeout(limit v1alpha1.Duration) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Timeout = limit }
}

// Route replaces the default route.
func Route(route v1alpha1.Route) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Route = &route }
}

// CanaryWeight holds new code at a share of the traffic.
func CanaryWeight(percent int32) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = &v1alpha1.Canary{Weight: &percent} }
}

// CanarySteps takes new code through the steps.
func CanarySteps(steps ...v1alpha1.CanaryStep) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Canary = &v1alpha1.Canary{Steps: steps} }
}

// Unjudged turns off analysis for the canary that an earlier option set, so that a busy machine is not mistaken for a slow release.
func Unjudged(spec *v1alpha1.FunctionAppSpec) {
	spec.Canary.Analysis = &v1alpha1.Analysis{Enabled: new(false)}
}

// NodeFailingHalf is code that answers every second call with 500.
var NodeFailingHalf = Node(`let calls = 0;
module.exports = async (context) => ({ status: calls++ % 2 ? 500 : 200, body: "flaky" });`)

// FromConfigMap takes the code from a ConfigMap.
func FromConfigMap(language, name string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Language = language
		spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: v1alpha1.ObjectName(name)}}
	}
}

// Files sets code of several files.
func Files(language string, files map[string]v1alpha1.FileText) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Language, spec.Code = language, v1alpha1.Code{Files: files}
	}
}

// Example sets the code of a folder in examples/services, on a route that reaches all its paths.
func Example(language, name string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		files := map[string]v1alpha1.FileText{}
		for path, content := range examples.Files(gomega.Default, name) {
			files[path] = v1alpha1.FileText(content)
		}
		Files(language, files)(spec)
		spec.Route = &v1alpha1.Route{Prefix: new(true), StripPrefix: new(true)}
	}
}

// MaxReplicas lets an app scale from one pod to that many.
func MaxReplicas(count int32) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Scaling = &v1alpha1.Scaling{MaxReplicas: &count} }
}

// Version sets the label of a release, which makes a new revision of the same code.
func Version(version string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) { spec.Version = version }
}

// Settings adds fields to the spec, as a manifest would write them.
func Settings(fields string) Option {
	return func(spec *v1alpha1.FunctionAppSpec) {
		gomega.Expect(yaml.UnmarshalStrict([]byte(fields), spec)).To(gomega.Succeed())
	}
}
