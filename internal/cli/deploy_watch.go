package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/pack"
	"functionapp.dev/operator/internal/cli/watcher"
)

// deployLoop deploys each save of a folder.
type deployLoop struct {
	*session
	folder  string
	options pack.Options
	force   bool

	// app is the one whose log is followed, until stopLog is called. It is nil until a save has been applied.
	app       *v1alpha1.FunctionApp
	stopLog   context.CancelFunc
	following sync.WaitGroup
}

func (d *deployLoop) run(ctx context.Context) error {
	if err := errors.Join(watcher.CheckFolder(d.folder), d.connect()); err != nil {
		return err
	}
	// The timer that a terminal gets would run into the log's lines.
	d.options.Outputs, d.Out = d.outputFiles(), struct{ io.Writer }{d.Out}
	ctx, stop := untilTerminated(ctx)
	defer d.following.Wait()
	defer stop()
	return watcher.Watcher{Folder: d.folder, Outputs: d.options.Outputs}.Run(ctx, func(untilSaved context.Context) error {
		return d.deploySave(ctx, untilSaved)
	})
}

// deploySave returns only an error that no save would cure. The next save ends the wait for a rollout, but never cuts an apply short.
func (d *deployLoop) deploySave(ctx, untilSaved context.Context) error {
	packed, err := d.pack(ctx, d.folder, d.options)
	if err == nil {
		var app *v1alpha1.FunctionApp
		if app, err = d.deploy(ctx, packed, d.force); err == nil {
			d.followLog(ctx, app.DeepCopy())
			err = d.followRollout(untilSaved, app)
		} else if d.app == nil && ctx.Err() == nil && !refusesApp(err) {
			return err
		}
	}
	if _, isShown := errors.AsType[exitCode](err); err != nil && !isShown && ctx.Err() == nil {
		fmt.Fprintln(d.ErrOut, "error:", explain(err))
	}
	select {
	case <-untilSaved.Done():
	default:
		fmt.Fprintf(d.ErrOut, "Watching %s. Save to deploy again, or press Ctrl-C to stop.\n", oneLine(d.folder))
	}
	return nil
}

// refusesApp reports whether the cluster found fault with the app itself, and not with the user's access.
func refusesApp(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) && !rbacDenial.MatchString(err.Error())
}

// followLog prints the app's new log lines from now on. A save may give the app another name.
func (d *deployLoop) followLog(ctx context.Context, app *v1alpha1.FunctionApp) {
	if d.app != nil && d.app.UID == app.UID {
		return
	} else if d.app != nil {
		d.stopLog()
	}
	d.app = app
	ctx, d.stopLog = context.WithCancel(ctx)
	d.following.Go(func() {
		if err := d.printNewLines(ctx, app); err != nil {
			fmt.Fprintln(d.ErrOut, "Warning: the log is not followed:", explain(err))
		}
	})
}

func (d *deployLoop) printNewLines(ctx context.Context, app *v1alpha1.FunctionApp) error {
	list, err := d.podLister(app, "")
	if err != nil {
		return err
	}
	printer, err := d.logPrinter()
	if err != nil {
		return err
	}
	printer.Prefix = true
	return printer.Follow(ctx, list, corev1.PodLogOptions{TailLines: new(int64(0))})
}
