#!/usr/bin/env bash
# Copy the published module Masterminds/semver, tests included, into the current folder, and put Gremlins beside it.
set -euo pipefail
module=github.com/Masterminds/semver/v3@v3.3.1
go mod download "$module"
cp -R "$(go list -m -f '{{.Dir}}' "$module")/." .
chmod -R u+w .
GOBIN="$PWD/../gremlins" go install github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0
# Both tools then find the standard library in Go's cache.
go test -cover ./... >/dev/null
