package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

const bundleFolder = "bundle"

var bundleAnnotations = map[string]string{
	"operators.operatorframework.io.bundle.mediatype.v1":       "registry+v1",
	"operators.operatorframework.io.bundle.manifests.v1":       "manifests/",
	"operators.operatorframework.io.bundle.metadata.v1":        "metadata/",
	"operators.operatorframework.io.bundle.package.v1":         packageName,
	"operators.operatorframework.io.bundle.channels.v1":        "candidate",
	"operators.operatorframework.io.bundle.channel.default.v1": "candidate",
}

var bundleSamples = []string{"config/samples/apps/hello.yaml", "config/samples/tenants/team.yaml", "config/samples/tenants/cleanup.yaml"}

// grantsTenantSecrets matches the admission policy, which OLM cannot install, and the role that is not safe without it.
func grantsTenantSecrets(o object) bool {
	return o.GetName() == "functionapp-tenant-secrets" || o.GetName() == "functionapp-tenant-owner-secrets"
}

// bundleFiles returns the OLM bundle. OLM itself makes the namespace, the service account, and the webhook's Service and certificate.
func bundleFiles(s *source) (files, error) {
	csv, err := describeRelease(s)
	if err != nil {
		return nil, err
	}
	objects := where(s.objects, func(o object) bool { return !isOfWebhook(o) && !grantsTenantSecrets(o) })
	install, inlined := installStrategy(s, objects)
	spec := at(csv.Object, "spec")
	spec["install"], spec["webhookdefinitions"] = install, webhookDefinitions(s)

	bundle := files{
		bundleFolder + "/manifests/" + packageName + ".clusterserviceversion.yaml": generatedYAML(csv),
		bundleFolder + "/metadata/annotations.yaml":                                generatedYAML(fields{"annotations": bundleAnnotations}),
		bundleFolder + "/Dockerfile":                                               bundleDockerfile(),
	}
	for _, o := range objects {
		switch kind := o.GetKind(); {
		case slices.Contains(inlined, o), kind == "Namespace", kind == "ServiceAccount", kind == "Deployment":
		case kind == "CustomResourceDefinition", kind == "ClusterRole", kind == "Service", kind == "ConfigMap", kind == "NetworkPolicy":
			o = o.DeepCopy()
			o.SetNamespace("")
			bundle[fmt.Sprintf("%s/manifests/%s.%s.yaml", bundleFolder, o.GetName(), strings.ToLower(kind))] = generatedYAML(o)
		default:
			return nil, fmt.Errorf("%s %s has no place in the bundle; give it one in hack/release/bundle.go", kind, o.GetName())
		}
	}
	return bundle, nil
}

// describeRelease returns the ClusterServiceVersion without its install strategy and webhooks.
func describeRelease(s *source) (object, error) {
	csv, err := readObject("config/manifests/clusterserviceversion.yaml")
	if err != nil {
		return nil, err
	}
	icon, err := os.ReadFile("config/manifests/icon.svg")
	if err != nil {
		return nil, err
	}
	var samples []object
	for _, path := range bundleSamples {
		sample, err := readObject(path)
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	samples = append(samples, convert[object](fields{
		"apiVersion": samples[0].GetAPIVersion(), "kind": "FunctionRevision", "metadata": fields{"name": "written-by-the-operator"},
		"spec": fields{"app": samples[0].GetName(), "language": "python"},
	}))
	var owned []fields
	for _, crd := range s.crds {
		kind := crd.Spec.Names.Kind
		owned = append(owned, fields{
			"name": crd.Name, "kind": kind, "displayName": kind, "version": crd.Spec.Versions[0].Name, "description": oneLine(schemaOf(crd).Description),
		})
	}

	image := managerOf(s.deployment)["image"]
	csv.SetName(packageName + ".v" + s.version)
	maps.Copy(at(csv.Object, "metadata", "annotations"), fields{
		"containerImage": image,
		"alm-examples":   string(must(json.MarshalIndent(samples, "", "  "))),
		"operators.operatorframework.io/internal-objects": `["functionrevisions.functionapp.dev"]`,
	})
	maps.Copy(at(csv.Object, "spec"), fields{
		"version":                   s.version,
		"icon":                      []fields{{"mediatype": "image/svg+xml", "base64data": base64.StdEncoding.EncodeToString(icon)}},
		"customresourcedefinitions": fields{"owned": owned},
		"relatedImages":             []fields{{"name": "manager", "image": image}},
	})
	return csv, nil
}

// installStrategy returns the install strategy, and the roles and bindings whose rules it has inlined.
func installStrategy(s *source, objects []object) (strategy fields, inlined []object) {
	deployment := s.deployment.DeepCopy()
	manager := managerOf(deployment)
	manager["args"] = append(manager["args"].([]any), "--webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs") // Where OLM mounts it.
	account := at(deployment.Object, "spec", "template", "spec")["serviceAccountName"]

	permissions := func(bindingKind string) []fields {
		var rules []rbacv1.PolicyRule
		for _, binding := range ofKind(objects, bindingKind) {
			bound := convert[rbacv1.RoleBinding](binding).RoleRef
			for _, role := range where(ofKind(objects, bound.Kind), func(o object) bool { return o.GetName() == bound.Name }) {
				rules, inlined = append(rules, convert[rbacv1.Role](role).Rules...), append(inlined, binding, role)
			}
		}
		return []fields{{"serviceAccountName": account, "rules": rules}}
	}
	spec := fields{
		"deployments":        []fields{{"name": deployment.GetName(), "label": deployment.GetLabels(), "spec": deployment.Object["spec"]}},
		"clusterPermissions": permissions("ClusterRoleBinding"),
		"permissions":        permissions("RoleBinding"),
	}
	return fields{"strategy": "deployment", "spec": spec}, inlined
}

func webhookDefinitions(s *source) (definitions []fields) {
	var port any
	for _, p := range managerOf(s.deployment)["ports"].([]any) {
		if p := p.(fields); p["name"] == "webhook" {
			port = p["containerPort"]
		}
	}
	for _, o := range ofKind(s.objects, "ValidatingWebhookConfiguration") {
		for _, hook := range convert[admissionv1.ValidatingWebhookConfiguration](o).Webhooks {
			definitions = append(definitions, fields{
				"type": "ValidatingAdmissionWebhook", "generateName": hook.Name, "deploymentName": s.deployment.GetName(),
				"containerPort": hook.ClientConfig.Service.Port, "targetPort": port, "webhookPath": hook.ClientConfig.Service.Path,
				"admissionReviewVersions": hook.AdmissionReviewVersions, "sideEffects": hook.SideEffects,
				"failurePolicy": hook.FailurePolicy, "timeoutSeconds": hook.TimeoutSeconds, "rules": hook.Rules,
			})
		}
	}
	return definitions
}

func bundleDockerfile() string {
	lines := []string{"# " + generatedNote, "FROM scratch"}
	for _, key := range slices.Sorted(maps.Keys(bundleAnnotations)) {
		lines = append(lines, "LABEL "+key+"="+bundleAnnotations[key])
	}
	return strings.Join(append(lines, "COPY manifests /manifests/", "COPY metadata /metadata/", ""), "\n")
}

func readObject(path string) (o object, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(content, &o); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o, nil
}
