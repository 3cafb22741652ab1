package main

import (
	"testing"

	"github.com/matryer/is"
	"github.com/stretchr/testify/require"
)

func TestNormalise(t *testing.T) {
	query, err := normalise(".a|.b")
	require.NoError(t, err)
	is.New(t).Equal(query, ".a | .b")
}
