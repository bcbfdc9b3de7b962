package cli

import (
	"bytes"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"functionapp.dev/operator/api/v1alpha1"
)

// fieldManager is the field manager of the apps that deploy applies.
const fieldManager = "kubectl-fnapp-deploy"

// takeOverCode returns an app's managed fields with all of spec.code given to fieldManager, and the managers that lost fields.
func takeOverCode(entries []metav1.ManagedFieldsEntry) (changed []metav1.ManagedFieldsEntry, others []string, err error) {
	code := fieldpath.MakePathOrDie("spec", "code")
	ours := fieldpath.NewSet()
	for _, entry := range entries {
		fields := fieldpath.NewSet()
		if err := fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
			return nil, nil, err
		}
		if entry.Manager == fieldManager && entry.Operation == metav1.ManagedFieldsOperationApply {
			ours = ours.Union(fields)
			continue
		}
		if rest := fields.RecursiveDifference(fieldpath.NewSet(code)); !rest.Equals(fields) {
			ours, others = ours.Union(fields.Difference(rest)), append(others, entry.Manager)
			if entry.FieldsV1, err = encodeFields(rest); err != nil {
				return nil, nil, err
			}
		}
		changed = append(changed, entry)
	}
	encoded, err := encodeFields(ours)
	return append(changed, metav1.ManagedFieldsEntry{
		Manager: fieldManager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: v1alpha1.GroupVersion.String(),
		FieldsType: "FieldsV1", FieldsV1: encoded,
	}), others, err
}

func encodeFields(set *fieldpath.Set) (*metav1.FieldsV1, error) {
	raw, err := set.ToJSON()
	return metav1.NewFieldsV1(string(raw)), err
}
