// Analyse type-checks each mutant as if it were spliced alone, and finds the smallest place where a switch acts as
// that splice would. It reads a request from the file that it is given, and prints a report for each file in it.
package main

import (
	"encoding/json"
	"go/importer"
	"go/token"
	"io"
	"log"
	"os"
)

type request struct {
	// Exports maps an import path to the file that holds its types.
	Exports  map[string]string
	Packages []packageRequest
	// VetsAll says that the test command runs more of vet's checks than it does by default.
	VetsAll bool `json:"vets_all"`
}

type packageRequest struct {
	Path  string
	Files []string
	// Mutants is keyed by file.
	Mutants map[string][]mutant
}

// A span is a range of bytes in a file, after any byte order mark.
type span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type mutant struct {
	Span        span
	Replacement string
}

type fact struct {
	Span span   `json:"span"`
	Tag  string `json:"tag"`
}

// A finding with neither an error nor a host says that only building the splice can tell.
type finding struct {
	Error string `json:"error,omitempty"`
	Host  *span  `json:"host,omitempty"`
	Facts []fact `json:"facts,omitempty"`
	// Copy is a nameless copy of the mutated declaration, if vet may object to it.
	Copy string `json:"copy,omitempty"`
}

func main() {
	log.SetFlags(0)
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var asked request
	if err := json.Unmarshal(text, &asked); err != nil {
		log.Fatal(err)
	}
	positions := token.NewFileSet()
	imports := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(asked.Exports[path])
	})
	findings := map[string][]finding{}
	for _, wanted := range asked.Packages {
		for path, file := range load(wanted, positions, imports) {
			for _, each := range wanted.Mutants[path] {
				findings[path] = append(findings[path], file.examine(each, asked.VetsAll))
			}
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(findings); err != nil {
		log.Fatal(err)
	}
}
