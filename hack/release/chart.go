package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	chartFolder        = "charts/" + packageName
	generatedTemplates = "templates/generated"
)

// chartFiles is the part of the chart that follows config/. Its values and helpers are written by hand, and its CRDs are a link.
func chartFiles(s *source) (files, error) {
	replicated, err := build("config/replicated")
	if err != nil {
		return nil, err
	}
	access := where(s.objects, func(o object) bool {
		return o != s.deployment && !isOfWebhook(o) && o.GetKind() != "Namespace" && o.GetKind() != "CustomResourceDefinition"
	})
	templates := files{
		"deployment":        deploymentTemplate(s.deployment.DeepCopy()),
		"access":            template(access),
		"webhook":           when(".Values.webhook.enabled", template(where(s.objects, isOfWebhook))),
		"disruption_budget": when("gt (int .Values.replicas) 1", template(ofKind(replicated, "PodDisruptionBudget"))),
	}
	chart := files{chartFolder + "/Chart.yaml": generatedYAML(fields{
		"apiVersion": "v2", "name": packageName, "version": s.version, "appVersion": s.version, "kubeVersion": ">=1.32.0-0",
		"description": "Releases Fission functions without losing a request, and keeps tenants' namespaces within quota and expiry.",
		"annotations": fields{"functionapp.dev/repository": s.repository, "functionapp.dev/tag": s.tag},
	})}
	for name, text := range templates {
		text = strings.ReplaceAll(text, s.deployment.GetNamespace(), "{{ .Release.Namespace }}")
		chart[fmt.Sprintf("%s/%s/%s.yaml", chartFolder, generatedTemplates, name)] = "{{/* " + generatedNote + " */}}\n" + text
	}
	return chart, nil
}

// template keeps braces that are meant for another program from Helm.
func template(objects []object) string {
	return strings.ReplaceAll(documents(objects), "{{", "{{`{{`}}")
}

func when(condition, text string) string {
	return "{{- if " + condition + " }}\n" + text + "{{- end }}\n"
}

func deploymentTemplate(deployment object) string {
	// YAML would quote and fold an action, so a mark holds its place until the rest is encoded.
	var actions []string
	set := func(parent fields, name, pipeline string) {
		mark := fmt.Sprintf("HELM_%d_", len(actions))
		parent[name], actions = mark, append(actions, mark, "{{ "+pipeline+" | toJson }}")
	}
	literal := func(value any) string { return "`" + string(must(json.Marshal(value))) + "`" }
	extend := func(parent fields, name, more string) {
		if own, found := parent[name]; found {
			more = fmt.Sprintf("concat (fromJsonArray %s) %s", literal(own), more)
		}
		set(parent, name, more)
	}
	merge := func(parent fields, name, more string) {
		if own, found := parent[name]; found {
			more = fmt.Sprintf("mergeOverwrite (fromJson %s) %s", literal(own), more)
		}
		set(parent, name, more)
	}

	spec, manager := at(deployment.Object, "spec"), managerOf(deployment)
	pod := at(spec, "template", "spec")
	set(spec, "replicas", "int .Values.replicas")
	merge(at(spec, "template", "metadata"), "annotations", ".Values.podAnnotations")
	set(pod, "priorityClassName", ".Values.priorityClassName")
	merge(pod, "nodeSelector", ".Values.nodeSelector")
	merge(pod, "affinity", ".Values.affinity")
	extend(pod, "tolerations", ".Values.tolerations")
	extend(pod, "imagePullSecrets", ".Values.imagePullSecrets")
	extend(pod, "volumes", ".Values.extraVolumes")
	set(manager, "image", `include "functionapp.image" .`)
	set(manager, "imagePullPolicy", ".Values.image.pullPolicy")
	merge(manager, "resources", ".Values.resources")
	extend(manager, "args", `(include "functionapp.args" . | fromJsonArray)`)
	extend(manager, "env", ".Values.extraEnv")
	extend(manager, "volumeMounts", ".Values.extraVolumeMounts")
	return strings.NewReplacer(actions...).Replace(template([]object{deployment}))
}
