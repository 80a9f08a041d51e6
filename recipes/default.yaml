# The values that a new project starts with, and that the other recipes build on
filter:
  duplicates: exact
train:
  hidden: 192
  embedding: 96
  dropout: 0.0
  input_dropout: 0.05
  lr: 0.012
  embedding_lr_scale: 3.0
  negatives: 1024
  layers: null
  copy_window: 16384
  pair_bits: 18
  topic_span: 100
  cooldown: 0.6
sample:
  prompts: null
