package manifest

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// Objects reads a file as Validate does, but checks its objects against no schema.
func Objects(file File) ([]unstructured.Unstructured, []Finding) {
	documents, findings := read(file)
	objects := make([]unstructured.Unstructured, len(documents))
	for i, d := range documents {
		objects[i], findings = d.Unstructured, append(findings, d.duplicateKeys(d.node)...)
	}
	return objects, findings
}
