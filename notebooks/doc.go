// Package notebooks holds the tutorials and the test notebooks. Its tests execute them all through nbconvert.
package notebooks
