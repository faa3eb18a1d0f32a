package engine

// Arrays holds the primitives of vectors and matrices.
type Arrays interface{}
