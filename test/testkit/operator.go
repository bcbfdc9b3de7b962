package testkit

import (
	"errors"
	"fmt"

	"k8s.io/client-go/rest"

	"functionapp.dev/operator/internal/manager"
	"functionapp.dev/operator/test/testkit/internal/background"
	"functionapp.dev/operator/test/testkit/simulator"
)

// OperatorNamespace is the operator's own namespace.
const OperatorNamespace = "functionapp-system"

// guardImage stands in for the operator's own image. The simulator pulls none.
const guardImage = "functionapp.example/operator:test"

// OperatorOptions are the settings behind the operator's flags.
type OperatorOptions = manager.Options

// StartOperator starts a new operator. edits apply after Options.Operator, and only to this run.
func (k *Kit) StartOperator(edits ...func(*OperatorOptions)) error {
	if k.stopOperator != nil {
		return errors.New("the operator is running already")
	}
	options := manager.DefaultOptions()
	options.Namespace, options.FissionNamespace = OperatorNamespace, simulator.Namespace
	options.GuardImage = guardImage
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

// StopOperator stops the operator, if it is running, and returns its exit error. Apps keep serving.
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
