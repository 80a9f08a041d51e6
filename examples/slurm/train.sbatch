#!/bin/bash
# Train on several nodes: `sbatch examples/slurm/train.sbatch`, from the project's root.
# The project and its .venv must lie on a file system that all nodes share.
#SBATCH --job-name=wikilm-train
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@300
#SBATCH --open-mode=append

set -eu
source .venv/bin/activate

# DVC runs once, here. Only its train stage spreads out, to one torchrun on each node.
# The rendezvous is static, since the c10d kind unpickles whatever anyone sends to its port.
head=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
export WIKILM_LAUNCHER="srun --kill-on-bad-exit --cpus-per-task $SLURM_CPUS_PER_TASK \
    bash -c 'exec torchrun --node-rank \$SLURM_NODEID \"\$@\"' torchrun \
    --nnodes $SLURM_JOB_NUM_NODES --nproc-per-node gpu \
    --master-addr $head --master-port $((20000 + SLURM_JOB_ID % 10000))"

wikilm check --mend  # a job that was killed may have left one of DVC's files half written
set -m  # gives DVC and its stage a process group of their own
dvc repro &
pipeline=$!

# DVC ends at once on SIGTERM, and Slurm kills all that is left when this script ends. So wait for the whole group.
checkpoint() {
    kill -TERM -- "-$pipeline" 2>/dev/null || true
    while kill -0 -- "-$pipeline" 2>/dev/null; do sleep 1 || true; done
}
# Five minutes before the time limit, queue up again. After pre-emption Slurm does that itself.
trap 'checkpoint; scontrol requeue "$SLURM_JOB_ID"; exit' USR1
trap 'checkpoint; exit 143' TERM
wait "$pipeline" || { status=$?; checkpoint; exit "$status"; }
