// Package build writes containers and their parts from the model, for tests to
// read back. It shares nothing with the readers but the model and the encoder of
// root signatures, and panics on what a format cannot hold.
package build
