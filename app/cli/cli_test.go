package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"

	"spinscope/physics/check"
)

const asProgram = "SPINSCOPE_TEST_AS_PROGRAM"

// TestMain lets the test binary stand in for the program, so that tests can kill it.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
		os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

var self, _ = os.Executable()

func program(line string) *exec.Cmd {
	c := exec.Command(self, strings.Fields(line)...)
	c.Env = append(os.Environ(), asProgram+"=1")
	return c
}

func try(t testing.TB, line string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = Run(t.Context(), strings.Fields(line), &out, &errs)
	return code, out.String(), errs.String()
}

// answer has the keys that scripts rely on.
type answer struct {
	Rows, Columns, Down, Updates, Hidden int
	Information                          *float64
	Error, Parity, Residual, Hexagon     float64
	Reason                               string
	Eigenvalues, Structure, Temperatures []float64
	TrainSeconds                         float64 `json:"train_seconds"`
	SampleSeconds                        float64 `json:"sample_seconds"`
	Exact                                struct {
		Quantum float64
		Z       float64 `json:"z_basis"`
		X       float64 `json:"x_basis"`
	}
	Fixed     *struct{ Energy, Temperature float64 } `json:"fixed_point"`
	Couplings []struct {
		Sites []int
		Value float64
	}
	Loops []struct {
		Sites []int
		Basis string
	}
	Cells []struct {
		Size, Temps, Hidden, Seed int
		Failed                    bool
	}
	text string
}

func ask(t testing.TB, line string) (a answer) {
	t.Helper()
	code, stdout, stderr := try(t, line+" --json")
	if a.text = stdout; code != 0 {
		t.Fatalf("%s: exit %d: %s", line, code, stderr)
	}
	check.OK(t, json.Unmarshal([]byte(stdout), &a))
	return a
}

func TestPaperTFromShotsToCouplings(t *testing.T) {
	t.Chdir(t.TempDir())
	exact := ask(t, "toric --parts 52/55/76/53 --out shots.npz --figures f").Exact
	check.Near(t, "exact z", exact.Z, math.Ln2, 1e-12)
	check.Near(t, "quantum − z − x", exact.Quantum-exact.Z-exact.X, 0, 1e-12)
	check.Near(t, "plaquette", *ask(t, "info shots.npz --parts 52/55/76/53 --figures f").Information, math.Ln2, 0.01)
	check.Near(t, "collinear", *ask(t, "info shots.npz --parts 0/2/4/6").Information, 0, 0.01)
	if few := ask(t, "info shots.npz --parts 0-20/21-40/41-60"); few.Information != nil || !strings.Contains(few.Reason, "too few") {
		t.Error(few.text)
	}
	ask(t, "train shots.npz --sites 52,55,76,53 --hidden 6 --out m.npz --figures f")
	if top := ask(t, "couplings m.npz --data shots.npz --figures f").Couplings[14]; top.Value < 2.5 || fmt.Sprint(top.Sites) != "[52 53 55 76]" {
		t.Error(top)
	}
	if loops := ask(t, "loops shots.npz --sites 50-80 --figures f").Loops; len(loops) != 4 || loops[0].Basis != "zzzz" {
		t.Error(loops)
	}
	check.Near(t, "hexagon at L = 2", ask(t, "honeycomb --size 2 --figures f").Hexagon, -1, 1e-8)
	if figures, _ := filepath.Glob("f/*.png"); len(figures) < 12 {
		t.Error(figures)
	}
}

func TestPaperIFromSamplesToFlow(t *testing.T) {
	t.Chdir(t.TempDir())
	if a := ask(t, "ising --size 10 --temps 60 --out i.npz"); len(a.Temperatures) != 60 || a.Temperatures[3] != 0.3 {
		t.Error(a.Temperatures)
	}
	ask(t, "train i.npz --method mean-field --hidden 16 --rate 0.01 --updates 1e4 --out m.npz")
	if a := ask(t, "spectrum m.npz --figures f"); len(a.Eigenvalues) != 16 || a.Structure[0] < 0.9 {
		t.Error(a.text)
	}
	check.Near(t, "fixed point", ask(t, "flow m.npz i.npz --figures f").Fixed.Energy, -1.42, 0.05)
	if a := ask(t, "flow m.npz i.npz --steps 5"); a.Fixed != nil || a.Reason == "" {
		t.Error(a.text)
	}
}

