package testkit

import (
	"errors"
	"fmt"

	"k8s.io/client-go/rest"

	"functionapp.dev/operator/internal/manager"
	"functionapp.dev/operator/test/testkit/internal/background"
	"functionapp.dev/operator/test/testkit/simulator"
)

// OperatorNamespace is the namespace that the operator takes for its own.
const OperatorNamespace = "functionapp-system"

// OperatorOptions are what the operator's flags set.
type OperatorOptions = manager.Options

// StartOperator starts the operator with nothing in memory. edits apply after Options.Operator, to this run alone.
func (k *Kit) StartOperator(edits ...func(*OperatorOptions)) error {
	if k.stopOperator != nil {
		return errors.New("the operator is running already")
	}
	options := manager.DefaultOptions()
	options.Namespace, options.FissionNamespace = OperatorNamespace, simulator.Namespace
	options.Clock, options.Dial = k.Clock, k.Fission.Dial
	for _, edit := range append([]func(*OperatorOptions){k.options.Operator}, edits...) {
		if edit != nil {
			edit(&options)
		}
	}
	config := rest.CopyConfig(k.Config)
	config.Wrap(k.audit.wrap)
	config.Wrap(k.options.Transport)
	operator, err := manager.New(config, options)
	if err != nil {
		return fmt.Errorf("setting up the operator: %w", err)
	}
	k.stopOperator = background.Run(operator)
	return nil
}

// StopOperator stops the operator, if it runs, and returns the error that it ended with. Apps go on serving.
func (k *Kit) StopOperator() error {
	stop := k.stopOperator
	if k.stopOperator = nil; stop == nil {
		return nil
	}
	return stop()
}

// RestartOperator stops the operator and starts it again.
func (k *Kit) RestartOperator(edits ...func(*OperatorOptions)) error {
	return errors.Join(k.StopOperator(), k.StartOperator(edits...))
}
