# Go is built in the cluster, so its first start takes about a minute.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello-go
spec:
  language: go
  code:
    inline: |
      package main

      import (
          "cmp"
          "fmt"
          "net/http"
      )

      func Handler(w http.ResponseWriter, r *http.Request) {
          fmt.Fprintf(w, "Hello, %s!\n", cmp.Or(r.URL.Query().Get("name"), "world"))
      }
