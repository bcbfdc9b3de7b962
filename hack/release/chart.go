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

// chartFiles returns the part of the chart that is generated from config/. Its values and helpers are written by hand, and its CRDs are a link.
func chartFiles(s *source) files {
	access := where(s.objects, func(o object) bool {
		return o != s.deployment && !isOfWebhook(o) && o.GetKind() != "Namespace" && o.GetKind() != "CustomResourceDefinition"
	})
	templates := files{
		"deployment":        deploymentTemplate(s.deployment.DeepCopy()),
		"access":            template(access),
		"webhook":           when(".Values.webhook.enabled", template(where(s.objects, isOfWebhook))),
		"service_monitor":   when(".Values.monitoring.serviceMonitor", monitoringTemplate(ofKind(s.monitoring, "ServiceMonitor"))),
		"alerts":            when(".Values.monitoring.alerts", monitoringTemplate(ofKind(s.monitoring, "PrometheusRule"))),
		"dashboard":         when(".Values.monitoring.dashboard", monitoringTemplate(ofKind(s.monitoring, "ConfigMap"))),
		"disruption_budget": when("gt (int .Values.replicas) 1", template(ofKind(s.replicated, "PodDisruptionBudget"))),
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
	return chart
}

// template encodes objects for Helm, and escapes the braces that are meant for another program.
func template(objects []object) string {
	return strings.ReplaceAll(documents(objects), "{{", "{{`{{`}}")
}

func when(condition, text string) string {
	return "{{- if " + condition + " }}\n" + text + "{{- end }}\n"
}

// actions puts Helm's pipelines into objects. YAML would quote and fold one, so a placeholder stands for it until the rest is encoded.
type actions struct{ replacements []string }

func (a *actions) set(parent fields, name, pipeline string) {
	mark := fmt.Sprintf("HELM_%d_", len(a.replacements))
	parent[name], a.replacements = mark, append(a.replacements, mark, "{{ "+pipeline+" | toJson }}")
}

// extend adds to a list.
func (a *actions) extend(parent fields, name, more string) {
	if own, found := parent[name]; found {
		more = fmt.Sprintf("concat (fromJsonArray `%s`) %s", must(json.Marshal(own)), more)
	}
	a.set(parent, name, more)
}

// merge adds to a map.
func (a *actions) merge(parent fields, name, more string) {
	if own, found := parent[name]; found {
		more = fmt.Sprintf("mergeOverwrite (fromJson `%s`) %s", must(json.Marshal(own)), more)
	}
	a.set(parent, name, more)
}

func (a *actions) template(objects ...object) string {
	return strings.NewReplacer(a.replacements...).Replace(template(objects))
}

func monitoringTemplate(objects []object) string {
	var a actions
	for _, o := range objects {
		a.merge(at(o.Object, "metadata"), "labels", ".Values.monitoring.labels")
	}
	return a.template(objects...)
}

func deploymentTemplate(deployment object) string {
	var a actions
	spec, manager := at(deployment.Object, "spec"), managerOf(deployment)
	pod := at(spec, "template", "spec")
	a.set(spec, "replicas", "int .Values.replicas")
	a.merge(at(spec, "template", "metadata"), "annotations", ".Values.podAnnotations")
	a.set(pod, "priorityClassName", ".Values.priorityClassName")
	a.merge(pod, "nodeSelector", ".Values.nodeSelector")
	a.merge(pod, "affinity", ".Values.affinity")
	a.extend(pod, "tolerations", ".Values.tolerations")
	a.extend(pod, "imagePullSecrets", ".Values.imagePullSecrets")
	a.extend(pod, "volumes", ".Values.extraVolumes")
	a.set(manager, "image", `include "functionapp.image" .`)
	a.set(manager, "imagePullPolicy", ".Values.image.pullPolicy")
	a.merge(manager, "resources", ".Values.resources")
	a.extend(manager, "args", `(include "functionapp.args" . | fromJsonArray)`)
	a.extend(manager, "env", ".Values.extraEnv")
	a.extend(manager, "volumeMounts", ".Values.extraVolumeMounts")
	return a.template(deployment)
}
