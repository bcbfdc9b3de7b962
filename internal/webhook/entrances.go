package webhook

import (
	"errors"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/app/source"
)

// checkEntrances refuses a faulty route or schedule, unless old, which is nil for a new app, was stored with that very fault.
func checkEntrances(old, app *v1alpha1.FunctionApp) error {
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
