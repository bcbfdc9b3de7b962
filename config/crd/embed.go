// Package crd holds the generated CustomResourceDefinitions, for validation without a cluster.
package crd

import "embed"

// Files has one definition in each file of its folder, bases.
//
//go:embed bases/*.yaml
var Files embed.FS
