// Package traffic reads the per-function counters of Fission's routers, and
// keeps the verdict on each release under analysis up to date.
package traffic

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/internal/analysis"
)

const (
	metricsPort   = "8080"
	scrapeTimeout = 5 * time.Second

	// Despite its name, this histogram holds a call's whole time. Its count serves as
	// the count of calls, since the separate counter may be a call ahead of it.
	countMetric  = "fission_function_overhead_seconds_count"
	bucketMetric = "fission_function_overhead_seconds_bucket"
	startMetric  = "process_start_time_seconds"
)

// reading is one router's counters at one moment.
type reading struct {
	// started changes when the router restarts, and its counters with it.
	started   float64
	functions map[types.NamespacedName]byPath
}

// byPath holds a Function's calls by the trigger path they came through. Internal calls have none.
type byPath map[string]analysis.Sample

// selection says whether a metric is wanted for a Function.
type selection func(metric string, function types.NamespacedName) bool

func running(pod corev1.Pod) bool {
	return pod.Status.PodIP != "" && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func scrape(ctx context.Context, client *http.Client, router corev1.Pod, wanted selection) (read reading, err error) {
	err = fetch(ctx, client, router, func(metrics io.Reader) error {
		read, err = parse(metrics, wanted)
		return err
	})
	return read, err
}

// fetch hands a router's metrics, as text, to use.
func fetch(ctx context.Context, client *http.Client, router corev1.Pod, use func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	url := "http://" + net.JoinHostPort(router.Status.PodIP, metricsPort) + "/metrics"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	// Compressing would take the router longer than sending.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return use(response.Body)
}

func parse(metrics io.Reader, wanted selection) (reading, error) {
	lines, err := keepLines(metrics, wanted)
	if err != nil {
		return reading{}, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(lines)
	if err != nil {
		return reading{}, err
	}
	result := reading{functions: map[types.NamespacedName]byPath{}}
	for _, metric := range families[startMetric].GetMetric() {
		result.started = metric.GetUntyped().GetValue()
	}
	for _, name := range []string{countMetric, bucketMetric} {
		for _, metric := range families[name].GetMetric() {
			result.add(metric)
		}
	}
	return result, nil
}

// keepLines spares the parser the series of all other Functions, which a router never forgets.
func keepLines(metrics io.Reader, wanted selection) (io.Reader, error) {
	var kept bytes.Buffer
	scanner := bufio.NewScanner(metrics)
	// A caller chooses the method label, so a line can be as long as a request's header.
	scanner.Buffer(nil, 2*http.DefaultMaxHeaderBytes)
	for scanner.Scan() {
		if line := scanner.Bytes(); isWanted(line, wanted) {
			kept.Write(line)
			kept.WriteByte('\n')
		}
	}
	return &kept, scanner.Err()
}

func isWanted(line []byte, wanted selection) bool {
	for _, metric := range []string{bucketMetric, countMetric} {
		if bytes.HasPrefix(line, []byte(metric)) {
			return wanted(metric, types.NamespacedName{
				Namespace: quotedAfter(line, `function_namespace="`),
				Name:      quotedAfter(line, `function_name="`),
			})
		}
	}
	return bytes.HasPrefix(line, []byte(startMetric))
}

func quotedAfter(line []byte, opening string) string {
	_, rest, _ := bytes.Cut(line, []byte(opening))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

func (r reading) add(metric *dto.Metric) {
	labels := map[string]string{}
	for _, label := range metric.GetLabel() {
		labels[label.GetName()] = label.GetValue()
	}
	var calls analysis.Sample
	count, failed := int64(metric.GetUntyped().GetValue()), strings.HasPrefix(labels["code"], "5")
	switch bound, isBucket := labels[model.BucketLabel]; {
	case !isBucket && failed:
		calls.Failed = count
	case !isBucket:
		calls.Answered = count
	case !failed:
		seconds, _ := strconv.ParseFloat(bound, 64) // 0 matches no bound.
		for i, known := range analysis.Bounds {
			if known.Seconds() == seconds {
				calls.Within[i] = count
			}
		}
	}
	function := types.NamespacedName{Namespace: labels["function_namespace"], Name: labels["function_name"]}
	if r.functions[function] == nil {
		r.functions[function] = byPath{}
	}
	r.functions[function][labels["path"]] = r.functions[function][labels["path"]].Plus(calls)
}

var errNoRouter = errors.New("no router pod is running")

// Counters are the calls that one router has finished since it started.
type Counters struct {
	// Router identifies the router's process. Counts under different values are unrelated.
	Router string
	// Calls holds the count for each Function, deleted ones too, by any route.
	Calls map[types.NamespacedName]int64
}

// ReadCounters reads every running router. It fails if one cannot be read or none
// runs, so that missing figures are never taken for a lack of calls.
func ReadCounters(ctx context.Context, client *http.Client, routers []corev1.Pod) ([]Counters, error) {
	var all []Counters
	for _, router := range routers {
		if !running(router) {
			continue
		}
		read, err := scrape(ctx, client, router, func(metric string, _ types.NamespacedName) bool { return metric == countMetric })
		if err != nil {
			return nil, fmt.Errorf("reading router %s: %w", router.Name, err)
		}
		counters := Counters{Router: fmt.Sprintf("%s/%.2f", router.UID, read.started), Calls: map[types.NamespacedName]int64{}}
		for function, paths := range read.functions {
			for _, calls := range paths {
				counters.Calls[function] += calls.Calls()
			}
		}
		all = append(all, counters)
	}
	if len(all) == 0 {
		return nil, errNoRouter
	}
	return all, nil
}
