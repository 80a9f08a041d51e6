#!/bin/bash
# Run the corpus stages on a Dask cluster: `sbatch examples/slurm/corpus.sbatch`, from the project's root.
# The project, its .venv and the source must lie on a file system that all nodes share.
# Dask runs whatever reaches its port, so use this only on a network whose other users you trust.
#SBATCH --job-name=wikilm-corpus
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append

set -eu
source .venv/bin/activate

port=$((20000 + SLURM_JOB_ID % 10000))
export WIKILM_SCHEDULER="tcp://$(hostname):$port"
trap 'kill $(jobs -p) 2>/dev/null' EXIT

dask scheduler --host "$(hostname)" --port "$port" --no-dashboard &
srun --cpus-per-task "$SLURM_CPUS_PER_TASK" \
    dask worker "$WIKILM_SCHEDULER" --nworkers "$SLURM_CPUS_PER_TASK" --nthreads 1 --no-dashboard &
python -c "import distributed, sys; distributed.Client(sys.argv[1], timeout=120).wait_for_workers(1, 300)" \
    "$WIKILM_SCHEDULER"

# A job that is pre-empted and requeued resumes from the shards that it had finished.
wikilm check --mend
dvc repro encode
