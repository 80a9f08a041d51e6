"""A project, and what its stages run inside. Nothing here can change a result, so no stage lists it.

paths, params, defaults, recipes    where things lie, and params.yaml
stage, fingerprint, stopping        what a stage script runs inside
source, pins                        what the corpus, a parent model and a ready tokenizer must satisfy
lock, freshness                     which code a project is bound to, and which results are current
init, upgrade, checks, inputs, git  the commands that make, move, check and feed a project
installing                          `make setup`, in a clone
"""
