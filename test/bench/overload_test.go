package bench

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
	. "functionapp.dev/operator/test/harness"
	"functionapp.dev/operator/test/load"
)

// The handler takes 0.2 s, and answers with the number of calls that it has begun, or with the word while that is 0.
var counting = python.with(`import time
from flask import request

runs = 0

def main():
    global runs
    if request.method == "POST":
        runs += 1
        time.sleep(0.2)
    return str(runs or %q)`)

var _ = It("Twice a pod's capacity for 40 s, beside plain Fission", Label("overload", "guard"), func() {
	const length, handling = 40 * time.Second, 200 * time.Millisecond
	const capacity = int(length / handling)
	app := Deploy(NewNamespace("overload"), "app", counting.saying("hi"), Timeout("1s"))
	plainURL := counting.deployBeside(app, "")
	waitForAnswer(plainURL)

	// Both mostly sleep, so they can be loaded at once.
	start, plain := time.Now(), make(chan load.Answers, 1)
	go func() { plain <- postEvery(handling/2, 2*capacity, plainURL) }()
	answers := postEvery(handling/2, 2*capacity, app.URL())
	next, runs := app.Post("next"), app.Call()

	answeredInTime := func(answers load.Answers) int {
		return len(answers.Where(func(a load.Answer) bool { return a.OK() && a.Start.Add(a.Took).Sub(start) < length }))
	}
	answered := answeredInTime(answers)
	figures.Record("Calls answered in 40 s, of the 200 that fit", answered,
		fmt.Sprintf("at least 180; on plain Fission, %d", answeredInTime(<-plain)), 10*answered >= 9*capacity)

	Expect(answers.Failed()).To(HaveEach(HaveField("Status", http.StatusServiceUnavailable)))
	Expect(next).To(HaveField("OK()", true))
	ran, err := strconv.Atoi(runs.Body)
	Expect(err).NotTo(HaveOccurred(), runs.String())
	wasted := ran - len(append(answers, next).Where(load.Answer.OK))
	figures.Record("Calls that ran and were not answered", fmt.Sprintf("%d; %d got 503", wasted, len(answers.Failed())), "none", wasted == 0)
	figures.Record("The queue's end to the next answer", fmt.Sprintf("%.2f s", next.Took.Seconds()), "under 1 s", next.Took < time.Second)
})

// postEvery keeps its pace however slowly the calls are answered, and returns when all have ended.
func postEvery(interval time.Duration, calls int, url string) load.Answers {
	answers, pace := make(load.Answers, calls), time.Tick(interval)
	var open sync.WaitGroup
	for i := range answers {
		open.Go(func() { answers[i] = Call(load.Request{URL: url, Body: "ping"}) })
		<-pace
	}
	open.Wait()
	return answers
}
