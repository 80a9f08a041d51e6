#!/bin/bash
# Run the corpus stages on a Dask cluster: `sbatch examples/slurm/corpus.sbatch`, from the project's root.
# The project, its .venv and the source must lie on a file system that all nodes share.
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

# Dask runs the code of whoever connects. So this job gets a certificate of its own, in a folder that only
# you can read, and the scheduler and the workers talk to nobody who lacks it.
mkdir -p .wikilm
private=$(mktemp -d "$PWD/.wikilm/dask.XXXXXX")
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -r "$private"' EXIT
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=wikilm \
    -keyout "$private/key.pem" -out "$private/certificate.pem"
export DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=True
export DASK_DISTRIBUTED__COMM__TLS__CA_FILE="$private/certificate.pem"
for role in SCHEDULER WORKER CLIENT; do
    export "DASK_DISTRIBUTED__COMM__TLS__${role}__CERT=$private/certificate.pem"
    export "DASK_DISTRIBUTED__COMM__TLS__${role}__KEY=$private/key.pem"
done
# Even without a dashboard each has a web server, which asks for no certificate. Give it nothing to serve.
export DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES=[] DASK_DISTRIBUTED__WORKER__HTTP__ROUTES=[]
options=(--protocol tls --scheduler-file "$private/scheduler.json" --no-dashboard --dashboard-address 127.0.0.1:0)

dask scheduler "${options[@]}" --host "$(hostname)" --port 0 &
srun --cpus-per-task "$SLURM_CPUS_PER_TASK" \
    dask worker "${options[@]}" --nworkers "$SLURM_CPUS_PER_TASK" --nthreads 1 &
WIKILM_SCHEDULER=$(timeout 300 python -c "
import sys, distributed
with distributed.Client(scheduler_file=sys.argv[1]) as client:
    client.wait_for_workers(1)
    print(client.scheduler.address)" "$private/scheduler.json")
export WIKILM_SCHEDULER

# A job that is pre-empted and requeued resumes from the shards that it had finished.
wikilm check --mend
dvc repro count
