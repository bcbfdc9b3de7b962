package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

const module = "functionapp.dev/operator/"

// importable lists the packages that other modules may import.
var importable = []string{"./api/...", "./test/testkit/..."}

// loadAPI returns a tree's importable packages by their folders.
func loadAPI(tree string) (map[string]*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{Dir: tree, Mode: packages.NeedName | packages.NeedTypes}, importable...)
	if err != nil {
		return nil, fmt.Errorf("loading the packages of %s: %w", tree, err)
	}
	api := map[string]*types.Package{}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, fmt.Errorf("%s does not compile in %s: %w", p.PkgPath, tree, p.Errors[0])
		}
		if !isInternal(p.Types) {
			api[strings.TrimPrefix(p.PkgPath, module)] = p.Types
		}
	}
	return api, nil
}

func isInternal(p *types.Package) bool {
	return p != nil && strings.HasPrefix(p.Path(), module) && strings.Contains(p.Path()+"/", "/internal/")
}

func (r *report) comparePackages(path string, old, now *types.Package) {
	for _, change := range apidiff.Changes(old, now).Changes {
		// Adding a list or a map to a struct does this, and Kubernetes' own types grow that way.
		if !change.Compatible && !strings.HasSuffix(change.Message, "old is comparable, new is not") {
			r.add(path, "%s", change.Message)
		}
	}
	for _, name := range old.Scope().Names() {
		was, isType := old.Scope().Lookup(name).(*types.TypeName)
		if is := now.Scope().Lookup(name); isType && was.IsAlias() && was.Exported() && is != nil {
			r.compareBehindAlias(path+": "+name, was.Type(), is.Type(), nil)
		}
	}
}

// compareBehindAlias follows an alias into our internal packages, where apidiff does not look. Users can
// select the fields and methods there but cannot name the types, so those may move and be renamed.
func (r *report) compareBehindAlias(selector string, old, now types.Type, within []*types.Named) {
	named, isNamed := types.Unalias(old).(*types.Named)
	if !isNamed || !isInternal(named.Obj().Pkg()) {
		if was, is := old.String(), now.String(); was != is {
			r.add(selector, "changed from %s to %s", was, is)
		}
		return
	}
	if slices.Contains(within, named) {
		return
	}
	if _, isStruct := old.Underlying().(*types.Struct); !isStruct && underlyingType(old) != underlyingType(now) {
		r.add(selector, "changed from %s to %s", underlyingType(old), underlyingType(now))
	}
	for _, member := range membersOf(named) {
		found, _, _ := types.LookupFieldOrMethod(now, true, nil, member.Name())
		if _, isField := member.(*types.Var); found == nil {
			r.add(selector+"."+member.Name(), "removed")
		} else if isField {
			r.compareBehindAlias(selector+"."+member.Name(), member.Type(), found.Type(), append(within, named))
		}
	}
}

func underlyingType(t types.Type) string { return t.Underlying().String() }

// membersOf returns the exported methods and fields, with those of an embedded struct in its place.
func membersOf(t types.Type) (members []types.Object) {
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		members = append(members, method.Obj())
	}
	return slices.DeleteFunc(append(members, fieldsOf(t)...), func(member types.Object) bool { return !member.Exported() })
}

func fieldsOf(t types.Type) (fields []types.Object) {
	structure, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		return nil
	}
	for field := range structure.Fields() {
		if field.Embedded() {
			fields = append(fields, fieldsOf(field.Type())...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}
