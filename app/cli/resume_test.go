package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spinscope/physics/check"
)

// interrupt runs a command until a file like pattern appears and a little longer, then signals it.
func interrupt(t *testing.T, line, pattern string, after time.Duration, signal os.Signal) (code int) {
	c := program(line)
	check.OK(t, c.Start())
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(2 * time.Millisecond) {
		if found, _ := filepath.Glob(pattern); found != nil {
			break
		}
	}
	time.Sleep(after)
	_ = c.Process.Signal(signal) // it may have finished
	_ = c.Wait()
	return c.ProcessState.ExitCode()
}

func contents(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return data
}

func TestKilledTrainingResumesBitForBit(t *testing.T) {
	t.Chdir(t.TempDir())
	ask(t, "ising --size 12 --temps 30 --per-temperature 100 --out i.npz")
	rng, cutShort := rand.New(rand.NewPCG(1, 1)), 0
	for _, flags := range []string{"--method mean-field --updates 25000", "--method pcd --steps 2 --updates 8000"} {
		train := "train i.npz --hidden 48 --checkpoint 0 " + flags
		whole := time.Duration(ask(t, train+" --out whole.npz").TrainSeconds * float64(time.Second))
		for trial := range 11 {
			path, signal := fmt.Sprint(trial, ".npz"), os.Kill
			if trial == 10 {
				signal = os.Interrupt
			}
			code := interrupt(t, train+" --out "+path, path, time.Duration(rng.Int64N(int64(whole/2))), signal)
			if !bytes.Equal(contents(t, path), contents(t, "whole.npz")) {
				if cutShort++; signal == os.Interrupt && code != interrupted {
					t.Errorf("Ctrl-C gave exit code %d", code)
				}
			}
			if ask(t, "train i.npz --threads 1 --resume "+path); !bytes.Equal(contents(t, path), contents(t, "whole.npz")) {
				t.Errorf("%s, trial %d: the resumed file differs", flags, trial)
			}
			check.OK(t, os.Remove(path))
		}
	}
	if t.Logf("%d of 22 runs were cut short", cutShort); cutShort == 0 {
		t.Fail()
	}
}

const smallStudy = "sizes = [6]\ntemps = [30, 60]\nhidden = [9, 1, 4]\nseeds = [1, 2]\nupdates = 20000\nper-temperature = 200\n"

func TestAStudyGivesOneTableHoweverItIsRun(t *testing.T) {
	t.Chdir(t.TempDir())
	check.OK(t, os.WriteFile("s.toml", []byte(smallStudy), 0o666))
	whole := ask(t, "study s.toml --dir whole --figures f")
	interrupt(t, "study s.toml --dir killed", "killed/cells/*T60*.json", 0, os.Kill)
	for i, want := range whole.Cells {
		if got := ask(t, fmt.Sprint("study s.toml --dir single --cell ", i)).Cells; got[0] != want {
			t.Errorf("cell %d is %v, want %v", i, got, want)
		}
	}
	for _, line := range []string{"study s.toml --dir killed", "study single"} {
		if ask(t, line).text != whole.text {
			t.Errorf("%s gives another table", line)
		}
	}

	rerun := func(plan string) (code int, notes string) {
		check.OK(t, os.WriteFile("s.toml", []byte(plan), 0o666))
		code, _, notes = try(t, "study s.toml --dir whole")
		return code, notes
	}
	if _, notes := rerun(strings.Replace(smallStudy, "[30, 60]", "[30, 60, 40]", 1)); !strings.Contains(notes, "18 cells, 6 to run") {
		t.Error("extending:", notes)
	}
	if code, notes := rerun(smallStudy + "rate = 90\nmomentum = 0.99\n"); code != failure || !strings.Contains(notes, "12 to run") || !strings.Contains(notes, "diverged") {
		t.Error("changing the settings:", code, notes)
	}
}

// TestSlurmScript submits to a real Slurm if SPINSCOPE_SLURM is set, and otherwise plays its part.
func TestSlurmScript(t *testing.T) {
	t.Chdir(t.TempDir())
	check.OK(t, os.WriteFile("s.toml", []byte(smallStudy), 0o666))
	const dir = `it's a "study" $HOME %j`
	if code := Run(t.Context(), []string{"study", "s.toml", "--slurm", "--dir", dir}, &bytes.Buffer{}, &bytes.Buffer{}); code != 0 {
		t.Fatal("exit code", code)
	}
	t.Setenv(asProgram, "1")
	t.Setenv("SPINSCOPE", self) // not an installed one
	script := filepath.Join(dir, "study.sbatch")
	submit := exec.Command("sh", "-ec", `for task in $(seq 0 11); do SLURM_ARRAY_TASK_ID=$task sh "$0"; done`, script)
	if os.Getenv("SPINSCOPE_SLURM") != "" {
		submit = exec.Command("sbatch", "--wait", script)
	}
	if output, err := submit.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	check.OK(t, os.Rename(dir, "gathered"))
	_, table, notes := try(t, "study gathered --json")
	if want := ask(t, "study s.toml").text; !strings.Contains(notes, "all finished") || table != want {
		t.Errorf("%sgot  %swant %s", notes, table, want)
	}
}
