package engine

// Neighbourhoods holds the primitives of scattered points.
type Neighbourhoods interface{}
