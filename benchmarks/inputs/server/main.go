// Command server exists to give the benchmark a realistic import graph.
package main

import (
	"fmt"
	"os"

	"github.com/itchyny/gojq"
	"github.com/juju/errors"
	"github.com/spf13/cobra"

	_ "example.test/server/internal/platform"
	_ "example.test/server/internal/storage"
)

func normalise(query string) (string, error) {
	parsed, err := gojq.Parse(query)
	if err != nil {
		return "", errors.Annotate(err, "parsing the query")
	}
	return parsed.String(), nil
}

func main() {
	command := &cobra.Command{
		Use:  "server QUERY",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			query, err := normalise(args[0])
			fmt.Println(query)
			return err
		},
	}
	if command.Execute() != nil {
		os.Exit(1)
	}
}
