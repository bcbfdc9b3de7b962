package integration

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/api/v1alpha1"
)

var _ = Describe("The schema", func() {
	// try applies a valid spec with some fields replaced, as a dry run.
	try := func(name, fields string) error {
		spec := map[string]any{"language": "python", "code": map[string]any{"inline": "pass"}}
		Expect(yaml.Unmarshal([]byte(fields), &spec)).To(Succeed())
		return kit.Client.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": v1alpha1.GroupVersion.String(), "kind": "FunctionApp",
			"metadata": map[string]any{"namespace": ns, "name": name}, "spec": spec,
		}}, client.DryRunAll, client.FieldValidation("Strict"))
	}

	It("refuses each mistake with its cause", func() {
		for fields, cause := range map[string]string{
			`code: {}`:                                                    "exactly one of inline, files, configMapRef and archive",
			`code: {inline: a, files: {a.py: a}}`:                         "exactly one of inline, files, configMapRef and archive",
			`canary: {weight: -1}`:                                        "greater than or equal to 0",
			`canary: {weight: 101}`:                                       "less than or equal to 100",
			`canary: {steps: [{weight: 101}]}`:                            "less than or equal to 100",
			`canary: {}`:                                                  "exactly one of weight and steps",
			`canary: {weight: 1, steps: [{weight: 1}]}`:                   "exactly one of weight and steps",
			`canary: {steps: [{weight: 1, pause: soon}]}`:                 "a number with a unit",
			`canary: {weight: 1, analysis: {errorTolerance: "5"}}`:        "with the percent sign",
			`canary: {weight: 1, analysis: {latency: {tolerance: 101%}}}`: "from 0% to 100%",
			`canary: {weight: 1, analysis: {minCalls: 0}}`:                "greater than or equal to 1",
			`canary: {mirror: {ignore: [$.id]}}`:                          "ignore needs compare: Body",
			`canary: {mirror: {compare: Body, ignore: ["$.items[0]"]}}`:   "with * for any key or index",
			`canary: {mirror: {compare: Body, ignore: [$..id]}}`:          "must be a path such as",
			`timeout: "60"`:                                               "a number with a unit",
			`timeout: 2d`:                                                 "from 100ms to 1h",
			`progressDeadline: 0s`:                                        "longer than zero",
			`maxRequestBody: 2Gi`:                                         "at most 1Gi",
			`scaling: {minReplicas: 3, maxReplicas: 2}`:                   "must not exceed maxReplicas",
			`scaling: {concurrency: 0}`:                                   "greater than or equal to 1",
			`route: {path: hello}`:                                        "a slash before each segment",
			`route: {path: /a/../b}`:                                      "no . or .. segment",
			`route: {host: "https://example.com"}`:                        "no scheme",
			`route: {methods: [FETCH]}`:                                   "Unsupported value",
			`env: [{name: A}, {name: A}]`:                                 "Duplicate value",
			`version: "1\r\nX-Injected: 1"`:                               "printable ASCII",
		} {
			Expect(try("hello", fields)).To(MatchError(ContainSubstring(cause)), "%s", fields)
		}
		for _, name := range []string{"a.b", strings.Repeat("a", 64)} {
			Expect(try(name, `{}`)).To(MatchError(ContainSubstring("DNS label")))
		}
	})

	It("accepts the edges of each range", func() {
		for _, fields := range []string{
			`canary: {weight: 0}`,
			`canary: {mirror: {compare: Body, ignore: [$.id, meta.größe, "items[*].at", $.*.id, '$["a key"]']}}`,
			`canary: {weight: 100, analysis: {errorTolerance: 0.05%, latency: {factor: 1, floor: 0s, tolerance: 100%}}}`,
			`canary: {steps: [{weight: 0, pause: 7d}, {weight: 100, pause: 1h30m}]}`,
			`{timeout: 1h, maxRequestBody: 1Gi}`,
			`scaling: {concurrency: 1000}`,
			`route: {path: /a.b/c/, host: example.com}`,
		} {
			Expect(try(strings.Repeat("a", 63), fields)).To(Succeed(), "%s", fields)
		}
	})

	It("keeps a revision from being edited", func() {
		revision := deployApp("hello").children(&v1alpha1.FunctionRevisionList{})[0].(*v1alpha1.FunctionRevision)
		edit := client.MergeFrom(revision.DeepCopy())
		revision.Spec.Version = "other"
		Expect(kit.Client.Patch(ctx, revision, edit)).To(MatchError(ContainSubstring("a revision cannot change")))
	})
})
