# Simple English Wikipedia: hours on a CPU, less on a GPU (not yet run in full)
split:
  valid: 0.01
  test: 0.01
vocab:
  min_count: 5
train:
  hidden: 512
  embedding: 192
  pair_bits: 20
  input_dropout: 0.0
  batch: 128
  epochs: 2
  lr: 0.008
  warmup_steps: 200
  weight_decay: 0.05
  embedding_decay: 0.05
  negatives: 2048
  log_every: 50
  eval_tokens: 50000
