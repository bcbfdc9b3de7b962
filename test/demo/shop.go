package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/load"
)

// shopManifest is the app on the README's first screen.
const shopManifest = `apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata: {name: shop}
spec:
  language: python
  route: {prefix: true, stripPrefix: true}
  canary: {mirror: {}}
  code:
    inline: |
      from flask import Flask
      app = Flask(__name__)

      @app.get("/items/<int:number>")
      def item(number):
          return {"price": 100 // max(number, 1)}
`

const shopItems = 10

func itemRequest(number int) load.Request {
	return load.Request{URL: fmt.Sprintf("%s/%s/shop/items/%d", routerURL, namespace, number)}
}

func deployShop() {
	heading("1. Deploy a Flask app from one manifest")
	quote(shopManifest)
	start := time.Now()
	kubectl(shopManifest, apply...)
	waitForReason("shop", v1alpha1.ReasonDeployed)
	answer := load.Call(context.Background(), itemRequest(4))
	expect(answer.OK(), "the app answered %v", answer)
	note("Ready after %.1f s. %s answers %s.", time.Since(start).Seconds(), itemRequest(4).URL, strings.TrimSpace(answer.Body))
}

func releaseBadShop() {
	heading("2. Release a change that fails for one item in ten, while customers call")
	var customers []*load.Run
	for number := range shopItems {
		customers = append(customers, load.Start(itemRequest(number), load.Options{Pause: 100 * time.Millisecond}))
	}
	quote(`-    return {"price": 100 // max(number, 1)}` + "\n" + `+    return {"price": 100 // number}`)
	start := time.Now()
	kubectl(strings.Replace(shopManifest, "max(number, 1)", "number", 1), apply...)
	status := waitForReason("shop", v1alpha1.ReasonMirrorRejected)
	note("It was tried on copies of their calls. After %.1f s its status says", time.Since(start).Seconds())
	quote(status.Failure.Reason + ": " + status.Failure.Describe())

	var answers load.Answers
	for _, customer := range customers {
		answers = append(answers, customer.Stop()...)
	}
	note("Of the customers' %d calls, %d failed, and %d reached the new code.", len(answers), len(answers.Failed()), len(answers.From(status.Rejection.Revision)))
	expect(len(answers.From(status.Stable.Revision)) == len(answers) && len(answers.Failed()) == 0, "a customer met the bad release")
	note("kubectl fnapp errors shop")
	quote(kubectl("", "fnapp", "errors", "shop"))
}
