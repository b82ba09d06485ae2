package experiment

import (
	"testing"

	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/physics/check"
)

// TestStoredFilesStillOpen reads files as format version 1 wrote them. They are never made again.
func TestStoredFilesStillOpen(t *testing.T) {
	const folder = "testdata/format-1/"
	options := input.Defaults[importer.Options]()
	for _, name := range []string{"samples.npz", "packed.npz"} {
		d, err := OpenDataset(t.Context(), crew, folder+name, options)
		check.OK(t, err)
		again, err := d.Origin.Generate(t.Context(), crew)
		check.OK(t, err)
		if again.Hash() != d.Hash() {
			t.Errorf("%s differs from what its recipe makes now", name)
		}
		m, err := OpenModel(t.Context(), crew, folder+"machine.npz", options)
		check.OK(t, err)
		if m, err = m.Extended(40); err != nil || len(m.Run.Snapshots) != 4 {
			t.Fatal(m, err)
		}
		if m, err = m.Train(t.Context(), crew, d, Watch{}); err != nil || m.Run.Update != 40 {
			t.Error("training did not go on:", err)
		}
	}
}
