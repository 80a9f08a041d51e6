# Each stage lists its params, its outputs, the code that can change its bytes, and last its data. Code comes
# first because DVC hashes in this order once the stage has ended, and data can take minutes.
# If you make a stage import another module, list it here; `make test` names any that is missing.
# `wikilm init` makes a project's dvc.yaml from this one, with a digest in place of each stage's source.

stages:
  ingest:
    desc: Read the source into clean prose
    cmd: python -m stages.ingest
    params: [ingest]
    outs: [data/articles]
    metrics: [metrics/ingest.json: { cache: false }]
    deps: [stages/ingest.py, src/wikilm/formats, src/wikilm/corpus/sources, src/wikilm/corpus/wikitext,
           src/wikilm/corpus/params.py, src/wikilm/corpus/ingest.py, src/wikilm/corpus/extraction.py,
           "${ingest.source}"]

  tokenize:
    desc: Cut the prose into tokens, and drop copies
    cmd: python -m stages.tokenize
    params: [filter, tokenize]
    outs: [data/tokens]
    deps: [stages/tokenize.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/corpus/params.py,
           src/wikilm/corpus/tokenize.py, src/wikilm/corpus/bpe.py, src/wikilm/corpus/filter.py,
           src/wikilm/corpus/minhash.py, pinned, data/articles]

  vocab:
    desc: Choose the vocabulary
    cmd: python -m stages.vocab
    params: [split, vocab]
    outs: [data/vocab]
    metrics: [metrics/vocab.json: { cache: false }]
    deps: [stages/vocab.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/corpus/params.py,
           src/wikilm/corpus/vocab.py, src/wikilm/corpus/bpe.py, src/wikilm/corpus/splits.py,
           src/wikilm/corpus/hash_partitions.py, pinned, data/tokens]

  encode:
    desc: Write train, valid and test as ids
    cmd: python -m stages.encode
    params: [split]
    outs: [data/encoded]
    metrics: [metrics/encode.json: { cache: false }]
    deps: [stages/encode.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/corpus/params.py,
           src/wikilm/corpus/encode.py, src/wikilm/corpus/bpe.py, src/wikilm/corpus/splits.py,
           src/wikilm/corpus/overlap.py, data/tokens, data/vocab]

  count:
    desc: Count the n-grams
    cmd: python -m stages.count
    params: [count]
    outs: [data/counts]
    metrics: [metrics/count.json: { cache: false }]
    deps: [stages/count.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/ngrams, pinned,
           data/encoded, data/vocab]

  train:
    desc: Train the model
    cmd: python -m stages.train
    params: [train]
    outs: [model]
    metrics: [metrics/train.json: { cache: false }]
    plots:
      - metrics/history.csv: { cache: false, x: step, y: loss, title: Training loss }
      - metrics/validation.csv: { cache: false, x: step, y: valid_perplexity, title: Validation perplexity }
    deps: [stages/train.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/model, src/wikilm/training,
           src/wikilm/ngrams/table.py, src/wikilm/ngrams/trie.py, src/wikilm/ngrams/kernels.py, pinned,
           data/encoded, data/vocab, data/counts]

  evaluate:
    desc: Score the model on held-out articles
    cmd: python -m stages.evaluate
    params: [evaluate]
    outs: [reports/articles.parquet, reports/validation.parquet]
    metrics: [metrics/evaluate.json: { cache: false }]
    plots:
      - metrics/coverage.csv: { cache: false, x: min_count, y: coverage, title: Coverage against cutoff }
      - metrics/frequency.csv: { cache: false, x: log2_count, y: loss, title: Test loss by word frequency }
    deps: [stages/evaluate.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/model,
           src/wikilm/evaluation, src/wikilm/ngrams/table.py, src/wikilm/ngrams/trie.py,
           src/wikilm/ngrams/kernels.py, pinned, model, data/encoded, data/vocab]

  sample:
    desc: Let the model write
    cmd: python -m stages.sample
    params: [sample]
    outs: [reports/samples.md, reports/samples.json, reports/passage.json]
    deps: [stages/sample.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/model,
           src/wikilm/inference, src/wikilm/ngrams/table.py, src/wikilm/ngrams/trie.py,
           src/wikilm/ngrams/kernels.py, model, data/encoded]

  report:
    desc: Gather the results into one page
    cmd: python -m stages.report
    params: []
    outs: [reports/report.html, reports/plots]
    deps: [stages/report.py, src/wikilm/formats, src/wikilm/corpus/words, src/wikilm/evaluation,
           src/wikilm/model/origin.py, src/wikilm/inference/params.py, src/wikilm/inference/samples.py,
           src/wikilm/inference/shading.py, model, metrics/ingest.json, metrics/vocab.json, metrics/encode.json,
           metrics/train.json, metrics/evaluate.json, metrics/history.csv, metrics/coverage.csv,
           metrics/frequency.csv, reports/articles.parquet, reports/samples.json, reports/passage.json]
