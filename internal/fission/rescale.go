package fission

import fv1 "github.com/fission/fission/pkg/apis/core/v1"

// KeepRunning gives a wanted Function the fields that a live one keeps, whatever the operator would choose today.
func KeepRunning(wanted, live *fv1.Function) { keepRunning(&wanted.Spec, live.Spec) }

func keepRunning(spec *fv1.FunctionSpec, live fv1.FunctionSpec) {
	// Fission writes the Package's version here, and a change of it rolls the pods.
	spec.Package.PackageRef.ResourceVersion = live.Package.PackageRef.ResourceVersion
	// A new load timeout comes with a new instance, when it is the app's turn.
	spec.InvokeStrategy.ExecutionStrategy.SpecializationTimeout = live.InvokeStrategy.ExecutionStrategy.SpecializationTimeout
}

// FunctionEdited is Edited for a Function. One that has no seal is compared with the wanted one, but for its scale.
func FunctionEdited(live, wanted *fv1.Function) bool {
	if Asked(live) != "" {
		return Edited(live)
	}
	rescaled := *live
	copyScale(&rescaled, wanted)
	return Edited(live) && specDigest(&rescaled) != specDigest(wanted)
}

// Rescale gives a live Function the wanted scale, and reports whether it had yet to be asked for that.
func Rescale(live, wanted *fv1.Function) bool {
	if Asked(live) == Asked(wanted) || !copyScale(live, wanted) {
		return false
	}
	reseal(live, Asked(wanted))
	return true
}

func copyScale(to, from *fv1.Function) (changed bool) {
	has, gets := &to.Spec.InvokeStrategy.ExecutionStrategy, from.Spec.InvokeStrategy.ExecutionStrategy
	changed = has.MinScale != gets.MinScale || has.MaxScale != gets.MaxScale
	has.MinScale, has.MaxScale = gets.MinScale, gets.MaxScale
	return changed
}
