package engine

// Filters holds the primitives of recursive filters.
type Filters interface{}
