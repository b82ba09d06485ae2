package cli

import (
	"os"
	"strings"
	"testing"

	"spinscope/physics/check"
)

// TestOtherProjectsFiles reads public files from QuCumber, Qiskit, Stim and NumPy, where they are at hand.
func TestOtherProjectsFiles(t *testing.T) {
	folder := os.Getenv("SPINSCOPE_REAL_FILES")
	if folder == "" {
		t.Skip("SPINSCOPE_REAL_FILES is not set")
	}
	t.Chdir(folder)
	for line, want := range map[string][3]int{
		"qucumber/tfim1d_data.txt":                                       {10000, 10, 49895},
		"stim/toric_code_unrotated_memory_x_5_0.005_1000.b8 --width 151": {1000, 151, 13303},
		"numpy/win64python2.npy":                                         {1, 2, 0},
	} {
		if a := ask(t, "info "+line); [3]int{a.Rows, a.Columns, a.Down} != want {
			t.Error(line, a.text)
		}
	}
	check.Near(t, "I₃", *ask(t, "info qucumber/tfim1d_data.txt --parts 0/1/2").Information, 0.06147, 5e-4)
	qiskit := ask(t, "info qiskit/results.json --parts 24/25/27/28")
	check.Near(t, "parity", qiskit.Parity, 0.0117, 1e-4)
	check.Near(t, "Qiskit's columns", float64(qiskit.Columns), 33, 0)
	if a := ask(t, "info qucumber/qubits_train.txt --bases qucumber/qubits_train_bases.txt --parts 0/1 --basis yz"); !strings.Contains(a.text, `"shots":200`) {
		t.Error(a.text)
	}
	if _, text, _ := try(t, "info spin/high_T_4x4_ensemble_5000.npy"); !strings.Contains(text, "−0.694") {
		t.Error(text)
	}
	check.Near(t, "eigenvalues", float64(len(ask(t, "spectrum qucumber/test_training_init_pos_params.npz --units 01").Eigenvalues)), 10, 0)
	for _, file := range []string{"qucumber/tfim1d_psi.txt", "numpy/py3-objarr.npy", "npyio/data_int8_2x3_forder.npy", "npyio/data_float32_2x3_corder.npy"} {
		if code, _, cause := try(t, "info "+file); code != badInput || !strings.Contains(cause, "not a spin") && !strings.Contains(cause, "pickled") {
			t.Error(file, code, cause)
		}
	}
}
