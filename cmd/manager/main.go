// Command manager is the FunctionApp operator.
package main

import (
	"flag"
	"os"

	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"functionapp.dev/operator/internal/manager"
)

func main() {
	manager.SetMemoryLimit()
	options := manager.DefaultOptions()
	options.BindFlags(flag.CommandLine)
	var logging zap.Options
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logging)))
	klog.SetLogger(ctrl.Log)

	if err := run(options); err != nil {
		ctrl.Log.Error(err, "The operator stops")
		os.Exit(1)
	}
}

func run(options manager.Options) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	operator, err := manager.New(config, options)
	if err != nil {
		return err
	}
	return operator.Start(ctrl.SetupSignalHandler())
}
