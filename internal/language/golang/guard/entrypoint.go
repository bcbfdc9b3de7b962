package main

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"plugin"
	"reflect"
	"slices"
	"strings"
)

const defaultEntrypoint = "Handler"

// findHandler returns the named handler or, without a name, Handler or else the only one.
func findHandler(code *plugin.Plugin, entrypoint string) (http.Handler, *loadError) {
	wanted := cmp.Or(strings.TrimPrefix(entrypoint, "main."), defaultEntrypoint)
	handlers := map[string]http.Handler{}
	for _, name := range append(exportedBy(code), wanted) {
		symbol, _ := code.Lookup(name)
		if handler := asHandler(symbol); handler != nil {
			handlers[name] = handler
		}
	}
	if handler, found := handlers[wanted]; found {
		return handler, nil
	}
	names := slices.Sorted(maps.Keys(handlers))
	if entrypoint == "" && len(names) == 1 {
		return handlers[names[0]], nil
	}
	cure := "write func " + wanted + "(w http.ResponseWriter, r *http.Request)"
	if len(names) > 0 {
		cure = "set entrypoint to one of: " + strings.Join(names, ", ")
	}
	return nil, failedAt("", "EntrypointNotFound", "package main exports no HTTP handler named %s; %s", wanted, cure)
}

// exportedBy reads a list that package plugin keeps to itself. Should that change, only named handlers are found.
func exportedBy(code *plugin.Plugin) []string {
	var names []string
	if symbols := reflect.ValueOf(code).Elem().FieldByName("syms"); symbols.Kind() == reflect.Map {
		for _, name := range symbols.MapKeys() {
			names = append(names, name.String())
		}
	}
	return names
}

func asHandler(symbol any) http.Handler {
	// A variable comes as a pointer to it.
	if pointer := reflect.ValueOf(symbol); pointer.Kind() == reflect.Pointer {
		variable := pointer.Elem()
		if kind := variable.Kind(); kind == reflect.Func || kind == reflect.Interface || kind == reflect.Pointer {
			if variable.IsNil() {
				return nil
			}
			symbol = variable.Interface()
		}
	}
	switch handler := symbol.(type) {
	case http.Handler:
		return handler
	case func(http.ResponseWriter, *http.Request):
		return http.HandlerFunc(handler)
	case func(context.Context, http.ResponseWriter, *http.Request):
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler(r.Context(), w, r) })
	}
	return nil
}
