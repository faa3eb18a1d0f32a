//go:build !cuda

package device

import "errors"

func findGPU() (Choice, error) {
	return Choice{}, errors.New("this program was built without the cuda tag (`ppoly doctor` says what a GPU needs)")
}
