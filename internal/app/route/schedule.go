package route

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // CRON_TZ is judged alike in every image and on every laptop.

	"github.com/robfig/cron/v3"

	"functionapp.dev/operator/api/v1alpha1"
)

// cronParser has the options of Fission's timer.
var cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// leapYear is where the search for a schedule's next run starts. The search covers five years, so it finds 29 February.
var leapYear = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// Schedules returns an app's schedules with their defaults filled in.
func Schedules(app *v1alpha1.FunctionApp) []v1alpha1.Schedule {
	schedules := slices.Clone(app.Spec.Schedules)
	for i := range schedules {
		s := &schedules[i]
		s.Cron, s.Method, s.Path = strings.Join(strings.Fields(s.Cron), " "), cmp.Or(s.Method, http.MethodPost), cmp.Or(s.Path, "/")
	}
	return schedules
}

func checkSchedules(schedules []v1alpha1.Schedule) (field string, failure *v1alpha1.Failure) {
	for i, schedule := range schedules {
		part, problem := "cron", cronProblem(schedule.Cron)
		if problem == "" {
			part, problem = "path", subpathProblem(schedule.Path)
		}
		for j, earlier := range schedules[:i] {
			if schedule == earlier {
				part, problem = "cron", fmt.Sprintf("spec.schedules[%d] is the same; remove one", j)
			} else if schedule.Adopt != "" && schedule.Adopt == earlier.Adopt {
				part, problem = "adopt", fmt.Sprintf("spec.schedules[%d] adopts %s already; a trigger has one schedule", j, schedule.Adopt)
			}
		}
		if problem != "" {
			field = fmt.Sprintf("spec.schedules[%d].%s", i, part)
			return field, v1alpha1.Failuref(v1alpha1.ReasonInvalidSchedule, "%s: %s", field, problem)
		}
	}
	return "", nil
}

func cronProblem(text string) string {
	const cure = `write it like "*/5 * * * *", "@hourly" or "@every 90s"`
	if strings.Contains(text, "TZ=") && !strings.Contains(text, " ") { // The parser panics at this.
		return fmt.Sprintf("%q has a time zone and no times; after it, %s", text, cure)
	}
	schedule, err := cronParser.Parse(text)
	if err != nil {
		return fmt.Sprintf("%q is not a cron expression: %v; %s", text, err, cure)
	}
	if _, every, found := strings.Cut(text, "@every "); found {
		if period, _ := time.ParseDuration(every); period < time.Second {
			return fmt.Sprintf("%q is more often than Fission's timer can fire; use @every 1s or longer", text)
		}
	}
	if schedule.Next(leapYear).IsZero() {
		return fmt.Sprintf("%q names a day that never comes; check the day and the month", text)
	}
	return ""
}

// subpathProblem refuses a path that would lead a timer away from its Function.
// Fission appends it unchanged to the Function's internal address.
func subpathProblem(path string) string {
	parsed, err := url.ParseRequestURI(path)
	switch {
	case err != nil || !strings.HasPrefix(path, "/") || strings.ContainsAny(path, " #") || slices.Contains(strings.Split(parsed.Path, "/"), ".."):
		return fmt.Sprintf("%q is not a path such as /report or /report?full=1", path)
	case slices.ContainsFunc(runtimePaths, func(reserved v1alpha1.RouteStatus) bool {
		return strings.EqualFold(strings.TrimSuffix(parsed.Path, "/"), reserved.Path)
	}):
		return fmt.Sprintf("the runtime answers %s itself; choose another path", parsed.Path)
	}
	return ""
}
