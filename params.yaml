# Every choice that changes a result. `wikilm check` checks them.

ingest:
  source: examples/sample-wiki.xml # a dump, or a file, folder or archive of text; its format is detected
  max_articles: null        # stop after this many; null reads all
  allow_truncated: false    # true keeps the whole pages of a dump that was cut short
  encoding: auto            # a name such as cp1250 or cp1251; auto tells Unicode from Windows-1252
  text_field: null          # the column of a table that holds the text; null finds text, content or body
  unwrap: false             # true joins hard-wrapped lines into their paragraphs

filter:
  duplicates: near          # keep, exact or near: which copies of an article to drop
  min_words: 0              # drop articles of fewer words, such as stubs
  exclude_titles: null      # drop articles whose title matches, such as '^Lists? of '

tokenize:
  mode: words               # words, subwords (lossless BPE), or whitespace for text already tokenized
  lowercase: false          # true folds case
  language: auto            # a code such as tr, for folding case; auto takes it from the dump

split:
  valid: 0.05               # share of the articles held out to tune on, chosen by a hash of the title
  test: 0.05                # share held out for the final score

vocab:
  min_count: 3              # a word seen less often in the training split is unknown
  max_words: 50000          # limit on the vocabulary, special tokens included; null lifts it

count:
  order: 4                  # the longest run of tokens that is counted; 0 is off
  max_megabytes: 200        # limit on the stored table; the n-grams that help least are dropped

train:
  model: lstm               # lstm or transformer
  hidden: 192               # units in each LSTM layer, or in each feed-forward layer of a Transformer
  embedding: 96             # width of a word's vector, and of a Transformer; null follows hidden
  layers: null              # null: one for an LSTM, two for a Transformer
  copy_window: 16384        # earlier tokens of the article that the model may copy from; 0 is off
  copy_train_window: 512    # the copy window during training; its last tenth looks eight times as far
  pair_bits: 18             # word pairs get up to 2 ** this vectors of their own; 0 is off
  topic_span: 100           # tokens over which the model averages the article's words; 0 is off
  dropout: 0.0              # share of each layer's outputs dropped
  input_dropout: 0.05       # share of the word vectors' entries dropped
  word_dropout: 0.0         # share of the input words dropped whole
  weight_dropout: 0.0       # share of the recurrent weights dropped
  batch: 32                 # streams of text read side by side
  seq_len: 32               # tokens that a step reads from each stream
  accumulate: 1             # batches in one step: a larger batch in the same memory
  epochs: 3                 # passes over the text; null leaves it to max_steps
  max_steps: null           # stop after this many steps; null leaves it to epochs
  finish_from: null         # cut the run short: cool down quickly from this step; `wikilm finish` sets it
  lr: 0.012                 # peak learning rate; it warms up, then falls to zero
  embedding_lr_scale: 3.0   # the word vectors learn at lr times this
  parent_lr_scale: 0.1      # when fine-tuning a pinned model, lr is multiplied by this
  warmup_steps: 30          # steps until the peak; a tenth of the run at most
  cooldown: 0.6             # share of the run, at its end, in which the learning rate falls
  weight_decay: 0.1         # pull of the layers' weights towards zero
  embedding_decay: 0.1      # the same for the word vectors that a step touches
  clip: 1.0                 # limit on the norm of the layers' gradient
  loss: sampled             # sampled, or full: the exact softmax, many times slower
  negatives: 1024           # words that the sampled loss compares each target with
  precision: auto           # auto, fp32, bf16 or fp16
  seed: 0                   # fixes the first weights, the order of the text and the dropout
  log_every: 20             # steps between points of the loss curve
  eval_every: null          # steps between validations; null: an epoch, 2,000 at most
  eval_tokens: 20000        # tokens in the fixed sample of valid that training scores; null scores all
  patience: null            # stop after this many validations with no gain; null never
  keep_checkpoints: 2       # the latest checkpoints kept, beside the best and those that another length can resume from

evaluate:
  max_tokens: 250000        # a larger split is scored on a fixed sample of its articles; null scores all
  cache_states: 3000        # earlier tokens of the article that the neural cache recalls

sample:
  prompts: null             # a list of texts to continue; null takes openings of validation articles
  words: 50                 # tokens added to each
  temperature: 0.8          # lower is tamer; 0 always takes the likeliest word
  seed: 0                   # another seed gives other samples
