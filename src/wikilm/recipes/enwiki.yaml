# All of English Wikipedia in one epoch, for one GPU or eight (not yet run in full)
split:
  valid: 0.001
  test: 0.001
vocab:
  min_count: 20
  max_words: 250000
train:
  hidden: 1024
  embedding: 512
  layers: 2
  dropout: 0.0
  input_dropout: 0.0
  batch: 512
  seq_len: 64
  epochs: 1
  lr: 0.002
  embedding_lr_scale: 2.0
  pair_bits: 22
  warmup_steps: 1000
  weight_decay: 0.02
  embedding_decay: 0.02
  negatives: 8192
  log_every: 100
  eval_tokens: 200000
