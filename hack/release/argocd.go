package main

import (
	"fmt"
	"os"
)

const argoCDPatch = "config/argocd/argocd-cm.yaml"

// Each script of actions defines discover and run.
var argoCDScripts = map[string]struct {
	health, actions string
	actionNames     []string
}{
	"FunctionApp":            {"health", "app_actions", []string{"promote", "promote-full", "abort", "rollback", "retry"}},
	"FunctionRevision":       {health: "revision_health"},
	"FunctionTenant":         {"health", "tenant_actions", []string{"renew"}},
	"NamespaceCleanupPolicy": {health: "health"},
}

// argoCDFiles copies shared code into each script, because a script in Argo CD cannot load another.
func argoCDFiles(s *source) (files, error) {
	data := fields{}
	for _, crd := range s.crds {
		key, scripts := crd.Spec.Group+"_"+crd.Spec.Names.Kind, argoCDScripts[crd.Spec.Names.Kind]
		health, err := readLua(scripts.health)
		if err != nil {
			return nil, fmt.Errorf("%s needs a health check in hack/release/argocd.go: %w", crd.Spec.Names.Kind, err)
		}
		data["resource.customizations.health."+key] = health
		if scripts.actions == "" {
			continue
		}
		actions, err := readLua(scripts.actions)
		if err != nil {
			return nil, err
		}
		var definitions []fields
		for _, name := range scripts.actionNames {
			definitions = append(definitions, fields{"name": name, "action.lua": fmt.Sprintf("%s\nreturn run(%q)\n", actions, name)})
		}
		data["resource.customizations.actions."+key] = toYAML(fields{"discovery.lua": actions + "\nreturn discover()\n", "definitions": definitions})
	}
	return files{argoCDPatch: generatedYAML(fields{"apiVersion": "v1", "kind": "ConfigMap", "metadata": fields{"name": "argocd-cm"}, "data": data})}, nil
}

func readLua(name string) (string, error) {
	script, err := os.ReadFile("config/argocd/lua/" + name + ".lua")
	return string(script), err
}
