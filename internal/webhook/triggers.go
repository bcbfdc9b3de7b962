package webhook

import (
	"errors"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
)

// checkTriggers refuses an invalid route or schedule, unless the stored app has the same failure. old is nil for a new app.
func checkTriggers(old, app *v1alpha1.FunctionApp) error {
	_, failure := route.Check(app)
	if failure == nil {
		return nil
	}
	if old != nil {
		if _, before := route.Check(old); before != nil && *before == *failure {
			return nil
		}
	}
	return errors.New(source.Explain(failure))
}
