package functionapp

import (
	"context"

	"functionapp.dev/operator/api/v1alpha1"
)

// outageWatch is what the reconciler needs to tell that a part of Fission is down.
type outageWatch struct{}

// outageMemory is what is kept of that between an app's passes.
type outageMemory struct{}

func (p *pass) observeExecutor(context.Context) (*v1alpha1.Failure, error) { return nil, nil }

func (p *pass) replaceStuckPods(context.Context) error { return nil }
