package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Digest returns the first length hex digits of the SHA-256 of the values' JSON.
func Digest(length int, values ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(values); err != nil {
		panic(fmt.Sprintf("digest of a value that is not plain data: %v", err))
	}
	return hex.EncodeToString(hash.Sum(nil))[:length]
}
