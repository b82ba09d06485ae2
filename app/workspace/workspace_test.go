package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"spinscope/app/experiment"
	"spinscope/physics/check"
	"spinscope/physics/work"
)

func TestItemsSurviveDamageAndASecondCopy(t *testing.T) {
	space, preset := Workspace(t.TempDir()), experiment.PaperT()
	check.OK(t, space.Prepare())
	d, err := preset.Data.Generate(t.Context(), work.Crew{})
	check.OK(t, err)
	m, err := preset.Train.Begin(t.Context(), work.Crew{}, d)
	check.OK(t, err)
	data := DatasetItem(d)
	first, second := MachineItem("same", data.ID), MachineItem("same", data.ID)
	check.OK(t, errors.Join(space.AddDataset(data, d), space.AddDataset(DatasetItem(d), d), space.AddMachine(first, m), space.AddMachine(second, m)))
	check.OK(t, os.WriteFile(space.file(first, ".json"), []byte("{"), 0o666))
	machines := space.List(Machines)
	if len(machines) != 2 || len(space.List(Datasets)) != 1 || machines[1].Name != first.ID {
		t.Fatalf("the machines are %v", machines)
	}
	if back, err := space.Dataset(t.Context(), work.Crew{}, data); err != nil || back.Hash() != d.Hash() {
		t.Error("the dataset changed:", err)
	}
	release, err := space.Hold(second)
	check.OK(t, err)
	check.Says(t, space.Remove(second), "being trained")
	release()
	check.OK(t, space.Remove(second))
	if _, err := space.Machine(t.Context(), work.Crew{}, first); err != nil || len(space.List(Machines)) != 1 {
		t.Error("the other machine is gone:", err)
	}
}

func TestANewerDocumentIsSetAsideWhole(t *testing.T) {
	path, s := check.File(t, "settings.json", `{"format": 2, "theme": "Dark"}`), Settings{Theme: "Light"}
	check.Says(t, Restore(path, &s), "format version 2")
	if kept, _ := filepath.Glob(path + ".*"); len(kept) != 1 || s.Theme != "Light" {
		t.Errorf("kept %v, with the theme %s", kept, s.Theme)
	}
}
