package engine

// Bases holds the primitives of many functions packed in one buffer.
type Bases interface{}
