# WikiText-2 in about a third of the time of one epoch of the plain script
tokenize:
  mode: whitespace
vocab:
  min_count: 1
  max_words: null
train:
  hidden: 320
  embedding: 128
  pair_bits: 0
  dropout: 0.12
  input_dropout: 0.18
  word_dropout: 0.07
  weight_dropout: 0.18
  accumulate: 2  # as batch: 64, but faster on a CPU, whose LSTM kernel then reuses its memory
  epochs: 6
  lr: 0.015
  embedding_lr_scale: 2.5
  weight_decay: 0.2
  embedding_decay: 0.16
  negatives: 1536
  precision: fp32
  log_every: 60
  eval_every: 2040
  eval_tokens: 50000