func TestDecoupleThenCouplingsReturnsTheInput(t *testing.T) {
	t.Chdir(t.TempDir())
	check.OK(t, os.WriteFile("terms.json", []byte(`{"couplings": [{"sites": [9,2,3,4,5,6,7,8], "value": 1}, {"sites": [2,30], "value": -0.5}]}`), 0o666))
	for _, variables := range []string{"spin", "occupation"} {
		check.Near(t, "residual", ask(t, "decouple terms.json --out m.npz --figures f --variables "+variables).Residual, 0, 1e-9)
		for _, c := range ask(t, "couplings m.npz --variables "+variables).Couplings {
			check.Near(t, fmt.Sprint(variables, c.Sites), c.Value, map[string]float64{"[2 3 4 5 6 7 8 9]": 1, "[2 30]": -0.5}[fmt.Sprint(c.Sites)], 1e-6)
		}
	}
}

func TestBadInputIsOneLineAndExitCodeTwo(t *testing.T) {
	t.Chdir(t.TempDir())
	ask(t, "toric --size 5 --basis random --shots 300 --out mixed.npz")
	ask(t, "ising --size 12 --temps 3 --per-temperature 20 --out i.npz")
	ask(t, "ising --size 12 --temps 3 --per-temperature 20 --seed 2 --out other.npz")
	ask(t, "train i.npz --method cd --updates 5 --out m.npz")
	check.OK(t, os.WriteFile("s.toml", []byte("hiden = [4]"), 0o666))
	for line, cause := range map[string]string{
		"ising --size -3":                        "--size: must be a whole number from 2 to 512",
		"ising --size many":                      "from 2 to 512",
		"ising --size 512 --temps 1e4":           "past the limits",
		"ising --out no/such/folder.npz":         "cannot write",
		"ising --colour red":                     "unknown flag",
		"toric --noise NaN":                      "from 0 to 0.5",
		"toric --hx 0.1":                         "2 or 3 in a field",
		"toric --parts 1/1":                      "listed twice",
		"toric --parts 1/999":                    "site 999 does not exist",
		"info missing.txt":                       "missing.txt",
		"info m.npz":                             "holds a machine",
		"info mixed.npz --parts 0/1":             "different bases",
		"train mixed.npz --sites 0,1":            "different bases",
		"train i.npz --method exact":             "up to 20 sites",
		"train i.npz --out i.npz":                "would replace the input",
		"train other.npz --resume m.npz":         "data differ",
		"train i.npz --resume m.npz --rate 1":    "--resume keeps",
		"couplings m.npz --order 4":              "17676660 couplings",
		"flow m.npz mixed.npz":                   "different bases",
		"loops i.npz --max-weight 7":             "from 2 to 6",
		"study s.toml":                           `"hiden"`,
		"train i.npz --hidden 16000 --threads 0": "--threads",
	} {
		if code, stdout, stderr := try(t, line); code != badInput || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, cause) {
			t.Errorf("%s: exit %d: %s%s", line, code, stdout, stderr)
		}
	}
	if code, _, stderr := try(t, "train i.npz --method cd --rate 50 --momentum 0.99 --out wild.npz"); code != failure || !strings.Contains(stderr, "diverged") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	ask(t, "spectrum wild.npz")
}

func TestEveryCommandHasAnExampleAndTheCommonFlags(t *testing.T) {
	for _, command := range newParser(&commands{}, nil, nil, nil).Model.Children {
		code, help, _ := try(t, command.Name+" --help")
		for _, words := range []string{"Example: spinscope " + command.Name, "--seed", "--json", "--figures"} {
			if code != 0 || !strings.Contains(help, words) {
				t.Errorf("%s lacks %s", command.Name, words)
			}
		}
	}
}
