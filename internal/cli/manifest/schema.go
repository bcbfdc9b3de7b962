package manifest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"functionapp.dev/operator/config/crd"
)

// kind validates objects with the API server's own code, in the API server's order.
type kind struct {
	namespaced bool
	structure  *schema.Structural
	openAPI    validation.SchemaValidator
	rules      func() *cel.Validator
}

// kinds reads the embedded CRDs, which the tests show to be sound.
var kinds = sync.OnceValue(func() map[string]kind {
	byName := map[string]kind{}
	for _, name := range must(fs.Glob(crd.Files, "bases/*")) {
		var definition apiextensionsv1.CustomResourceDefinition
		utilruntime.Must(yaml.Unmarshal(must(crd.Files.ReadFile(name)), &definition))
		byName[definition.Spec.Names.Kind] = newKind(definition.Spec)
	}
	return byName
})

func newKind(spec apiextensionsv1.CustomResourceDefinitionSpec) kind {
	var props apiextensions.JSONSchemaProps
	utilruntime.Must(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil))
	structure := must(schema.NewStructural(&props))
	openAPI, _, err := validation.NewSchemaValidator(&props)
	utilruntime.Must(err)
	return kind{
		namespaced: spec.Scope == apiextensionsv1.NamespaceScoped, structure: structure, openAPI: openAPI,
		rules: sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structure, true, celconfig.PerCallLimit) }),
	}
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

// create does to the document's object what creating it would: it prunes, defaults and names it, and then validates it.
func (k kind) create(ctx context.Context, d document, namespace string) []Finding {
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(d.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return []Finding{d.findingAt("metadata", "metadata: "+err.Error())}
	}
	delete(d.Object, "status")
	unknown = append(unknown, pruning.PruneWithOptions(d.Object, k.structure, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	var findings []Finding
	for _, path := range unknown {
		findings = append(findings, d.findingAt(path, fmt.Sprintf("unknown field %q; check its spelling and indentation", path)))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(d.Object, k.structure)
	defaulting.Default(d.Object, k.structure)
	meta = cmp.Or(meta, &metav1.ObjectMeta{})
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = fmt.Sprintf("%.58sxxxxx", meta.GenerateName)
		d.SetName(meta.Name)
	}
	if meta.Namespace = namespace; !k.namespaced {
		meta.Namespace = ""
	}
	return append(findings, k.validate(ctx, d, meta)...)
}

func (k kind) validate(ctx context.Context, d document, meta *metav1.ObjectMeta) (findings []Finding) {
	problems := slices.Concat(
		metavalidation.ValidateObjectMeta(meta, k.namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, d.Object, k.openAPI),
		listtype.ValidateListSetsAndMaps(nil, k.structure, d.Object),
	)
	if !slices.ContainsFunc(problems, blocksRules) {
		broken, _ := k.rules().Validate(ctx, nil, k.structure, d.Object, nil, celconfig.RuntimeCELCostBudget)
		problems = append(problems, broken...)
	}
	for _, problem := range problems {
		findings = append(findings, d.findingAt(problem.Field, describe(problem)))
	}
	return findings
}

// blocksRules picks the errors after which CEL rules would only add noise.
func blocksRules(problem *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, problem.Type)
}

func describe(problem *field.Error) string {
	if problem.Field == "" || problem.Field == "<nil>" {
		return problem.Detail
	}
	if problem.Type == field.ErrorTypeTypeInvalid && strings.Contains(problem.Detail, "must be of type string") {
		return problem.Error() + "; put the value in quotes"
	}
	return problem.Error()
}
