// Package kube holds the small helpers that all controllers share. None of them does I/O.
package kube
