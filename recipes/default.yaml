# The values that a new project starts with, and that the other recipes build on
filter:
  duplicates: exact
train:
  layers: null
  copy_window: 4096
  pair_bits: 18
  topic_span: 100
  cooldown: 0.6

sample:
  prompts: null
