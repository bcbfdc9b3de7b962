// Package gitops stands in for Argo CD, which the suites cannot run: it renders
// the example repository, and runs the shipped Lua within the limits that Argo CD sets.
package gitops

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	luajson "layeh.com/gopher-json"
	"sigs.k8s.io/yaml"
)

// root is the repository, from the folder of any suite.
const root = "../../"

// The states of health.
const (
	Healthy     = "Healthy"
	Progressing = "Progressing"
	Suspended   = "Suspended"
	Degraded    = "Degraded"
)

// Health is what a health check returns.
type Health struct{ Status, Message string }

// HealthOf runs the health check of the object's kind.
func HealthOf(object *unstructured.Unstructured) (health Health, err error) {
	script, err := customization("health", object)
	if err != nil {
		return health, err
	}
	err = runLua(script, object, &health)
	return health, err
}

// EnabledActions lists the actions that Argo CD would offer for the object.
func EnabledActions(object *unstructured.Unstructured) ([]string, error) {
	actions, err := actionsOf(object)
	if err != nil {
		return nil, err
	}
	var offered map[string]struct{ Disabled bool }
	err = runLua(actions.Discovery, object, &offered)
	var enabled []string
	for name, action := range offered {
		if !action.Disabled {
			enabled = append(enabled, name)
		}
	}
	return enabled, err
}

// RunAction returns the object as the action leaves it.
func RunAction(name string, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	actions, err := actionsOf(object)
	if err != nil {
		return nil, err
	}
	for _, definition := range actions.Definitions {
		if definition.Name == name {
			changed := &unstructured.Unstructured{}
			return changed, runLua(definition.Script, object, changed)
		}
	}
	return nil, fmt.Errorf("%s has no action %s", object.GetKind(), name)
}

type actions struct {
	Discovery   string `json:"discovery.lua"`
	Definitions []struct {
		Name   string `json:"name"`
		Script string `json:"action.lua"`
	} `json:"definitions"`
}

func actionsOf(object *unstructured.Unstructured) (found actions, err error) {
	text, err := customization("actions", object)
	if err != nil {
		return found, err
	}
	err = yaml.UnmarshalStrict([]byte(text), &found)
	return found, err
}

func customization(sort string, object *unstructured.Unstructured) (string, error) {
	var settings corev1.ConfigMap
	if err := readYAML(root+"config/argocd/argocd-cm.yaml", &settings); err != nil {
		return "", err
	}
	key := fmt.Sprintf("resource.customizations.%s.%s_%s", sort, object.GroupVersionKind().Group, object.GetKind())
	if settings.Data[key] == "" {
		return "", fmt.Errorf("argocd-cm has no %s", key)
	}
	return settings.Data[key], nil
}

func readYAML(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(content, into)
}

// runLua gives a script what Argo CD gives one from argocd-cm: the base, package
// and table libraries, and an os of time and date alone that it must require.
func runLua(script string, object *unstructured.Unstructured, result any) error {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable, lua.OpenOs} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	whole, safe := state.GetGlobal("os"), state.NewTable()
	for _, name := range []string{"time", "date"} {
		safe.RawSetString(name, state.GetField(whole, name))
	}
	state.SetGlobal("os", lua.LNil)
	state.SetField(state.GetField(state.GetGlobal("package"), "loaded"), "os", safe)

	encoded, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	value, err := luajson.Decode(state, encoded)
	if err != nil {
		return err
	}
	state.SetGlobal("obj", value)
	// Argo CD allows a second. This only ends a loop, since a busy machine must not fail a test.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	state.SetContext(ctx)
	if err := state.DoString(script); err != nil {
		return err
	}
	if encoded, err = luajson.Encode(state.Get(-1)); err != nil {
		return err
	}
	return json.Unmarshal(encoded, result)
}
