package fission

import fv1 "github.com/fission/fission/pkg/apis/core/v1"

// PreserveLiveFields copies to a wanted Function's spec the fields that must not change on a live one.
func PreserveLiveFields(spec *fv1.FunctionSpec, live fv1.FunctionSpec) {
	// Fission writes the Package's version here, and a change of it rolls the pods.
	spec.Package.PackageRef.ResourceVersion = live.Package.PackageRef.ResourceVersion
	// A new load timeout takes effect with the app's next instance.
	spec.InvokeStrategy.ExecutionStrategy.SpecializationTimeout = live.InvokeStrategy.ExecutionStrategy.SpecializationTimeout
}

// FunctionEdited is Edited for a Function. One that has no recorded digest is compared with the wanted one, apart from its scale.
func FunctionEdited(live, wanted *fv1.Function) bool {
	if RecordedDigest(live) != "" {
		return Edited(live)
	}
	rescaled := *live
	copyScale(&rescaled, wanted)
	return Edited(live) && specDigest(&rescaled) != specDigest(wanted)
}

// Rescale gives a live Function the wanted scale, and reports whether it needs an update. It does
// nothing if the operator has already written that scale and admission has changed it.
func Rescale(live, wanted *fv1.Function) bool {
	if RecordedDigest(live) == RecordedDigest(wanted) || !copyScale(live, wanted) {
		return false
	}
	recordUpdate(live, RecordedDigest(wanted))
	return true
}

// WithScaleOf returns a Function that is to stay as it is, apart from taking another's scale.
func WithScaleOf(function, scaled *fv1.Function) *fv1.Function {
	wanted := function.DeepCopy()
	copyScale(wanted, scaled)
	return withDigest(wanted)
}

func copyScale(to, from *fv1.Function) (changed bool) {
	has, gets := &to.Spec.InvokeStrategy.ExecutionStrategy, from.Spec.InvokeStrategy.ExecutionStrategy
	changed = has.MinScale != gets.MinScale || has.MaxScale != gets.MaxScale
	has.MinScale, has.MaxScale = gets.MinScale, gets.MaxScale
	return changed
}
