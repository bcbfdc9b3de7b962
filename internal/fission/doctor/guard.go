package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// GuardTrouble returns why an app's pods cannot get the guard from its image, or "".
// It reads the app's status, since the operator removes such pods between its attempts.
func GuardTrouble(app *v1alpha1.FunctionApp) string {
	for _, condition := range app.Status.Conditions {
		blocked := condition.Reason == v1alpha1.ReasonImagePullFailed || condition.Reason == v1alpha1.ReasonPodRefused
		if blocked && strings.Contains(condition.Message, "the operator's --guard-image") {
			return condition.Message
		}
	}
	return ""
}

// checkGuardImage judges by the apps that have tried, since only a node knows what it can pull.
func (i Installation) checkGuardImage() Finding {
	if i.GuardlessUnread != nil {
		return Finding{Result: Unknown, Message: i.GuardlessUnread.Error(), Cure: "Run this as someone who may list FunctionApps in all namespaces"}
	}
	if len(i.Guardless) == 0 {
		return ok("No app waits for the guard's image")
	}
	// The same app is named each time, so that the operator does not log the same trouble again.
	app := slices.MinFunc(i.Guardless, func(a, b v1alpha1.FunctionApp) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return Finding{
		Result: Failed, Message: fmt.Sprintf("Apps such as %s/%s get no new pods: %s", app.Namespace, app.Name, GuardTrouble(&app)),
		Cure: "Set the operator's --guard-image to a copy of its image that every node can pull, " +
			"or put a pull secret into each namespace that has apps and name it in --guard-pull-secret",
	}
}
