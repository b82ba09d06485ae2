package study

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"github.com/BurntSushi/toml"

	"spinscope/app/store"
)

// mostTasks is what Slurm's default MaxArraySize allows. Past it a task takes several cells.
const mostTasks = 1000

const script = `#!/bin/sh
#SBATCH --job-name=spinscope
#SBATCH --array=0-%[1]d
#SBATCH --cpus-per-task=1
#SBATCH --time=%[2]d
#SBATCH --output=spinscope-%%A_%%a.log
# Set SPINSCOPE if the nodes have the headless build somewhere else.
program=%[3]s
status=0
cell=$SLURM_ARRAY_TASK_ID
while [ "$cell" -lt %[4]d ]; do
	"${SPINSCOPE:-$program}" study %[5]s --dir %[6]s --cell "$cell" --threads "${SLURM_CPUS_PER_TASK:-1}" || status=$?
	cell=$((cell + %[7]d))
done
exit $status
`

// headless finds the build that needs no graphics libraries: beside this program, on the
// PATH, or else this program itself.
func headless() (string, error) {
	self, err := os.Executable()
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), "spinscope-headless"), "spinscope-headless"} {
		if found, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(found)
		}
	}
	return self, err
}

// WriteSlurm writes an sbatch array script and returns its path. The script names a frozen
// copy of the plan, so that editing the study cannot renumber queued cells.
func (p Plan) WriteSlurm(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := p.prepare(dir, false); err != nil {
		return "", err
	}
	text, err := toml.Marshal(p)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(text)
	frozen, path := filepath.Join(dir, fmt.Sprintf("slurm-%x.toml", digest[:5])), filepath.Join(dir, "study.sbatch")
	if err := store.ReplaceBytes(frozen, text); err != nil {
		return "", err
	}
	program, err := headless()
	if err != nil {
		return "", err
	}
	results, err := p.Gather(dir)
	if err != nil {
		return "", err
	}
	forecast, err := p.Forecast(results, 1)
	if err != nil {
		return "", err
	}
	cells := len(results)
	minutes := 10 + int(5*forecast.Longest.Minutes()*float64((cells+mostTasks-1)/mostTasks)) // nodes may be several times slower
	return path, store.ReplaceBytes(path, fmt.Appendf(nil, script, min(cells, mostTasks)-1, minutes,
		shellescape.Quote(program), cells, shellescape.Quote(frozen), shellescape.Quote(dir), mostTasks))
}
