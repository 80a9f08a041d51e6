# WikiText-2 with a minute or two of training on a laptop's CPU
tokenize:
  mode: whitespace
vocab:
  min_count: 1
  max_words: null
train:
  hidden: 160
  embedding: 64
  input_dropout: 0.0
  word_dropout: 0.02
  epochs: 1.2
  lr: 0.015
  weight_decay: 0.2
  embedding_decay: 0.2
  precision: fp32
  eval_every: 2000
  eval_tokens: 5000
