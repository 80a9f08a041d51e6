# WikiText-2 on a GPU, aimed at test perplexity 52 in two minutes on an H100 (not yet run)
tokenize:
  mode: whitespace
vocab:
  min_count: 1
  max_words: null
train:
  hidden: 1024
  embedding: 320
  layers: 2
  copy_train_window: 1024
  pair_bits: 0
  dropout: 0.3
  input_dropout: 0.45
  word_dropout: 0.12
  weight_dropout: 0.45
  batch: 64
  seq_len: 64
  epochs: 20
  lr: 0.007
  embedding_lr_scale: 2.5
  warmup_steps: 200
  weight_decay: 0.3
  embedding_decay: 0.2
  negatives: 8192
  log_every: 100
  eval_every: 2040
  eval_tokens: 50000
